package geom

import "math"

// Quat is a rotation, in glTF's order. No rotation is Quat{W: 1}.
type Quat struct{ X, Y, Z, W float32 }

// AxisAngle returns the right-handed rotation about an axis of any length. A zero axis gives no rotation.
func AxisAngle(axis Vec3, radians float32) Quat {
	axis = axis.Unit()
	if axis == (Vec3{}) {
		return Quat{W: 1}
	}
	s, c := SinCos(radians / 2)
	v := axis.Scale(s)
	return Quat{v.X, v.Y, v.Z, c}
}

// Mul returns the rotation that applies o first and then q.
func (q Quat) Mul(o Quat) Quat {
	return Quat{
		float32(q.W*o.X) + float32(q.X*o.W) + float32(q.Y*o.Z) - float32(q.Z*o.Y),
		float32(q.W*o.Y) - float32(q.X*o.Z) + float32(q.Y*o.W) + float32(q.Z*o.X),
		float32(q.W*o.Z) + float32(q.X*o.Y) - float32(q.Y*o.X) + float32(q.Z*o.W),
		float32(q.W*o.W) - float32(q.X*o.X) - float32(q.Y*o.Y) - float32(q.Z*o.Z),
	}
}

// Rotate returns v rotated by q, which must have length one.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := Vec3{q.X, q.Y, q.Z}
	t := axis.Cross(v).Scale(2)
	return v.Add(t.Scale(q.W)).Add(axis.Cross(t))
}

// Unit returns q at length one, or no rotation if q has no finite length.
func (q Quat) Unit() Quat {
	square := float32(q.X*q.X) + float32(q.Y*q.Y) + float32(q.Z*q.Z) + float32(q.W*q.W)
	if !(square > 1e-30 && square <= math.MaxFloat32) {
		return Quat{W: 1}
	}
	s := 1 / sqrt(square)
	return Quat{float32(q.X * s), float32(q.Y * s), float32(q.Z * s), float32(q.W * s)}
}
