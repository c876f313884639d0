package scene

import (
	"testing"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

func TestAWallIsLookedAtFromBesideItOnlyWhileItTurns(t *testing.T) {
	var wall track
	var was *engine.BodyRecord
	for tick, step := range []struct {
		yaw  float32
		near bool
	}{{0, true}, {0, false}, {0, false}, {0.1, true}, {0.2, true}, {0.2, false}} {
		is := &engine.BodyRecord{Transform: components.Transform{Yaw: step.yaw}, Body: components.Body{HalfSize: geom.Vec3{X: 10, Y: 2, Z: 0.1}}}
		is.Orient()
		wall.cover(new(rules.Rules), was, is)
		filed := collide.Union(wall.newest[0], wall.newest[1])
		at := func(p geom.Vec3) bool { return filed.Overlaps(geom.Box{Min: p, Max: p}) }
		if end, beside := at(is.Pose().ToWorld(is.Body.HalfSize)), at(geom.Vec3{Z: 5}); !end || beside != step.near {
			t.Errorf("at tick %d it is found at its end: %v, and 5 m beside it: %v", tick, end, beside)
		}
		was = is
	}
}
