package occlude

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/geom"
)

// crossing is where a segment passes through a triangle.
type crossing struct {
	share    float32
	triangle int32
}

// doubt is the share of a triangle, along its edges, in which rounding may miscount a crossing.
const doubt = 1e-3

// pierce returns the share of its way at which a segment meets a triangle's plane, and how far inside the
// triangle that is. It reports whether the segment may cross the triangle.
func (t *triangle) pierce(from, d geom.Vec3) (share, inside float32, may bool) {
	a, b, off := t.at[1].Sub(t.at[0]), t.at[2].Sub(t.at[0]), from.Sub(t.at[0])
	p := d.Cross(b)
	scale := 1 / a.Dot(p)
	u := off.Dot(p) * scale
	if !(abs(u-0.5) < 0.5+doubt) {
		return 0, 0, false
	}
	q := off.Cross(a)
	v, share := d.Dot(q)*scale, b.Dot(q)*scale
	inside = min(u, v, 1-u-v)
	return share, inside, inside > -doubt && share >= 0 && share <= 1
}

// stopped reports whether a segment may cross any triangle.
func (s *Scene) stopped(from, to geom.Vec3) bool {
	d := to.Sub(from)
	return from != to && s.Level.triangleTree.along(from, to, &s.work, func(i int32) bool {
		_, _, may := s.Level.triangles[i].pierce(from, d)
		return may
	})
}

// cross lists in s.crossings those of a segment, in order. It returns false if one is so near to a
// triangle's edge that the count is in doubt.
func (s *Scene) cross(from, to geom.Vec3) (sure bool) {
	const most = 256
	d := to.Sub(from)
	s.crossings = slices.Grow(s.crossings[:0], most)
	sure = !s.Level.triangleTree.along(from, to, &s.work, func(i int32) bool {
		share, inside, may := s.Level.triangles[i].pierce(from, d)
		if may {
			s.crossings = append(s.crossings, crossing{share, i})
		}
		return may && (inside < doubt || len(s.crossings) == most)
	})
	slices.SortFunc(s.crossings, func(a, b crossing) int { return cmp.Compare(a.share, b.share) })
	return sure
}
