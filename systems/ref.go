package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// Ref names one life of a character, a player's seat, or any other entity, on the server.
// It ends with what it names: as the character dies or respawns, as the player leaves, or
// as the entity is despawned. Keep one wherever a lock, a grudge or a timer outlasts the
// tick. An ecs.ID or a *Character would go on to the next life.
//
// The zero Ref has ended. Refs can be compared with ==.
type Ref struct {
	Entity ecs.ID
	// Life counts a character's spawn and respawns. It is zero for anything else.
	Life uint32
}

// Ref returns a reference to an entity as it is now. That of a dead character has already ended.
func (w *World) Ref(id ecs.ID) Ref { return Ref(w.scene.Ref(id)) }

// RefOf returns a reference to the life that was hit, as its attacker saw it, or to the body.
func RefOf(h ability.Hit) Ref { return Ref{h.Target | h.Body, h.Life} }

// Character returns the living character, or nil once that life is over.
func (r Ref) Character(w *World) *Character { return w.Character(r.ID(w)) }

// Player returns the player, active or dropped, or nil once it has left.
func (r Ref) Player(w *World) *Player { return w.Player(r.Entity) }

// ID returns the entity, or zero once the reference has ended.
func (r Ref) ID(w *World) ecs.ID {
	if !w.scene.Lasts(scene.Ref(r)) {
		return 0
	}
	return r.Entity
}

// Victim returns, on the server, the character that a hit landed on. It is nil
// once the life that was seen is over, even if the character has respawned.
func (w *World) Victim(h ability.Hit) *Character { return RefOf(h).Character(w) }

// Recorded is a living character, or a body that is on, at one tick of the server's history.
type Recorded struct {
	// Pose is its frame.
	geom.Pose
	// Middle is the centre of a character.
	Middle geom.Vec3
	// Teleported is true for a body that has not come here from its last place.
	Teleported bool

	body  engine.Body
	rules *rules.Rules
}

// At returns what the reference names as history has it at a tick, unless it had ended by then.
func (r Ref) At(w *World, tick uint32) (at Recorded, ok bool) {
	riders, view := &w.scratch.riders, w.scene.ViewAt(tick)
	riders.Records, riders.View = view.Records, view.View
	if at.body, ok = w.scene.BodyAt(r.Entity, tick); ok {
		at.rules, at.Teleported, ok = w.rules, at.body.From == at.body.To, !at.body.From.Body.Off
	} else if d, is := riders.Records.Character(&riders.View, r.Entity); is {
		at.Middle, ok = d.Middle(), d.From.Life == r.Life && d.From.Transform.Stance != components.Down
	}
	at.Pose, _ = riders.Anchor(&components.Base{Entity: r.Entity})
	return at, ok
}

// Velocity returns that of a point which is fixed in a body. It is zero for a character.
func (r *Recorded) Velocity(local geom.Vec3) geom.Vec3 { return r.body.Velocity(r.rules, local) }

// Source is whom an attack or an effect came from, as that was at its launch.
// It outlasts the character, so what is in flight keeps its team and its owner.
type Source struct {
	// Ref names the attacker's life, or a turret.
	Ref  Ref
	Team uint8
	// Owner is the player to credit, or zero.
	Owner ecs.ID
	// controlled says that the owner played the character too.
	controlled bool
}

// Source returns any entity as the source of an attack, by its Identity as that is now.
func (w *World) Source(id ecs.ID) Source { return sourceOf(w.actors.Source(id)) }

func sourceOf(s actor.Source) Source { return Source{Ref(s.Ref), s.Team, s.Owner, s.Controlled} }

func (s *Source) plain() actor.Source {
	return actor.Source{Ref: scene.Ref(s.Ref), Team: s.Team, Owner: s.Owner, Controlled: s.controlled}
}

// source is World.Source for a character that may be gone, or none for nil.
func (c *Character) source() Source {
	if c == nil {
		return Source{}
	}
	return sourceOf(c.actor.Source())
}

// Attacker returns the character to credit: the source's own, or else the one that its player
// has since taken, or nil.
func (s *Source) Attacker(w *World) *Character {
	if c := w.Character(s.Ref.Entity); c != nil || !s.controlled {
		return c
	}
	if p := w.Player(s.Owner); p != nil {
		return p.character
	}
	return nil
}

func (s *Source) side(w *World) scene.Side {
	side := scene.Side{ID: s.Ref.Entity, Team: s.Team}
	switch p := w.Player(s.Owner); {
	case p == nil || p.character == nil || w.Character(side.ID) != nil:
	case s.controlled:
		side.Successor = p.character.id
	case s.Ref.Life == 0 && side.ID != 0: // a turret or a mine
		side.Owner = p.character.id
	}
	return side
}
