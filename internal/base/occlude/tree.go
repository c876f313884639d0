package occlude

import (
	"cmp"
	"math"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// Faces is a mesh as large faces, under a tree of boxes. It never changes.
type Faces struct {
	all []Face
	// nodes is depth first. A leaf has one face.
	nodes []node
}

type node struct {
	bounds geom.Box
	// face is an index, or -1 for a branch. next is the node after all those under it.
	face, next int32
}

// New makes the faces of a mesh that geom.NewMesh would accept.
func New(vertices []geom.Vec3, indices []uint32) *Faces {
	l := &Faces{all: merge(vertices, indices)}
	leaves := make([]node, len(l.all))
	for i, f := range l.all {
		box := collide.Around(f.corners[0], f.corners[0])
		for _, c := range f.corners {
			box = collide.Union(box, collide.Around(c, c))
		}
		leaves[i] = node{bounds: collide.Grow(box, 2*weld), face: int32(i)}
	}
	if len(leaves) > 0 {
		l.build(leaves)
	}
	for _, leaf := range leaves {
		l.join(&l.all[leaf.face], leaf.bounds)
	}
	return l
}

func (l *Faces) join(f *Face, bounds geom.Box) {
	const most = 16
	for i := int32(0); int(i) < len(l.nodes) && f.upright() && len(f.joined) < most; {
		n := &l.nodes[i]
		if !n.bounds.Overlaps(bounds) {
			i = n.next
		} else if i++; n.face >= 0 {
			if other := &l.all[n.face]; other.upright() && other.normal.Cross(f.normal).Len() > 0.1 {
				f.joined = append(f.joined, other)
			}
		}
	}
}

func (l *Faces) build(leaves []node) {
	at := len(l.nodes)
	if l.nodes = append(l.nodes, leaves[0]); len(leaves) > 1 {
		bounds, left := split(leaves)
		l.nodes[at] = node{bounds: bounds, face: -1}
		l.build(leaves[:left])
		l.build(leaves[left:])
	}
	l.nodes[at].next = int32(len(l.nodes))
}

// split orders the leaves, and returns how many go in the first branch. It makes the
// branches small in plan, which is where lines of sight run.
func split(leaves []node) (bounds geom.Box, left int) {
	order := func(axis geom.Vec3) {
		slices.SortFunc(leaves, func(a, b node) int {
			return cmp.Or(cmp.Compare(a.bounds.Min.Add(a.bounds.Max).Dot(axis), b.bounds.Min.Add(b.bounds.Max).Dot(axis)), cmp.Compare(a.face, b.face))
		})
	}
	cost := func(b geom.Box, count int) float32 {
		size := b.Max.Sub(b.Min)
		return (size.X + size.Z) * size.Y * float32(count)
	}
	least, best, rest := float32(math.MaxFloat32), geom.Vec3{}, make([]float32, len(leaves))
	for _, axis := range [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		order(axis)
		bounds = leaves[len(leaves)-1].bounds
		for i, n := range slices.Backward(leaves) {
			bounds = collide.Union(bounds, n.bounds)
			rest[i] = cost(bounds, len(leaves)-i)
		}
		first, edge := leaves[0].bounds, len(leaves)/8 // which keeps the tree shallow
		for i := 1; i < len(leaves)-edge; i++ {
			if c := cost(first, i) + rest[i]; i > edge && c < least {
				least, best, left = c, axis, i
			}
			first = collide.Union(first, leaves[i].bounds)
		}
	}
	order(best)
	return bounds, left
}

// search returns the first face that is taken, of those whose boxes a segment meets, or -1.
func (l *Faces) search(from, to geom.Vec3, s *Scene, take func(*Scene, *Face) bool) int32 {
	if l == nil {
		return -1
	}
	by := inverse(to.Sub(from))
	for i := int32(0); int(i) < len(l.nodes); {
		n := &l.nodes[i]
		if !meets(&n.bounds, from, by) {
			i = n.next
		} else if i++; n.face >= 0 {
			if s.met = true; take(s, &l.all[n.face]) {
				return n.face
			}
		}
	}
	return -1
}

func inverse(d geom.Vec3) geom.Vec3 { return geom.Vec3{X: 1 / d.X, Y: 1 / d.Y, Z: 1 / d.Z} }

// meets reports whether a segment, given by the inverse of its length on each axis, enters a box.
func meets(b *geom.Box, from, inverse geom.Vec3) bool {
	first, last := slab(0, 1, b.Min.X-from.X, b.Max.X-from.X, inverse.X)
	if first, last = slab(first, last, b.Min.Z-from.Z, b.Max.Z-from.Z, inverse.Z); first > last {
		return false
	}
	first, last = slab(first, last, b.Min.Y-from.Y, b.Max.Y-from.Y, inverse.Y)
	return first <= last
}

func slab(first, last, low, high, inverse float32) (float32, float32) {
	if inverse < 0 {
		low, high = high, low
	}
	if low*inverse > first {
		first = low * inverse
	}
	if high*inverse < last {
		last = high * inverse
	}
	return first, last
}

// Ground returns the lowest and the highest ground within a box that can be walked to from a
// height, by steps and by faces whose normals have at least some Y.
func (l *Faces) Ground(within geom.Box, from, step, minY float32) (low, high float32) {
	low, high = from, from
	for grown := l != nil; grown; {
		grown = false
		for i := int32(0); int(i) < len(l.nodes); {
			n := &l.nodes[i]
			b := &n.bounds
			if !b.Overlaps(within) || b.Min.Y > high+step || b.Max.Y < low-step {
				i = n.next
			} else if i++; n.face >= 0 && max(l.all[n.face].normal.Y, -l.all[n.face].normal.Y) >= max(minY, 0.1) {
				bottom, top := l.all[n.face].heights(within)
				bottom, top = max(bottom, b.Min.Y+2*weld, within.Min.Y), min(top, b.Max.Y-2*weld, within.Max.Y)
				if bottom <= high+step && top >= low-step {
					grown = grown || bottom < low-weld || top > high+weld
					low, high = min(low, bottom), max(high, top)
				}
			}
		}
	}
	return low, high
}
