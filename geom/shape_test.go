package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

var nan = float32(math.NaN())

func off(got float32, want float64) float64 { return math.Abs(float64(got) - want) }

// dice makes seeded inputs, the same on every architecture.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) within(r float32) float32 { return float32(float32(d.IntN(1<<21)-1<<20) / (1 << 20) * r) }

func (d dice) point(r float32) Vec3 { return Vec3{d.within(r), d.within(r), d.within(r)} }

// capsule is sometimes a sphere and sometimes upright.
func (d dice) capsule(r float32) Capsule {
	a := d.point(r)
	return Capsule{a, a.Add([]Vec3{{}, {Y: 1}, d.point(1), d.point(1)}[d.IntN(4)]), 0.26 + d.within(0.24)}
}

// lowest finds the minimum of a convex function on [0, end].
func lowest(end float64, f func(float64) float64) float64 {
	lo, hi := 0.0, end
	for range 50 {
		if a, b := lo+(hi-lo)*0.45, lo+(hi-lo)*0.55; f(a) < f(b) {
			hi = b
		} else {
			lo = a
		}
	}
	return f(lo)
}

// apart is the distance, in float64, between a + s*u and b + t*v.
func apart(a, u Vec3, s float64, b, v Vec3, t float64) float64 {
	axis := func(a, u, b, v float32) float64 {
		d := float64(a) + s*float64(u) - float64(b) - t*float64(v)
		return d * d
	}
	return math.Sqrt(axis(a.X, u.X, b.X, v.X) + axis(a.Y, u.Y, b.Y, v.Y) + axis(a.Z, u.Z, b.Z, v.Z))
}

// toSurface searches for the signed distance from a + s*u to a capsule.
func toSurface(a, u Vec3, s float64, c Capsule) float64 {
	return lowest(1, func(t float64) float64 { return apart(a, u, s, c.A, c.B.Sub(c.A), t) }) - float64(c.Radius)
}

func TestRayAgainstCapsuleAgreesWithBruteForce(t *testing.T) {
	const tolerance = 1e-4
	rng, hits := newDice(3), 0
	for i := range 3000 {
		c := rng.capsule(5)
		origin := c.A.Add(rng.point([]float32{0.5, 3, 100}[i%3]))
		r := Ray{origin, c.A.Lerp(c.B, 0.5).Add(rng.point(0.5)).Sub(origin).Unit()}
		if i%10 == 0 && c.A != c.B { // along the axis
			r.Dir = c.B.Sub(c.A).Unit()
			r.Origin = c.A.Add(rng.point(0.3)).Sub(r.Dir.Scale(rng.within(50)))
		}
		gap := func(d float64) float64 { return toSurface(r.Origin, r.Dir, d, c) }
		d, ok := r.Capsule(c)
		switch {
		case !ok && lowest(200, gap) < -tolerance:
			t.Fatalf("%v missed %v", r, c)
		case ok && (d < 0 || gap(float64(d)) > tolerance):
			t.Fatalf("%v hit %v at %v, which is %v outside", r, c, d, gap(float64(d)))
		case ok && d > 0 && lowest(float64(d), gap) < -tolerance:
			t.Fatalf("%v entered %v before %v", r, c, d)
		case ok:
			hits++
		}
	}
	if hits < 600 || hits > 2400 {
		t.Errorf("%d of 3000 rays hit: too one-sided to prove much", hits)
	}
}

func TestCapsuleGapAgreesWithBruteForce(t *testing.T) {
	rng := newDice(4)
	for i := range 3000 {
		c, o := rng.capsule(1), rng.capsule(1)
		if i%3 == 0 { // parallel, or nearly
			o.B = o.A.Add(c.B.Sub(c.A)).Add(rng.point([]float32{0, 1e-6, 1e-3}[rng.IntN(3)]))
		}
		want := lowest(1, func(s float64) float64 { return toSurface(c.A, c.B.Sub(c.A), s, o) }) - float64(c.Radius)
		gap, at := c.Gap(o)
		if off(gap, want) > 1e-5 || off(gap+o.Radius, toSurface(at, Vec3{}, 0, c)) > 1e-5 || o.Closest(at).Sub(at).Len() > 1e-5 {
			t.Fatalf("%v to %v: gap %v at %v, want %v", c, o, gap, at, want)
		}
	}
}

func TestBoxesOverlapOnlyIfTheyDoOnEveryAxis(t *testing.T) {
	unit := Box{Max: Vec3{1, 1, 1}}
	for _, axis := range []Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		for shift, want := range map[float32]bool{-1.1: false, -1: true, 0.5: true, 1: true, 1.1: false} {
			if by := axis.Scale(shift); unit.Overlaps(Box{by, unit.Max.Add(by)}) != want {
				t.Errorf("shifted by %v: want %v", by, want)
			}
		}
	}
}
