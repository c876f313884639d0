package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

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
func (w *World) Source(id ecs.ID) Source {
	s := Source{Ref: w.Ref(id)}
	if identity := engine.Component[components.Identity](w.core, id, rules.Identity); identity != nil {
		s.Team, s.Owner = identity.Team, identity.Player
	}
	if c := w.Character(id); c != nil {
		return c.source()
	}
	return s
}

// source is World.Source for a character that may be gone, or none for nil.
func (c *Character) source() Source {
	if c == nil {
		return Source{}
	}
	s := Source{Ref: Ref(c.figure.Ref()), Team: c.figure.Identity.Team, Owner: c.figure.Identity.Player}
	if c.player != nil {
		s.Owner, s.controlled = c.player.id, true
	}
	return s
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
