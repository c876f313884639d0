package nav_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/build"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/level"
)

// A search for one walker skips dead ends and runs through corridors. A shared one visits every face.
func TestOneWalkerFindsAsCheapAWayAsACrowdWhileBodiesComeAndGo(t *testing.T) {
	for seed := range uint64(4) {
		def, middle := ruins(seed)
		random := rand.New(rand.NewPCG(seed, 3))
		anywhere := func() geom.Vec3 { return middle.Add(at(random.Float32()*44-22, 0, random.Float32()*44-22)) }
		for range 4 {
			def.Areas = append(def.Areas, level.Area{Name: "mud", Cost: 2, Position: anywhere(), HalfSize: at(3, 3, 2)})
		}
		m := must(build.Mesh(&def, navmesh.Walker{Radius: 0.35, Height: 1.8, Step: 0.35, MinGroundY: 0.7, Gravity: 20, Drop: 4}))
		s, by := navmesh.NewSurface(m), navmesh.Filter{Costs: m.Costs()}
		single, shared := navmesh.NewSearch(s), navmesh.NewSearch(s)
		var ours, theirs float32
		for trip := range 400 {
			if trip%20 == 10 {
				s.Clear()
				for range random.IntN(30) {
					wall := navmesh.Around(geom.Upright(anywhere(), random.Float32()*6), geom.Box{Min: at(-4, -3, -0.2), Max: at(4, 3, 0.2)}, 0.4)
					s.Close(&wall, components.BlocksAll, 0)
				}
			}
			from, _ := s.Nearest(anywhere(), 20, &by)
			to, _ := s.Nearest(anywhere(), 20, &by)
			single.BeginFor(from, to, by)
			shared.Begin(to, by)
			single.Reach(from, new(math.MaxInt))
			shared.Reach(from, new(math.MaxInt))
			corners, got := single.Route(from, nil, math.MaxInt)
			_, want := shared.Route(from, nil, math.MaxInt)
			if got.CutOff != want.CutOff {
				t.Fatalf("seed %d, trip %d: one walker's way is %+v, and a crowd's %+v", seed, trip, got, want)
			} else if !got.CutOff {
				ours, theirs = ours+got.Cost, theirs+want.Cost
			}
			for i, c := range corners {
				if i > 0 && corners[i-1].Link != navmesh.None {
					from, _ = s.Nearest(c.Vec3, 1, &by)
					continue
				}
				const strides = 200 // so that it slides past any corner that it grazes
				for start, n := from.Vec3, float32(1); n <= strides; n++ {
					from = s.Slide(from, navmesh.Flat(start.Lerp(c.Vec3, n/strides)), &by)
				}
				if navmesh.Flat(from.Vec3).To(navmesh.Flat(c.Vec3)) > 0.1 {
					t.Fatalf("seed %d, trip %d: the way to %v is barred at %v", seed, trip, c, from)
				}
			}
		}
		if ours > 1.001*theirs {
			t.Errorf("seed %d: one walker's ways cost %.4f of a crowd's", seed, ours/theirs)
		}
	}
}
