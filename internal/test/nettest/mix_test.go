package nettest

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

var (
	mixFirst = flag.Uint64("mix.first", 1, "the first seed of the random mix")
	mixSeeds = flag.Uint64("mix.seeds", 6, "how many seeds of the random mix to play")
)

// mixSetup is what a seed chooses for a whole match.
type mixSetup struct {
	seed                     uint64
	tickRate, sendEvery, fps int
	sight                    afterblow.Sight
	viewDistance             float32
	trade                    time.Duration
	solid, datagrams         bool
	rewind                   systems.RewindMode
	origin, entityOrigin     uint32
}

// mixStep is one thing that is done to a match, and the time that then passes. It has dice
// of its own, so that it does much the same when other steps are left out.
type mixStep struct {
	act  string
	dice uint64
	wait time.Duration
}

func pick[T any](dice *rand.Rand, from ...T) (one T) {
	if len(from) > 0 {
		one = from[dice.IntN(len(from))]
	}
	return one
}

func randomLink(dice *rand.Rand) transport.Link {
	return transport.Link{
		RTT: pick(dice, 0, 30*ms, 80*ms, 150*ms, 300*ms), Jitter: pick(dice, 0, 10*ms, 40*ms),
		Loss: pick(dice, 0, 0, 0.02, 0.05), LossBurst: pick(dice, 0, 0, 50*ms), Duplicate: pick(dice, 0, 0.05),
	}
}

func mixScript(seed uint64) (mixSetup, []mixStep) {
	dice := rand.New(rand.NewPCG(seed, 0))
	coin := func() bool { return dice.IntN(2) == 0 }
	s := mixSetup{
		seed: seed, tickRate: pick(dice, 20, 30, 60, 64, 128), sendEvery: pick(dice, 1, 2, 2, 3), fps: pick(dice, 30, 60, 144),
		viewDistance: pick[float32](dice, 0, 0, 25), trade: pick(dice, 0, 100*ms), solid: coin(), datagrams: coin(),
		rewind: pick(dice, systems.OnDemand, systems.OnDemand, systems.EveryNth, systems.Capsule),
	}
	if dice.IntN(4) > 0 {
		s.sight = afterblow.Sight{On: true, Shared: coin(), Bearings: pick(dice, 0, 8)}
	}
	if coin() { // every counter wraps in the first seconds
		s.origin = math.MaxUint32 - uint32(dice.IntN(5*s.tickRate/s.sendEvery))
		s.entityOrigin = math.MaxUint32 - uint32(dice.IntN(60))
	}
	steps := []mixStep{{"join", dice.Uint64(), 0}, {"join", dice.Uint64(), 0}, {"join", dice.Uint64(), 500 * ms}}
	for range 60 {
		steps = append(steps, mixStep{pick(dice, mixActNames...), dice.Uint64(), pick(dice, 0, 0, 10*ms, 50*ms, 150*ms, 500*ms)})
	}
	return s, steps
}

// fault is an invariant that did not hold.
type fault struct{ invariant, detail string }

func broken(invariant, format string, args ...any) {
	panic(fault{invariant, fmt.Sprintf(format, args...)})
}

// playMix returns the first fault of a script, if it has one.
func playMix(t *testing.T, s mixSetup, steps []mixStep) (found fault) {
	var m *mix
	defer func() {
		switch f := recover().(type) {
		case nil:
		case fault:
			found = fault{f.invariant, fmt.Sprintf("at %.3f s, %s", m.seconds(), f.detail)}
		default:
			found = fault{"no panic", fmt.Sprintf("%v\n%s", f, debug.Stack())}
		}
		if m != nil {
			_ = m.recorder.Close() // which ends its goroutine, if a fault came first
		}
	}()
	m = newMix(t, s)
	for _, step := range steps {
		mixActs[step.act](m, rand.New(rand.NewPCG(step.dice, 0)))
		m.Advance(step.wait)
	}
	m.checkHeap()
	m.quieten()
	m.checkAgreement()
	m.checkSounds()
	m.checkRecording()
	return found
}

// shrink leaves out ever shorter runs of steps, for as long as a script still fails.
func shrink(steps []mixStep, fails func([]mixStep) bool) []mixStep {
	for run := len(steps) / 2; run > 0; run /= 2 {
		for at := len(steps) - run; at >= 0; at -= run {
			if fewer := slices.Delete(slices.Clone(steps), at, at+run); fails(fewer) {
				steps = fewer
			}
		}
	}
	return steps
}

// Each feature belongs in this mix: its declaration in mixGame, what sets it off in mixActs,
// and what it promises among the checks.
func TestARandomMixOfEverythingKeepsItsInvariants(t *testing.T) {
	for seed := *mixFirst; seed < *mixFirst+*mixSeeds; seed++ {
		s, steps := mixScript(seed)
		found := playMix(t, s, steps)
		if found.invariant == "" {
			continue
		}
		var story strings.Builder
		for _, step := range shrink(steps, func(fewer []mixStep) bool {
			f := playMix(t, s, fewer)
			if f.invariant == found.invariant {
				found = f
			}
			return f.invariant == found.invariant
		}) {
			fmt.Fprintf(&story, " %s, %v;", step.act, step.wait)
		}
		t.Errorf("-mix.first %d breaks %q: %s\nwith %+v\nafter%s", seed, found.invariant, found.detail, s, &story)
	}
}
