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
	for _, t := range s.triangles {
		o := s.points[t[0]]
		a, b, d := s.points[t[1]].sub(o), s.points[t[2]].sub(o), p.sub(o)
		area := a.cross(b)
		if u, v := d.cross(b)/area, a.cross(d)/area; u >= 0 && v >= 0 && u+v <= 1 {
			return [3]share{{t[0], 1 - (u + v)}, {t[1], u}, {t[2], v}}
		}
	}
	best, nearest := [3]share{{0, 1}}, float32(math.MaxFloat32)
	for _, e := range s.edges {
		o := s.points[e[0]]
		along, d := s.points[e[1]].sub(o), p.sub(o)
		f := clamp(d.dot(along)/along.dot(along), 0, 1)
		if off := d.sub(point{float32(along.x * f), float32(along.y * f)}); off.dot(off) < nearest {
			best, nearest = [3]share{{e[0], 1 - f}, {e[1], f}}, off.dot(off)
		}
	}
	return best
}
