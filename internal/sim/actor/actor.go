// Package actor is a whole character, and the player who controls it. It joins a figure, its motion
// and its abilities, and has what takes more than one of them: a command, a reaction, a death,
// zones and items. Its Host runs the game's own code.
package actor

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/sim/motion"
	"github.com/afterblow/afterblow/internal/sim/rounding"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/internal/sim/schedule"
	"github.com/afterblow/afterblow/internal/sim/sight"
	"github.com/afterblow/afterblow/internal/store"
)

// World is what the actors of one match, or one client, share.
type World struct {
	Core      *engine.State
	Scene     *scene.World
	Motion    *motion.World
	Abilities *abilities.Match
	Fog       *sight.Fog
	Rounding  *rounding.World
	Pass      schedule.Pass
	Out       engine.Output

	// parts is the private components of an actor's Parts.
	parts store.Mask
	// placed is the props that wait for the snapshot stage, and spawning those that it has taken.
	placed, spawning []placement
	// around and walls are scratch space.
	around, walls scene.Obstacles
	inside        []int
}

// New returns a world with no entities. Its store has the game's components, then the handles, which
// package systems makes, and then the actors' own. No game can add or remove one of the last two sorts.
func New(setup engine.Setup, handles []reflect.Type) *World {
	own := []reflect.Type{reflect.TypeFor[scene.Figure](), reflect.TypeFor[motion.Mover](), reflect.TypeFor[sight.Character](), reflect.TypeFor[scene.Expiry]()}
	r, core := setup.Rules, &engine.State{Setup: setup, Tick: setup.TickOrigin, Posers: engine.Posers{}}
	core.Store, core.Layouts.Schema = store.New(slices.Concat(r.Types, handles, own)), r.Schema
	core.Caller().Report = setup.Report
	core.Store.CountFrom(setup.EntityOrigin)
	core.Store.Seal(MaskOf(core, slices.Concat(handles, own)...).With(rules.PoseHistory))
	s := scene.New(core)
	w := &World{
		Core: core, Scene: s, Abilities: abilities.NewMatch(core), Fog: sight.New(core, s), Motion: motion.New(core, s), Rounding: rounding.New(core, s),
		inside: make([]int, 0, 16), parts: MaskOf(core, own...).Without(MaskOf(core, reflect.TypeFor[scene.Expiry]())),
	}
	s.HasTag = w.Abilities.HasTag
	ecs.NewQuery[Parts](core.Entities()) // for store.Pin
	if core.Server {
		w.Out = engine.Output{Events: make([]engine.Event, 0, 32), Bodies: make([]byte, 0, 1024), Refs: make([]ecs.ID, 0, 32)}
	}
	return w
}

// MaskOf returns that of some types of component.
func MaskOf(core *engine.State, types ...reflect.Type) (mask store.Mask) {
	for _, t := range types {
		mask = mask.With(core.Store.Index(t))
	}
	return mask
}

// Tell sends an event to one player.
func (w *World) Tell(player ecs.ID, e wire.Event) {
	w.Out.Events = append(w.Out.Events, engine.Event{Event: e, Tick: w.Core.Tick, To: player})
}

// NextSent returns the first tick whose snapshot can have what is done now.
func (w *World) NextSent() uint32 {
	if w.Pass.Sent {
		return w.Core.Tick + 1
	}
	return w.Core.Tick
}

// BetweenCommands reports whether the running code is the server's own, and no part of a command.
func (w *World) BetweenCommands() bool {
	return w.Core.Server && !w.Pass.Predicting && w.Pass.Actions == 0
}

// NeedsCommand reports a mistake if a server system did something that only a command can.
func (w *World) NeedsCommand(did string) {
	if w.BetweenCommands() && w.Pass.Stepping {
		w.Core.Caller().Mistake("it is not predicted, and %s, which belong to one command", did)
	}
}

// Host is the handle that an Actor belongs to.
type Host interface {
	// Run and Completed are as in abilities.Host.
	Run(action ability.Action, a *rules.Ability, act components.Activation, eventTag string)
	Completed(a *rules.Ability, g components.Generation, target geom.Vec3)
	// Deal queues, some times over, an effect's damage and healing.
	Deal(e *rules.Effect, times float32, from Source)
}

// Actor is one character. It must not be copied once it is started.
type Actor struct {
	// What every tick reads of every character comes first.
	Parts
	// Player is nil for a monster, and on a client.
	Player    *Player
	stillness stillness
	// untried counts a monster's whole commands.
	untried   uint8
	Abilities abilities.Machine
	Control
	w *World
	// Rules has the numbers that its commands run under.
	Rules    *rules.Rules
	Rounding rounding.Character
	Host
	// row keeps Parts pointing at the entity's components, and at last copies once it is gone.
	row store.Row
	// wounds are this life's, from which its death takes its assists.
	wounds []wound
	// effectSources has the source of each lasting effect, by slot.
	effectSources []Source
	// kept is nil for a player's.
	kept *standstill
}

