package geom

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// The limits of a [Mesh].
const (
	MaxTriangles = 1 << 21
	// MaxCoordinate is in metres from the origin on each axis. Further out, float32 no longer
	// resolves a millimetre.
	MaxCoordinate = 8192
)

// Mesh is a [Level] of static, two-sided triangles under a bounding-volume tree. It never changes,
// so any number of matches and goroutines may share one.
type Mesh struct {
	vertices []Vec3
	indices  []uint32
	hash     [32]byte
	faces    []triangle // in leaf order, without those that have no area
	nodes    []node     // the root first; empty if faces is
	columns  columns
}

// NewMesh builds a mesh from a copy of its arguments, three indices to a triangle. Triangles with
// no area are allowed and stop nothing.
func NewMesh(vertices []Vec3, indices []uint32) (*Mesh, error) {
	if err := checkMesh(vertices, indices); err != nil {
		return nil, err
	}
	m := &Mesh{
		vertices: slices.Clone(vertices),
		indices:  slices.Clone(indices),
		faces:    make([]triangle, 0, len(indices)/3),
	}
	digest := sha256.New()
	var corners []byte
	for face := range slices.Chunk(indices, 3) {
		corners = corners[:0]
		for _, i := range face {
			for _, x := range [...]float32{vertices[i].X, vertices[i].Y, vertices[i].Z} {
				corners = binary.LittleEndian.AppendUint32(corners, math.Float32bits(x))
			}
		}
		digest.Write(corners)
		if t, ok := newTriangle(vertices[face[0]], vertices[face[1]], vertices[face[2]]); ok {
			m.faces = append(m.faces, t)
		}
	}
	digest.Sum(m.hash[:0])
	if len(m.faces) > 0 {
		m.nodes = make([]node, 1, len(m.faces))
		m.build(0, 0, len(m.faces), 0)
	}
	if len(m.faces) > leafSize {
		m.buildColumns()
	}
	return m, nil
}

func checkMesh(vertices []Vec3, indices []uint32) error {
	switch {
	case len(indices) > 3*MaxTriangles:
		return fmt.Errorf("geom: mesh has %d triangles; the limit is %d", len(indices)/3, MaxTriangles)
	case len(vertices) > 3*MaxTriangles:
		return fmt.Errorf("geom: mesh has %d vertices; the limit is %d", len(vertices), 3*MaxTriangles)
	case len(indices)%3 != 0:
		return fmt.Errorf("geom: mesh has %d indices, which is not a multiple of 3", len(indices))
	}
	allowed := Box{}.grow(MaxCoordinate)
	for i, v := range vertices {
		if !allowed.Overlaps(Box{v, v}) {
			return fmt.Errorf("geom: mesh vertex %d is at %v; coordinates must be numbers within ±%d m", i, v, MaxCoordinate)
		}
	}
	for i, index := range indices {
		if index >= uint32(len(vertices)) {
			return fmt.Errorf("geom: mesh triangle %d names vertex %d, but there are only %d", i/3, index, len(vertices))
		}
	}
	return nil
}

// Triangles returns what the mesh was built from, to draw or record. The caller must not change it.
func (m *Mesh) Triangles() (vertices []Vec3, indices []uint32) { return m.vertices, m.indices }

// Hash identifies the level, so that two programs can check that they collide with the same one.
// It is the SHA-256 of each triangle's corners in order, as little-endian float32.
func (m *Mesh) Hash() [32]byte { return m.hash }

// Raycast implements [Level].
func (m *Mesh) Raycast(r Ray, limit float32) (Contact, bool) {
	if len(m.nodes) == 0 || !(limit >= 0) || !finite(r.Origin) || !finite(r.Dir) {
		return Contact{}, false
	}
	limit = min(limit, math.MaxFloat32)
	s := newSight(r)
	inverse := Vec3{1 / r.Dir.X, 1 / r.Dir.Y, 1 / r.Dir.Z}
	var hit *triangle
	var stack [maxDepth]struct {
		node  uint32
		entry float32
	}
	for top := 1; top > 0; {
		top--
		if stack[top].entry > limit {
			continue
		}
		n := &m.nodes[stack[top].node]
		if n.count == 0 {
			near, far := n.first, n.first+1
			a, b := m.nodes[near].bounds.entry(r.Origin, inverse, limit), m.nodes[far].bounds.entry(r.Origin, inverse, limit)
			if b < a {
				near, far, a, b = far, near, b, a
			}
			stack[top].node, stack[top].entry = far, b
			stack[top+1].node, stack[top+1].entry = near, a
			top += 2
			continue
		}
		for i := n.first; i < n.first+n.count; i++ {
			if d := m.faces[i].raycast(&s); d >= 0 && d <= limit {
				hit, limit = &m.faces[i], d
			}
		}
	}
	if hit == nil {
		return Contact{}, false
	}
	normal := hit.normal
	if normal.Dot(r.Dir) > 0 {
		normal = Vec3{}.Sub(normal)
	}
	return Contact{limit, r.At(limit), normal}, true
}

// Sweep implements [Level]. A radius under a millimetre counts as one millimetre. Its cost follows
// the triangles in the box around the whole move, so a long diagonal is best swept in pieces.
func (m *Mesh) Sweep(c Capsule, move Vec3) (contact Contact, hit bool) {
	limit := move.Len()
	if len(m.nodes) == 0 || !(limit > 1e-9 && limit < never) {
		return Contact{}, false
	}
	c.Radius = max(c.Radius, 1e-3)
	dir := move.Scale(1 / limit)
	var reach Box
	reach.Min.X, reach.Max.X = span(c.A.X, c.B.X, move.X, c.Radius)
	reach.Min.Y, reach.Max.Y = span(c.A.Y, c.B.Y, move.Y, c.Radius)
	reach.Min.Z, reach.Max.Z = span(c.A.Z, c.B.Z, move.Z, c.Radius)
	if faces, ok := m.columns.around(&reach); ok {
		for _, i := range faces {
			if t := &m.faces[i]; reach.meets(&t.bounds) {
				if found, ok := t.sweep(c, dir, limit); ok {
					contact, hit, limit = found, true, found.Distance
				}
			}
		}
		return contact, hit
	}
	nodes := descent{top: 1}
	for n := nodes.next(m, &reach); n != nil; n = nodes.next(m, &reach) {
		for i := n.first; i < n.first+n.count; i++ {
			if t := &m.faces[i]; reach.meets(&t.bounds) {
				if found, ok := t.sweep(c, dir, limit); ok {
					contact, hit, limit = found, true, found.Distance
				}
			}
		}
	}
	return contact, hit
}

// span returns what a capsule with the ends a and b covers on one axis as it moves.
func span(a, b, move, radius float32) (low, high float32) {
	if a > b {
		a, b = b, a
	}
	if move < 0 {
		return a + move - radius, b + radius
	}
	return a - radius, b + move + radius
}

func finite(v Vec3) bool { return v.Dot(v) < never }
