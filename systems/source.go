package systems

import "github.com/afterblow/afterblow/ecs"

// source is whom an attack or an effect came from, as that was at its launch.
// It outlasts the character, so what is in flight keeps its team and its owner.
type source struct {
	character ecs.ID
	life      uint32
	team      uint8
	// player owned the character, and controlled says that it played it too.
	player     ecs.ID
	controlled bool
}

// source returns the character as it is now, or none for nil.
func (c *Character) source() source {
	if c == nil {
		return source{}
	}
	s := source{character: c.id, life: c.lives, team: c.identity.Team, player: c.identity.Player}
	if c.player != nil {
		s.player, s.controlled = c.player.id, true
	}
	return s
}

// credited returns the source's character, or else the one that its player has
// since taken, or nil.
func (w *World) credited(s source) *Character {
	if c := w.Character(s.character); c != nil || !s.controlled {
		return c
	}
	if p := w.Player(s.player); p != nil {
		return p.character
	}
	return nil
}

// living returns a character if it is still in the given life, or else nil.
func (w *World) living(id ecs.ID, life uint32) *Character {
	if c := w.Character(id); c != nil && c.lives == life && c.Alive() {
		return c
	}
	return nil
}

// Victim returns, on the server, the character that a hit landed on. It is nil
// once the life that was seen is over, even if the character has respawned.
func (w *World) Victim(h Hit) *Character { return w.living(h.Target, h.life) }
