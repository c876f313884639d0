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

// overOpenGround allows for a way that grazes a corner, and for ground that rolls between two corners.
func overOpenGround(s *navmesh.Surface, p geom.Vec3, by *navmesh.Filter) bool {
	for _, up := range [...]float32{0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2, 3, -3} {
		if on, ok := s.Nearest(p.Add(at(0, up, 0)), 1, by); ok && on.Sub(p).Flat().Len() < 0.05 {
			return true
		}
	}
	return false
}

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
			last := from.Vec3
			for i, c := range corners {
				for n := float32(0); n < 40 && (i == 0 || corners[i-1].Link == navmesh.None); n++ {
					if p := last.Lerp(c.Vec3, n/40); !overOpenGround(s, p, &by) {
						t.Fatalf("seed %d, trip %d: the way to %v is barred at %v", seed, trip, c, p)
					}
				}
				last = c.Vec3
			}
		}
		if ours > 1.001*theirs {
			t.Errorf("seed %d: one walker's ways cost %.4f of a crowd's", seed, ours/theirs)
		}
	}
}
