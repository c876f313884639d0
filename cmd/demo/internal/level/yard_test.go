package level

import (
	"math/rand/v2"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

func TestTowardLeadsRoundTheYardAndDownFromItsGalleries(t *testing.T) {
	rng, points := rand.New(rand.NewPCG(1, 2)), Yard.Waypoints()
	starts := []geom.Vec3{{X: -8.5, Y: LiftRise, Z: 6.5}, {X: 8.5, Y: LiftRise, Z: -6.5}, {X: -13.5, Z: 6.5}}
	for range 200 {
		starts = append(starts, points[rng.IntN(len(points))])
	}
	for _, from := range starts {
		goal := points[rng.IntN(len(points))]
		if end, ok := walkTo(Yard, standing, from.Add(geom.Vec3{Y: 0.1}), goal, 15, func(feet geom.Vec3) geom.Vec3 { return Yard.Toward(feet, goal) }); !ok {
			t.Errorf("from %v to %v ended at %v", from, goal, end)
		}
	}
	if len(points) < cells*2/3 {
		t.Errorf("only %d waypoints", len(points))
	}
}

func TestMostOfTheYardIsHiddenFromMostOfIt(t *testing.T) {
	rng, points, hidden := rand.New(rand.NewPCG(3, 4)), Yard.Waypoints(), 0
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
