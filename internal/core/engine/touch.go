package engine

import (
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// TouchLevel returns where a step meets what never moves.
func TouchLevel(level geom.Level, step geom.Ray, length float32) (flight.Touch, bool) {
	if length == 0 {
		return flight.Touch{}, false
	}
	c, ok := level.Raycast(step, length)
	return touchAt(c, step, length), ok
}

// TouchBody returns where a step meets a solid that has come from an earlier pose
// meanwhile. The step takes a tick, of which there are rate in a second.
func TouchBody(solid *collide.Solid, was geom.Pose, step geom.Ray, length float32, rate int) (flight.Touch, bool) {
	moved := was != solid.Pose
	if moved {
		step, length = geom.Towards(solid.ToWorld(was.ToLocal(step.Origin)), step.At(length))
	}
	c, ok := solid.Raycast(step, length)
	if !ok || length == 0 {
		return flight.Touch{}, false
	}
	t := touchAt(c, step, length)
	if moved {
		t.Velocity = t.Point.Sub(was.ToWorld(solid.ToLocal(t.Point))).Scale(float32(rate))
	}
	return t, true
}

func touchAt(c geom.Contact, step geom.Ray, length float32) flight.Touch {
	return flight.Touch{Point: step.At(c.Distance), Normal: c.Normal, Approach: step.Dir, Share: c.Distance / length}
}
