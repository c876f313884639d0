package systems

import (
	"math"
	"time"

	"github.com/afterblow/afterblow/geom"
)

// Push takes over the character's horizontal velocity for a time, as a dash
// or a knockback does. An upward part launches it.
func (c *Character) Push(velocity geom.Vec3, d time.Duration) {
	m, ticks := c.figure.Motion, c.w.rules.Ticks(d)
	if !finite(c.w, "Push", velocity) {
		return
	}
	if ticks > math.MaxUint16 || ticks == 0 && velocity.Flat() != (geom.Vec3{}) {
		c.w.caller.Mistake("it pushed a character for %v, and a push lasts from one tick to %v", d, c.w.rules.Duration(math.MaxUint16))
	}
	m.Push, m.PushFor = velocity.Flat(), uint16(min(ticks, math.MaxUint16))
	if velocity.Y > 0 {
		m.Velocity.Y, m.Grounded = velocity.Y, false
	}
}

// Impulse adds to the character's velocity, as a blast does. An upward one lifts it off
// the ground.
func (c *Character) Impulse(velocity geom.Vec3) {
	m := c.figure.Motion
	if !finite(c.w, "Impulse", velocity) || c.figure.Base.Attached {
		return
	}
	c.sighted.Impelled(velocity.Len())
	if velocity = velocity.Shorten(1e6); m.Grounded {
		m.Velocity.Y, velocity.Y = 0, max(velocity.Y, 0)
	}
	m.Velocity, m.Grounded = m.Velocity.Add(velocity), m.Grounded && velocity.Y == 0
}

// Slide moves the character through the level for one command, along walls,
// up slopes and steps, onto bodies and around solid characters. A Push replaces the
// horizontal velocity. What remains of the velocity is the next Velocity. The
// controller calls it itself, so it is for a game whose Movement is Off, to
// call once for each command.
func (c *Character) Slide(velocity geom.Vec3) {
	if !c.mover.Held() && finite(c.w, "Slide", velocity) {
		c.mover.Slide(velocity)
	}
}
