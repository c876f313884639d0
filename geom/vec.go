package geom

import "math"

// Vec3 is a point or a direction, in metres.
type Vec3 struct{ X, Y, Z float32 }

// Add returns v + o.
func (v Vec3) Add(o Vec3) Vec3 { return Vec3{v.X + o.X, v.Y + o.Y, v.Z + o.Z} }

// Sub returns v - o.
func (v Vec3) Sub(o Vec3) Vec3 { return Vec3{v.X - o.X, v.Y - o.Y, v.Z - o.Z} }

// Scale returns v multiplied by s.
func (v Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(v.X * s), float32(v.Y * s), float32(v.Z * s)}
}

// Dot returns the dot product.
func (v Vec3) Dot(o Vec3) float32 {
	return float32(v.X*o.X) + float32(v.Y*o.Y) + float32(v.Z*o.Z)
}

// Cross returns the cross product.
func (v Vec3) Cross(o Vec3) Vec3 {
	return Vec3{
		float32(v.Y*o.Z) - float32(v.Z*o.Y),
		float32(v.Z*o.X) - float32(v.X*o.Z),
		float32(v.X*o.Y) - float32(v.Y*o.X),
	}
}

// Len returns the length.
func (v Vec3) Len() float32 { return float32(math.Sqrt(float64(v.Dot(v)))) }

// Unit returns v at length one, or the zero vector if v has no length.
func (v Vec3) Unit() Vec3 {
	l := v.Len()
	if l < 1e-20 {
		return Vec3{}
	}
	return v.Scale(1 / l)
}

// Lerp returns the point that lies the fraction t of the way from v to o.
func (v Vec3) Lerp(o Vec3, t float32) Vec3 { return v.Add(o.Sub(v).Scale(t)) }
