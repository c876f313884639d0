package geom

import (
	"math"
	"testing"
)

func TestTrigonometryMatchesTheStandardLibrary(t *testing.T) {
	rng := newDice(1)
	for range 100000 {
		a := rng.within([]float32{1, 7, 1000}[rng.IntN(3)])
		sin, cos := SinCos(a)
		if s, c := math.Sincos(float64(a)); off(sin, s) > 1e-7 || off(cos, c) > 1e-7 {
			t.Fatalf("SinCos(%v) = %v, %v; want %v, %v", a, sin, cos, s, c)
		}
		y, x := rng.within(5), rng.within(5)
		if got, want := Atan2(y, x), math.Atan2(float64(y), float64(x)); off(got, want) > 2e-7 {
			t.Fatalf("Atan2(%v, %v) = %v, want %v", y, x, got, want)
		}
		if w := WrapAngle(a); w < -math.Pi || w >= math.Pi || math.Abs(math.Remainder(float64(w)-float64(a), 2*math.Pi)) > 3e-7 {
			t.Fatalf("WrapAngle(%v) = %v", a, w)
		}
	}
	if w := WrapAngle(math.Pi); w >= 0 {
		t.Errorf("WrapAngle(π) = %v", w)
	}
}

func TestAnglesThatAreNotNumbersCountAsZero(t *testing.T) {
	for _, a := range []float32{nan, never, -never, 1e30} {
		if s, c := SinCos(a); s != 0 || c != 1 || WrapAngle(a) != 0 {
			t.Errorf("%v: sin %v, cos %v, wrapped %v", a, s, c, WrapAngle(a))
		}
	}
	if Atan2(nan, 1) != 0 || Atan2(1, nan) != 0 || Atan2(0, 0) != 0 || Atan2(never, never) != math.Pi/4 {
		t.Error("Atan2 mishandles NaN, the origin or infinity")
	}
	if q := (Quat{X: nan}).Unit(); q != (Quat{W: 1}) {
		t.Errorf("unit of NaN is %v", q)
	}
}

func TestYawPitchAndQuaternionsAgree(t *testing.T) {
	if d := Direction(math.Pi/2, 0); d.Sub(Vec3{X: 1}).Len() > 1e-6 {
		t.Errorf("a quarter turn faces %v, want +X", d)
	}
	rng := newDice(2)
	for range 1000 {
		yaw, pitch, v := rng.within(3.1), rng.within(1.5), rng.point(2)
		turn := AxisAngle(Vec3{Y: 3}, yaw)
		aim := turn.Mul(AxisAngle(Vec3{X: -1}, pitch)).Unit()
		other := AxisAngle(rng.point(1), rng.within(3))
		gotYaw, gotPitch := Direction(yaw, pitch).Scale(4).Angles()
		for i, d := range []Vec3{
			turn.Rotate(v).Sub(v.Turn(yaw)),
			aim.Rotate(Vec3{Z: 1}).Sub(Direction(yaw, pitch)),
			aim.Mul(other).Rotate(v).Sub(aim.Rotate(other.Rotate(v))),
			{X: gotYaw - yaw, Y: gotPitch - pitch},
		} {
			if d.Len() > 1e-5 {
				t.Fatalf("yaw %v, pitch %v: comparison %d is off by %v", yaw, pitch, i, d)
			}
		}
	}
}
