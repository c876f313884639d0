package navmesh

import (
	"cmp"
	"slices"
)

// grid lists the faces over each square of the ground.
type grid struct {
	corner       Point
	perMetre     float32
	width, depth int
	// The faces of square i begin at starts[i].
	starts, faces []int32
	bounds        []bounds // by face
}

type bounds struct {
	low, high   Point
	floor, roof float32
}

func (b *bounds) add(p Point) {
	b.low, b.high = Point{min(b.low.X, p.X), min(b.low.Z, p.Z)}, Point{max(b.high.X, p.X), max(b.high.Z, p.Z)}
}

var nowhere = bounds{Point{never, never}, Point{-never, -never}, never, -never}

// squares returns the range of those that a rectangle touches, with both ends in it.
func (g *grid) squares(low, high Point) (x0, z0, x1, z1 int) {
	index := func(v float32, count int) int {
		if v *= g.perMetre; v >= float32(count) {
			return count - 1
		} else if v > 0 {
			return int(v)
		}
		return 0
	}
	low, high = low.Sub(g.corner), high.Sub(g.corner)
	return index(low.X, g.width), index(low.Z, g.depth), index(high.X, g.width), index(high.Z, g.depth)
}

// each visits, once, each face whose bounds meet a rectangle.
func (g *grid) each(low, high Point, visit func(face int32, b *bounds)) {
	x0, z0, x1, z1 := g.squares(low, high)
	for z := z0; z <= z1; z++ {
		for x := x0; x <= x1; x++ {
			for _, f := range g.faces[g.starts[z*g.width+x]:g.starts[z*g.width+x+1]] {
				b := &g.bounds[f]
				if b.low.X > high.X || b.high.X < low.X || b.low.Z > high.Z || b.high.Z < low.Z {
					continue
				}
				if x > x0 || z > z0 {
					if firstX, firstZ, _, _ := g.squares(b.low, b.low); x != max(firstX, x0) || z != max(firstZ, z0) {
						continue
					}
				}
				visit(f, b)
			}
		}
	}
}

// Index makes each face a whole one, lays its edges side by side, and readies the mesh for
// queries. It forgets the links.
func (m *Mesh) Index() {
	edges, moved := make([]Edge, 0, len(m.Edges)), make([]int32, len(m.Edges))
	g, all := grid{bounds: make([]bounds, len(m.Faces))}, nowhere
	for i := range m.Faces {
		f, first, b := &m.Faces[i], int32(len(edges)), nowhere
		for e := f.Edge; len(edges) == int(first) || e != f.Edge; e = m.Edges[e].Next {
			moved[e] = int32(len(edges))
			edges = append(edges, Edge{m.Edges[e].From, moved[e] + 1, m.Edges[e].Twin, int32(i)})
			b.add(Flat(m.Edges[e].From))
		}
		edges[len(edges)-1].Next, f.Edge, f.Whole, f.Piece = first, first, int32(i), None
		b.floor, b.roof = m.Sheets[f.Sheet].between(b.low, b.high)
		g.bounds[i] = b
		all.add(b.low)
		all.add(b.high)
	}
	for i := range edges {
		if e := &edges[i]; e.Twin != None {
			e.Twin = moved[e.Twin]
		}
	}
	if len(m.Faces) == 0 {
		all = bounds{}
	}
	size := all.high.Sub(all.low)
	for g.corner, g.perMetre = all.low, 0.5; ; g.perMetre /= 2 {
		if g.width, g.depth = int(size.X*g.perMetre)+1, int(size.Z*g.perMetre)+1; g.width*g.depth <= 8*len(m.Faces)+1 {
			break
		}
	}
	g.fill()
	m.Edges, m.grid = edges, g
	m.SetLinks(nil)
}

func (g *grid) fill() {
	over := func(visit func(square int, face int32)) {
		for f := range g.bounds {
			x0, z0, x1, z1 := g.squares(g.bounds[f].low, g.bounds[f].high)
			for z := z0; z <= z1; z++ {
				for x := x0; x <= x1; x++ {
					visit(z*g.width+x, int32(f))
				}
			}
		}
	}
	g.starts = make([]int32, g.width*g.depth+1)
	over(func(square int, _ int32) { g.starts[square]++ })
	for i := range g.starts[1:] {
		g.starts[i+1] += g.starts[i]
	}
	g.faces = make([]int32, g.starts[len(g.starts)-1])
	over(func(square int, face int32) {
		g.starts[square]--
		g.faces[g.starts[square]] = face
	})
}

// between returns the lowest and the highest ground in a rectangle.
func (s *Sheet) between(low, high Point) (floor, roof float32) {
	g := grid{corner: s.Corner, perMetre: s.PerMetre, width: int(s.Width), depth: int(s.Depth)}
	x0, z0, x1, z1 := g.squares(low, high)
	floor, roof = never, -never
	for z := z0; z <= z1; z++ {
		for _, y := range s.Heights[z*g.width+x0 : z*g.width+x1+1] {
			floor, roof = min(floor, y), max(roof, y)
		}
	}
	return floor, roof
}

// SetLinks gives the mesh its links, which it keeps.
func (m *Mesh) SetLinks(links []Link) {
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(a.To.Face, b.To.Face) })
	m.Links, m.arrivals = links, make([]int32, len(m.Faces)+1)
	m.departures = map[int32][]int32{}
	for i := range links {
		m.departures[links[i].From.Face] = append(m.departures[links[i].From.Face], int32(i))
		m.arrivals[links[i].To.Face+1]++
	}
	for i := range m.Faces {
		m.arrivals[i+1] += m.arrivals[i]
	}
	m.findDeadEnds()
	m.listPortals()
}
