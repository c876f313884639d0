package occlude

import (
	"cmp"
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
	return l
}

func (l *Faces) build(leaves []node) {
	at := len(l.nodes)
	if l.nodes = append(l.nodes, leaves[0]); len(leaves) > 1 {
		middle := func(n node) geom.Vec3 { return n.bounds.Min.Add(n.bounds.Max) }
		bounds, middles := leaves[0].bounds, collide.Around(middle(leaves[0]), middle(leaves[0]))
		for _, n := range leaves {
			bounds, middles = collide.Union(bounds, n.bounds), collide.Union(middles, collide.Around(middle(n), middle(n)))
		}
		size, axis := middles.Max.Sub(middles.Min), geom.Vec3{X: 1}
		if size.Z > max(size.X, size.Y) {
			axis = geom.Vec3{Z: 1}
		} else if size.Y > size.X {
			axis = geom.Vec3{Y: 1}
		}
		slices.SortFunc(leaves, func(a, b node) int { return cmp.Compare(middle(a).Dot(axis), middle(b).Dot(axis)) })
		l.nodes[at] = node{bounds: bounds, face: -1}
		l.build(leaves[:len(leaves)/2])
		l.build(leaves[len(leaves)/2:])
	}
	l.nodes[at].next = int32(len(l.nodes))
}

// search returns the first face that is taken, of those whose boxes a segment meets, or -1.
func (l *Faces) search(from, to geom.Vec3, s *Scene, take func(*Scene, *Face) bool) int32 {
	if l == nil {
		return -1
	}
	d := to.Sub(from)
	inverse := geom.Vec3{X: 1 / d.X, Y: 1 / d.Y, Z: 1 / d.Z}
	for i := int32(0); int(i) < len(l.nodes); {
		n := &l.nodes[i]
		first, last := slab(0, 1, n.bounds.Min.X-from.X, n.bounds.Max.X-from.X, inverse.X)
		first, last = slab(first, last, n.bounds.Min.Z-from.Z, n.bounds.Max.Z-from.Z, inverse.Z)
		if first, last = slab(first, last, n.bounds.Min.Y-from.Y, n.bounds.Max.Y-from.Y, inverse.Y); first > last {
			i = n.next
		} else if i++; n.face >= 0 && take(s, &l.all[n.face]) {
			return n.face
		}
	}
	return -1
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
