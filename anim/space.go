package anim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const maxSamples = 32

// space is a blend space: points in a plane, joined into triangles, or into a line if they lie on one.
// At most three points show at once.
type space struct {
	points    []point
	triangles [][3]int
	edges     [][2]int
	// patches and segments are the same two, measured.
	patches  []patch
	segments []segment
}

type patch struct {
	origin, a, b point
	area         float32
}

type segment struct {
	origin, along point
	squared       float32
}

type point struct{ x, y float32 }

func (p point) sub(o point) point     { return point{p.x - o.x, p.y - o.y} }
func (p point) dot(o point) float32   { return float32(p.x*o.x) + float32(p.y*o.y) }
func (p point) cross(o point) float32 { return float32(p.x*o.y) - float32(p.y*o.x) }

// share is a point's part in a blend.
type share struct {
	index  int
	weight float32
}

func newSpace(points []point) (space, error) {
	s := space{points: points}
	if err := atMost("samples", len(points), maxSamples); err != nil {
		return s, err
	}
	for i, p := range points {
		if !sane(p.x, p.y) {
			return s, fmt.Errorf("sample %d %s", i, insane)
		}
		for k, o := range points[:i] {
			if d := p.sub(o); d.dot(d) < 1e-12 {
				return s, fmt.Errorf("samples %d and %d are at the same parameter values", k, i)
			}
			for n := range k {
				if s.delaunay(n, k, i) {
					s.triangles = append(s.triangles, [3]int{n, k, i})
					s.edges = append(s.edges, [2]int{n, k}, [2]int{n, i}, [2]int{k, i})
				}
			}
		}
	}
	if len(s.triangles) == 0 {
		s.joinInLine()
	}
	slices.SortFunc(s.edges, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	s.edges = slices.Compact(s.edges)
	for _, t := range s.triangles {
		a, b := points[t[1]].sub(points[t[0]]), points[t[2]].sub(points[t[0]])
		s.patches = append(s.patches, patch{points[t[0]], a, b, a.cross(b)})
	}
	for _, e := range s.edges {
		along := points[e[1]].sub(points[e[0]])
		s.segments = append(s.segments, segment{points[e[0]], along, along.dot(along)})
	}
	return s, nil
}

func (s *space) joinInLine() {
	var along point
	order := make([]int, len(s.points))
	for i, p := range s.points {
		if d := p.sub(s.points[0]); d.dot(d) > along.dot(along) {
			along = d
		}
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.points[a].dot(along), s.points[b].dot(along)) })
	for i := 1; i < len(order); i++ {
		s.edges = append(s.edges, [2]int{order[i-1], order[i]})
	}
}

// delaunay reports whether three points make a triangle whose circle holds no other point. Each point's
// distance is nudged by its own amount, so that the corners of a square choose one diagonal and not both.
func (s *space) delaunay(i, j, k int) bool {
	lift := func(n int) (x, y, height float64) {
		x, y = float64(s.points[n].x)-float64(s.points[0].x), float64(s.points[n].y)-float64(s.points[0].y)
		return x, y, float64((float64(x*x) + float64(y*y)) * (1 + float64(1e-7*math.Sqrt(float64(n)+0.3))))
	}
	ox, oy, oh := lift(i)
	from := func(n int) (x, y, height float64) {
		x, y, height = lift(n)
		return x - ox, y - oy, height - oh
	}
	ax, ay, ah := from(j)
	bx, by, bh := from(k)
	area := float64(ax*by) - float64(ay*bx)
	if math.Abs(area) <= 1e-5*(math.Abs(float64(ax*by))+math.Abs(float64(ay*bx))) {
		return false
	}
	for n := range s.points {
		x, y, h := from(n)
		u, v := (float64(x*by)-float64(y*bx))/area, (float64(ax*y)-float64(ay*x))/area
		if n != i && n != j && n != k && h < float64(u*ah)+float64(v*bh) {
			return false
		}
	}
	return true
}

// weigh returns the shares of the points around p, which sum to 1. Outside the space, it weighs the nearest
// place on its rim.
func (s *space) weigh(p point) [3]share {
	for i := range s.patches {
		t := &s.patches[i]
		d := p.sub(t.origin)
		u, v := d.cross(t.b), t.a.cross(d)
		if u*t.area < -clearlyOutside || v*t.area < -clearlyOutside {
			continue
		}
		if u, v = u/t.area, v/t.area; u >= 0 && v >= 0 && u+v <= 1 {
			corners := &s.triangles[i]
			return [3]share{{corners[0], 1 - (u + v)}, {corners[1], u}, {corners[2], v}}
		}
	}
	best, fraction, nearest := -1, float32(0), float32(math.MaxFloat32)
	for i := range s.segments {
		e := &s.segments[i]
		d := p.sub(e.origin)
		f := clamp(d.dot(e.along)/e.squared, 0, 1)
		if off := d.sub(point{float32(e.along.x * f), float32(e.along.y * f)}); off.dot(off) < nearest {
			best, fraction, nearest = i, f, off.dot(off)
		}
	}
	if best < 0 {
		return [3]share{{0, 1}}
	}
	return [3]share{{s.edges[best][0], 1 - fraction}, {s.edges[best][1], fraction}}
}

// clearlyOutside lets weigh pass over a triangle without dividing, where that could not give zero.
const clearlyOutside = 1e-12
