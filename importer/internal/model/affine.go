package model

import (
	"math"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

// Affine is a transform, given by where it takes the three axes and the origin.
type Affine struct{ X, Y, Z, Origin geom.Vec3 }

func fromJoint(j anim.Joint) Affine {
	return Affine{
		j.Rotation.Rotate(geom.Vec3{X: j.Scale.X}),
		j.Rotation.Rotate(geom.Vec3{Y: j.Scale.Y}),
		j.Rotation.Rotate(geom.Vec3{Z: j.Scale.Z}),
		j.Translation,
	}
}

// fromColumns reads a column-major 4x4 matrix.
func fromColumns[T float32 | float64](m []T) Affine {
	return Affine{vec(m), vec(m[4:]), vec(m[8:]), vec(m[12:])}
}

func vec[T float32 | float64](v []T) geom.Vec3 {
	return geom.Vec3{X: float32(v[0]), Y: float32(v[1]), Z: float32(v[2])}
}

func (a Affine) direction(v geom.Vec3) geom.Vec3 {
	return a.X.Scale(v.X).Add(a.Y.Scale(v.Y)).Add(a.Z.Scale(v.Z))
}

// Point transforms p.
func (a Affine) Point(p geom.Vec3) geom.Vec3 { return a.direction(p).Add(a.Origin) }

// Local undoes Point. It returns the origin if a flattens space.
func (a Affine) Local(p geom.Vec3) geom.Vec3 {
	volume := a.volume()
	if volume == 0 {
		return geom.Vec3{}
	}
	p = p.Sub(a.Origin)
	return geom.Vec3{X: p.Dot(a.Y.Cross(a.Z)) / volume, Y: p.Dot(a.Z.Cross(a.X)) / volume, Z: p.Dot(a.X.Cross(a.Y)) / volume}
}

// Unscaled returns a with axes of the given length.
func (a Affine) Unscaled(length float32) Affine {
	return Affine{a.X.Unit().Scale(length), a.Y.Unit().Scale(length), a.Z.Unit().Scale(length), a.Origin}
}

// mul returns the transform that applies b first.
func (a Affine) mul(b Affine) Affine {
	return Affine{a.direction(b.X), a.direction(b.Y), a.direction(b.Z), a.Point(b.Origin)}
}

// volume is the determinant, which is negative for a mirror.
func (a Affine) volume() float32 { return a.X.Dot(a.Y.Cross(a.Z)) }

// finite also leaves room to square lengths.
func (a Affine) finite() bool {
	return a.X.Len()+a.Y.Len()+a.Z.Len()+a.Origin.Len() < 1e12
}

// Split returns the rotation and scale of a transform without shear. A mirror goes to the X axis.
func (a Affine) Split() (geom.Quat, geom.Vec3) {
	scale := geom.Vec3{X: a.X.Len(), Y: a.Y.Len(), Z: a.Z.Len()}
	u := a.Unscaled(1)
	switch { // An axis of no length takes its direction from the others.
	case scale.X == 0:
		u.X = u.Y.Cross(u.Z)
	case scale.Y == 0:
		u.Y = u.Z.Cross(u.X)
	case scale.Z == 0:
		u.Z = u.X.Cross(u.Y)
	}
	if u.volume() < 0 {
		scale.X, u.X = -scale.X, u.X.Scale(-1)
	}
	// Each row is the quaternion times one of its own components. The largest is the most exact.
	rows := [4]geom.Quat{
		{X: 1 + u.X.X - u.Y.Y - u.Z.Z, Y: u.X.Y + u.Y.X, Z: u.X.Z + u.Z.X, W: u.Y.Z - u.Z.Y},
		{X: u.X.Y + u.Y.X, Y: 1 - u.X.X + u.Y.Y - u.Z.Z, Z: u.Y.Z + u.Z.Y, W: u.Z.X - u.X.Z},
		{X: u.X.Z + u.Z.X, Y: u.Y.Z + u.Z.Y, Z: 1 - u.X.X - u.Y.Y + u.Z.Z, W: u.X.Y - u.Y.X},
		{X: u.Y.Z - u.Z.Y, Y: u.Z.X - u.X.Z, Z: u.X.Y - u.Y.X, W: 1 + u.X.X + u.Y.Y + u.Z.Z},
	}
	best, largest := 0, float32(-math.MaxFloat32)
	for i, square := range [4]float32{rows[0].X, rows[1].Y, rows[2].Z, rows[3].W} {
		if square > largest {
			best, largest = i, square
		}
	}
	return rows[best].Unit(), scale
}
