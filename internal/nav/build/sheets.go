package build

import (
	"slices"

	"github.com/afterblow/afterblow/internal/nav/navmesh"
)

// sheets is what is known of the latest region's heights.
type sheets struct {
	// sheet is its index in the mesh, and layered has the points of its outline where one height will not do for a square.
	sheet   int32
	layered []cellPoint
	counts  []float32
	reached []bool
	queue   []visit
}

type visit struct{ floor, z int32 }

// sheetCells is the side of a square that has one height.
const sheetCells = 4

// addSheet adds the mean height of each square that a region has any of. One that its outline may stray into
// takes the height of that.
func (b *builder) addSheet(g *region) {
	left, right, top, flat, y := b.side, int32(0), g.top+b.padding, true, b.floors[b.runs[g.runs].first].y
	for i := g.runs; i != none; i = b.runs[i].next {
		left, right = min(left, b.runs[i].x), max(right, b.runs[i].x+b.runs[i].size-1)
	}
	s := navmesh.Sheet{
		Corner: navmesh.Flat(b.metres(left, top, 0)), PerMetre: 1 / (sheetCells * b.cell),
		Width: (right-left)/sheetCells + 1, Depth: (g.bottom-g.top)/sheetCells + 1,
	}
	n := s.Width * s.Depth
	b.counts = append(b.counts[:0], make([]float32, 2*n)...)
	counts, sums := b.counts[:n], b.counts[n:]
	for i := g.runs; i != none; i = b.runs[i].next {
		r := &b.runs[i]
		row := (r.z - top) / sheetCells * s.Width
		flat = flat && r.level && b.floors[r.first].y == y
		for x, end, f := r.x-left, r.x-left+r.size, &b.floors[r.first]; x < end; {
			cells := int32(1)
			if r.level {
				cells = min(sheetCells-x%sheetCells, end-x)
			}
			sums[row+x/sheetCells] += (f.y - y) * float32(cells)
			counts[row+x/sheetCells] += float32(cells)
			if x += cells; !r.level {
				f = &b.floors[f.beside[east]]
			}
		}
	}
	if b.sheet, b.layered = int32(len(b.mesh.Sheets)), b.layered[:0]; flat {
		b.mesh.Sheets = append(b.mesh.Sheets, navmesh.Sheet{Width: 1, Depth: 1, Heights: []float32{y}})
		return
	}
	s.Heights = make([]float32, n)
	for i := range s.Heights {
		s.Heights[i] = y + sums[i]/max(counts[i], 1)
	}
	for i := range b.raw {
		v := &b.raw[i]
		x0, x1 := max(v.x-1-left, 0)/sheetCells, min((v.x-left)/sheetCells, s.Width-1)
		z0, z1 := max(v.z-1-top, 0)/sheetCells, min((v.z-top)/sheetCells, s.Depth-1)
		for _, square := range [...]int32{z0*s.Width + x0, z0*s.Width + x1, z1*s.Width + x0, z1*s.Width + x1} {
			if counts[square] == 0 {
				s.Heights[square], counts[square] = v.y, 1
			} else if off := s.Heights[square] - v.y; off > b.spread+b.rise || off < -b.spread-b.rise {
				b.layered = append(b.layered, cellPoint{v.x, v.z})
			}
		}
	}
	b.mesh.Sheets = append(b.mesh.Sheets, s)
}

// sheetFor returns the sheet of a face, given its corners and a floor at one of them. A region may pass close
// by itself at another height, as where a ramp rises from a floor. A face there gets a sheet of its own.
func (b *builder) sheetFor(ring []cellPoint, start int32) int32 {
	// near reports whether a point, in halves of a cell, is within about some cells of the face.
	near := func(x, z, cells int32) bool {
		from := ring[len(ring)-1]
		for _, to := range ring {
			dx, dz := to.x-from.x, to.z-from.z
			if dx*(z-2*from.z)-dz*(x-2*from.x) < -2*cells*max(dx, -dx, dz, -dz) {
				return false
			}
			from = to
		}
		return true
	}
	if !slices.ContainsFunc(b.layered, func(p cellPoint) bool { return near(2*p.x, 2*p.z, 2*sheetCells) }) {
		return b.sheet
	}
	low, high := ring[0], ring[0]
	for _, p := range ring {
		low, high = cellPoint{min(low.x, p.x), min(low.z, p.z)}, cellPoint{max(high.x, p.x), max(high.z, p.z)}
	}
	low = cellPoint{low.x - 1, low.z - 1}
	width, depth := high.x-low.x+1, high.z-low.z+1
	s := navmesh.Sheet{
		Corner: navmesh.Flat(b.metres(low.x, low.z, 0)), PerMetre: 1 / (sheetCells * b.cell),
		Width: (width-1)/sheetCells + 1, Depth: (depth-1)/sheetCells + 1,
	}
	s.Heights = make([]float32, s.Width*s.Depth)
	b.counts, b.reached = append(b.counts[:0], make([]float32, len(s.Heights))...), append(b.reached[:0], make([]bool, width*depth)...)
	// The face's own ground is what can be walked to without leaving it.
	column, _ := slices.BinarySearch(b.starts, start+1)
	y := b.floors[start].y
	b.queue = append(b.queue[:0], visit{start, int32(column-1) / b.side})
	for i := 0; i < len(b.queue); i++ {
		f, z := &b.floors[b.queue[i].floor], b.queue[i].z
		square := (z-low.z)/sheetCells*s.Width + (int32(f.x)-low.x)/sheetCells
		s.Heights[square] += f.y - y
		b.counts[square]++
		for side, j := range &f.beside {
			x, z := int32(f.x)+steps[side].x, z+steps[side].z
			if cell := (z-low.z)*width + x - low.x; j != none && x >= low.x && x <= high.x && z >= low.z && z <= high.z && !b.reached[cell] && near(2*x+1, 2*z+1, 1) {
				b.reached[cell], b.queue = true, append(b.queue, visit{j, z})
			}
		}
	}
	for i, sum := range s.Heights {
		s.Heights[i] = y + sum/max(b.counts[i], 1)
	}
	b.mesh.Sheets = append(b.mesh.Sheets, s)
	return int32(len(b.mesh.Sheets) - 1)
}
