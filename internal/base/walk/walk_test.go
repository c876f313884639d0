package walk

import (
	"fmt"
	"math"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

var person = Body{Radius: 0.4, Height: 1.8, StepHeight: 0.4, MinGroundY: 0.7}

func vec(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func near(got, want, tolerance float32) bool { return max(got-want, want-got) <= tolerance }

// scene is a list of triangles' corners.
type scene []geom.Vec3

func (s scene) quad(a, b, c, d geom.Vec3) scene { return append(s, a, b, c, a, c, d) }

// strip adds a surface 40 m wide along Z that follows pairs of X and Y.
func (s scene) strip(xy ...float32) scene {
	for ; len(xy) >= 4; xy = xy[2:] {
		s = s.quad(vec(xy[0], xy[1], -20), vec(xy[2], xy[3], -20), vec(xy[2], xy[3], 20), vec(xy[0], xy[1], 20))
	}
	return s
}

func floor() scene { return scene{}.strip(-60, 0, 60, 0) }

func (s scene) mesh(t testing.TB) *geom.Mesh {
	indices := make([]uint32, len(s))
	for i := range indices {
		indices[i] = uint32(i)
	}
	m, err := geom.NewMesh(s, indices)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// runner is the rest of a controller: steering, gravity, and rounding after every move.
type runner struct {
	level geom.Level
	Body
	rate           float32
	feet, velocity geom.Vec3
	grounded       bool
	airborne       int // ticks
	highest        float32
}

func round(v geom.Vec3, per float64) geom.Vec3 {
	to := func(x float32) float32 { return float32(math.Round(float64(x)*per) / per) }
	return vec(to(v.X), to(v.Y), to(v.Z))
}

func (r *runner) tick(x, z float32) {
	r.velocity.X, r.velocity.Z = x, z
	if !r.grounded {
		r.velocity.Y -= 20 / r.rate
	}
	r.feet, r.velocity, r.grounded = Move(r.level, r.Body, r.feet, r.velocity, r.grounded, 1/r.rate)
	r.feet, r.velocity = round(r.feet, 1024), round(r.velocity, 256)
	r.highest = max(r.highest, r.feet.Y)
	if !r.grounded {
		r.airborne++
	}
}

func (r *runner) run(seconds, x, z float32) {
	for range int(seconds * r.rate) {
		r.tick(x, z)
	}
}

func (r *runner) String() string {
	return fmt.Sprintf("at %v, velocity %v, grounded %v, %d ticks airborne, highest %v", r.feet, r.velocity, r.grounded, r.airborne, r.highest)
}

// atEachRate runs a check on a body at the origin at several tick rates.
func atEachRate(t *testing.T, name string, s scene, check func(r *runner) bool) {
	t.Helper()
	for _, rate := range []float32{15, 30, 64, 128} {
		if r := (&runner{level: s.mesh(t), Body: person, rate: rate}); !check(r) {
			t.Errorf("%s at %v Hz: %v", name, rate, r)
		}
	}
}

func TestABodyPlacedOnOrJustInTheFloorStandsOnIt(t *testing.T) {
	for _, y := range []float32{0, -0.005, 0.002} {
		atEachRate(t, fmt.Sprint("from ", y), floor(), func(r *runner) bool {
			r.feet.Y = y
			r.run(1, 0, 0)
			return r.airborne == 0 && r.feet == vec(0, 3*grid, 0)
		})
	}
}

func TestNoLevelIsAnEndlessFloor(t *testing.T) {
	r := &runner{Body: person, rate: 64, velocity: vec(0, 6, 0)}
	r.run(1, 4, 0)
	if r.feet != vec(4, 0, 0) || !r.grounded || r.velocity.Y != 0 || !near(r.highest, 0.9, 0.1) || !CanGrow(nil, person, r.feet, 9) {
		t.Error(r)
	}
}

func TestWalkableSlopesAreTakenAtFullSpeedAndHoldABodyStill(t *testing.T) {
	for _, rise := range []float32{0.2, 1, -0.2, -1} {
		for _, speed := range []float32{1, 6, 40} {
			atEachRate(t, fmt.Sprint("rise ", rise, " speed ", speed), scene{}.strip(-9, 0, 0.5, 0, 60.5, 60*rise), func(r *runner) bool {
				r.run(1, speed, 0)
				stopped, kept := r.feet, r.velocity.X == speed
				r.run(1, 0, 0)
				return kept && near(r.feet.X, speed, 0.03) && r.airborne == 0 && r.feet == stopped && near(r.feet.Y, (r.feet.X-0.5)*rise, 0.18)
			})
		}
	}
}

func TestSteepSlopesAreNotClimbed(t *testing.T) {
	for _, rise := range []float32{1.1, 2, 10} {
		hill := floor().strip(1, 0, 11, 10*rise)
		for _, speed := range []float32{6, 40} {
			atEachRate(t, "running", hill, func(r *runner) bool {
				r.run(2, speed, 2)
				return r.highest < 0.01 && r.airborne == 0 && near(r.feet.Z, 4, 0.05)
			})
			atEachRate(t, "jumping", hill, func(r *runner) bool {
				for range 4 {
					r.velocity.Y = 6
					r.run(1, speed, 0)
				}
				// The apex of that jump in the open, which coarse ticks raise.
				return r.highest < 0.92+3/r.rate && r.grounded && r.feet.Y < 0.01
			})
		}
	}
}

func TestStepsAreWalkedUpAndDownWithoutLeavingTheGround(t *testing.T) {
	for _, rise := range []float32{0.15, 0.4, -0.15, -0.4} {
		stairs := scene{}.strip(-9, 0, 0.5, 0, 0.5, rise, 1, rise, 1, 2*rise, 1.5, 2*rise, 1.5, 3*rise, 99, 3*rise)
		for _, speed := range []float32{0.5, 6, 40} {
			atEachRate(t, fmt.Sprint("rise ", rise, " speed ", speed), stairs, func(r *runner) bool {
				seconds := max(3/speed, 1)
				r.run(seconds, speed, speed/4)
				return near(r.feet.Y, 3*rise, 0.01) && near(r.feet.X, speed*seconds, 0.1) && r.airborne == 0
			})
		}
	}
	atEachRate(t, "bevelled kerb", floor().strip(1, 0, 1.15, 0.35, 9, 0.35), func(r *runner) bool {
		r.run(2, 1, 0)
		return near(r.feet.Y, 0.35, 0.01) && r.airborne == 0
	})
	atEachRate(t, "from a standstill", floor().strip(0.41, 0, 0.41, 0.4, 9, 0.4), func(r *runner) bool {
		for range int(r.rate) {
			r.tick(r.velocity.X+10/r.rate, 0)
		}
		return near(r.feet.Y, 0.4, 0.01)
	})
}

func TestALedgeHigherThanAStepBlocksAndIsFallenFrom(t *testing.T) {
	for _, speed := range []float32{1, 6, 40} {
		atEachRate(t, "up", floor().strip(1, 0, 1, 0.43, 60, 0.43), func(r *runner) bool {
			r.run(1, speed, 0)
			return r.highest < 0.01 && near(r.feet.X, 0.6, 0.01) && r.velocity.X == 0
		})
		atEachRate(t, "down", scene{}.strip(-9, 0, 0.2, 0, 0.2, -0.8, 60, -0.8), func(r *runner) bool {
			r.run(1.4, speed, 0)
			return r.airborne > 0 && near(r.feet.Y, -0.8, 0.01)
		})
	}
}

func TestWallsAreSlidAlongAndCornersHoldABodyStill(t *testing.T) {
	wall := floor().strip(1, 0, 1, 3)
	atEachRate(t, "wall", wall, func(r *runner) bool {
		r.run(1, 4, 4)
		return near(r.feet.X, 0.6, 0.005) && near(r.feet.Z, 4, r.rate*grid/2) && r.velocity == vec(0, 0, 4)
	})
	for _, x := range []float32{-9, -1} { // a blunt corner and a sharp one
		atEachRate(t, "corner", wall.quad(vec(1, 0, 4), vec(x, 0, -2), vec(x, 3, -2), vec(1, 3, 4)), func(r *runner) bool {
			r.feet.X = 0.5
			r.run(2, 1, 5)
			held := r.feet
			r.tick(1, 5)
			return r.feet == held && r.velocity == geom.Vec3{} && r.feet.Z > 1 && r.airborne == 0
		})
	}
}

func TestABodyHeldBetweenSteepFacesCanJumpOut(t *testing.T) {
	atEachRate(t, "gully", scene{}.strip(-3, 4, 0, -2, 3, 4), func(r *runner) bool {
		r.feet.X = 0.3
		r.run(2, 0, 0)
		return r.grounded && r.velocity.Y == 0 && near(r.feet.X, 0, 0.01)
	})
}

func TestCeilingsStopJumpsAndStandingUp(t *testing.T) {
	room := floor().strip(-9, 2, 9, 2)
	atEachRate(t, "jump", room, func(r *runner) bool {
		r.velocity.Y = 9
		r.run(0.35, 3, 0)
		return near(r.highest, 0.19, 0.01) && r.grounded && r.velocity.X == 3
	})
	atEachRate(t, "ramp", room.strip(0, 0, 9, 2), func(r *runner) bool {
		r.run(1, 6, 0)
		return near(r.feet.Y, 0.2, 0.01) && r.airborne == 0 && r.velocity.X == 0
	})
	atEachRate(t, "growing beside a wall", room.strip(1, 0, 1, 2), func(r *runner) bool {
		r.Height = 1.2
		r.run(1, 6, 0)
		return CanGrow(r.level, r.Body, r.feet, 1.99) && !CanGrow(r.level, r.Body, r.feet, 2.01)
	})
}

func TestNothingTunnels(t *testing.T) {
	for _, speed := range []float32{40, 2000} {
		atEachRate(t, "wall", floor().strip(5, 0, 5, 9), func(r *runner) bool {
			r.run(1, speed, 0)
			return near(r.feet.X, 4.6, 0.01)
		})
		atEachRate(t, "floor", floor(), func(r *runner) bool {
			r.feet.Y, r.velocity.Y = 7, -speed
			r.run(1, 0, 0)
			return r.grounded && near(r.feet.Y, 0, 0.01)
		})
	}
}

func TestAVelocityThatIsNotANumberMovesNothing(t *testing.T) {
	feet, velocity, _ := Move(floor().mesh(t), person, vec(1, 2, 3), vec(float32(math.NaN()), 0, 0), false, 0.1)
	if feet != vec(1, 2, 3) || velocity != (geom.Vec3{}) {
		t.Errorf("at %v, velocity %v", feet, velocity)
	}
}

func TestMovingDoesNotAllocate(t *testing.T) {
	r := &runner{level: floor().strip(1, 0, 1, 0.3, 2, 0.3, 2, 3).mesh(t), Body: person, rate: 64}
	if n := testing.AllocsPerRun(1, func() { r.feet = geom.Vec3{}; r.run(1, 5, 1) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
