package spatial

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/geom"
)

// Discs files small circles on the ground by their centres, in a grid of squares that repeats. It is
// cheaper to fill and to search than a Grid, but every search allows for the largest circle.
type Discs struct {
	// added is in order of number, and filed in order of square. Those of square i begin at starts[i].
	added, filed []disc
	starts       []int32
	found        []int32
	// side is the squares each way, which is a power of two, and perMetre the inverse of their size.
	side              int32
	perMetre, largest float32
}

type disc struct {
	x, z, radius   float32
	number, square int32
}

// Reset empties it.
func (g *Discs) Reset() { g.added, g.largest = g.added[:0], 0 }

// Add takes a circle under the next number, counting from zero. Call File after the last.
func (g *Discs) Add(center geom.Vec3, radius float32) {
	if g.added = append(g.added, disc{center.X, center.Z, radius, int32(len(g.added)), 0}); radius > g.largest {
		g.largest = radius
	}
}

func (g *Discs) line(metres float32) int32 {
	if metres *= g.perMetre; metres > -1e9 && metres < 1e9 {
		return int32(math.Floor(float64(metres)))
	} else if metres > 0 {
		return 1e9
	}
	return -1e9
}

// File readies it for searches, with squares of some size.
func (g *Discs) File(metres float32) {
	g.perMetre, g.found = 1/metres, slices.Grow(g.found[:0], len(g.added)+1)
	for g.side = 2; int(g.side*g.side) < len(g.added); {
		g.side *= 2
	}
	g.starts, g.filed = append(g.starts[:0], make([]int32, g.side*g.side+1)...), append(g.filed[:0], g.added...)
	for i := range g.added {
		o := &g.added[i]
		o.square = g.line(o.z)&(g.side-1)*g.side + g.line(o.x)&(g.side-1)
		g.starts[o.square]++
	}
	for i := range g.side * g.side {
		g.starts[i+1] += g.starts[i]
	}
	for i := range g.added {
		at := &g.starts[g.added[i].square]
		*at--
		g.filed[*at] = g.added[i]
	}
}

// Search returns, in no order, the numbers of the circles that a capsule touches as seen from above.
// They are good until the next search.
func (g *Discs) Search(c geom.Capsule) []int32 {
	found, n, reach, last := g.found[:cap(g.found)], 0, c.Radius+g.largest, g.side-1
	left, top := g.line(min(c.A.X, c.B.X)-reach), g.line(min(c.A.Z, c.B.Z)-reach)
	right, bottom := min(g.line(max(c.A.X, c.B.X)+reach), left+last), min(g.line(max(c.A.Z, c.B.Z)+reach), top+last)
	way, length := geom.Vec3{X: c.B.X - c.A.X, Z: c.B.Z - c.A.Z}, float32(0)
	if way.X != 0 || way.Z != 0 {
		way, length = way.Unit(), way.Len()
	}
	for z := top; z <= bottom; z++ {
		for x := left; x <= right; {
			// Squares of one row lie side by side, until the grid repeats.
			first, count := z&last*g.side+x&last, min(right-x+1, g.side-x&last)
			row := g.filed[g.starts[first]:g.starts[first+count]]
			for i := range row {
				dx, dz, within := row[i].x-c.A.X, row[i].z-c.A.Z, row[i].radius+c.Radius
				if length > 0 {
					along := min(max(dx*way.X+dz*way.Z, 0), length)
					dx, dz = dx-along*way.X, dz-along*way.Z
				}
				if found[n] = row[i].number; dx*dx+dz*dz <= within*within {
					n++
				}
			}
			x += count
		}
	}
	return found[:n]
}
