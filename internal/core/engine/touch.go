package engine

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// Touch is where a projectile's step meets a surface, which may be moving. It is given as
// the surface stands at the end of the step.
type Touch struct {
	Point, Normal geom.Vec3
	// Approach is the projectile's direction as the surface sees it, and Velocity the surface's.
	Approach, Velocity geom.Vec3
	// Share is how much of the step came before it, from 0 to 1.
	Share float32
	// Left is the share of the tick that is left after it. Whoever flies the projectile sets it.
	Left float32
}

// Short returns a point on the near side of the surface.
func (t *Touch) Short() geom.Vec3 { return t.Point.Sub(t.Approach.Scale(Clearance)) }

// TouchLevel returns where a step meets what never moves.
func TouchLevel(level geom.Level, step geom.Ray, length float32) (Touch, bool) {
	if length == 0 {
		return Touch{}, false
	}
	c, ok := level.Raycast(step, length)
	return touchAt(c, step, length), ok
}

// TouchBody returns where a step meets a solid that has come from an earlier pose
// meanwhile. The step takes a tick, of which there are rate in a second.
func TouchBody(solid *collide.Solid, was collide.Pose, step geom.Ray, length float32, rate int) (Touch, bool) {
	moved := was != solid.Pose
	if moved {
		step, length = Towards(solid.ToWorld(was.ToLocal(step.Origin)), step.At(length))
	}
	c, ok := solid.Raycast(step, length)
	if !ok || length == 0 {
		return Touch{}, false
	}
	t := touchAt(c, step, length)
	if moved {
		t.Velocity = t.Point.Sub(was.ToWorld(solid.ToLocal(t.Point))).Scale(float32(rate))
	}
	return t, true
}

func touchAt(c geom.Contact, step geom.Ray, length float32) Touch {
	return Touch{Point: step.At(c.Distance), Normal: c.Normal, Approach: step.Dir, Share: c.Distance / length}
}
