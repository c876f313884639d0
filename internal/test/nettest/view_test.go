package nettest

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// verdicts collects the match's, without their candidates.
func (r *rig) verdicts() *[]systems.Judgement {
	var all []systems.Judgement
	r.World().OnJudge(func(j *systems.Judgement) { all = append(all, *j); all[len(all)-1].Candidates = nil })
	return &all
}

func depth(j systems.Judgement) float32 { return history.Moment{Tick: j.Tick}.Since(j.Viewed) }

func TestForgedViewIsClampedAndCounted(t *testing.T) {
	const maxDelay, rewindCap = 15, 30 // ticks
	back := func(sends int32) func(*cheat, *wire.Command) {
		return func(_ *cheat, cmd *wire.Command) { cmd[wire.CmdViewFrom] -= sends; cmd[wire.CmdViewNewest] += sends }
	}
	// deaf pretends to be some sends behind, as a slower link would be.
	deaf := func(sends uint32) func(*cheat, *wire.Command) {
		return func(c *cheat, cmd *wire.Command) {
			cmd[wire.CmdViewFrom] -= int32(sends)
			c.deafness = sends
		}
	}
	honest := back(0)
	for _, test := range []struct {
		name         string
		before, shot func(*cheat, *wire.Command)
		clamp        systems.Clamp
		deepest      float32
	}{
		{"honest", honest, honest, systems.Unclamped, 5},
		{"a slower link", deaf(8), deaf(8), systems.Unclamped, 21},
		{"2 s old for one shot", honest, back(60), systems.ViewTooDeep, 7},
		{"2 s old throughout", deaf(60), deaf(60), systems.ViewTooDeep, rewindCap},
		{"older than any record", honest, back(10_000), systems.ViewTooDeep, 7},
		{"back in time for one shot", honest, back(4), systems.ViewRanBack, 7},
		{"far behind what it acknowledges", back(11), back(11), systems.ViewTooStale, maxDelay + 3},
		{"of the future", honest, func(_ *cheat, cmd *wire.Command) { cmd[wire.CmdViewFrom] += 5 }, systems.ViewNotSent, 7},
		{"stretched into the future", honest, func(_ *cheat, cmd *wire.Command) { cmd[wire.CmdViewSpan] = 50 }, systems.ViewNotSent, 7},
	} {
		r := newRig(t, newGame(60), match.Config{})
		verdicts := r.verdicts()
		c := newCheat(r)
		c.play(180, func(cmd *wire.Command) { test.before(c, cmd) })
		c.play(1, func(cmd *wire.Command) { test.shot(c, cmd); cmd[wire.CmdActivations] = gun })
		c.play(30, func(cmd *wire.Command) { test.before(c, cmd) })
		if len(*verdicts) != 1 {
			t.Fatalf("%s: %d verdicts", test.name, len(*verdicts))
		}
		want(t, test.name+": the clamp", (*verdicts)[0].Clamp, test.clamp)
		between(t, test.name+": ticks rewound", depth((*verdicts)[0]), 0, test.deepest)
		want(t, test.name+": counted", r.Stats().ShotsClamped, uint64(min(test.clamp, 1)))
	}
}

func TestWhateverViewsAreClaimedTimeRunsForwardWithinTheCap(t *testing.T) {
	g := newGame(60)
	g.Abilities[gun-1].Cooldown = ability.Cooldown{}
	r := newRig(t, g, match.Config{})
	r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 5}})
	verdicts, random := r.verdicts(), rand.New(rand.NewPCG(3, 4))
	c := newCheat(r)
	r.Advance(time.Second / 10)
	c.play(3000, func(cmd *wire.Command) {
		c.deafness = random.Uint32N(40)
		cmd[wire.CmdViewFrom] -= random.Int32N(1<<random.IntN(8)) - 2
		cmd[wire.CmdViewSpan], cmd[wire.CmdViewNewest] = random.Int32N(1<<random.IntN(7)), random.Int32N(30)
		cmd[wire.CmdViewFraction], cmd[wire.CmdActivations] = random.Int32N(wire.FractionUnits), gun
	})
	between(t, "verdicts", len(*verdicts), 2990, 3000)
	for i, j := range (*verdicts)[1:] {
		between(t, "ticks rewound", depth(j), 0, 30)
		between(t, "ticks that the view advanced", j.Viewed.Since((*verdicts)[i].Viewed), 0, 32)
		if t.Failed() {
			t.Fatalf("%+v after %+v", j, (*verdicts)[i])
		}
	}
}

func TestClientIsToldWhileItsViewIsBeyondTheRewindCap(t *testing.T) {
	r := newRig(t, newGame(128), match.Config{})
	p := r.join("Ann", transport.Link{RTT: 150 * ms, Loss: 0.05})
	for _, test := range []struct{ rtt, least, most time.Duration }{{150 * ms, 0, 0}, {700 * ms, 200 * ms, 400 * ms}, {300 * ms, 0, 0}} {
		p.near.SetLink(transport.Link{RTT: test.rtt, Loss: 0.05})
		r.Advance(10 * time.Second)
		for range 50 {
			r.Advance(100 * ms)
			between(t, "how far beyond the cap at "+test.rtt.String(), p.Stats().BeyondCap, test.least, test.most)
		}
	}
}
