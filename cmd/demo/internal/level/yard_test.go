package level

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

func TestMostOfTheYardIsHiddenFromMostOfIt(t *testing.T) {
	rng, points, hidden := rand.New(rand.NewPCG(3, 4)), Yard.Spots(), 0
	for range 1000 {
		from, to := points[rng.IntN(len(points))], points[rng.IntN(len(points))]
		// From the top of a jump, to another's.
		if _, stopped := Yard.Mesh().Raycast(geom.Ray{Origin: from.Add(geom.Vec3{Y: 2.9}), Dir: to.Sub(from).Unit()}, to.Sub(from).Len()); stopped {
			hidden++
		}
	}
	if t.Log(hidden); hidden < 750 {
		t.Errorf("walls part only %d of 1,000 pairs of places", hidden)
	}
}

func TestNoSpawnInTheYardFacesAWall(t *testing.T) {
	for _, s := range append(slices.Clone(Yard.Spawns(1)), Yard.Spawns(2)...) {
		if wall, hit := Yard.Mesh().Raycast(geom.Ray{Origin: s.Position.Add(geom.Vec3{Y: 1.6}), Dir: geom.Direction(s.Yaw, 0)}, 8); hit {
			t.Errorf("%+v has a wall %v m ahead", s, wall.Distance)
		}
	}
}
