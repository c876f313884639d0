package walk

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

var levels = flag.Int("levels", 60, "how many random levels to wander through")

// clutter returns a closed room with tilted boxes and loose triangles in it, clear around the origin.
func clutter(within func(float32) float32) scene {
	var s scene
	box := func(middle, size geom.Vec3, q geom.Quat) {
		axes := [3]geom.Vec3{q.Rotate(vec(size.X, 0, 0)), q.Rotate(vec(0, size.Y, 0)), q.Rotate(vec(0, 0, size.Z))}
		for i, axis := range axes {
			u, v := axes[(i+1)%3], axes[(i+2)%3]
			for _, c := range []geom.Vec3{middle.Add(axis), middle.Sub(axis)} {
				s = s.quad(c.Add(u).Add(v), c.Add(u).Sub(v), c.Sub(u).Sub(v), c.Sub(u).Add(v))
			}
		}
	}
	box(vec(0, 2.5, 0), vec(6, 2.5, 6), geom.AxisAngle(vec(0, 1, 0), within(3)))
	for i := range 18 {
		at := geom.Direction(within(4), 0).Scale(4.5 + within(1.3))
		at.Y = 0.7 + within(1.6)
		axis := vec(within(1), within(1), within(1))
		switch i % 3 {
		case 0:
			box(at, vec(0.9+within(0.6), 0.5+within(0.4), 0.9+within(0.6)), geom.AxisAngle(axis, within(1)))
		case 1:
			box(flat(at), vec(0.9+within(0.6), 0.4+within(0.35), 0.9+within(0.6)), geom.AxisAngle(vec(0, 1, 0), within(3)))
		default:
			s = append(s, at.Add(axis), at.Add(vec(within(1.6), within(2), within(1.6))), at.Add(vec(within(1.6), within(2), within(1.6))))
		}
	}
	return s
}

// gap returns the distance from a capsule's surface to a triangle, with no help from the mesh.
func gap(c geom.Capsule, t []geom.Vec3) float32 {
	n := t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Unit()
	a, b := c.A.Sub(t[0]).Dot(n), c.B.Sub(t[0]).Dot(n)
	points := []geom.Vec3{c.A, c.B, c.A}
	if a*b < 0 {
		points[2] = c.A.Lerp(c.B, a/(a-b))
	} else if least := min(max(a, -a), max(b, -b)) - c.Radius; least > 0.1 {
		return least
	}
	least := float32(1e9)
	for i := range 3 {
		g, _ := c.Gap(geom.Capsule{A: t[i], B: t[(i+1)%3]})
		least = min(least, g)
	}
	for _, p := range points {
		over := true
		for i := range 3 {
			over = over && t[(i+1)%3].Sub(t[i]).Cross(p.Sub(t[i])).Dot(n) >= 0
		}
		if h := p.Sub(t[0]).Dot(n); over {
			least = min(least, max(h, -h)-c.Radius)
		}
	}
	return least
}

// wander walks, jumps, crouches and dashes at random through a random level, calling visit after each tick.
func wander(t *testing.T, seed int, visit func(s scene, r *runner)) {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	within := func(r float32) float32 { return float32(float32(rng.IntN(2049)-1024) / 1024 * r) }
	s, origin := clutter(within), []geom.Vec3{{}, {}, vec(900, 100, -900)}[seed%3]
	for i := range s {
		s[i] = s[i].Add(origin)
	}
	r := &runner{level: s.mesh(t), Body: person, rate: []float32{15, 30, 64, 128}[seed%4], feet: above(origin, 0.01)}
	r.Radius, r.StepHeight = 0.35+within(0.15), 0.3+within(0.2)
	for range 60 {
		steer := geom.Direction(within(4), 0).Scale([]float32{0, 0.2, 2, 6, 6, 40}[rng.IntN(6)])
		if height := []float32{1.1, 1.8}[rng.IntN(2)]; CanGrow(r.level, r.Body, r.feet, height) {
			r.Height = height
		}
		for range rng.IntN(80) {
			if r.grounded && rng.IntN(40) == 0 {
				r.velocity.Y = 7
			}
			r.tick(steer.X, steer.Z)
			visit(s, r)
		}
	}
}

func TestTheBodyNeverEndsInsideTheLevel(t *testing.T) {
	ticks, touching := 0, 0
	for seed := range *levels {
		wander(t, seed, func(s scene, r *runner) {
			ticks++
			for triangle := range slices.Chunk(s, 3) {
				g := gap(r.capsule(r.feet, 0), triangle)
				if !(g >= 0) {
					t.Fatalf("level %d: %v m inside %v; %+v %v", seed, -g, triangle, r.Body, r)
				}
				if g < 0.005 {
					touching++
				}
			}
			if floor := s[0].Y - 5; r.feet.Y < floor || r.velocity.Y < -60 {
				t.Fatalf("level %d: fell out or falls for ever: %v", seed, r)
			}
		})
	}
	if touching < ticks/2 {
		t.Errorf("only %d contacts in %d ticks", touching, ticks)
	}
}

// Run this with GOAMD64=v3 or on arm64, where the compiler fuses any product left unwrapped.
func TestEveryArchitectureWalksTheSameWay(t *testing.T) {
	digest := sha256.New()
	for seed := range 8 {
		wander(t, seed, func(_ scene, r *runner) { fmt.Fprint(digest, r.feet, r.velocity, r.grounded) })
	}
	if got, want := fmt.Sprintf("%x", digest.Sum(nil)[:8]), "9e57ca7118a3e7d8"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
}
