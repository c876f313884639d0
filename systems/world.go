package systems

import (
	"iter"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// World is one match. A predicted system's constructor is also handed a
// client's World, which has only that client's own character and no players,
// and on which nothing may be spawned, set or sent.
type World struct {
	core  *engine.Core
	rules *rules.Rules

	declared      []System
	before, after [ecs.Replication + 1][]system
	lapped        time.Time
	// These round a character: as its owner is sent it, in two parts, and as others are.
	owned, activations, shown *wire.Layout
	recording                 store.Pointers

	match      ecs.ID
	players    []*Player
	characters []*Character // by ID; may hold some that are gone
	running    []*Character // those with a command in this pass
	spawned    int

	mode     RewindMode
	every    int
	rewind   Rewind // for the stages
	query    Rewind // for the game
	attacks  []attack
	swings   []swing
	flights  []flight
	landed   []landing
	assists  []*Character
	contexts [maxNesting]context
	damages  [maxNesting]Damage
	depth    struct{ contexts, damages int }
	verdict  Judgement
	inside   [2][]contact
	bodies   []body
	messages []message
	encoder  wire.Encoder

	onRoster   hooks[func(*Player, RosterChange)]
	onDamage   hooks[func(*Damage)]
	onDeath    hooks[func(Death)]
	onTag      hooks[func(*Character, string, bool)]
	onTrigger  hooks[func(ecs.ID, *Character, bool)]
	onJudge    hooks[func(*Judgement)]
	onInterest hooks[func(*Player, ecs.ID) float32]
}

// maxNesting bounds actions that start actions, and damage that deals damage.
const maxNesting = 16

func init() {
	engine.Bind = func(core *engine.Core, declared any) any { return newWorld(core, declared.([]System)) }
}

func newWorld(core *engine.Core, declared []System) *World {
	r := core.Rules
	w := &World{core: core, rules: r, declared: declared, every: 4, messages: make([]message, len(r.Messages))}
	core.Store, core.Layouts.Schema, core.Posers, core.Stages = store.New(r.Types), r.Schema, engine.Posers{}, stages{w}
	core.Store.Watch = 1 << rules.Clock
	core.Store.Despawning = func(id uint32) { w.forget(ecs.ID(id)) }
	core.Store.Moved = func() {
		for c := range w.Characters() {
			c.bind()
		}
	}
	w.owned = core.Layouts.Get(r.Predicted&^(1<<rules.Abilities|1<<rules.Modifiers), ecs.Owner)
	w.activations = core.Layouts.Get(1<<rules.Abilities, ecs.Owner)
	w.shown = core.Layouts.Get(1<<rules.Transform|1<<rules.Animation, ecs.Everyone)
	w.rewind.w, w.query.w = w, w
	return w
}

// Entities returns the entities and their components, for package ecs.
func (w *World) Entities() *ecs.World { return w.core.Entities() }

// Level returns the game's level, which may be nil.
func (w *World) Level() geom.Level { return w.rules.Level }

// Tick returns the number of the present tick. It wraps: compare ticks with
// history.Since. Predicted code must not read it.
func (w *World) Tick() uint32 { return w.core.Tick }

// Elapsed returns how long the match has run, which is the clock for a game's
// own timers on the server.
func (w *World) Elapsed() time.Duration {
	return w.rules.Duration(int(w.core.Tick - w.matchState().Began))
}

// TickTime returns the length of a tick, which is that of a command too.
func (w *World) TickTime() time.Duration { return w.rules.Duration(1) }

// Match returns the entity that has the components.MatchState. A game can put
// its own components on it, such as the score; every client has it.
func (w *World) Match() ecs.ID {
	if !w.core.Server && !w.Entities().Exists(w.match) {
		for id := range ecs.Each[components.MatchState](w.Entities()) {
			w.match = id
		}
	}
	return w.match
}

func (w *World) matchState() *components.MatchState {
	if m := engine.Component[components.MatchState](w.core, w.Match(), rules.MatchState); m != nil {
		return m
	}
	return &components.MatchState{}
}

// Phase returns the match's phase, and how long it has lasted.
func (w *World) Phase() (phase uint8, elapsed time.Duration) {
	m := w.matchState()
	return m.Phase, w.rules.Duration(history.Since(w.core.Tick, m.PhaseBegan))
}

// SetPhase begins a phase, whose meaning is the game's. A match starts in phase 0.
func (w *World) SetPhase(phase uint8) {
	m := w.matchState()
	m.Phase, m.PhaseBegan = phase, w.core.Tick
}

// SetCombat switches combat, which starts on. While it is off nobody can be
// hit or hurt, and no pose is evaluated. Abilities still run: block them with
// an effect if they should not.
func (w *World) SetCombat(on bool) { w.matchState().CombatOff = !on }

// SetRewind changes how hits are judged, from now on. every is the N of
// EveryNth, up to 64; zero keeps it as it is.
func (w *World) SetRewind(mode RewindMode, every int) {
	if w.mode = mode; every > 0 {
		w.every = min(every, 64)
	}
	if w.match != 0 {
		w.matchState().Rewind = uint8(mode)
	}
}

// End ends the match after this tick. Its players are told that it is over.
func (w *World) End() { w.core.Ended = true }

// OnInterest adds a rule for what each player is sent. It is asked at each
// send about each entity within the game's ViewDistance, other than the match,
// the players and the viewer's own character. Zero hides the entity. Any more
// is its share of a snapshot that cannot hold everything, where 1 is usual.
// The answers of several rules are multiplied.
func (w *World) OnInterest(f func(viewer *Player, entity ecs.ID) float32) {
	w.onInterest.add(w, f)
	var viewer *Player
	w.core.Interest = func(player, entity ecs.ID) float32 {
		if viewer == nil || viewer.id != player {
			viewer = w.Player(player)
		}
		weight := float32(1)
		w.onInterest.call(w, func(f func(*Player, ecs.ID) float32) { weight *= f(viewer, entity) })
		return weight
	}
}

// Characters visits the characters in order of ID, the dead included.
func (w *World) Characters() iter.Seq[*Character] {
	return func(yield func(*Character) bool) {
		for _, c := range w.characters {
			if !c.gone && !yield(c) {
				return
			}
		}
	}
}

func (w *World) emit(e wire.Event, to ecs.ID) {
	w.core.Events = append(w.core.Events, engine.Event{Event: e, Tick: w.core.Tick, To: to})
}
