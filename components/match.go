package components

import (
	"bytes"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Identity says whose an entity is, which decides who sees its owner and team
// components. Characters and players have one; a game may put one on anything.
type Identity struct {
	// Player is the owner's PlayerState entity, or zero. A game may give a monster
	// an owner, but cannot change that of a character that a player controls.
	Player ecs.ID
	// Team zero is no team.
	Team uint8
	// Kind is a character's index in the game's Kinds, and cannot be changed.
	Kind uint8
}

// Name is up to 32 bytes of UTF-8 in a form that a component can hold.
type Name [32]byte

// String returns the text.
func (n Name) String() string {
	text, _, _ := bytes.Cut(n[:], []byte{0})
	return string(text)
}

// PlayerState is the entity that stands for a player. Every client has all of
// them, and builds its roster from them. Its team is in its Identity.
type PlayerState struct {
	Name Name
	// Active is false while the player has dropped and may still resume.
	Active    bool
	Character ecs.ID
}

// MatchState is on the one entity that stands for the match.
type MatchState struct {
	// Phase means what the game says it does.
	Phase uint8
	// Began and PhaseBegan are ticks.
	Began, PhaseBegan uint32
	CombatOff         bool
	// Rewind is the systems.RewindMode in force.
	Rewind uint8
	// Level is the index of the one being played. Game.Level, if set, comes first.
	Level uint8
}

// Projectile is a flight from which any position follows, so it is sent only as it
// begins, and each time that it is turned.
type Projectile struct {
	Def uint8 // index in the game's Projectiles
	// Shooter, Generation and Index name it, from its launch to its end.
	Shooter    ecs.ID
	Generation Generation
	Index      uint32 // among the things that the activation launched
	// Born is the tick that the shooter saw at the launch, or that of the last turn.
	Born     uint32
	Origin   geom.Vec3
	Velocity geom.Vec3
	// Revision is the Clock.Revision of its launch, whose numbers it keeps.
	Revision uint32 `role:"tunable"`
	// Turned is true once it has bounced, homed or been deflected, and Resting while it
	// lies still or is stuck to something.
	Turned, Resting bool
	// Deflector is the last character to deflect it, whose attack it then is, or zero.
	Deflector ecs.ID
}

// Blasts are the splashes of a character's own projectiles that both sides foresee.
type Blasts struct {
	Due [4]Blast
}

// Blast is where and on which command a projectile will meet the level.
type Blast struct {
	// Generation is zero in a free slot.
	Generation Generation
	Index      uint32
	Def        uint8
	Command    uint32
	// Point is in 1/256 m.
	Point [3]int32
	// Revision is the projectile's.
	Revision uint32 `role:"tunable"`
}
