package nettest

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/transport"
)

func gunEvery(d time.Duration) *afterblow.Game {
	g := newGame(60)
	g.Tunable, g.Abilities[gun-1].Cooldown.Time = true, d
	return g
}

func TestClingingToOldNumbersGainsNothingPastTheGrace(t *testing.T) {
	for name, test := range map[string]struct {
		grace    time.Duration
		revision func(tick int) int32
		// early is its shots in the first five seconds.
		early float32
	}{
		"honest":                   {0, func(int) int32 { return 1 }, 5},
		"clinging":                 {0, func(int) int32 { return 0 }, 30 + 2},
		"under a shorter grace":    {time.Second, func(int) int32 { return 0 }, 10 + 4},
		"going back":               {0, func(tick int) int32 { return int32(max(1-tick, 0)) }, 5},
		"naming one that is to be": {0, func(int) int32 { return math.MaxInt32 }, 5},
	} {
		r := newRig(t, gunEvery(100*ms), match.Config{Settings: afterblow.Settings{RetuneGrace: test.grace}})
		c, tick := newCheat(r), 0
		r.Retune(must(r.rules.Retuned(gunEvery(time.Second))))
		shots := func(ticks int) float32 {
			before := c.character().Attribute("Shots")
			c.play(ticks, func(cmd *wire.Command) {
				cmd[wire.CmdActivations], cmd[wire.CmdRevision] = gun, test.revision(tick)
				tick++
			})
			return c.character().Attribute("Shots") - before
		}
		// A press may be a tenth of a cooldown early, once.
		if got := shots(300); got != test.early && got != test.early+1 {
			t.Errorf("%s: %v shots at first, want %v", name, got, test.early)
		}
		want(t, name+": shots in the next minute", shots(3600), 60)
	}
}

func TestAClientNeedsTheShapeAndNotTheNumbers(t *testing.T) {
	r := newRig(t, gunEvery(100*ms), match.Config{})
	r.game = gunEvery(time.Minute)
	p := r.join("ann", transport.Link{RTT: 100 * ms})
	p.in.Held = Fire
	r.Advance(time.Second)
	p.in.Held = 0
	r.Advance(time.Second)
	want(t, "shots", p.character().Attribute("Shots"), 10)
	p.undisturbed()

	r.game = gunEvery(100 * ms)
	r.game.Abilities[gun-1].Repeat = false
	other := r.connect(transport.Link{}, client.Config{})
	r.Advance(time.Second)
	want(t, "refused for its rules", errors.Is(other.err, client.ErrRules), true)
}

func TestABadTuningEndsTheClientCleanly(t *testing.T) {
	for name, message := range map[string]func(numbers []int64) []byte{
		"out of order":   func(n []int64) []byte { return wire.EncodeTuning(5, n, n) },
		"past the end":   func(n []int64) []byte { return wire.EncodeTuning(1, nil, append(n[:len(n):len(n)], 1)) },
		"cut short":      func([]int64) []byte { return []byte{0x42, 2, 0x80} },
		"out of range":   func(n []int64) []byte { return wire.EncodeTuning(1, n, append([]int64{-1}, n[1:]...)) },
		"all made zeros": func(n []int64) []byte { return wire.EncodeTuning(1, n, make([]int64, len(n))) },
	} {
		r := newRig(t, gunEvery(100*ms), match.Config{})
		p := r.join("ann", transport.Link{})
		p.far.Send(transport.Ordered, message(r.rules.Tuning.Numbers))
		r.ticks(10)
		want(t, name, errors.Is(p.err, client.ErrViolation), true)
	}
}
