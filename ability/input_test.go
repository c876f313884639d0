package ability_test

import (
	"testing"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
)

func TestAHeadingHoldsWhicheverWayTheCharacterFaces(t *testing.T) {
	for _, yaw := range []float32{0, 1, -2.5} {
		in := ability.Input{Yaw: yaw}
		in.SetHeading(geom.Vec3{X: 3, Y: 9, Z: -4})
		if got := in.Heading(); got.Sub(geom.Vec3{X: 0.6, Z: -0.8}).Len() > 1e-4 {
			t.Errorf("facing %v, it heads %v", yaw, got)
		}
	}
}
