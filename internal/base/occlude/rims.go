package occlude

import (
	"slices"

	"github.com/afterblow/afterblow/geom"
)

// welded returns indices in which vertices at the same place are one, without the triangles that have no area.
func welded(vertices []geom.Vec3, indices []uint32) []uint32 {
	// same has, for each vertex, the first at its place.
	same, firsts := make([]uint32, len(vertices)), make(map[geom.Vec3]uint32, len(vertices)/2)
	for i, v := range vertices {
		first, known := firsts[v]
		if !known {
			first, firsts[v] = uint32(i), uint32(i)
		}
		same[i] = first
	}
	kept := make([]uint32, 0, len(indices))
	for i := range slices.Chunk(indices, 3) {
		if t := corners(vertices, i); t.cross() != (geom.Vec3{}) {
			kept = append(kept, same[i[0]], same[i[1]], same[i[2]])
		}
	}
	return kept
}

// findRims returns the edges that an odd number of triangles have. Where a long edge lies along
// several short ones, as at a T-junction, they cancel each other too.
func findRims(vertices []geom.Vec3, indices []uint32) (rims [][2]uint32) {
	edges := make([]uint64, 0, len(indices))
	for t := range slices.Chunk(indices, 3) {
		for k := range 3 {
			a, b := t[k], t[(k+1)%3]
			edges = append(edges, uint64(min(a, b))<<32|uint64(max(a, b)))
		}
	}
	slices.Sort(edges)
	g := rimGraph{vertices: vertices, ends: make([][]uint32, len(vertices))}
	// Most vertices with a rim have two.
	for i, room := 0, make([]uint32, 2*len(vertices)); i < len(vertices); i++ {
		g.ends[i] = room[2*i : 2*i : 2*i+2]
	}
	for i := 0; i < len(edges); i++ {
		if i+1 < len(edges) && edges[i] == edges[i+1] {
			i++
		} else {
			g.toggle(uint32(edges[i]>>32), uint32(edges[i]))
		}
	}
	for i := 0; i < len(g.changed); i++ {
		g.cancelAt(g.changed[i])
	}
	for a, ends := range g.ends {
		for _, b := range ends {
			if uint32(a) < b {
				rims = append(rims, [2]uint32{uint32(a), b})
			}
		}
	}
	return rims
}

// rimGraph has, for each vertex, the other ends of its rims.
type rimGraph struct {
	vertices []geom.Vec3
	ends     [][]uint32
	changed  []uint32
}

// busiest bounds the work at one vertex. Past it, rims are left that might have cancelled, which only hides less.
const busiest = 32

// toggle adds a rim, or takes it away if it is there.
func (g *rimGraph) toggle(a, b uint32) {
	for _, e := range [...][2]uint32{{a, b}, {b, a}} {
		ends := &g.ends[e[0]]
		if i := slices.Index((*ends)[:min(len(*ends), 2*busiest)], e[1]); i >= 0 {
			*ends = slices.Delete(*ends, i, i+1)
		} else {
			*ends, g.changed = append(*ends, e[1]), append(g.changed, e[0])
		}
	}
}

// cancelAt finds two rims that leave a vertex the same way, and keeps only what the longer has beyond the shorter.
func (g *rimGraph) cancelAt(v uint32) {
	ends := g.ends[v]
	for i := 0; i < len(ends) && len(ends) <= busiest; i++ {
		long := g.vertices[ends[i]].Sub(g.vertices[v])
		for k, near := range ends {
			short := g.vertices[near].Sub(g.vertices[v])
			if along, off := short.Dot(long), short.Cross(long); k != i && along > 0 && along <= long.Dot(long) && off.Dot(off) <= weld*weld*long.Dot(long) &&
				max(len(g.ends[near]), len(g.ends[ends[i]])) <= busiest {
				far := ends[i]
				g.toggle(v, far)
				g.toggle(v, near)
				g.toggle(near, far)
				g.changed = append(g.changed, v)
				return
			}
		}
	}
}
