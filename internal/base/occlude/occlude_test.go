package occlude

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

func v(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func solid(at, half geom.Vec3, yaw float32) collide.Solid {
	return collide.Solid{Pose: geom.Upright(at, yaw), Shape: collide.Convex(half, 0)}
}

// wall is 4 m high.
func wall(x0, x1, z0, z1 float32) collide.Solid {
	return solid(v((x0+x1)/2, 2, (z0+z1)/2), v((x1-x0)/2, 2, (z1-z0)/2), 0)
}

func triangles(solids ...collide.Solid) (vertices []geom.Vec3, indices []uint32) {
	for _, s := range solids {
		for _, i := range []uint32{0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3} {
			indices = append(indices, uint32(len(vertices))+i)
		}
		for i := range 8 {
			ends := [...]geom.Vec3{s.Box.Min, s.Box.Max}
			vertices = append(vertices, s.ToWorld(v(ends[i>>2].X, ends[i>>1&1].Y, ends[i&1].Z)))
		}
	}
	return vertices, indices
}

func eyeAt(feet geom.Vec3, travel float32) Zone {
	return Zone{At: feet.Add(v(0, 1.6, 0)), Low: feet.Y + 1, High: feet.Y + 2.5, Travel: travel}
}

func figureAt(feet geom.Vec3) Zone {
	return Zone{At: feet.Add(v(0, 0.6, 0)), Low: feet.Y + 0.02, High: feet.Y + 2.4, Travel: 1.3, Through: 0.6}
}

func (s *Scene) hides(eye, target Zone) bool {
	return s.Hidden(&Track{Zone: eye}, &Track{Zone: target}, new(Proof))
}

func TestWhatHidesAndWhatDoesNot(t *testing.T) {
	smoke := Body{Solid: collide.Solid{Pose: geom.Upright(v(0, 1, 10), 0), Shape: collide.Convex(geom.Vec3{}, 4)}, Porous: true}
	for name, test := range map[string]struct {
		level       []collide.Solid
		bodies      []Body
		eye, target geom.Vec3
		hidden      bool
	}{
		"a long wall":              {level: []collide.Solid{wall(-9, 9, 9, 10)}, target: v(0, 0, 20), hidden: true},
		"both against it":          {level: []collide.Solid{wall(-9, 9, 0.4, 1.4)}, target: v(0, 0, 1.8), hidden: true},
		"an arm through a thin":    {level: []collide.Solid{wall(-9, 9, 0.4, 0.5)}, target: v(0, 0, 0.9)},
		"a step from its end":      {level: []collide.Solid{wall(-9, 0.9, 1, 2)}, target: v(0, 0, 20)},
		"two that meet":            {level: []collide.Solid{wall(-9, 0, 9, 10), wall(0, 9, 9, 10)}, target: v(0, 0, 20), hidden: true},
		"a 2 cm slit, to one side": {level: []collide.Solid{wall(-9, 0.7, 9, 10), wall(0.72, 9, 9, 10)}, target: v(0, 0, 20)},
		"a room's corner":          {level: []collide.Solid{wall(-9, 6, 5, 6), wall(5, 6, -9, 5)}, target: v(12, 0, 12), hidden: true},
		"close in that corner":     {level: []collide.Solid{wall(-9, 0.6, 0.5, 0.6), wall(0.5, 0.6, -9, 0.5)}, target: v(7, 0, 7), hidden: true},
		"behind a short buttress":  {level: []collide.Solid{wall(-9, 0.6, 0.5, 0.6), wall(0.5, 0.6, 0.3, 0.5)}, target: v(7, 0, 7)},
		"staggered walls":          {level: []collide.Solid{wall(-9, 0.8, 7, 8), wall(-0.8, 9, 11, 12)}, target: v(0, 0, 20), hidden: true},
		"cover to the waist":       {level: []collide.Solid{solid(v(0, 0.6, 10), v(9, 0.6, 0.5), 0)}, target: v(0, 0, 20)},
		"the storey above":         {level: []collide.Solid{solid(v(0, 3.4, 0), v(20, 0.1, 20), 0)}, target: v(0, 3.5, 12), hidden: true},
		"a shut door":              {bodies: []Body{{Solid: wall(-3, 3, 9, 10)}}, target: v(0, 0, 20), hidden: true},
		"a door about to slide":    {bodies: []Body{{Solid: wall(-3, 3, 9, 10), Slack: 2}}, target: v(0, 0, 20)},
		"smoke between":            {bodies: []Body{smoke}, target: v(0, 0, 20), hidden: true},
		"a step from its far side": {bodies: []Body{smoke}, eye: v(0, 0, 12.5), target: v(0, 0, 20)},
		"from its middle":          {bodies: []Body{smoke}, eye: v(0, 0, 9.5), target: v(0, 0, 20), hidden: true},
		"into its middle":          {bodies: []Body{smoke}, target: v(0, 0, 10), hidden: true},
		"close by within it":       {bodies: []Body{smoke}, eye: v(0, 0, 9), target: v(0, 0, 11)},
	} {
		s := Scene{Level: New(triangles(test.level...)), Bodies: test.bodies}
		for i := range s.Bodies {
			s.Bodies[i].Reach = s.Bodies[i].Solid.Reach()
		}
		var p Proof
		if hidden := s.Hidden(&Track{Zone: eyeAt(test.eye, 1)}, &Track{Zone: figureAt(test.target)}, &p); hidden != test.hidden || hidden && p.lasting != (test.bodies == nil) {
			t.Errorf("%s: hidden %v, lasting %v", name, hidden, p.lasting)
		}
	}
}

func TestACeilingHidesTheStoreyAboveFromAnEyeThatCouldLeapHigher(t *testing.T) {
	s, eye := Scene{Level: New(triangles(solid(v(0, 3.4, 0), v(20, 0.1, 20), 0)))}, eyeAt(v(0, 0, 0), 1)
	if eye.High = 9; !s.hides(eye, figureAt(v(0, 3.5, 12))) {
		t.Error("it is not hidden")
	}
}

func TestAFinelyCutWallIsOneFaceUnlessItHasAWindow(t *testing.T) {
	for _, window := range []bool{false, true} {
		var vertices []geom.Vec3
		var indices []uint32
		for i := range uint32(32 * 8) {
			if x, y := float32(i/8)/2-8, float32(i%8)/2; !window || x != 0 || y != 1 {
				n := uint32(len(vertices))
				vertices = append(vertices, v(x, y, 10), v(x+0.5, y, 10), v(x+0.5, y+0.5, 10), v(x, y+0.5, 10))
				indices = append(indices, n, n+1, n+2, n, n+2, n+3)
			}
		}
		s := Scene{Level: New(vertices, indices)}
		if hidden := s.hides(eyeAt(v(0, 0, 0), 1), figureAt(v(0, 0, 20))); hidden == window || !window && len(s.Level.faces) != 1 {
			t.Errorf("window %v: hidden %v by %d faces", window, hidden, len(s.Level.faces))
		}
	}
}

// Each point is reached from its zone's middle by two straight steps through no wall.
func TestNoRayGetsThroughWhereAZoneIsCalledHidden(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	proofs := 0
	for range 30 {
		solids := []collide.Solid{solid(v(0, -1, 0), v(40, 1, 40), 0), solid(v(some(-9, 9), 3.4, 0), v(8, 0.1, 8), 0)}
		for i := range 24 {
			high := some(1, 3)
			solids = append(solids, solid(v(some(-14, 14), high, some(-14, 14)), v(some(0.5, 6), high, some(0.05, 0.5)), []float32{0, 1.5707964, some(0, 3)}[i%3]))
		}
		s, bodies := Scene{}, solids[22:]
		for _, b := range bodies {
			s.Bodies = append(s.Bodies, Body{Solid: b, Reach: b.Reach()})
		}
		s.Level = New(triangles(solids[:22]...))
		mesh, err := geom.NewMesh(triangles(solids...))
		if err != nil {
			t.Fatal(err)
		}
		clear := func(from, to geom.Vec3) bool {
			_, stopped := mesh.Raycast(geom.Ray{Origin: from, Dir: to.Sub(from).Unit()}, to.Sub(from).Len())
			return !stopped
		}
		within := func(z *Zone) (geom.Vec3, bool) {
			step := func(far float32) geom.Vec3 { return geom.Direction(some(-3.14, 3.14), 0).Scale(far) }
			first := some(0, z.Travel)
			turn := z.At.Add(step(first))
			end := turn.Add(step(z.Travel - first))
			end.Y = some(z.Low, z.High)
			if random.IntN(4) == 0 {
				return v(z.At.X, end.Y, z.At.Z).Add(step(z.Through)), z.Through > 0
			}
			return end, clear(z.At, turn) && clear(turn, end)
		}
		for range 40 {
			eye := eyeAt(v(some(-12, 12), 0, some(-12, 12)), some(0.2, 3))
			target := figureAt(v(some(-12, 12), 3.5*float32(random.IntN(5)/4), some(-12, 12)))
			inside := func(b collide.Solid) bool {
				_, eyeIn := b.Overlap(geom.Capsule{A: eye.At, B: eye.At, Radius: 0.05})
				_, targetIn := b.Overlap(geom.Capsule{A: target.At, B: target.At, Radius: 0.05})
				return eyeIn || targetIn
			}
			if !s.hides(eye, target) || slices.ContainsFunc(solids, inside) {
				continue
			}
			proofs++
			for range 300 {
				from, fromOK := within(&eye)
				if to, toOK := within(&target); fromOK && toOK && clear(from, to) {
					t.Fatalf("%+v was hidden from %+v, but %v sees %v", target, eye, from, to)
				}
			}
		}
	}
	if t.Log(proofs, "proofs"); proofs < 200 {
		t.Errorf("only %d of 1,200 pairs were hidden", proofs)
	}
}

// terrain is hills with a shaft down through them, walls with open backs that stand in the hills, and a fence drawn on both sides.
func terrain(random *rand.Rand) (vertices []geom.Vec3, indices []uint32, height func(x, z float32) float32) {
	phase := 6 * random.Float64()
	height = func(x, z float32) float32 {
		return float32(3 * math.Sin(float64(x)/4+phase) * math.Cos(float64(z)/5))
	}
	const side = 48
	for i := range uint32((side + 1) * (side + 1)) {
		x, z := float32(i%(side+1))-side/2, float32(i/(side+1))-side/2
		if vertices = append(vertices, v(x, height(x, z), z)); x < side/2 && z < side/2 && random.IntN(60) > 0 {
			indices = append(indices, i, i+side+1, i+1, i+1, i+side+1, i+side+2)
		}
	}
	for i := range 8 {
		n := uint32(len(vertices))
		corners, faces := triangles(solid(v(30*random.Float32()-15, 1, 30*random.Float32()-15), v(5, 6, 0.3), float32(i)))
		vertices = append(vertices, corners...)
		if faces = faces[:36-6*(i%4)]; i == 7 {
			faces = slices.Concat(faces, faces)
		}
		for _, f := range faces {
			indices = append(indices, n+f)
		}
	}
	return vertices, indices, height
}

func TestHillsAndOpenWallsHideButNoRayGetsThroughAsTwoWalkOn(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	some := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	var byHills, byWalls, free int
	for range 10 {
		vertices, indices, height := terrain(random)
		mesh, err := geom.NewMesh(vertices, indices)
		if err != nil {
			t.Fatal(err)
		}
		s := Scene{Level: New(vertices, indices)}
		clear := func(from, to geom.Vec3) bool {
			_, stopped := mesh.Raycast(geom.Towards(from, to))
			return !stopped
		}
		within := func(z *Zone) (geom.Vec3, bool) {
			p := z.At.Add(geom.Direction(some(-3.14, 3.14), 0).Scale(some(0, z.Travel)))
			if p.Y = some(z.Low, z.High); random.IntN(3) > 0 { // the upper rim sees most
				p = v(z.At.X, z.High, z.At.Z).Add(geom.Direction(some(-3.14, 3.14), 0).Scale(z.Travel))
			}
			return p, clear(z.At, p)
		}
		for range 30 {
			var proof Proof
			var tracks [2]Track
			feet, headings := [2]geom.Vec3{v(some(-18, 18), 0, some(-18, 18)), v(some(-18, 18), 0, some(-18, 18))}, [2]float32{some(-3, 3), some(-3, 3)}
			for range 60 {
				for i, was := range feet {
					headings[i] += some(-0.3, 0.3)
					next := was.Add(geom.Direction(headings[i], 0).Scale(0.15))
					next.Y, feet[i].Y = height(next.X, next.Z), height(was.X, was.Z)
					if clear(feet[i].Add(v(0, 0.6, 0)), next.Add(v(0, 0.6, 0))) && clear(feet[i].Add(v(0, 1.6, 0)), next.Add(v(0, 1.6, 0))) {
						feet[i] = next
					}
				}
				eye, target := eyeAt(feet[0], 0.6), figureAt(feet[1])
				tracks[0].Step(eye)
				if tracks[1].Step(target); !s.Hidden(&tracks[0], &tracks[1], &proof) {
					continue
				} else if proof.section.found() {
					byHills++
				} else {
					byWalls++
				}
				if s.Work() == 0 {
					free++
				}
				for range 20 {
					from, fromOK := within(&eye)
					if to, toOK := within(&target); fromOK && toOK && clear(from, to) {
						t.Fatalf("%+v was hidden from %+v by %+v, but %v sees %v", target, eye, proof, from, to)
					}
				}
			}
		}
	}
	if t.Log(byHills, byWalls, free); byHills < 200 || byWalls < 1000 || free < (byHills+byWalls)/2 {
		t.Errorf("of 18,000 pairs, hills hid %d and walls %d, and %d of those cost nothing", byHills, byWalls, free)
	}
}

func TestAProofEndsWhenItsEyeRunsOutOfCoverOrIsPutElsewhere(t *testing.T) {
	s := Scene{Level: New(triangles(wall(-30, 30, 0.3, 0.32), wall(-30, 30, 40, 41)))}
	var when int
	for name, next := range map[string]func(step int) Zone{
		"runs past its end": func(step int) Zone { return eyeAt(v(float32(step)*0.3, 0, 0), 1) },
		"is put through":    func(step int) Zone { return eyeAt(v(float32(step)*0.2, 0, 0.7*float32(step/when)), 1) },
		"rises over":        func(step int) Zone { return eyeAt(v(0, float32(step)*0.02, 0), 1) },
		"may go further":    func(step int) Zone { return eyeAt(v(float32(step)*0.1, 0, 0), 1+40*float32(step/when)) },
	} {
		for when = 50; when < 70; when++ {
			var proof Proof
			eye, target, hidden := Track{}, Track{Zone: figureAt(v(0, 0, 20))}, false
			for step := range 120 {
				eye.Step(next(step))
				if hidden = s.Hidden(&eye, &target, &proof); hidden && !s.hides(eye.Zone, target.Zone) || !hidden && step < 50 {
					t.Fatalf("the eye %s, and at step %d hidden is %v", name, step, hidden)
				}
			}
			if hidden {
				t.Errorf("the eye %s, and never sees", name)
			}
		}
	}
}

// A ball of smoke must stop the lines that graze it least, and hide all but a few of the pairs for which it does.
func TestABallOfSmokeHidesWhatItCoversAndNoMore(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	some := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	rim := func(z Zone) (points []geom.Vec3) {
		for i := range 48 {
			p := z.At.Add(geom.Direction(float32(i/2)*math.Pi/12, 0).Scale(z.Travel))
			points = append(points, v(p.X, [...]float32{z.Low, z.High}[i%2], p.Z))
		}
		return points
	}
	var covered, hidden int
	for range 600 {
		at, radius := v(some(-1, 1), 1, 0), some(2, 4)
		s := Scene{Bodies: []Body{{Solid: collide.Solid{Pose: geom.Upright(at, 0), Shape: collide.Convex(geom.Vec3{}, radius)}, Reach: radius, Porous: true}}}
		eye, target := eyeAt(v(0, 0, -some(8, 20)), some(1, 4)), figureAt(v(0, 0, some(6, 20)))
		var widest float32
		for _, from := range rim(eye) {
			for _, to := range rim(target) {
				widest = max(widest, at.Sub(from).Cross(to.Sub(from).Unit()).Len())
			}
		}
		hides := s.hides(eye, target)
		if hides && widest > radius {
			t.Fatalf("a line from %+v to %+v passes %v m from a ball of %v m", eye, target, widest, radius)
		} else if widest*widest < radius*radius-0.3 {
			if covered++; hides {
				hidden++
			}
		}
	}
	if t.Log(hidden, covered); covered < 100 || hidden < covered*99/100 {
		t.Errorf("it covers %d pairs, and hides %d", covered, hidden)
	}
}
