package occlude

import (
	"math"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// tree is boxes around things, depth first, so that a search needs no stack.
type tree []node

type node struct {
	bounds geom.Box
	// A leaf has count things, from first on, and a branch has none. next is the node after all those under it.
	first, count, next int32
}

// newTree puts things in the order of its leaves, of which each has up to some number.
func newTree[T any](things []T, most int, bounds func(*T) geom.Box) (t tree) {
	type item struct {
		middle [3]float32
		index  int32
	}
	items := make([]item, len(things))
	for i := range things {
		b := bounds(&things[i])
		items[i] = item{[3]float32{b.Min.X + b.Max.X, b.Min.Y + b.Max.Y, b.Min.Z + b.Max.Z}, int32(i)}
	}
	sorted := make([]T, 0, len(things))
	var build func(items []item) geom.Box
	build = func(items []item) (box geom.Box) {
		at := len(t)
		if t = append(t, node{}); len(items) <= most {
			box = bounds(&things[items[0].index])
			for _, it := range items {
				sorted, box = append(sorted, things[it.index]), collide.Union(box, bounds(&things[it.index]))
			}
			t[at] = node{collide.Grow(box, weld), int32(len(sorted) - len(items)), int32(len(items)), int32(len(t))}
			return t[at].bounds
		}
		low, high, axis := items[0].middle, items[0].middle, 0
		for i := range items {
			for k, v := range items[i].middle {
				if v < low[k] {
					low[k] = v
				} else if v > high[k] {
					high[k] = v
				}
			}
		}
		for k := range low {
			if high[k]-low[k] > high[axis]-low[axis] {
				axis = k
			}
		}
		left, cut := 0, (low[axis]+high[axis])/2
		for i := range items {
			if items[i].middle[axis] < cut {
				items[left], items[i], left = items[i], items[left], left+1
			}
		}
		if left == 0 {
			left = len(items) / 2
		}
		box = collide.Union(build(items[:left]), build(items[left:]))
		t[at] = node{bounds: box, next: int32(len(t))}
		return box
	}
	if len(items) > 0 {
		build(items)
	}
	copy(things, sorted)
	return t
}

// within visits the things in the leaves that overlap a box, until told to stop, and reports whether it was.
// A node must also pass a test, if there is one. It adds to work the nodes and things that it looks at.
func (t tree) within(box *geom.Box, work *int, passes func(*geom.Box) bool, stop func(thing int32) bool) bool {
	for i := 0; i < len(t); *work++ {
		n, b := &t[i], &t[i].bounds
		apart := bits(b.Max.X-box.Min.X) | bits(box.Max.X-b.Min.X) | bits(b.Max.Y-box.Min.Y) | bits(box.Max.Y-b.Min.Y) | bits(b.Max.Z-box.Min.Z) | bits(box.Max.Z-b.Min.Z)
		if apart < 0 || passes != nil && !passes(b) {
			i = int(n.next)
		} else if i++; n.count > 0 && n.visit(work, stop) {
			return true
		}
	}
	return false
}

// along is within, for the leaves that a segment meets.
func (t tree) along(from, to geom.Vec3, work *int, stop func(thing int32) bool) bool {
	by := inverse(to.Sub(from))
	for i := 0; i < len(t); *work++ {
		n, b := &t[i], &t[i].bounds
		x0, x1 := bits((b.Min.X-from.X)*by.X), bits((b.Max.X-from.X)*by.X)
		y0, y1 := bits((b.Min.Y-from.Y)*by.Y), bits((b.Max.Y-from.Y)*by.Y)
		z0, z1 := bits((b.Min.Z-from.Z)*by.Z), bits((b.Max.Z-from.Z)*by.Z)
		if max(min(x0, x1), min(y0, y1), min(z0, z1), 0) > min(max(x0, x1), max(y0, y1), max(z0, z1), bits(1)) {
			i = int(n.next)
		} else if i++; n.count > 0 && n.visit(work, stop) {
			return true
		}
	}
	return false
}

func (n *node) visit(work *int, stop func(thing int32) bool) bool {
	*work += 2 * int(n.count)
	for k := range n.count {
		if stop(n.first + k) {
			return true
		}
	}
	return false
}

// bits keeps a number's sign, and the order of those above zero. Integers are compared with no branch to mispredict.
func bits(x float32) int32 { return int32(math.Float32bits(x)) }

func around(points ...geom.Vec3) geom.Box {
	box := geom.Box{Min: points[0], Max: points[0]}
	for _, p := range points[1:] {
		box = collide.Union(box, geom.Box{Min: p, Max: p})
	}
	return box
}

// inverse has a large number in place of an infinity, which times zero would be no number.
func inverse(d geom.Vec3) geom.Vec3 {
	const tiny = 1e-20
	return geom.Vec3{X: 1 / (d.X + tiny), Y: 1 / (d.Y + tiny), Z: 1 / (d.Z + tiny)}
}
