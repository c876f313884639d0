// Package components is the plain data that the framework keeps on entities.
// Read it with ecs.Get, on the server or on a client.
//
//   - Where a thing is: [Transform], [Motion], [Animation], [PoseHistory].
//   - Whose it is: [Identity], [PlayerState].
//   - What a character can do: [Attributes], [Tags], [Modifiers], [Cooldowns],
//     [Abilities], [Effects] and [Combo], on its [Clock] and during its [Life].
//   - The rest of a match: [MatchState], [Projectile].
//   - A level that moves: [Body], [Base], [Trigger], [Node].
//
// A game writes Transform, Motion, Identity, Body and Trigger directly. It changes
// the others through systems.Character, systems.Player and systems.World,
// which keep them consistent with each other. Arrays and slices are indexed in the
// order of the game's declaration, which also fixes each slice's length. A copy of a
// component shares its slices, so clone what you keep.
package components

import (
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
)

// Stance is how a character holds itself.
type Stance uint8

// A character that is Down cannot be hit.
const (
	Standing Stance = iota
	Crouching
	Down
)

// Transform is where an entity is. A character's position is that of its feet.
type Transform struct {
	Position geom.Vec3 `net:"step=1/1024,coarse=2,blended" role:"position"`
	Yaw      float32   `net:"step=1/8192,coarse=5,angle,blended"`
	Stance   Stance
	// Teleports counts jumps in position. Nothing is blended across a change.
	Teleports uint8 `role:"teleports"`
	// Airborne is true for a character that the controller has off the ground.
	Airborne bool
}

// Motion is the character controller's state. Its vectors leave out the motion of a Base.
type Motion struct {
	Velocity geom.Vec3 `net:"step=1/256,blended" role:"velocity"`
	// Step is how far the last command moved the character.
	Step     geom.Vec3 `net:"step=1/1024"`
	Pitch    float32   `net:"step=1/8192,blended"`
	Grounded bool
	// Push replaces the character's own horizontal velocity for PushFor more
	// commands.
	Push    geom.Vec3 `net:"step=1/256,stepped"`
	PushFor uint16
	// HitStop is for how many more commands the character is frozen.
	HitStop uint16
	// GrabbedFor is for how many more commands the attacker that is its Base holds it.
	GrabbedFor uint16
	Warp       Warp
	// Facing is the yaw that the last teleport asked for.
	Facing  float32 `net:"step=1/8192,stepped"`
	Overlap Overlap `role:"solid"`
	// Level is the one that it walks in, as in MatchState. After a change of level it
	// stands still until its player has seen the tick LevelAt, which is then zeroed.
	Level   uint8  `role:"levels"`
	LevelAt uint32 `role:"levels"`
}

// Warp is root motion that is on its way to a character.
type Warp struct {
	// Target is zero if there is none. Plays is the anim.State's as it began.
	Target ecs.ID
	Plays  uint8
	// Gap is how far short of the target to stop, and Left the most that there is still to go.
	Gap, Left float32 `net:"step=1/1024,stepped"`
}

// Overlap is a solid character's memory of another that has run deep into it.
type Overlap struct {
	With ecs.ID
	// Side is the way out, and Teleports the other's count as the overlap began.
	Side      geom.Vec3 `net:"step=1/1024,stepped"`
	Teleports uint8
	// Commands is how long it has lasted.
	Commands uint16
}

// Animation is the record from which a character's pose is evaluated.
type Animation struct {
	State anim.State
}

// PoseRecord is a character at one tick, exactly as other players were sent it.
type PoseRecord struct {
	Transform Transform
	Animation Animation
	Tags      TagSet
	Base      Base
	Team      uint8
	// Life counts the character's spawn and respawns, and Tick is the record's. Neither is sent.
	Life, Tick uint32
	// Hitboxes are in model space. They are empty except on the ticks on which
	// every-Nth rewind evaluated the pose.
	Hitboxes []geom.Capsule
}

// PoseHistory is a character's recent past, on the server only.
type PoseHistory struct {
	Records *history.Ring[PoseRecord]
}
