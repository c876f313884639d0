package systems

import (
	"math"
	"time"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/walk"
)

// Push takes over the character's horizontal velocity for a time, as a dash
// or a knockback does. An upward part launches it.
func (c *Character) Push(velocity geom.Vec3, d time.Duration) {
	m, ticks := c.motion, c.w.rules.Ticks(d)
	if !c.w.finite("Push", velocity) {
		return
	}
	if ticks > math.MaxUint16 || ticks == 0 && flat(velocity) != (geom.Vec3{}) {
		c.w.caller.Mistake("it pushed a character for %v, and a push lasts from one tick to %v", d, c.w.rules.Duration(math.MaxUint16))
	}
	m.Push, m.PushFor = flat(velocity), uint16(min(ticks, math.MaxUint16))
	if velocity.Y > 0 {
		m.Velocity.Y, m.Grounded = velocity.Y, false
	}
}

// Impulse adds to the character's velocity, as a blast does. An upward one lifts it off
// the ground.
func (c *Character) Impulse(velocity geom.Vec3) {
	m := c.motion
	if !c.w.finite("Impulse", velocity) || c.base.Attached {
		return
	}
	if c.w.moves.rehearsed != nil {
		c.speedometer.impulse += velocity.Len()
	}
	if velocity = shorten(velocity, 1e6); m.Grounded {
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
	if c.held() || !c.w.finite("Slide", velocity) {
		return
	}
	if m := c.motion; m.PushFor > 0 {
		velocity.X, velocity.Z = m.Push.X, m.Push.Z
		if m.PushFor--; m.PushFor == 0 {
			m.Push = geom.Vec3{}
		}
	}
	if c.kind.Solid && !c.life.Dead {
		velocity = c.avoid(velocity)
	}
	t, m, body, seconds := c.transform, c.motion, c.kind.Body(c.transform.Stance), c.w.rules.Seconds
	around, bodies := c.surroundings(body.StepHeight + body.Radius + float32(2*seconds*velocity.Len()))
	t.Position, m.Velocity, m.Grounded = walk.Move(around, body, t.Position, velocity, m.Grounded, seconds)
	c.takeBase(bodies)
}

func flat(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }
