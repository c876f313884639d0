package geom

// Pose is where a thing is, and how it is turned.
type Pose struct {
	Position Vec3
	Rotation Quat // of length one
}

// Upright returns a pose that is turned only about the Y axis.
func Upright(position Vec3, yaw float32) Pose {
	sin, cos := SinCos(yaw / 2)
	return Pose{position, Quat{Y: sin, W: cos}}
}

// ToWorld takes a point out of the pose's frame.
func (p Pose) ToWorld(local Vec3) Vec3 { return p.Position.Add(p.Rotation.Rotate(local)) }

// ToLocal takes a point into the pose's frame.
func (p Pose) ToLocal(world Vec3) Vec3 { return p.Unturn(world.Sub(p.Position)) }

// Unturn takes a direction into the pose's frame.
func (p Pose) Unturn(v Vec3) Vec3 {
	q := p.Rotation
	return Quat{X: q.X, Y: q.Y, Z: q.Z, W: -q.W}.Rotate(v)
}

// Yaw returns how far the pose is turned about the Y axis, whatever its tilt. The heading
// of its Z axis would not do: that flips as a log rolls, and may point straight up.
func (p Pose) Yaw() float32 {
	q := p.Rotation
	if float32(q.Y*q.Y)+float32(q.W*q.W) < 1e-6 { // upside down, where the X axis tells
		return WrapAngle(-2 * Atan2(q.Z, q.X))
	}
	return WrapAngle(2 * Atan2(q.Y, q.W))
}

// Blend returns the pose that lies the fraction t of the way to another.
func (p Pose) Blend(to Pose, t float32) Pose {
	out, a, b := Pose{p.Position.Lerp(to.Position, t), p.Rotation}, p.Rotation, to.Rotation
	if a == b || t == 0 {
		return out
	}
	u, v := Vec3{X: a.X, Y: a.Y, Z: a.Z}, Vec3{X: b.X, Y: b.Y, Z: b.Z}
	if u.Dot(v)+float32(a.W*b.W) < 0 { // the short way round
		v, b.W = v.Scale(-1), -b.W
	}
	u = u.Lerp(v, t)
	out.Rotation = Quat{X: u.X, Y: u.Y, Z: u.Z, W: a.W + float32((b.W-a.W)*t)}.Unit()
	return out
}
