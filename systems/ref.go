package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// Ref names one life of a character, a player's seat, or any other entity, on the server.
// It ends with what it names: as the character dies or respawns, as the player leaves, or
// as the entity is despawned. Keep one wherever a lock, a grudge or a timer outlasts the
// tick. An ecs.ID or a *Character would go on to the next life.
//
// The zero Ref has ended. Refs can be compared with ==.
type Ref struct {
	entity ecs.ID
	// life counts a character's spawn and respawns. It is zero for anything else.
	life uint32
}

// Ref returns a reference to an entity as it is now. That of a dead character has already ended.
func (w *World) Ref(id ecs.ID) Ref {
	if c := w.Character(id); c != nil {
		return c.ref()
	}
	return Ref{entity: id}
}

func (c *Character) ref() Ref { return Ref{c.id, c.lives} }

// ref returns the life that was hit, as its attacker saw it, or the body.
func (h *Hit) ref() Ref { return Ref{h.struck(), h.life} }

func drawnRef(d *engine.Drawn) Ref { return Ref{d.ID, d.From.Life} }

// Character returns the living character, or nil once that life is over.
func (r Ref) Character(w *World) *Character {
	if c := w.Character(r.entity); c != nil && c.lives == r.life && c.Alive() {
		return c
	}
	return nil
}

// Player returns the player, active or dropped, or nil once it has left.
func (r Ref) Player(w *World) *Player { return w.Player(r.entity) }

// ID returns the entity, or zero once the reference has ended.
func (r Ref) ID(w *World) ecs.ID {
	if !w.Entities().Exists(r.entity) || r.life != 0 && r.Character(w) == nil {
		return 0
	}
	return r.entity
}

// recordedAt returns a character as history has it at a tick, if it was then in that life.
// A projectile that catches up from its launch asks about the past.
func (r Ref) recordedAt(w *World, tick uint32) (engine.Drawn, bool) {
	d, ok := recorded{w}.Character(&engine.View{Claimed: history.Moment{Tick: tick}}, r.entity)
	return d, ok && drawnRef(&d) == r && d.From.Transform.Stance != components.Down
}

// Victim returns, on the server, the character that a hit landed on. It is nil
// once the life that was seen is over, even if the character has respawned.
func (w *World) Victim(h Hit) *Character { return h.ref().Character(w) }
