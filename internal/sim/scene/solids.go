package scene

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// solids files the solid characters by their newest records, which is where monsters meet them. Every monster
// asks in each of its moves, so this is a grid of points that repeats, which is cheaper than the index of boxes.
type solids struct {
	fresh bool
	// all is in order of ID, and filed in order of square. Those of square i begin at starts[i].
	all    []*Figure
	listed []solid
	filed  []solid
	starts []int32
	// side is the squares each way, which is a power of two.
	side  int32
	found []int32
}

type solid struct {
	at             geom.Vec3
	number, square int32
}

func (s *index) solidSquare(metres float32) int32 {
	return int32(math.Floor(float64(min(max(metres/(4*s.widest), -1e9), 1e9))))
}

func (s *index) fileSolids() {
	g := &s.solids
	g.all, g.listed, g.fresh = g.all[:0], g.listed[:0], true
	for f := range s.w.figures.ByID() {
		if f.Kind.Solid && f.recorded != nil {
			g.all, g.listed = append(g.all, f.Figure), append(g.listed, solid{f.recordedAt, int32(len(g.all)), 0})
		}
	}
	g.found = slices.Grow(g.found[:0], len(g.all)+1)
	for g.side = 2; int(g.side*g.side) < len(g.all); {
		g.side *= 2
	}
	g.starts, g.filed = append(g.starts[:0], make([]int32, g.side*g.side+1)...), append(g.filed[:0], g.listed...)
	for i := range g.listed {
		o := &g.listed[i]
		o.square = s.solidSquare(o.at.Z)&(g.side-1)*g.side + s.solidSquare(o.at.X)&(g.side-1)
		g.starts[o.square]++
	}
	for i := range g.side * g.side {
		g.starts[i+1] += g.starts[i]
	}
	for i := range g.listed {
		at := &g.starts[g.listed[i].square]
		*at--
		g.filed[*at] = g.listed[i]
	}
}

// Beside appends, in order of ID, the solid others whose bodies may come within a level distance of a monster's feet.
func (s *index) Beside(f *Figure, distance float32, out []engine.Drawn) []engine.Drawn {
	g, feet := &s.solids, f.Transform.Position
	if !g.fresh {
		s.fileSolids()
	}
	distance, g.found = distance+s.widest, g.found[:0]
	left, top := s.solidSquare(feet.X-distance), s.solidSquare(feet.Z-distance)
	right, bottom := min(s.solidSquare(feet.X+distance), left+g.side-1), min(s.solidSquare(feet.Z+distance), top+g.side-1)
	for z := top; z <= bottom; z++ {
		for x := left; x <= right; {
			// Squares of one row lie side by side, until the grid repeats.
			first, count := z&(g.side-1)*g.side+x&(g.side-1), min(right-x+1, g.side-x&(g.side-1))
			row, n := g.filed[g.starts[first]:g.starts[first+count]], len(g.found)
			found := g.found[:cap(g.found)]
			for i := range row {
				dx, dz := row[i].at.X-feet.X, row[i].at.Z-feet.Z
				if found[n] = row[i].number; dx*dx+dz*dz <= distance*distance {
					n++
				}
			}
			g.found, x = found[:n], x+count
		}
	}
	slices.Sort(g.found)
	for _, number := range g.found {
		if other := g.all[number]; other != f && max(other.recordedAt.Y-feet.Y, feet.Y-other.recordedAt.Y) <= s.reach && other.Handle() != nil {
			out = append(out, engine.Drawn{})
			out[len(out)-1].Fill(other.ID, other.Kind, other.recorded, nil, 0)
		}
	}
	return out
}
