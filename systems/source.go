package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// source is whom an attack or an effect came from, as that was at its launch.
// It outlasts the character, so what is in flight keeps its team and its owner.
type source struct {
	Ref
	team uint8
	// player owned the character, and controlled says that it played it too.
	player     ecs.ID
	controlled bool
	// thing is true if it is no character, but a turret or a mine.
	thing bool
}

// source returns the character as it is now, or none for nil.
func (c *Character) source() source {
	if c == nil {
		return source{}
	}
	s := source{Ref: c.ref(), team: c.identity.Team, player: c.identity.Player}
	if c.player != nil {
		s.player, s.controlled = c.player.id, true
	}
	return s
}

// sourceOf is source for any entity, by its Identity.
func (w *World) sourceOf(id ecs.ID) source {
	if c := w.Character(id); c != nil {
		return c.source()
	}
	s := source{Ref: Ref{entity: id}, thing: id != 0}
	if identity := engine.Component[components.Identity](w.core, id, rules.Identity); identity != nil {
		s.team, s.player = identity.Team, identity.Player
	}
	return s
}

// relation returns what a character or a body of some team is to a source.
func (w *World) relation(s *source, id ecs.ID, team uint8) ability.Targets {
	switch {
	case id == s.entity || s.controlled && w.plays(s.player, id) && w.Character(s.entity) == nil:
		return ability.Self
	case s.team != 0 && s.team == team, s.thing && w.plays(s.player, id):
		return ability.Allies
	}
	return ability.Enemies
}

func (w *World) plays(player, character ecs.ID) bool {
	p := w.Player(player)
	return p != nil && p.character != nil && p.character.id == character
}

// credited returns the source's character, or else the one that its player has
// since taken, or nil.
func (w *World) credited(s source) *Character {
	if c := w.Character(s.entity); c != nil || !s.controlled {
		return c
	}
	if p := w.Player(s.player); p != nil {
		return p.character
	}
	return nil
}
