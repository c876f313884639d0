package systems

import (
	"time"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/walk"
)

// Push takes over the character's horizontal velocity for a time, as a dash
// or a knockback does. An upward part launches it.
func (c *Character) Push(velocity geom.Vec3, d time.Duration) {
	m := c.motion
	m.Push, m.PushFor = level(velocity), uint16(min(c.w.rules.Ticks(d), 1<<16-1))
	if velocity.Y > 0 {
		m.Velocity.Y, m.Grounded = velocity.Y, false
	}
}

// Slide moves the character through the level for one command, along walls,
// up slopes and steps, and around solid characters. A Push replaces the
// horizontal velocity. What remains of the velocity is the next Velocity. The
// controller calls it itself, so it is for a game whose Movement is Off, to
// call once for each command.
func (c *Character) Slide(velocity geom.Vec3) {
	if m := c.motion; m.PushFor > 0 {
		velocity.X, velocity.Z = m.Push.X, m.Push.Z
		if m.PushFor--; m.PushFor == 0 {
			m.Push = geom.Vec3{}
		}
	}
	if c.kind.Solid && !c.life.Dead {
		velocity = c.avoid(velocity)
	}
	t, m, r := c.transform, c.motion, c.w.rules
	t.Position, m.Velocity, m.Grounded = walk.Move(r.Level, c.kind.Body(t.Stance), t.Position, velocity, m.Grounded, r.Seconds)
}

func level(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }
