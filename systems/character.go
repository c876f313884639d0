package systems

import (
	"cmp"
	"iter"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/motion"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/internal/store"
)

// Character is a handle on an entity that runs commands. A change made by
// predicted code, to the character that it is handed, happens on both sides at
// once. Any other change belongs on the server, and reaches the owner as a
// correction.
//
// It is also a component, so a query can ask for a *Character. On a client only
// the own character has one.
type Character struct {
	w  *World
	id ecs.ID
	// player is nil for a monster. figure and mover are the actor's.
	player *Player
	figure *scene.Figure
	mover  *motion.Mover
	actor  actor.Actor
}

// Spawn says what character to make, and where.
type Spawn struct {
	// Kind names one of the game's Kinds. By default it is the first.
	Kind string
	// Player controls the new character in place of any earlier one, and brings the
	// cooldowns that survive death. A character with no Player is a monster, which does what
	// Character.Drive says.
	Player *Player
	// Team is for a monster. A player's character is on the player's team.
	Team     uint8
	Position geom.Vec3
	Yaw      float32
}

// SpawnCharacter makes a character, on the server. Despawn it like any entity.
func (w *World) SpawnCharacter(s Spawn) *Character {
	kind := w.rules.Kinds.Must(cmp.Or(s.Kind, w.rules.Kinds.Names[0]))
	p := s.Player
	absent := p != nil && (p.left || p.w != w)
	if !w.core.Server {
		w.caller.Mistake("it spawned a character on a client, so that was despawned at once")
		p, absent = nil, true
	} else if absent {
		w.caller.Mistake("it spawned a character for a player who is not in the match, so that was despawned at once")
		p = nil
	}
	if p != nil && p.character != nil {
		w.Entities().Despawn(p.character.id)
	}
	var by *actor.Player
	if p != nil {
		by = &p.state
	}
	c := newCharacter(w, w.actors.Spawn(kind, s.Team, by, w.characterMask))
	c.actor.Outfit(by, s.Yaw)
	c.Respawn(s.Position, s.Yaw)
	var displaced ecs.ID
	if p != nil {
		// An observer of the last character's despawn may have given the player another.
		c.player, p.character, displaced = p, c, by.Take(&c.actor)
	}
	if w.core.Server {
		c.figure.Record()
	}
	if w.scene.Moved(); absent {
		displaced = c.id
	}
	w.core.Store.Despawn(uint32(displaced))
	w.core.Store.Announce()
	return c
}

// newCharacter makes the handle of an entity that has a character's components.
func newCharacter(w *World, h *store.Handle) *Character {
	c := w.Character(ecs.ID(h.ID))
	c.actor.Start(w.actors, (*abilityHost)(c), h)
	c.w, c.id, c.figure, c.mover = w, ecs.ID(h.ID), c.actor.Figure, c.actor.Mover
	return c
}

// release runs as a character, or nil, is despawned.
func (c *Character) release() {
	if c != nil && c.player != nil && c.player.character == c {
		c.player.character = nil
		c.player.state.Release()
	}
}

func (c *Character) machine() *abilities.Machine { return c.actor.Machine() }

func (c *Character) gone() bool { return c.actor.Gone() }

// Character returns a character, or nil if the entity is gone or is not one.
func (w *World) Character(id ecs.ID) *Character {
	return engine.Component[Character](w.core, id, len(w.rules.Types)+characterComponent)
}

// Characters visits the characters in order of ID, the dead included.
func (w *World) Characters() iter.Seq[*Character] {
	return func(yield func(*Character) bool) {
		for e := range w.characters.ByID() {
			if !yield(e.Character) {
				return
			}
		}
	}
}

// ID returns the character's entity.
func (c *Character) ID() ecs.ID { return c.id }

// Entities returns the world that the character is in, for package ecs.
func (c *Character) Entities() *ecs.World { return c.w.Entities() }

// Kind returns the name of the character's kind.
func (c *Character) Kind() string { return c.w.rules.Kinds.Names[c.figure.KindIndex] }

// Player returns who controls the character. It is nil for a monster, and on
// a client.
func (c *Character) Player() *Player { return c.player }

// Team returns the character's team. Zero is none.
func (c *Character) Team() uint8 { return c.figure.Identity.Team }

// Alive is false from a death to the respawn, and once the character is despawned.
func (c *Character) Alive() bool { return c.actor.Alive() }

// Position returns where the feet are.
func (c *Character) Position() geom.Vec3 { return c.figure.Transform.Position }

// Velocity returns what the last move left of it, in metres a second.
func (c *Character) Velocity() geom.Vec3 { return c.figure.Motion.Velocity }

// Eye returns where shots start.
func (c *Character) Eye() geom.Vec3 { return c.figure.Eye() }

// Teleport moves the character at once, and stops it. Nothing is drawn or hit
// between the two places. The yaw is a wish, which a player's client is told of.
func (c *Character) Teleport(position geom.Vec3, yaw float32) {
	if !c.w.core.Finite("Teleport", position, geom.Vec3{Y: yaw}) {
		return
	}
	c.mover.Teleport(position, geom.WrapAngle(yaw), c.w.actors.Pass.Commands > 0)
}

// Respawn brings the character, dead or not, to a place with its initial
// attributes. Casts and combos end, as do the cooldowns and effects that do
// not survive death. Granted abilities, slots and the game's own components stay.
func (c *Character) Respawn(position geom.Vec3, yaw float32) {
	if !c.w.core.Finite("Respawn", position, geom.Vec3{Y: yaw}) {
		position, yaw = c.figure.Transform.Position, c.figure.Transform.Yaw
	}
	c.actor.Revive()
	c.Teleport(position, yaw)
}
