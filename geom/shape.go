package geom

import "math"

// Ray is a half-line. Dir has length one, so distances along it are metres.
type Ray struct{ Origin, Dir Vec3 }

// Towards returns the ray from one point to another, and their distance.
func Towards(from, to Vec3) (Ray, float32) {
	d := to.Sub(from)
	return Ray{Origin: from, Dir: d.Unit()}, d.Len()
}

// Sphere is a ball.
type Sphere struct {
	Center Vec3
	Radius float32
}

// Capsule is every point within Radius of its axis, the segment from A to B. A == B is a sphere.
type Capsule struct {
	A, B   Vec3
	Radius float32
}

// Box is aligned with the axes.
type Box struct{ Min, Max Vec3 }

// Overlaps reports whether the boxes share a point. Touching counts.
func (b Box) Overlaps(o Box) bool { return b.meets(&o) }

// meets is Overlaps without the copies, for inner loops.
func (b *Box) meets(o *Box) bool {
	return b.Min.X <= o.Max.X && o.Min.X <= b.Max.X &&
		b.Min.Z <= o.Max.Z && o.Min.Z <= b.Max.Z &&
		b.Min.Y <= o.Max.Y && o.Min.Y <= b.Max.Y
}

// At returns the point at distance d along the ray.
func (r Ray) At(d float32) Vec3 { return r.Origin.Add(r.Dir.Scale(d)) }

// Capsule returns the distance at which the ray enters c, which is 0 if it starts inside.
func (r Ray) Capsule(c Capsule) (distance float32, ok bool) {
	square := float32(c.Radius * c.Radius)
	if d := r.Origin.Sub(c.Closest(r.Origin)); d.Dot(d) <= square {
		return 0, true
	}
	from, axis := r.Origin.Sub(c.A), c.B.Sub(c.A)
	if length := axis.Len(); length > 1e-9 {
		axis = axis.Scale(1 / length)
		height, climb := from.Dot(axis), r.Dir.Dot(axis)
		t, ok := enter(from.Sub(axis.Scale(height)), r.Dir.Sub(axis.Scale(climb)), square)
		if y := height + float32(climb*t); ok && y >= 0 && y <= length {
			return t, true
		}
	}
	distance, ok = enter(from, r.Dir, square)
	if t, hit := enter(r.Origin.Sub(c.B), r.Dir, square); hit && (!ok || t < distance) {
		return t, true
	}
	return distance, ok
}

// enter returns the first t >= 0 at which from + t*step, while approaching the origin, has the given
// squared length or less. It works from the point of closest approach, because the usual
// discriminant cancels to noise in float32 when the start is far away.
func enter(from, step Vec3, square float32) (t float32, ok bool) {
	speed, approach := step.Dot(step), -from.Dot(step)
	if !(speed > 1e-14 && approach > 0) {
		return 0, false
	}
	t = approach / speed
	nearest := from.Add(step.Scale(t))
	inside := square - nearest.Dot(nearest)
	if !(inside >= 0) {
		return 0, false
	}
	return max(t-sqrt(inside/speed), 0), true
}

// Closest returns the point on the capsule's axis that is nearest to p.
func (c Capsule) Closest(p Vec3) Vec3 {
	axis := c.B.Sub(c.A)
	return c.A.Add(axis.Scale(fraction(p.Sub(c.A).Dot(axis), axis.Dot(axis))))
}

// Gap returns the distance between the two surfaces, negative when they overlap, and the point on
// o's axis that is nearest to c.
func (c Capsule) Gap(o Capsule) (gap float32, at Vec3) {
	p, at := c.nearest(o)
	return at.Sub(p).Len() - c.Radius - o.Radius, at
}

// nearest returns the closest pair of points on the two axes.
func (c Capsule) nearest(o Capsule) (onC, onO Vec3) {
	// Start from where the two lines pass closest. Cross products keep their precision for nearly
	// parallel axes, and the two projections after it settle the ends.
	u, v := c.B.Sub(c.A), o.B.Sub(o.A)
	n := u.Cross(v)
	onO = o.Closest(c.A.Add(u.Scale(fraction(o.A.Sub(c.A).Cross(v).Dot(n), n.Dot(n)))))
	return c.Closest(onO), onO
}

// fraction returns part/whole within [0, 1], for a whole that may be zero.
func fraction(part, whole float32) float32 {
	switch {
	case !(part > 0):
		return 0
	case part >= whole:
		return 1
	}
	return part / whole
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Flat returns v without its height.
func (v Vec3) Flat() Vec3 { return Vec3{X: v.X, Z: v.Z} }

// Shorten returns v, scaled down to a length if it is longer.
func (v Vec3) Shorten(limit float32) Vec3 {
	if l := v.Len(); l > limit {
		return v.Scale(limit / l)
	}
	return v
}
