package walk

import (
	"fmt"
	"math"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

const degree = math.Pi / 180

func tan(degrees float32) float32 {
	sin, cos := geom.SinCos(degrees * degree)
	return sin / cos
}

// placed returns the scene turned about Y and then moved.
func (s scene) placed(yaw float32, at geom.Vec3) (to scene) {
	for _, p := range s {
		to = append(to, p.Turn(yaw).Add(at))
	}
	return to
}

// trench has sides of the given slopes, and a floor line through the origin that rises along Z.
func trench(left, right, line float32) scene {
	s := scene{}.strip(-6/tan(left), 6, 0, 0, 6/tan(right), 6)
	for i := range s {
		s[i].Y += float32(s[i].Z * tan(line))
	}
	return s
}

// pit is a funnel with its point at the origin.
func pit(faces int, slope float32) (s scene) {
	rim := func(i int) geom.Vec3 {
		return above(geom.Direction(float32(i%faces)*2*math.Pi/float32(faces), 0).Scale(12/tan(slope)), 12)
	}
	for i := range faces {
		s = append(s, geom.Vec3{}, rim(i), rim(i+1))
	}
	return s
}

// corner is a floor and two walls that meet at the origin, open towards -Z. They lean back by lean.
func corner(angle, lean float32) scene {
	s, top := floor(), vec(0, 4, 4*tan(lean))
	for _, side := range []float32{-1, 1} {
		end := geom.Direction(side*angle/2*degree, 0).Scale(-15)
		s = s.quad(geom.Vec3{}, end, end.Add(top), top)
	}
	return s
}

// steer approaches a velocity as the built-in controller does, and returns how far the body ranged.
func (r *runner) steer(seconds float32, want geom.Vec3) (ranged float32) {
	from := r.feet
	for range int(seconds * r.rate) {
		change := want.Sub(flat(r.velocity))
		if gain := 60 / r.rate; change.Len() > gain {
			change = change.Unit().Scale(gain)
		}
		r.tick(r.velocity.X+change.X, r.velocity.Z+change.Z)
		ranged = max(ranged, r.feet.Sub(from).Len())
	}
	return ranged
}

// rests reports whether a body that steers as given stays on the ground, and in one place.
func (r *runner) rests(want geom.Vec3, within float32) bool {
	r.airborne = 0
	return r.steer(0.5, want) <= within && r.airborne == 0
}

// everywhere runs a check at each rate, on and off the axes, near the origin and far from it. The
// check turns its directions by yaw.
func everywhere(t *testing.T, name string, s scene, start geom.Vec3, check func(r *runner, yaw float32) bool) {
	t.Helper()
	for i, origin := range []geom.Vec3{{}, vec(3.3, 1.7, -2.1), vec(900, 100, -900)} {
		yaw := float32(i) * 0.7
		atEachRate(t, fmt.Sprint(name, " at ", origin), s.placed(yaw, origin), func(r *runner) bool {
			r.feet = round(start.Turn(yaw).Add(origin), 1024)
			return check(r, yaw)
		})
	}
}

func (r *runner) standsAndJumps(float32) bool {
	if r.steer(2, geom.Vec3{}); !r.rests(geom.Vec3{}, 0) {
		return false
	}
	from := r.feet.Y
	r.velocity.Y, r.highest = 6, from
	r.steer(1.5, geom.Vec3{})
	return r.highest > from+0.8 && r.rests(geom.Vec3{}, 0)
}

func TestABodyStandsInACreaseWhoseLineCanBeWalked(t *testing.T) {
	for _, sides := range [][2]float32{{63, 63}, {50, 50}, {80, 80}, {50, 85}, {60, 90}} {
		for _, line := range []float32{0, 6, 10, 25, 40} {
			s, name := trench(sides[0], sides[1], line), fmt.Sprint("sides ", sides, " line ", line)
			everywhere(t, name, s, vec(-0.45, 4.6, 0), (*runner).standsAndJumps)
			for _, speed := range []float32{-3, 3} {
				everywhere(t, fmt.Sprint(name, " speed ", speed), s, vec(-0.45, 4.6, 0), func(r *runner, yaw float32) bool {
					r.steer(1.5, geom.Vec3{})
					r.airborne = 0
					return r.steer(1, vec(0, 0, speed).Turn(yaw)) > 2.5 && r.airborne == 0
				})
			}
		}
	}
}

func TestACreaseTooSteepToWalkIsSlidDownAndNotClimbed(t *testing.T) {
	for _, line := range []float32{48, 60} {
		for _, speed := range []float32{0, 6} {
			everywhere(t, fmt.Sprint("line ", line, " speed ", speed), trench(63, 63, line).strip(-9, -3, 9, -3), vec(0, 2, 0), func(r *runner, yaw float32) bool {
				floor := r.feet.Y - 5
				r.steer(3, vec(0, 0, speed).Turn(yaw))
				return r.grounded && near(r.feet.Y, floor, 0.01)
			})
		}
	}
}

func TestABodyStandsInAPit(t *testing.T) {
	for _, faces := range []int{3, 4, 5, 8, 24} {
		for _, slope := range []float32{47, 63, 75} {
			name := fmt.Sprint(faces, " faces of ", slope)
			everywhere(t, name, pit(faces, slope), vec(0.2, 5, 0.1), (*runner).standsAndJumps)
			everywhere(t, name+", pushing", pit(faces, slope), vec(0.2, 5, 0.1), func(r *runner, yaw float32) bool {
				r.steer(3, vec(2, 0, 5).Turn(yaw))
				return r.rests(vec(2, 0, 5).Turn(yaw), 0.0015)
			})
		}
	}
}

func TestABodyThatWalksIntoACornerIsStill(t *testing.T) {
	shapes := map[string]scene{}
	for _, angle := range []float32{20, 45, 90, 135, 160, 170, 176} {
		for _, lean := range []float32{0, 20, -20} {
			shapes[fmt.Sprint("angle ", angle, " lean ", lean)] = corner(angle, lean)
		}
	}
	for name, s := range shapes {
		for _, want := range []geom.Vec3{vec(0, 0, 6), vec(0.1, 0, 6), vec(0, 0, 0.3)} {
			everywhere(t, fmt.Sprint(name, " towards ", want), s, vec(0.02, 0, -3.5), func(r *runner, yaw float32) bool {
				r.steer(1, vec(0, 0, 6).Turn(yaw))
				r.steer(0.1, vec(0, 0, -0.5).Turn(yaw))
				r.steer(3, want.Turn(yaw))
				return r.rests(want.Turn(yaw), 0.0015)
			})
		}
	}
}

func TestABodyThatWalksUnderASlopingCeilingIsStill(t *testing.T) {
	for _, slope := range []float32{3, 10, 30, 60} {
		for name, s := range map[string]scene{
			"ceiling": floor().strip(0, 1.9, 1.9/tan(slope), 0),
			"ramp":    scene{}.strip(-9, 0, 0, 0, 9, 9*tan(slope/2)).strip(-9, 1.9, 9, 1.9),
		} {
			for _, speed := range []float32{0.3, 6} {
				everywhere(t, fmt.Sprint(name, " of ", slope, " speed ", speed), s, vec(-1, 0, 0), func(r *runner, yaw float32) bool {
					r.steer(1.5, vec(6, 0, 0).Turn(yaw))
					r.steer(1, vec(speed, 0, 0).Turn(yaw))
					// A wall that is met squarely lets the body drift along it, as rounding turns the push.
					before := r.feet
					for range 20 {
						if r.steer(1.01/r.rate, vec(speed, 0, 0).Turn(yaw)); !r.grounded || !near(r.feet.Sub(before).Turn(-yaw).X, 0, 0.0015) {
							return false
						}
					}
					r.steer(0.2, geom.Vec3{})
					return r.rests(geom.Vec3{}, 0)
				})
			}
		}
	}
}

func TestAnIdleBodyWakesWhenTheWorldChanges(t *testing.T) {
	for name, c := range map[string]struct {
		change func(r *runner)
		height float32
	}{
		"lifted":              {func(r *runner) { r.feet.Y += 5 }, 0},
		"lifted a little":     {func(r *runner) { r.feet.Y += 0.05 }, 0},
		"lifted, no level":    {func(r *runner) { r.feet.Y, r.level = 5, nil }, 0},
		"sunk, no level":      {func(r *runner) { r.feet.Y, r.level = -1, nil }, 0},
		"the floor goes":      {func(r *runner) { r.level = scene{}.strip(-9, -4, 9, -4).mesh(t) }, -4},
		"the floor rises":     {func(r *runner) { r.level = scene{}.strip(-9, 0.1, 9, 0.1).mesh(t) }, 0.1},
		"the floor tips over": {func(r *runner) { r.level = scene{}.strip(-9, -4, -1.5, -4, 1.5, 3).mesh(t) }, -4},
	} {
		atEachRate(t, name, floor(), func(r *runner) bool {
			r.run(0.5, 0, 0)
			c.change(r)
			r.run(2, 0, 0)
			return near(r.feet.Y, c.height, 0.01) && r.rests(geom.Vec3{}, 0)
		})
	}
}

// counted counts the queries of a level.
type counted struct {
	geom.Level
	queries int
}

func (c *counted) Raycast(r geom.Ray, limit float32) (geom.Contact, bool) {
	c.queries++
	return c.Level.Raycast(r, limit)
}

func (c *counted) Sweep(body geom.Capsule, move geom.Vec3) (geom.Contact, bool) {
	c.queries++
	return c.Level.Sweep(body, move)
}

func TestAnIdleBodyCostsOneQueryATick(t *testing.T) {
	for _, rise := range []float32{0, 0.3, 1} {
		level := &counted{Level: scene{}.strip(-9, -9*rise, 9, 9*rise).mesh(t)}
		r := &runner{level: level, Body: person, rate: 128, feet: vec(0, 1, 0)}
		r.run(1, 0, 0)
		level.queries = 0
		if r.run(1, 0, 0); level.queries != 128 {
			t.Errorf("rise %v: %d queries in 128 ticks", rise, level.queries)
		}
	}
}

func TestABodyComesToRestAnywhereInClutter(t *testing.T) {
	held, tries := 0, 0
	// These have a foothold that is lost at once, or a ceiling that presses the body on a steep face.
	seeds := []int{258, 522, 1040, 1356, 1656, 1996}
	for seed := range *levels {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		ticks := 0
		wander(t, seed, func(_ scene, at *runner) {
			if ticks++; ticks%400 != 0 {
				return
			}
			tries++
			idle := *at
			if idle.steer(4, geom.Vec3{}); !idle.rests(geom.Vec3{}, 0) {
				t.Errorf("level %d, tick %d: let go, it does not rest: %v", seed, ticks, &idle)
			}
			pushing, want := *at, geom.Direction(float32(ticks), 0).Scale(6)
			pushing.steer(4, want)
			from := pushing.feet
			pushing.airborne = 0
			var path, ranged float32
			for range int(pushing.rate) {
				path += pushing.steer(1.01/pushing.rate, want)
				ranged = max(ranged, pushing.feet.Sub(from).Len())
			}
			if net := pushing.feet.Sub(from).Len(); ranged < 0.1 {
				held++
				if ranged > 0.0015 && path > 2*net || pushing.airborne > 0 {
					t.Errorf("level %d, tick %d: pushing, it shakes by %v m: %v", seed, ticks, ranged, &pushing)
				}
			}
		})
	}
	if t.Logf("%d of %d pushes were held up", held, tries); held < tries/2 {
		t.Error("too few to prove much")
	}
}
