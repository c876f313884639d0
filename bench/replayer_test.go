package main

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/test/simlink"
	"github.com/afterblow/afterblow/transport"
)

func TestReplayersGiveAMatchTheWorkOfRealClients(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays two matches")
	}
	s := scriptScene()
	bots := must(record(s))(t)
	all := must(bots.scripts())(t)

	s.game = (&setup{Replay: true, Scripts: all}).arena()
	r, clock := &recording{scene: s, rules: must(compile.New(s.game))(t)}, simlink.NewClock()
	h := must(r.open())(t)
	var totals sample
	for i := range all {
		near, far := simlink.Pair(clock, uint64(i), transport.Link{RTT: nearRTT})
		p := newReplayer(near, r.rules.Hash[:], all, i, true)
		clock.Advance(nearRTT)
		far.Receive() // the hello
		if err := h.admit(far); err != nil {
			t.Fatal(err)
		}
		clock.Every(sendPeriod, func() bool { return must(true, p.turn(&totals))(t) })
	}
	clock.Every(r.rules.Duration(1), func() bool { h.step(); return true })
	clock.Advance(time.Second)
	before := h.Stats()
	clock.Advance(s.length)
	after := h.Stats()

	for name, count := range map[string]func(afterblow.Stats) uint64{
		"snapshot bytes": func(s afterblow.Stats) uint64 { return s.SnapshotBytes },
		"shots":          func(s afterblow.Stats) uint64 { return s.Shots },
		"poses":          func(s afterblow.Stats) uint64 { return s.PoseEvaluations },
		"activations":    func(s afterblow.Stats) uint64 { return s.Activations },
	} {
		got, want := count(after)-count(before), count(bots.after)-count(bots.before)
		if t.Logf("%s: %d against %d", name, got, want); math.Abs(float64(got)/float64(want)-1) > 0.1 {
			t.Errorf("%s differ by over a tenth", name)
		}
	}
	if after.Stalls != before.Stalls || after.ShotsClamped > after.Shots/50 {
		t.Errorf("%d stalls, and %d of %d shots clamped", after.Stalls-before.Stalls, after.ShotsClamped, after.Shots)
	}
}

func TestACeilingIsDerivedOnlyIfTheLoadEndedFirst(t *testing.T) {
	held := []step{{4, 0.2, 0.2, ""}, {10, 0.31, 0.4, ""}, {15, 0.41, 0.6, ""}, {20, 0.51, 0.8, ""}}
	for _, c := range []struct {
		last    step
		matches float64
		how     string
	}{
		{step{22, 0.55, fullLoad, "players stalled"}, 34, "DERIVED"},
		{step{22, 0.55, 0.85 * fullLoad, "players stalled"}, 20, "measured"},
		{step{22, 0.55, 0.85 * fullLoad, ""}, 34, "DERIVED"},
		{step{22, 0.81, fullLoad, ""}, 20, "measured"},
		{step{22, 0.79, 0.85 * fullLoad, ""}, 22, "measured"},
	} {
		if f := ceiling(append(held, c.last)); f.value != c.matches || !strings.HasPrefix(f.note, c.how) {
			t.Errorf("after %v: %v, %s", c.last, f.value, f.note)
		}
	}
}
