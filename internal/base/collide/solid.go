// Package collide tests rays and capsules against shapes that can be moved and
// turned, with the same bits on every processor.
package collide

import "github.com/afterblow/afterblow/geom"

// Shape is a box grown by a radius, which makes a sphere or a capsule too, or else
// a mesh within the box.
type Shape struct {
	Box    geom.Box
	Radius float32
	Mesh   *geom.Mesh
}

// Convex returns a shape about the origin. What is not a size counts as zero.
func Convex(half geom.Vec3, radius float32) Shape {
	size := func(v float32) float32 {
		if !(v > 0) {
			return 0
		}
		return min(v, geom.MaxCoordinate)
	}
	half = geom.Vec3{X: size(half.X), Y: size(half.Y), Z: size(half.Z)}
	return Shape{Box: geom.Box{Min: half.Scale(-1), Max: half}, Radius: size(radius)}
}

// Reach returns how far the shape extends from its origin.
func (s *Shape) Reach() float32 {
	low, high := s.Box.Min, s.Box.Max
	return geom.Vec3{X: max(-low.X, high.X), Y: max(-low.Y, high.Y), Z: max(-low.Z, high.Z)}.Len() + s.Radius
}

// Solid is a shape in the world. It is a geom.Level, but for this: a ray that starts
// inside a convex one, or a capsule whose axis does, passes out of it.
type Solid struct {
	geom.Pose
	Shape
}

// Bounds returns a box around it.
func (s *Solid) Bounds() geom.Box {
	abs := func(axis geom.Vec3) geom.Vec3 {
		v := s.Rotation.Rotate(axis)
		return geom.Vec3{X: max(v.X, -v.X), Y: max(v.Y, -v.Y), Z: max(v.Z, -v.Z)}
	}
	half, middle := s.Box.Max.Sub(s.Box.Min).Scale(0.5), s.ToWorld(s.Box.Min.Lerp(s.Box.Max, 0.5))
	half = abs(geom.Vec3{X: half.X}).Add(abs(geom.Vec3{Y: half.Y})).Add(abs(geom.Vec3{Z: half.Z}))
	return Grow(geom.Box{Min: middle.Sub(half), Max: middle.Add(half)}, s.Radius)
}

func (s *Solid) local(c geom.Capsule) geom.Capsule {
	return geom.Capsule{A: s.ToLocal(c.A), B: s.ToLocal(c.B), Radius: c.Radius}
}

func (s *Solid) world(c geom.Contact, hit bool) (geom.Contact, bool) {
	if !hit {
		return geom.Contact{}, false
	}
	return geom.Contact{Distance: c.Distance, Point: s.ToWorld(c.Point), Normal: s.Rotation.Rotate(c.Normal)}, true
}

// Raycast implements geom.Level.
func (s *Solid) Raycast(r geom.Ray, limit float32) (geom.Contact, bool) {
	r = geom.Ray{Origin: s.ToLocal(r.Origin), Dir: s.Unturn(r.Dir)}
	if s.Mesh != nil {
		return s.world(s.Mesh.Raycast(r, limit))
	}
	return s.world(s.advance(geom.Capsule{A: r.Origin, B: r.Origin}, r.Dir, limit))
}

// Sweep implements geom.Level.
func (s *Solid) Sweep(c geom.Capsule, move geom.Vec3) (geom.Contact, bool) {
	c, move = s.local(c), s.Unturn(move)
	if s.Mesh != nil {
		return s.world(s.Mesh.Sweep(c, move))
	}
	return s.world(s.advance(c, move.Unit(), move.Len()))
}

// Holds reports whether a point lies inside. A mesh is hollow, and holds none.
func (s *Solid) Holds(p geom.Vec3) bool {
	p = s.ToLocal(p)
	_, _, apart := nearest(&s.Box, p, p)
	return s.Mesh == nil && apart < s.Radius
}

// Overlap returns the shortest way for a capsule to leave the solid: by Distance,
// along Normal. A mesh is hollow, so only its faces count.
func (s *Solid) Overlap(c geom.Capsule) (deepest geom.Contact, ok bool) {
	if c = s.local(c); s.Mesh == nil {
		point, normal, apart := nearest(&s.Box, c.A, c.B)
		depth := c.Radius + s.Radius - apart
		return s.world(geom.Contact{Distance: depth, Point: point.Add(normal.Scale(s.Radius)), Normal: normal}, depth > 0)
	}
	const nudge = 1.0 / 4096
	for _, move := range [...]geom.Vec3{{Y: -nudge}, {Y: nudge}, {X: -nudge}, {X: nudge}, {Z: -nudge}, {Z: nudge}} {
		if found, hit := s.Mesh.Sweep(c, move); hit {
			if found.Distance = c.Radius - c.Closest(found.Point).Sub(found.Point).Len(); found.Distance > deepest.Distance {
				deepest, ok = found, true
			}
		}
	}
	return s.world(deepest, ok)
}

// Floor is an endless level at a height, solid from above.
type Floor float32

// Raycast implements geom.Level.
func (f Floor) Raycast(r geom.Ray, limit float32) (geom.Contact, bool) {
	above := r.Origin.Y - float32(f)
	if !(r.Dir.Y < 0 && above >= 0 && above/-r.Dir.Y <= limit) {
		return geom.Contact{}, false
	}
	return geom.Contact{Distance: above / -r.Dir.Y, Point: r.At(above / -r.Dir.Y), Normal: geom.Vec3{Y: 1}}, true
}

// Sweep implements geom.Level.
func (f Floor) Sweep(c geom.Capsule, move geom.Vec3) (geom.Contact, bool) {
	if c.B.Y < c.A.Y {
		c.A = c.B
	}
	c.A.Y = max(c.A.Y-c.Radius, float32(f))
	return f.Raycast(geom.Ray{Origin: c.A, Dir: move.Unit()}, move.Len())
}
