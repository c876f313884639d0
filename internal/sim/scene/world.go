// Package scene is the level, its bodies and its characters as any view has them, and the
// tests against those: rays and sweeps for walking, and hit tests for attacks. A server's
// views read its history, and a client's read what it drew. No test moves the live world.
package scene

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// The modes of rewind, as systems.RewindMode numbers them.
const (
	OnDemand = iota + 1
	Capsule
	NoRewind
	EveryNth
)

// World is the past of one match, or what a client needs to meet its own views.
type World struct {
	// Crowded is true while a server has rules.Crowd monsters.
	Crowded bool
	core    *engine.State
	rules   *rules.Rules
	// Mode is a server's mode of rewind, and Every the N of EveryNth.
	Mode  uint8
	Every int
	// LevelAt is the first tick of the present level, or zero for the match's first.
	LevelAt uint32
	// offSince is the first tick for which combat has been off, while it is.
	offSince uint32
	// Predicting is a client's command in progress, or its last.
	Predicting engine.Prediction
	// HasTag answers a game's Filter.
	HasTag func(set components.TagSet, tag string) bool
	Bodies
	index

	figures     *ecs.Query[struct{ *Figure }]
	figureIndex int
	nodes       *ecs.Query[nodeEntity]
	expiring    *ecs.Query[expiring]
	matches     *ecs.Query[matchEntity]
	match       matchEntity
	noMatch     components.MatchState
	// spawned counts characters, to stagger their poses.
	spawned int
	// shown and shownBase round a record as other players are sent it.
	shown, shownBase *wire.Layout
	phaseColumn      int
	pointers         store.Pointers
	// recording is scratch space.
	recording []*Figure
	posed     posed
}

type matchEntity struct {
	id    ecs.ID
	state *components.MatchState
}

// New returns the scene of a world whose store has the components [Figure] and [Expiry].
func New(core *engine.State) *World {
	w := &World{
		core: core, rules: core.Rules, Every: 4, figureIndex: core.Store.Index(reflect.TypeFor[Figure]()),
		figures: ecs.NewQuery[struct{ *Figure }](core.Entities()), matches: ecs.NewQuery[matchEntity](core.Entities()),
		nodes: ecs.NewQuery[nodeEntity](core.Entities()), expiring: ecs.NewQuery[expiring](core.Entities()),
		shown:     core.Layouts.Get(store.MaskOf(rules.Transform, rules.Animation), ecs.Everyone),
		shownBase: core.Layouts.Get(store.MaskOf(rules.Base), ecs.Everyone),
	}
	w.phaseColumn = slices.IndexFunc(w.shown.Columns, func(c *wire.Column) bool { return c.Component == rules.Animation && c.Offset == 0 })
	ecs.NewQuery[Parts](core.Entities()) // for store.Pin
	w.Bodies.start(w)
	w.index.start(w)
	return w
}

// Figure returns a character's, or nil.
func (w *World) Figure(id ecs.ID) *Figure { return engine.Component[Figure](w.core, id, w.figureIndex) }

// Match returns the match's entity and its state, which is blank until a client has it.
func (w *World) Match() (ecs.ID, *components.MatchState) {
	if w.match.id == 0 || !w.core.Server && !w.core.Entities().Exists(w.match.id) {
		w.match = matchEntity{state: &w.noMatch}
		for e := range w.matches.All() {
			w.match = *e
		}
	}
	return w.match.id, w.match.state
}

// SetCombat switches it, as of the snapshot of some tick.
func (w *World) SetCombat(on bool, tick uint32) {
	if _, match := w.Match(); match.CombatOff == on {
		match.CombatOff, w.offSince = !on, tick
	}
}

// CombatOffFor reports whether combat is off, and a figure's view has it so. An attack that
// was drawn hitting as a round ended is still a hit, though it hurts nobody. A client has only
// the state that it draws.
func (w *World) CombatOffFor(f *Figure, v *engine.View) bool {
	_, match := w.Match()
	news := f != nil && f.Records != nil && w.core.Server && w.Mode != NoRewind && history.Since(w.core.Tick, w.offSince) < w.core.HistoryTicks
	return match.CombatOff && (!news || history.Since(w.rules.TickOf(v.From), w.offSince) >= 0)
}

// Capsules reports whether the match judges hits on one capsule for each character.
func (w *World) Capsules() bool {
	_, match := w.Match()
	return match.Rewind == Capsule
}

// Level returns the one being played, or the one that a client's own character walks in.
func (w *World) Level() *rules.Level {
	if f := w.Figure(w.Predicting.Character); f != nil {
		return w.rules.Level(f.Motion.Level)
	}
	_, match := w.Match()
	return w.rules.Level(match.Level)
}

// Ref is a systems.Ref.
type Ref struct {
	Entity ecs.ID
	Life   uint32
}

// Ref returns a reference to an entity as it is now.
func (w *World) Ref(id ecs.ID) Ref {
	if f := w.Figure(id); f != nil {
		return f.Ref()
	}
	return Ref{Entity: id}
}

// Lasts reports whether a reference has yet to end.
func (w *World) Lasts(r Ref) bool {
	if f := w.Figure(r.Entity); f != nil {
		return f.Lives == r.Life && !f.Life.Dead
	}
	return w.core.Entities().Exists(r.Entity)
}

// SetMode chooses the mode of rewind. A zero takes the default, or keeps the N.
func (w *World) SetMode(mode uint8, every int) {
	if w.Mode = cmp.Or(mode, OnDemand); every > 0 {
		w.Mode, w.Every = cmp.Or(mode, EveryNth), min(every, 64)
	}
	_, match := w.Match()
	match.Rewind = w.Mode
}
