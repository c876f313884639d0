package level

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/walk"
)

var standing = walk.Body{Radius: 0.4, Height: 1.8, StepHeight: 0.35, MinGroundY: 0.7}

const (
	tickRate = 64
	speed    = 6
)

// walkTo steers a body at whatever aim returns until it is at goal, and reports where it ended.
func walkTo(m *Map, b walk.Body, feet, goal geom.Vec3, seconds int, aim func(feet geom.Vec3) geom.Vec3) (geom.Vec3, bool) {
	var velocity geom.Vec3
	grounded := false
	for range seconds * tickRate {
		to := aim(feet).Sub(feet)
		to.Y = 0
		to = to.Unit().Scale(speed)
		velocity = geom.Vec3{X: to.X, Y: velocity.Y - 20.0/tickRate, Z: to.Z}
		feet, velocity, grounded = walk.Move(m.Mesh(), b, feet, velocity, grounded, 1.0/tickRate)
		if d := feet.Sub(goal); math.Hypot(float64(d.X), float64(d.Z)) < 0.1 && math.Abs(float64(d.Y)) < 0.3 {
			return feet, true
		}
	}
	return feet, false
}

func walkStraight(b walk.Body, from, to geom.Vec3) (geom.Vec3, bool) {
	return walkTo(Arena, b, from, to, 1, func(geom.Vec3) geom.Vec3 { return to })
}

func TestTheDeckIsReachedByRampAndBySteps(t *testing.T) {
	for from, to := range map[geom.Vec3]geom.Vec3{
		{X: -9.5, Z: -2.5}: {X: -3.8, Y: deckHeight, Z: -2.5},
		{X: -1.5, Z: -8}:   {X: -1.5, Y: deckHeight, Z: -3},
	} {
		if end, ok := walkStraight(standing, from, to); !ok {
			t.Errorf("from %v to %v ended at %v", from, to, end)
		}
	}
}

func TestThePassageLetsOnlyACrouchThrough(t *testing.T) {
	from, to, crouching := geom.Vec3{X: -8, Z: 13}, geom.Vec3{X: -4, Z: 13}, standing
	crouching.Height = 1.3
	if end, ok := walkStraight(standing, from, to); ok {
		t.Errorf("got to %v standing", end)
	}
	if end, ok := walkStraight(crouching, from, to); !ok {
		t.Errorf("stopped at %v crouching", end)
	}
}

func TestSpawnsAreClearAndOutOfEachOthersSight(t *testing.T) {
	eye := geom.Vec3{Y: 1.65}
	for _, own := range Arena.Spawns(1) {
		if end, ok := walkStraight(standing, own.Position, own.Position.Add(geom.Direction(own.Yaw, 0).Scale(5))); !ok {
			t.Errorf("walking forward from %v stopped at %v", own.Position, end)
		}
		for _, other := range Arena.Spawns(2) {
			line := other.Position.Sub(own.Position)
			if _, hidden := Arena.Mesh().Raycast(geom.Ray{Origin: own.Position.Add(eye), Dir: line.Unit()}, line.Len()); !hidden {
				t.Errorf("%v sees %v", own.Position, other.Position)
			}
		}
	}
	if len(Arena.Spawns(1)) < 8 || len(Arena.Spawns(2)) < 8 || Arena.Spawns(0) != nil {
		t.Errorf("%d, %d and %d spawns for teams 0, 1 and 2", len(Arena.Spawns(0)), len(Arena.Spawns(1)), len(Arena.Spawns(2)))
	}
}

func TestTheArenaIsWalledAndTheSameForBothTeams(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, p := range Arena.Spots() {
		ray := geom.Ray{Origin: p.Add(geom.Vec3{Y: 1}), Dir: geom.Direction(7*rng.Float32(), -0.1*rng.Float32())}
		a, hit := Arena.Mesh().Raycast(ray, 60)
		b, _ := Arena.Mesh().Raycast(geom.Ray{Origin: opposite(ray.Origin), Dir: opposite(ray.Dir)}, 60)
		if !hit || opposite(a.Point).Sub(b.Point).Len() > 1e-3 {
			t.Errorf("%v: hit %v at %v, and its twin at %v", ray, hit, a.Point, b.Point)
		}
	}
}

func TestSolidsFaceOutwards(t *testing.T) {
	for _, s := range Arena.Solids() {
		inside := s.Bounds.Min.Lerp(s.Bounds.Max, 0.5)
		inside.Y = s.Bounds.Min.Lerp(s.Bounds.Max, 0.25).Y
		for c := range slices.Chunk(s.Triangles, 3) {
			if c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Dot(c[0].Sub(inside)) <= 0 {
				t.Errorf("%s at %v: %v faces inwards", s.Material, s.Bounds, c)
			}
		}
	}
}

// BenchmarkMove times one tick at 128 Hz of bots that run between random spots.
func BenchmarkMove(b *testing.B) {
	type state struct {
		feet, velocity geom.Vec3
		grounded       bool
	}
	rng, points := rand.New(rand.NewPCG(5, 6)), Arena.Spots()
	var running []state
	s, goal := state{feet: points[0]}, points[0]
	for len(running) < 1<<15 {
		if s.feet.Sub(goal).Len() < 0.5 || len(running)%256 == 0 {
			goal = points[rng.IntN(len(points))]
		}
		yaw, _ := goal.Sub(s.feet).Angles()
		s.velocity = geom.Direction(yaw, 0).Scale(speed).Add(geom.Vec3{Y: s.velocity.Y - 20.0/128})
		running = append(running, s)
		s.feet, s.velocity, s.grounded = walk.Move(Arena.Mesh(), standing, s.feet, s.velocity, s.grounded, 1.0/128)
	}
	for _, c := range []struct {
		name   string
		states []state
	}{
		{"routes", running},
		{"wall", []state{{geom.Vec3{X: 10, Y: 0.003, Z: 15.597}, geom.Vec3{X: 4, Z: 4}, true}}},
		{"air", []state{{geom.Vec3{X: 15, Y: 1}, geom.Vec3{X: 6, Y: -2}, false}}},
		{"rest", []state{{geom.Vec3{X: 15, Y: 0.003}, geom.Vec3{}, true}}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for i, m := 0, Arena.Mesh(); b.Loop(); i++ {
				s := &c.states[i&(len(c.states)-1)]
				walk.Move(m, standing, s.feet, s.velocity, s.grounded, 1.0/128)
			}
		})
	}
}

// BenchmarkRaycast times shots between random spots at eye height.
func BenchmarkRaycast(b *testing.B) {
	rng, points := rand.New(rand.NewPCG(7, 8)), Arena.Spots()
	var rays [1024]geom.Ray
	for i := range rays {
		from, to := points[rng.IntN(len(points))], points[rng.IntN(len(points))]
		rays[i] = geom.Ray{Origin: from.Add(geom.Vec3{Y: 1.6}), Dir: to.Sub(from).Unit()}
	}
	for i, m := 0, Arena.Mesh(); b.Loop(); i++ {
		m.Raycast(rays[i%len(rays)], 100)
	}
}
