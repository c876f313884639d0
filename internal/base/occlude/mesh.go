package occlude

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/geom"
)

type triangle struct {
	at [3]geom.Vec3
	// sheet is the number of the one that it belongs to, or zero.
	sheet int32
}

func corners(vertices []geom.Vec3, indices []uint32) triangle {
	return triangle{at: [3]geom.Vec3{vertices[indices[0]], vertices[indices[1]], vertices[indices[2]]}}
}

// cross returns its normal, times twice its area.
func (t *triangle) cross() geom.Vec3 { return t.at[1].Sub(t.at[0]).Cross(t.at[2].Sub(t.at[0])) }

func (t *triangle) upright() bool {
	n := t.cross()
	return n.Y*n.Y < lean*lean*n.Dot(n)
}

// Mesh is triangles as they block sight. It never changes.
type Mesh struct {
	triangles []triangle
	// rims are where its surface ends, so that something could pass round it.
	rims      [][2]geom.Vec3
	sheetRims []sheetRim
	// faces are joined up from its largest triangles.
	faces                                      []Face
	triangleTree, rimTree, sheetTree, faceTree tree
}

// New prepares a mesh that geom.NewMesh would accept.
func New(vertices []geom.Vec3, indices []uint32) *Mesh {
	indices = welded(vertices, indices)
	sheets, sheetRims := findSheets(vertices, indices)
	m := &Mesh{triangles: make([]triangle, len(sheets)), sheetRims: sheetRims}
	for i, sheet := range sheets {
		m.triangles[i] = corners(vertices, indices[3*i:])
		m.triangles[i].sheet = sheet
	}
	for _, r := range findRims(vertices, indices) {
		m.rims = append(m.rims, [2]geom.Vec3{vertices[r[0]], vertices[r[1]]})
	}
	m.faces = merge(largest(m.triangles))
	m.triangleTree = newTree(m.triangles, 4, func(t *triangle) geom.Box { return around(t.at[:]...) })
	m.rimTree = newTree(m.rims, 2, func(r *[2]geom.Vec3) geom.Box { return around(r[:]...) })
	m.sheetTree = newTree(m.sheetRims, 4, func(r *sheetRim) geom.Box { return around(r.ends[:]...) })
	m.faceTree = newTree(m.faces, 1, func(f *Face) geom.Box { return around(f.corners...) })
	for i := range m.faces {
		if f := &m.faces[i]; f.upright() {
			f.measure()
			m.join(f)
		}
	}
	return m
}

// largest returns the triangles that are worth making faces of: all of a few, or else the largest of those in walls.
func largest(all []triangle) []triangle {
	const most = 1024
	if len(all) <= most {
		return all
	}
	type sized struct {
		index int
		area  float32
	}
	var upright []sized
	for i := range all {
		if all[i].upright() {
			upright = append(upright, sized{i, all[i].cross().Len()})
		}
	}
	slices.SortStableFunc(upright, func(a, b sized) int { return cmp.Compare(b.area, a.area) })
	kept := make([]triangle, min(len(upright), max(32*most, len(all)/32)))
	for i := range kept {
		kept[i] = all[upright[i].index]
	}
	return kept
}

func (m *Mesh) join(f *Face) {
	const most = 16
	bounds := around(f.corners...)
	m.faceTree.within(&bounds, new(int), nil, func(i int32) bool {
		if other := &m.faces[i]; other.upright() && other.normal.Cross(f.normal).Len() > 0.1 {
			f.joined = append(f.joined, other)
		}
		return len(f.joined) == most
	})
}

// Ground returns the lowest and the highest ground within some distance of a point that can be walked to from
// there, by steps, by jumps up and by triangles whose normals have at least some Y.
func (m *Mesh) Ground(feet geom.Vec3, radius, step, jump, minY float32) (low, high float32) {
	low, high, minY = feet.Y, feet.Y, max(minY, 0.1)
	half := geom.Vec3{X: radius, Y: radius/minY + step + jump, Z: radius}
	within := geom.Box{Min: feet.Sub(half), Max: feet.Add(half)}
	// What is passed over may be reached once the range has grown.
	for grown, passed := m != nil, true; grown && passed; {
		grown, passed = false, false
		reaches := func(bottom, top float32) bool {
			near := bottom <= high+step+jump && top >= low-step
			passed = passed || !near
			return near
		}
		m.triangleTree.within(&within, new(int), func(b *geom.Box) bool {
			return (b.Min.Y < low-2*weld || b.Max.Y > high+2*weld) && reaches(b.Min.Y, b.Max.Y)
		}, func(i int32) bool {
			t := &m.triangles[i]
			if n := t.cross(); n.Y*n.Y >= minY*minY*n.Dot(n) {
				b, slope := around(t.at[:]...), flat(n).Scale(1/n.Y)
				middle, rise := t.at[0].Y-slope.Dot(feet.Sub(t.at[0])), slope.Len()*radius
				bottom, top := max(middle-rise, b.Min.Y, within.Min.Y), min(middle+rise, b.Max.Y, within.Max.Y)
				if bottom <= top+weld && b.Overlaps(within) && reaches(bottom, top) {
					grown = grown || bottom < low-weld || top > high+weld
					low, high = min(low, bottom), max(high, top)
				}
			}
			return false
		})
	}
	return low, high
}
