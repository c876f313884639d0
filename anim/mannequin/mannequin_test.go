package mannequin

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

const tick = anim.Second / 128

func hitboxes(s anim.State) map[string]geom.Capsule {
	out := make([]geom.Capsule, len(Rig().Hitboxes()))
	Rig().NewEvaluator().Hitboxes(&s, &s, 0, out)
	named := make(map[string]geom.Capsule)
	for i, h := range Rig().Hitboxes() {
		named[h.Name] = out[i]
	}
	return named
}

func heights(s anim.State) (bottom, top float32) {
	bottom = math.MaxFloat32
	for _, c := range hitboxes(s) {
		bottom, top = min(bottom, c.A.Y-c.Radius, c.B.Y-c.Radius), max(top, c.A.Y+c.Radius, c.B.Y+c.Radius)
	}
	return bottom, top
}

func settled(flags anim.Flags, params ...float32) (s anim.State) {
	copy(s.Params[:], params)
	for range 256 {
		Rig().Advance(&s, flags, tick)
	}
	return s
}

func TestItKeepsItsHeightAndStaysOnTheGround(t *testing.T) {
	for _, c := range []struct {
		flags            anim.Flags
		speed, low, high float32
	}{{0, 0, 1.78, 1.81}, {0, 1, 1.68, 1.8}, {anim.Crouched, 0, 1.16, 1.23}, {anim.Crouched, 0.5, 1.14, 1.25}, {anim.Dead, 0, 0.2, 0.45}} {
		for way := range 16 {
			right, forward := geom.SinCos(float32(way) * math.Pi / 8)
			s, lowest := settled(c.flags, right*c.speed, forward*c.speed), float32(1)
			for range 80 {
				Rig().Advance(&s, c.flags, tick)
				bottom, top := heights(s)
				if lowest = min(lowest, bottom); top < c.low || top > c.high {
					t.Fatalf("%+v, way %d: %.3f m tall", c, way, top)
				}
			}
			if lowest < -0.05 || lowest > 0.02 {
				t.Errorf("%+v, way %d: its lowest point is at %.3f m", c, way, lowest)
			}
		}
	}
}

func TestAPlantedFootDoesNotSlideAtRunSpeed(t *testing.T) {
	for _, way := range []geom.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		s, planted := settled(0, -way.X, way.Z), 0
		for range 77 {
			before := hitboxes(s)["foot.l"].A
			Rig().Advance(&s, 0, tick)
			if after := hitboxes(s)["foot.l"].A; max(before.Y, after.Y) < 0.055 &&
				after.Sub(before).Scale(128).Add(way.Scale(runSpeed)).Len() < 0.3 {
				planted++
			}
		}
		if planted < 12 {
			t.Errorf("running along %v, the foot stands still for %d ticks of a cycle", way, planted)
		}
	}
}

func TestTheRiflePointsAlongThePitch(t *testing.T) {
	for _, flags := range []anim.Flags{0, anim.Crouched, anim.Airborne} {
		for _, pitch := range []float32{-1.2, 0, 0.7} {
			s := settled(flags, 0, 1, pitch)
			c := Rig().NewEvaluator().Socket(&s, &s, 0, 1)
			if got := c.B.Sub(c.A).Unit(); got.Dot(geom.Direction(0, pitch)) < 0.999 {
				t.Errorf("flags %d, pitch %g: the rifle points along %v", flags, pitch, got)
			}
		}
	}
}

func TestEverySwingPassesThroughATargetAhead(t *testing.T) {
	e, target := Rig().NewEvaluator(), hitboxes(anim.State{})
	for i, section := range Rig().Montages()[0].Sections {
		for _, distance := range []float32{1, 1.25, 1.5} {
			var s anim.State
			var moved geom.Vec3
			var passed []string
			struck := false
			Rig().Play(&s, 0, i)
			for step := (anim.Step{}); !step.Ended; {
				step = Rig().Advance(&s, 0, tick)
				moved = moved.Add(step.RootMotion)
				for _, n := range step.Notifies {
					passed = append(passed, n.Name)
				}
				blade := e.Socket(&s, &s, 0, 0)
				// In the target's space: it faces the attacker.
				blade.A, blade.B = v(0, 0, distance).Sub(moved).Add(blade.A.Turn(math.Pi)), v(0, 0, distance).Sub(moved).Add(blade.B.Turn(math.Pi))
				gap, _ := blade.Gap(target["chest"])
				struck = struck || gap < 0 && len(passed) == 1
			}
			if !struck || !slices.Equal(passed, []string{"hit", "hit_end", "window"}) {
				t.Errorf("%s at %g m: struck %v, with notifies %v", section.Name, distance, struck, passed)
			}
			if lunges := moved.Z > 0.2; lunges != (i >= 2) {
				t.Errorf("%s moves by %v", section.Name, moved)
			}
		}
	}
}

func TestBoundsHoldThroughPlay(t *testing.T) {
	rig, random := Rig(), rand.New(rand.NewPCG(1, 2))
	e, bounds, out := rig.NewEvaluator(), rig.Bounds(), make([]geom.Capsule, len(rig.Hitboxes()))
	var s anim.State
	var used, reached float32
	for range 20000 {
		before := s
		s.Params[random.IntN(3)] = random.Float32()*3 - 1.5
		if m := random.IntN(40); m < 3 {
			rig.Play(&s, m, random.IntN(len(rig.Montages()[m].Sections)))
		} else if m < 6 {
			rig.Stop(&s)
		}
		rig.Advance(&s, anim.Flags(random.IntN(8)), anim.Time(random.IntN(60))*tick)
		at := random.Float32()
		e.Hitboxes(&before, &s, at, out)
		for _, c := range out {
			used = max(used, c.A.Sub(bounds.Center).Len()+c.Radius, c.B.Sub(bounds.Center).Len()+c.Radius)
		}
		c := e.Socket(&before, &s, at, random.IntN(2))
		reached = max(reached, c.A.Len()+c.Radius, c.B.Len()+c.Radius)
	}
	t.Logf("hitboxes use %.2f m of %v; sockets %.2f m of %.2f; hash %x", used, bounds, reached, rig.Reach(), rig.Hash())
	if !(used <= bounds.Radius && bounds.Radius < 1.6*used && reached <= rig.Reach()) {
		t.Fail()
	}
}

func BenchmarkHitboxes(b *testing.B) {
	a := settled(0, 0.4, 0.5, 0.2)
	next, e, out := a, Rig().NewEvaluator(), make([]geom.Capsule, len(Rig().Hitboxes()))
	for b.Loop() {
		a.Phase += 40503
		next.Phase = a.Phase + 1700
		e.Hitboxes(&a, &next, 0.3, out)
	}
}

func TestEverySectionAndStateNamesItsClip(t *testing.T) {
	names := func(s anim.State) (clips []string) {
		for _, p := range Rig().NewEvaluator().Playing(&s, &s, 0, nil) {
			clips = append(clips, p.Clip)
		}
		return clips
	}
	for i, m := range Rig().Montages() {
		for k, section := range m.Sections {
			if got := names(anim.State{Montage: uint8(i + 1), Section: uint8(k)}); len(got) == 0 || got[len(got)-1] != section.Name {
				t.Errorf("the section %s plays %q", section.Name, got)
			}
		}
	}
	for state := range uint8(255) {
		if got := names(anim.State{Current: state}); len(got) == 0 || slices.Contains(got, "") {
			t.Errorf("state %d plays %q", state, got)
		}
	}
}
