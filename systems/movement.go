package systems

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Push takes over the character's horizontal velocity for a time, as a dash
// or a knockback does. An upward part launches it.
func (c *Character) Push(velocity geom.Vec3, d time.Duration) {
	if c.w.core.Finite("Push", velocity) {
		c.mover.Push(velocity, c.w.actors.PushTicks(velocity, d))
	}
}

// Warp turns and scales the root motion of the section that is playing, as ability.Warp does. The
// character stops some metres short of a target, and goes at most some. A target of zero ends a warp.
func (c *Character) Warp(target ecs.ID, gap, most float32) {
	if c.w.core.Finite("Warp", geom.Vec3{X: gap, Y: most}) {
		c.mover.SetWarp(target, max(gap, 0), max(most, 0))
		c.actor.Sighted.Warped(most)
	}
}

// warpSystem turns a character that has a warp, and works out its root motion.
func warpSystem(w *World) func(*Character) {
	if !slices.ContainsFunc(w.rules.Kinds.All, func(k rules.Kind) bool { return k.Rig != nil }) {
		return nil
	}
	return func(c *Character) {
		limit, _ := c.machine().Sustained()
		c.mover.Warp(limit)
	}
}

// bendSystem leans and twists a character.
func bendSystem(w *World) func(*Character) {
	if !slices.ContainsFunc(w.rules.Kinds.All, func(k rules.Kind) bool { return k.Lean+k.Twist > 0 }) {
		return nil
	}
	return func(c *Character) { c.mover.Bend(c.actor.Input.Held) }
}

// Impulse adds to the character's velocity, as a blast does. An upward one lifts it off
// the ground.
func (c *Character) Impulse(velocity geom.Vec3) { c.actor.Impulse(velocity) }

// Slide moves the character through the level for one command, along walls,
// up slopes and steps, onto bodies and around solid characters. A Push replaces the
// horizontal velocity. What remains of the velocity is the next Velocity. The
// controller calls it itself, so it is for a game whose Movement is Off, to
// call once for each command.
func (c *Character) Slide(velocity geom.Vec3) {
	if !c.mover.Held() && c.w.core.Finite("Slide", velocity) {
		c.mover.Slide(velocity)
	}
}

// Move is Slide for a movement mode, such as flying or a wall run. It takes the place of the built-in
// controller for this command, and so of gravity. Call it from a predicted system that runs Before ecs.Movement.
func (c *Character) Move(velocity geom.Vec3) {
	if c.w.actors.NeedsCommand("called Move"); !c.actor.Moved {
		c.Slide(velocity)
		c.actor.Moved = true
	}
}

// Controller is the numbers that move a character in the command in progress: those of its
// kind's afterblow.Movement, with their defaults, and its own.
type Controller struct {
	// Off is true if its Movement is, and while it is attached, frozen, or waits for its player to see
	// its level or its base. It is also true once Move has been called in this command.
	Off          bool
	Jump, Crouch ability.Button
	// Speed is its MoveSpeed with the modifier, and CrouchSpeed a share of that.
	Speed, CrouchSpeed, JumpSpeed float32
	// These are the metres a second that it can gain in one command.
	GroundGain, AirGain, Gravity float32
	// These are for the movement modes. Radius and Height are those of its present stance.
	ClimbSpeed, SwimSpeed, Mantle, Radius, Height, StepHeight float32
	// RootMotion is the velocity that its montage gives it, or zero. If it is Warping, zero is to stand still.
	RootMotion geom.Vec3
	Warping    bool
}

// Controller returns them, for a system of movement.
func (c *Character) Controller() Controller {
	k, span := c.figure.Kind, float32(c.figure.Span)
	limit, _ := c.machine().Sustained()
	body := c.figure.Body()
	return Controller{
		ClimbSpeed: k.ClimbSpeed, SwimSpeed: k.SwimSpeed, Mantle: k.Mantle, Radius: body.Radius, Height: body.Height, StepHeight: body.StepHeight,
		Off: k.Still || c.actor.Moved || c.mover.Held(), Jump: k.Jump, Crouch: k.Crouch, CrouchSpeed: k.CrouchSpeed, JumpSpeed: k.JumpSpeed,
		Speed:      max(c.machine().Value(rules.MoveSpeed), 0) * c.machine().Modifiers.Products[rules.MoveSpeedModifier],
		GroundGain: k.GroundGain * span, AirGain: k.AirGain * span, Gravity: k.Gravity * span, RootMotion: c.mover.RootMotion(limit), Warping: c.mover.Warping(),
	}
}

// CanStand reports whether a crouching character has the headroom, in its command's view.
func (c *Character) CanStand() bool { return c.mover.CanStand() }

// Attachment is where a character is carried.
type Attachment struct {
	// To is a body or a character.
	To ecs.ID
	// Socket, if set, names one of that character's rig. Its first end stands for the feet.
	Socket string
	// Offset is where the feet go, in the frame of a body, or turned by a character's yaw.
	Offset geom.Vec3
}

// Attach seats the character on a body, or has another carry it, on the server. It can
// still aim and use abilities, but does not move itself or meet the level. It is let go
// by Detach, by a teleport or a respawn, and when its carrier dies, respawns or is despawned.
//
// Attach returns false if either of the two is gone, if the carrier is dead, or if the character is itself
// carrying the other.
func (c *Character) Attach(a Attachment) bool {
	return !c.gone() && c.w.core.Server && c.mover.Attach(a.To, a.Socket, a.Offset)
}

// Detach lets go of an attached character, on the server, as near to where it is as the
// level allows. It goes on with its carrier's velocity.
func (c *Character) Detach() {
	if c.figure.Base.Attached && c.w.core.Server {
		c.mover.Detach()
	}
}

// Base returns what the character stands on or is attached to, or zero.
func (c *Character) Base() ecs.ID { return c.figure.Base.Entity }
