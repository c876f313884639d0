package geom

import "math"

const (
	boundsMargin = 1.0 / 512 // metres around each triangle's box, to cover rounding in box tests
	leafSize     = 4
	splitBins    = 16
	// Below freeDepth, nodes are halved by count, so that MaxTriangles always fit in maxDepth.
	freeDepth = 40
	maxDepth  = 64
)

// node is a box of the bounding-volume tree. A leaf holds the triangles [first, first+count).
// A branch has count 0 and the children first and first+1.
type node struct {
	bounds       Box
	first, count uint32
}

var emptyBox = Box{
	Vec3{math.MaxFloat32, math.MaxFloat32, math.MaxFloat32},
	Vec3{-math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32},
}

func (b Box) union(o Box) Box {
	return Box{
		Vec3{min(b.Min.X, o.Min.X), min(b.Min.Y, o.Min.Y), min(b.Min.Z, o.Min.Z)},
		Vec3{max(b.Max.X, o.Max.X), max(b.Max.Y, o.Max.Y), max(b.Max.Z, o.Max.Z)},
	}
}

func (b Box) grow(by float32) Box {
	return Box{b.Min.Sub(Vec3{by, by, by}), b.Max.Add(Vec3{by, by, by})}
}

// halfArea is proportional to the chance that a query meets the box.
func (b Box) halfArea() float32 {
	d := b.Max.Sub(b.Min)
	return d.Dot(Vec3{d.Y, d.Z, d.X})
}

// entry returns the distance at which a ray enters the box, or +Inf if it does not within limit.
// inverse holds the reciprocals of the ray's direction.
func (b *Box) entry(origin, inverse Vec3, limit float32) float32 {
	near, far := slab(0, limit, (b.Min.X-origin.X)*inverse.X, (b.Max.X-origin.X)*inverse.X)
	near, far = slab(near, far, (b.Min.Y-origin.Y)*inverse.Y, (b.Max.Y-origin.Y)*inverse.Y)
	near, far = slab(near, far, (b.Min.Z-origin.Z)*inverse.Z, (b.Max.Z-origin.Z)*inverse.Z)
	if near > far {
		return never
	}
	return near
}

var never = float32(math.Inf(1))

// slab narrows [near, far] to lie between a and b. A NaN, from a ray along a box's side, narrows nothing.
func slab(near, far, a, b float32) (float32, float32) {
	if a > b {
		a, b = b, a
	}
	if a > near {
		near = a
	}
	if b < far {
		far = b
	}
	return near, far
}

// descent walks down the tree. With top 1 it starts at the root.
type descent struct {
	stack [maxDepth]uint32
	top   int
}

// next returns the next leaf that may meet a box, or nil.
func (d *descent) next(m *Mesh, box *Box) *node {
	for d.top > 0 {
		d.top--
		n := &m.nodes[d.stack[d.top]]
		if n.count > 0 {
			return n
		}
		for child := n.first; child < n.first+2; child++ {
			if box.meets(&m.nodes[child].bounds) {
				d.stack[d.top] = child
				d.top++
			}
		}
	}
	return nil
}

// build makes node `at` the root of a tree over the triangles [first, end), which it reorders.
func (m *Mesh) build(at, first, end, depth int) {
	faces := m.faces[first:end]
	bounds := emptyBox
	for i := range faces {
		bounds = bounds.union(faces[i].bounds)
	}
	if len(faces) <= leafSize {
		m.nodes[at] = node{bounds, uint32(first), uint32(len(faces))}
		return
	}
	left := 0
	if depth < freeDepth {
		left = split(faces, bounds)
	}
	if left == 0 {
		left = len(faces) / 2
	}
	child := len(m.nodes)
	m.nodes = append(m.nodes, node{}, node{})
	m.nodes[at] = node{bounds: bounds, first: uint32(child)}
	m.build(child, first, first+left, depth+1)
	m.build(child+1, first+left, end, depth+1)
}

// split moves the left child's triangles to the front and returns their count, or 0 if it finds
// no way to part them. It takes the cheapest cut between bins by the surface area heuristic.
func split(faces []triangle, bounds Box) int {
	size := bounds.Max.Sub(bounds.Min)
	bin := func(t *triangle, scale Vec3) int {
		return min(int(t.bounds.Min.Lerp(t.bounds.Max, 0.5).Sub(bounds.Min).Dot(scale)), splitBins-1)
	}
	bestCost, bestCut, bestScale := never, 0, Vec3{}
	for _, scale := range [...]Vec3{{X: splitBins / size.X}, {Y: splitBins / size.Y}, {Z: splitBins / size.Z}} {
		var bins [splitBins]node
		for i := range bins {
			bins[i].bounds = emptyBox
		}
		for i := range faces {
			b := &bins[bin(&faces[i], scale)]
			b.bounds, b.count = b.bounds.union(faces[i].bounds), b.count+1
		}
		after := bins
		for i := splitBins - 2; i >= 0; i-- {
			after[i].include(after[i+1])
		}
		before := bins[0]
		for cut := 1; cut < splitBins; cut++ {
			if before.count > 0 && after[cut].count > 0 {
				if cost := before.cost() + after[cut].cost(); cost < bestCost {
					bestCost, bestCut, bestScale = cost, cut, scale
				}
			}
			before.include(bins[cut])
		}
	}
	left := 0
	for i := range faces {
		if bin(&faces[i], bestScale) < bestCut {
			faces[left], faces[i] = faces[i], faces[left]
			left++
		}
	}
	return left
}

func (n *node) include(o node) { n.bounds, n.count = n.bounds.union(o.bounds), n.count+o.count }

func (n *node) cost() float32 { return float32(n.bounds.halfArea() * float32(n.count)) }