// Parts are an actor's other components.
type Parts struct {
	Blasts  *components.Blasts `ecs:"optional"` // in a game with rocket jumps
	Figure  *scene.Figure
	Mover   *motion.Mover
	Sighted *sight.Character
}

// Start ties the actor to an entity that has a character's components.
func (a *Actor) Start(w *World, host Host, h *store.Handle) {
	a.w, a.Host = w, host
	store.Pin(w.Core.Store, &a.row, &a.Parts, h)
	a.Figure.Start(w.Scene, h, &a.Abilities)
	a.Mover.Start(w.Motion, a.Figure)
	a.Sighted.Start(w.Fog, a.Mover, &a.Abilities)
	a.Rounding.Start(w.Rounding, a.Figure, &a.Abilities)
	a.Abilities.Bind(w.Abilities, a, h, a.Figure.KindIndex, &a.Command, &a.Input)
	a.Rules, a.Figure.Kind = a.Machine().Rules()
	if a.Figure.Kind.Rig != nil {
		a.Notifies = make([]anim.Notify, 0, 2)
	}
	a.effectSources = make([]Source, min(len(w.Core.Rules.Effects.All), rules.MaxHeld))
}

// Spawn makes the entity of a character of some kind, with the components of its handle. Start
// its actor, and then Outfit that. The player is nil for a monster.
func (w *World) Spawn(kind int, team uint8, p *Player, handle store.Mask) *store.Handle {
	r, s := w.Core.Rules, w.Core.Store
	h := s.Spawn(r.Kinds.All[kind].Predicted.Or(handle).Or(w.parts).With(rules.Identity).With(rules.PoseHistory))
	h.Required = h.Mask
	*(*components.Identity)(s.Get(h, rules.Identity)) = components.Identity{Team: team, Kind: uint8(kind)}
	// A player may not have the newest numbers yet.
	clock := (*components.Clock)(s.Get(h, rules.Clock))
	if clock.Revision = r.Revision; p != nil {
		clock.Revision = p.Seat.Revision()
	}
	return h
}

// Adopt is Spawn on a client, whose own character the server has sent.
func (w *World) Adopt(id ecs.ID, handle store.Mask) *store.Handle {
	h := w.Core.Store.Find(uint32(id))
	w.Core.Store.Add(h, handle.Or(w.parts))
	return h
}

// Outfit gives an actor that Spawn made what it keeps through all of its lives.
func (a *Actor) Outfit(p *Player, yaw float32) {
	f, wounds := a.Figure, 16
	if p != nil {
		f.Identity.Team, wounds = p.Team, 128 // it may have a horde upon it
	} else {
		a.kept = new(standstill)
	}
	engine.Component[components.PoseHistory](a.w.Core, f.ID, rules.PoseHistory).Records = f.Past
	a.wounds, a.Driven.Yaw = make([]wound, 0, wounds), yaw
	a.Abilities.Outfit()
	f.EnterLevel()
}

// Machine returns its abilities, with whatever the game has written into their components.
func (a *Actor) Machine() *abilities.Machine { return a.Abilities.Checked() }

// Gone reports whether its entity has been despawned.
func (a *Actor) Gone() bool { return a.Figure.Handle() == nil }

// Alive is false from a death to the respawn, and once it is gone.
func (a *Actor) Alive() bool { return !a.Figure.Life.Dead && !a.Gone() }

// Position returns where the feet are.
func (a *Actor) Position() geom.Vec3 { return a.Figure.Transform.Position }

// Middle returns the point halfway from there to the eye.
func (a *Actor) Middle() geom.Vec3 { return a.Position().Lerp(a.Figure.Eye(), 0.5) }

// Source is a systems.Source.
type Source struct {
	Ref   scene.Ref
	Team  uint8
	Owner ecs.ID
	// Controlled says that the owner played the character too.
	Controlled bool
}

// Source returns any entity as the source of an attack, by its Identity as that is now.
func (w *World) Source(id ecs.ID) Source {
	if f := w.Scene.Figure(id); f != nil {
		return sourceOf(f)
	}
	s := Source{Ref: scene.Ref{Entity: id}}
	if identity := engine.Component[components.Identity](w.Core, id, rules.Identity); identity != nil {
		s.Team, s.Owner = identity.Team, identity.Player
	}
	return s
}

// Source is World.Source for an actor that may be gone.
func (a *Actor) Source() Source { return sourceOf(a.Figure) }

func sourceOf(f *scene.Figure) Source {
	return Source{Ref: f.Ref(), Team: f.Identity.Team, Owner: cmp.Or(f.Player, f.Identity.Player), Controlled: f.Player != 0}
}
