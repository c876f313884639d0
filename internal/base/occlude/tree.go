package occlude

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// tree is boxes around things, depth first, so that a search needs no stack.
type tree []node

type node struct {
	bounds geom.Box
	// A leaf has count things, from first on. A branch has none, and first is the node after all those under it.
	first, count int32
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
			t[at] = node{collide.Grow(box, weld), int32(len(sorted) - len(items)), int32(len(items))}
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
		t[at] = node{bounds: box, first: int32(len(t))}
		return box
	}
	if len(items) > 0 {
		build(items)
	}
	copy(things, sorted)
	return t
}

// each visits the things in the leaves that a test passes, with all above them, until told to stop.
// It reports whether it was.
func (t tree) each(passes func(*geom.Box) bool, stop func(thing int32) bool) bool {
	for i := int32(0); int(i) < len(t); {
		n := &t[i]
		if !passes(&n.bounds) {
			if i++; n.count == 0 {
				i = n.first
			}
			continue
		}
		for k := range n.count {
			if stop(n.first + k) {
				return true
			}
		}
		i++
	}
	return false
}

// along is each, for the leaves that a segment meets.
func (t tree) along(from, to geom.Vec3, stop func(thing int32) bool) bool {
	by := inverse(to.Sub(from))
	return t.each(func(b *geom.Box) bool { return meets(b, from, by) }, stop)
}

func around(points ...geom.Vec3) geom.Box {
	box := geom.Box{Min: points[0], Max: points[0]}
	for _, p := range points[1:] {
		box = collide.Union(box, geom.Box{Min: p, Max: p})
	}
	return box
}

func inverse(d geom.Vec3) geom.Vec3 { return geom.Vec3{X: 1 / d.X, Y: 1 / d.Y, Z: 1 / d.Z} }

// meets reports whether a segment, given by the inverse of its length on each axis, enters a box.
func meets(b *geom.Box, from, inverse geom.Vec3) bool {
	x0, x1 := ordered((b.Min.X-from.X)*inverse.X, (b.Max.X-from.X)*inverse.X)
	z0, z1 := ordered((b.Min.Z-from.Z)*inverse.Z, (b.Max.Z-from.Z)*inverse.Z)
	if x0 > z1 || z0 > x1 || x0 > 1 || z0 > 1 || x1 < 0 || z1 < 0 {
		return false
	}
	y0, y1 := ordered((b.Min.Y-from.Y)*inverse.Y, (b.Max.Y-from.Y)*inverse.Y)
	return !(y0 > x1 || y0 > z1 || x0 > y1 || z0 > y1 || y0 > 1 || y1 < 0)
}

func ordered(a, b float32) (low, high float32) {
	if a > b {
		return b, a
	}
	return a, b
}
