package anim

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow/geom"
)

func TestTimesRoundToTheNearest(t *testing.T) {
	for d, want := range map[time.Duration]Time{time.Second / 60: 15360, 542: 0, 543: 1, -543: -1, time.Hour: math.MaxInt32} {
		if got := TimeOf(d); got != want {
			t.Errorf("TimeOf(%v) = %d, want %d", d, got, want)
		}
	}
	if got := tick.Duration(); got != time.Second/128 {
		t.Errorf("a tick lasts %v", got)
	}
}

func TestNotifiesFireOnceAndOnTimeAtAnyRate(t *testing.T) {
	whole := build(t, figure())
	for _, r := range []*Rig{whole, whole.WithoutClips()} {
		for _, rate := range []float32{0.5, 1, 3, 32} {
			var s State
			var names []string
			var moved geom.Vec3
			r.Play(&s, 0, 0)
			for i := range 600 {
				held := i%3 == 0 // from the very first tick
				if s.SetRate(rate); held {
					s.SetRate(0)
				}
				step := r.Advance(&s, 0, tick)
				want := min(step.From+Time(s.Rate()*float32(tick)), Second)
				if step.To != want || s.MontageTime != want || step.Ended != (want == Second) || held && len(step.Notifies) > 0 {
					t.Fatalf("rate %g, tick %d: %+v", rate, i, step)
				}
				for _, n := range step.Notifies {
					if names = append(names, n.Name); n.At > step.To || n.At <= step.From && n.At > 0 {
						t.Errorf("rate %g: %v fired in %+v", rate, n, step)
					}
				}
				moved = moved.Add(step.RootMotion)
			}
			if !slices.Equal(names, []string{"start", "hit", "also", "end"}) || s.Montage != 1 {
				t.Errorf("rate %g: fired %v, and ended with montage %d", rate, names, s.Montage)
			}
			near(t, "the character", moved, zAxis.Scale(2), 1e-4)
		}
	}
}

func TestASectionsOwnRateDividesItsTimes(t *testing.T) {
	if s := build(t, figure()).Montages()[0].Sections[1]; s.Length != Second/4 || s.Notifies[0].At != Second/8 {
		t.Errorf("got %+v", s)
	}
}

func TestFieldsReturnToZeroWhenNotInUse(t *testing.T) {
	r, s := build(t, figure()), State{}
	s.Params[3] = 1
	r.Play(&s, 0, 1)
	s.SetRate(0.5)
	run(r, &s, Crouched, 40)
	r.Stop(&s)
	if s.Montage != 0 || s.OutMontage != 1 {
		t.Errorf("just after Stop: %+v", s)
	}
	s.Params[3] = 0
	run(r, &s, 0, 40)
	if s != (State{Phase: s.Phase, Plays: 1}) {
		t.Errorf("at rest: %+v", s)
	}
}

func TestAStateThatPlaysOnceHoldsItsEndUntilItMayLeave(t *testing.T) {
	r, s := build(t, figure()), State{}
	run(r, &s, Dead, 1)
	run(r, &s, 0, 60)
	if s.Current != 2 {
		t.Fatal("it left before it had finished")
	}
	run(r, &s, Dead, 200)
	s.Phase = (s.Phase + 64) &^ 127 // as others receive it
	near(t, "the trunk", position(r, s, trunk), geom.Vec3{}, 1e-6)
	if run(r, &s, 0, 1); s.Current != 0 {
		t.Error("it stayed after it had finished")
	}
}

func TestBlendedClipsShareOneCycle(t *testing.T) {
	r := build(t, figure())
	for forward, hertz := range map[float32]float32{0: 0.5, 0.5: 1.25, 1: 2, 9: 2} {
		var s State
		s.Params[Forward] = forward
		if run(r, &s, 0, 32); s.Phase != uint16(hertz*wholeCycle/4) {
			t.Errorf("at speed %g the phase is %d after a quarter of a second", forward, s.Phase)
		}
	}
}
