package geom

import "math"

// triangle is a two-sided face with what its queries need worked out beforehand.
type triangle struct {
	bounds  Box
	corner  [3]Vec3
	normal  Vec3
	outward [3]Vec3 // in the face's plane, across the edge that starts at the same corner
}

// newTriangle reports false for a face with no area, which can stop nothing that its neighbours do not.
func newTriangle(a, b, c Vec3) (triangle, bool) {
	// A sliver's cross product cancels in float32.
	ux, uy, uz := float64(b.X)-float64(a.X), float64(b.Y)-float64(a.Y), float64(b.Z)-float64(a.Z)
	vx, vy, vz := float64(c.X)-float64(a.X), float64(c.Y)-float64(a.Y), float64(c.Z)-float64(a.Z)
	x, y, z := float64(uy*vz)-float64(uz*vy), float64(uz*vx)-float64(ux*vz), float64(ux*vy)-float64(uy*vx)
	area := math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
	if area <= 1e-12+float64(1e-6*float64(b.Sub(a).Len())*float64(c.Sub(a).Len())) {
		return triangle{}, false
	}
	t := triangle{
		bounds: Box{a, a}.union(Box{b, b}).union(Box{c, c}).grow(boundsMargin),
		corner: [3]Vec3{a, b, c},
		normal: Vec3{float32(x / area), float32(y / area), float32(z / area)},
	}
	for i, from := range t.corner {
		t.outward[i] = t.corner[(i+1)%3].Sub(from).Cross(t.normal).Unit()
	}
	return t, true
}

// sight is a ray with two axes across it.
type sight struct {
	Ray
	u, v Vec3
}

func newSight(r Ray) sight {
	u := Vec3{X: -r.Dir.Z, Z: r.Dir.X}
	if r.Dir.Y > 0.7 || r.Dir.Y < -0.7 {
		u = Vec3{Y: r.Dir.Z, Z: -r.Dir.Y}
	}
	return sight{r, u, r.Dir.Cross(u)}
}

// raycast returns the distance to the face, which is negative if it lies behind or to the side.
// Corners are flattened along the ray, each to the same bits in every face that shares it, so no
// ray slips between two neighbours.
func (t *triangle) raycast(s *sight) float32 {
	a, b, c := t.corner[0].Sub(s.Origin), t.corner[1].Sub(s.Origin), t.corner[2].Sub(s.Origin)
	ax, ay, bx, by, cx, cy := a.Dot(s.u), a.Dot(s.v), b.Dot(s.u), b.Dot(s.v), c.Dot(s.u), c.Dot(s.v)
	wa, wb, wc := float32(bx*cy)-float32(by*cx), float32(cx*ay)-float32(cy*ax), float32(ax*by)-float32(ay*bx)
	sum := wa + wb + wc
	if (wa < 0 || wb < 0 || wc < 0) && (wa > 0 || wb > 0 || wc > 0) || sum == 0 {
		return -1
	}
	return a.Dot(t.normal) / s.Dir.Dot(t.normal)
}

const (
	touching = 2e-5 // metres: a gap this small is a contact
	grazing  = 1e-5 // radians: a move this close to parallel does not go into a surface
)

// sweep returns where c first touches the face as it travels along the unit vector dir, if that is
// before limit.
//
// The gap between two convex shapes is a convex function of the distance travelled, so Newton's
// method never steps past the contact. It is exact in one step for the face and takes a few for an edge.
func (t *triangle) sweep(c Capsule, dir Vec3, limit float32) (Contact, bool) {
	// Relative to c.A, so that precision does not depend on where in the level this happens.
	axis := c.B.Sub(c.A)
	low, closing := c.A.Sub(t.corner[0]).Dot(t.normal), -dir.Dot(t.normal)
	high := low + axis.Dot(t.normal)
	if low+high < 0 {
		low, high, closing = -low, -high, -closing
	}
	if high < low {
		low = high
	}
	var distance float32
	if gap := low - c.Radius; gap > 0 {
		if !(float32(closing*limit) > gap) {
			return Contact{}, false
		}
		distance = gap / closing
	}
	corner := [3]Vec3{t.corner[0].Sub(c.A), t.corner[1].Sub(c.A), t.corner[2].Sub(c.A)}
	for round := 0; distance < limit; round++ {
		a := dir.Scale(distance)
		point, normal, apart := t.nearest(&corner, a, a.Add(axis))
		closing = -dir.Dot(normal)
		if !(closing > grazing) {
			break
		}
		gap := apart - c.Radius
		if gap <= touching || round == 24 {
			return Contact{distance, point.Add(c.A), normal}, true
		}
		distance += gap / closing
	}
	return Contact{}, false
}

// nearest returns the point of the face nearest to the segment ab, the direction from it to the
// segment, and their distance. corner holds the face's corners in the segment's frame.
func (t *triangle) nearest(corner *[3]Vec3, a, b Vec3) (point, normal Vec3, apart float32) {
	normal = t.normal
	low, high := a.Sub(corner[0]).Dot(normal), b.Sub(corner[0]).Dot(normal)
	if low+high < 0 {
		low, high, normal = -low, -high, normal.Scale(-1)
	}
	if high < low {
		a, b, low, high = b, a, high, low
	}
	over := a
	if low < 0 {
		over, low = a.Lerp(b, low/(low-high)), 0
	}
	if !t.beyond(corner, 0, over) && !t.beyond(corner, 1, over) && !t.beyond(corner, 2, over) {
		return over.Sub(normal.Scale(low)), normal, low
	}
	var away Vec3
	best := float32(math.MaxFloat32)
	for i := range 3 {
		if !t.beyond(corner, i, over) && !t.beyond(corner, i, a) && !t.beyond(corner, i, b) {
			continue
		}
		onAxis, onEdge := Capsule{A: a, B: b}.nearest(Capsule{A: corner[i], B: corner[(i+1)%3]})
		if d := onAxis.Sub(onEdge); d.Dot(d) < best {
			point, away, best = onEdge, d, d.Dot(d)
		}
	}
	if apart = sqrt(best); apart > 1e-6 {
		normal = away.Scale(1 / apart)
	}
	return point, normal, apart
}

// beyond reports whether p lies on the outer side of an edge.
func (t *triangle) beyond(corner *[3]Vec3, edge int, p Vec3) bool {
	return p.Sub(corner[edge]).Dot(t.outward[edge]) > 0
}
