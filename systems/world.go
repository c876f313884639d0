package systems

import (
	"reflect"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/incoming"
	"github.com/afterblow/afterblow/internal/sim/mail"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/internal/sim/step"
	"github.com/afterblow/afterblow/internal/store"
)

// World is a handle on one match. A predicted system's constructor is also handed
// a client's World, which has only that client's own character and no players,
// and on which nothing may be spawned, set or sent.
type World struct {
	core     *engine.State
	rules    *rules.Rules
	caller   *hook.Caller
	actors   *actor.World
	scene    *scene.World // the actors'
	runner   *step.Runner
	incoming *incoming.World[waiting]

	pass        pass
	queues      Queues
	completions Queue[Completion]
	// thrown is what characters have launched since that queue was last taken.
	thrown []Flight
	// Each user of hit tests has its own, so that a hook can disturb none that is in use.
	rewinds struct{ attacks, actions, query, victim Rewind }
	targets []target
	actions actionStack
	damages damageStack
	mailbox *mail.Box
	hooks   hooks
	scratch scratch

	characters *ecs.Query[struct{ *Character }]
	players    *ecs.Query[struct{ *Player }]
	// characterMask is those of the private components that a character has.
	characterMask store.Mask
}

// private lists the components that only this package makes. They follow the
// game's in the store, and are never sent.
var private = []reflect.Type{characterComponent: reflect.TypeFor[Character](), playerComponent: reflect.TypeFor[Player](), reflect.TypeFor[reportedTags]()}

const characterComponent, playerComponent = 0, 1

// scratch is room that would otherwise be allocated.
type scratch struct {
	query     Obstacles
	collision Collision
	judgement Judgement
	riders    engine.Scene
	hit       [1]ability.Hit
	// judged is good while OnJudge hooks run.
	judged engine.Judged
}

// maxNesting bounds actions that start actions, and damage that deals damage.
const maxNesting = 16

func newWorld(setup engine.Setup) *World {
	actors := actor.New(setup, private)
	core := actors.Core
	w := &World{
		core: core, rules: core.Rules, caller: core.Caller(), actors: actors, scene: actors.Scene, mailbox: mail.New(actors),
		characters: ecs.NewQuery[struct{ *Character }](core.Entities()), players: ecs.NewQuery[struct{ *Player }](core.Entities()),
		characterMask: actor.MaskOf(core, reflect.TypeFor[Character](), reflect.TypeFor[reportedTags]()),
	}
	w.actions.World.World, w.scratch.riders.Posers = actors, core.Posers
	for _, each := range []*Rewind{&w.rewinds.attacks, &w.rewinds.actions, &w.rewinds.query, &w.rewinds.victim} {
		each.w, each.tests = w, scene.NewRewind(w.scene)
	}
	w.incoming = incoming.New[waiting](actors, w.rewinds.victim.tests, (*incomingHost)(w))
	core.Store.Watch, core.Store.Despawning = 1<<rules.Clock, func(id uint32) { w.Character(ecs.ID(id)).release() }
	actors.Abilities.Watch(func(id ecs.ID) *abilities.Machine {
		if c := w.Character(id); c != nil {
			return &c.actor.Abilities
		}
		return nil
	})
	if core.Server {
		startServer(w)
	} else {
		core.Store.Replicate(w.rules.Schema.Visible[ecs.Owner])
	}
	return w
}

func startServer(w *World) {
	// The buffers grow by themselves, but would take minutes to meet their largest tick.
	const n = 16
	q := &w.queues
	q.Attacks.reserve(n)
	q.Swings.reserve(n / 2)
	q.Launches.reserve(n / 2)
	q.Blows.reserve(2 * n)
	q.Arrivals.reserve(n / 8)
	w.thrown, w.targets, w.damages.assists = make([]Flight, 0, n/2), make([]target, 0, n), make([]*Character, 0, n)
	q.Launches.taking = func(all []Flight) { endLost(w, all) }
	q.Arrivals.taking = func(all []Arrival) {
		for i := range all {
			all[i].Flight.arrival.Tick = w.core.Tick // one from the cap has come a tick early
		}
	}
	w.scene.BeginMatch()
	ecs.Resource[engine.MatchData](w.Entities()).Setup = w.core.Value
}

// Entities returns the entities and their components, for package ecs.
func (w *World) Entities() *ecs.World { return w.core.Entities() }

// Ability returns a declaration with the newest numbers, for a server system that works
// by those in its action. Predicted code must not read it. Do not change it.
func (w *World) Ability(name string) *ability.Def {
	return &w.rules.Abilities.All[w.rules.Abilities.Must(name)].Def
}

// HasEffect reports whether the game has an effect, so that a system can leave out what the game does not use.
func (w *World) HasEffect(name string) bool {
	_, ok := w.rules.Effects.Index[name]
	return ok
}

// Tick returns the number of the present tick. It wraps: compare ticks with
// history.Since. Predicted code must not read it.
func (w *World) Tick() uint32 { return w.core.Tick }

// Elapsed returns how long the match has run, which is the clock for a game's
// own timers on the server.
func (w *World) Elapsed() time.Duration {
	_, m := w.scene.Match()
	return w.rules.Duration(int(w.core.Tick - m.Began))
}

// TickTime returns the length of a tick, which is that of a command too.
func (w *World) TickTime() time.Duration { return w.rules.Duration(1) }

// Match returns the entity that has the components.MatchState. A game can put
// its own components on it, such as the score; every client has it.
func (w *World) Match() ecs.ID {
	id, _ := w.scene.Match()
	return id
}

// Phase returns the match's phase, and how long it has lasted.
func (w *World) Phase() (phase uint8, elapsed time.Duration) {
	_, m := w.scene.Match()
	return m.Phase, w.rules.Duration(history.Since(w.core.Tick, m.PhaseBegan))
}

// SetPhase begins a phase, whose meaning is the game's. A match starts in phase 0.
func (w *World) SetPhase(phase uint8) {
	_, m := w.scene.Match()
	m.Phase, m.PhaseBegan = phase, w.core.Tick
}

// SetCombat switches combat, which starts on. While it is off nobody can be
// hurt, nor hit by a player who has seen that, and no pose is evaluated. Abilities still run:
// block them with an effect if they should not.
func (w *World) SetCombat(on bool) { w.scene.SetCombat(on, w.actors.NextSent()) }

// SetRewind changes how hits are judged, from now on. every is the N of
// EveryNth, up to 64; zero keeps it as it is.
func (w *World) SetRewind(mode RewindMode, every int) {
	if mode > EveryNth {
		w.caller.Mistake("it set the rewind mode to %d, and there is no such mode", mode)
		return
	}
	w.scene.SetMode(uint8(mode), every)
}

// Mistake reports one in the running system, as the framework does: for a library whose caller has erred.
func (w *World) Mistake(format string, args ...any) { w.caller.Mistake(format, args...) }

// End ends the match after this tick. Its players are told that it is over.
func (w *World) End() { w.actors.Out.Ended = true }

// Ticks returns how many cover a time, as every declared duration is counted.
func (w *World) Ticks(d time.Duration) int { return w.rules.Ticks(d) }
