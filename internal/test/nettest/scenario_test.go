package nettest

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestCleanLinkNeverCorrectsOrStalls(t *testing.T) {
	for _, rate := range []int{15, 60, 128} {
		for _, rtt := range []time.Duration{0, ms} {
			t.Run(fmt.Sprint(rate, "Hz/", rtt), func(t *testing.T) {
				r := newRig(t, newGame(rate), match.Config{})
				p := r.connect(transport.Link{RTT: rtt}, client.Config{})
				p.brawling = true
				r.ticks(10_000)
				p.undisturbed()
				want(t, "stalls", r.Stats().Stalls, 0)
				want(t, "refusals", r.Stats().Refusals, afterblow.Stats{}.Refusals)
				between(t, "shots", p.character().Attribute("Shots"), float32(10_000/rate-1), float32(10_000/rate+1))
			})
		}
	}
}

func TestFrozenClientResyncsOnceAndFiresNothingStale(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		for _, rtt := range []time.Duration{0, 100 * ms, 250 * ms} {
			r := newRig(t, newGame(60), config)
			p := r.join("ann", transport.Link{RTT: rtt})
			p.in.Held = Draw
			r.Advance(100 * ms)
			p.hidden, p.throttle = true, time.Hour
			r.Advance(time.Second)
			activations := r.Stats().Activations
			p.in.Pressed = Fire | Bolt
			r.Advance(2 * time.Second)

			p.hidden, p.in.Held, p.in.Forward = false, 0, 1
			r.until("input works", time.Second, func() bool { return p.character().Position().Z > 0 })
			r.Advance(2 * time.Second)
			want(t, "stale activations", r.Stats().Activations-activations, 0)
			want(t, "resyncs", p.Stats().Resyncs, 1)
			want(t, "stalls", r.Stats().Stalls, 1)
			corrections := p.Stats().Corrections
			p.in.Pressed = Fire
			r.Advance(time.Second)
			want(t, "fresh shots", p.character().Attribute("Shots"), 1)
			want(t, "later corrections", p.Stats().Corrections-corrections, 0)
		}
	})
}

func TestTwoDeltasFromOneBaselineApplyInEitherOrder(t *testing.T) {
	for _, order := range [][2]int{{0, 1}, {1, 0}} {
		r := newRig(t, newGame(60), match.Config{Settings: afterblow.Settings{Datagrams: true}})
		m := newMirror(r)
		p := r.join("ann", transport.Link{})
		checked := m.watch(p)
		// Gaps as long as the one to come, so that the client draws far enough back.
		onSnapshot(p.far, func(h wire.SnapshotHeader, _ []byte) bool { return h.Number%5 != 0 })
		r.Advance(3 * time.Second)

		var held [][]byte
		var headers []wire.SnapshotHeader
		onSnapshot(p.far, func(h wire.SnapshotHeader, data []byte) bool {
			if h.Number%5 == 2 && held == nil || h.Number%5 == 4 && held != nil {
				held, headers = append(held, slices.Clone(data)), append(headers, h)
			}
			return h.Number%5 != 0
		})
		r.until("two snapshots", time.Second, func() bool { return len(held) == 2 })
		want(t, "the baselines differ by", int(headers[1].Number-headers[0].Number)-headers[1].Baseline+headers[0].Baseline, 0)
		want(t, "the first's baseline is back by", headers[0].Baseline, 2)
		p.far.Filter = nil
		for _, i := range order {
			p.far.Send(transport.Datagram, held[i])
		}
		r.Advance(time.Second)
		for _, h := range headers {
			want(t, fmt.Sprint("in order ", order, ", snapshot ", h.Number, " was drawn"), checked[r.rules.TickOf(h.Number)], true)
		}
		want(t, "the error", p.err, nil)
	}
}

func TestStateEqualsTheServersThroughLossAndReordering(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		r := newRig(t, newGame(60), config)
		m := newMirror(r)
		p := r.join("ann", transport.Link{RTT: 200 * ms, Jitter: 90 * ms, Loss: 0.1, Duplicate: 0.1})
		checked := m.watch(p)
		r.Advance(30 * time.Second)
		between(t, "ticks checked", len(checked), 750, 900)
		want(t, "the error", p.err, nil)
	})
}

func TestLostLastChangeStillArrives(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		// The longest outlasts every baseline, and then every acknowledgement.
		for _, losses := range []int{1, 5, 70, 140} {
			r := newRig(t, newGame(60), config)
			changed, gone := r.prop(geom.Vec3{}, 1), r.prop(geom.Vec3{}, 1)
			p := r.join("ann", transport.Link{RTT: 200 * ms})
			ecs.Set(r.entities(), changed, Score{2})
			r.entities().Despawn(gone)
			left := losses
			onSnapshot(p.far, func(wire.SnapshotHeader, []byte) bool { left--; return left >= 0 })
			r.ticks(2*losses + 30)
			want(t, fmt.Sprint("after ", losses, " losses"), fmt.Sprint(scores(p.frame.Entities)), fmt.Sprint(scores(r.entities())))
		}
	})
}

func TestLeaveComesBeforeTheJoinThatTakesItsSeat(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{Settings: afterblow.Settings{MaxPlayers: 2}})
	a, b := r.join("a", transport.Link{RTT: 50 * ms}), r.join("b", transport.Link{})
	b.seat().SetTeam(7)
	r.until("tick 200", time.Minute, func() bool { return r.World().Tick() == 200 })
	var onServer []string
	r.World().OnRoster(func(p *systems.Player, change systems.RosterChange) {
		onServer = append(onServer, fmt.Sprint(change, p.Name(), p.Team(), len(slices.Collect(r.World().Players())), "@", (r.World().Tick()+1)/2))
	})
	var onClient []string
	a.onFrame = func(f *client.Frame) {
		for _, e := range f.Events {
			if c, ok := e.(client.RosterChange); ok && (c.Change == systems.Left || c.Player.Name == "c") {
				onClient = append(onClient, fmt.Sprint(c.Change, c.Player.Name, c.Player.Team, names(f.Players)))
			}
		}
	}
	b.Close()
	r.connect(transport.Link{}, client.Config{Name: "c"})
	r.Advance(time.Second)
	want(t, "the server's", fmt.Sprint(onServer), fmt.Sprint([]string{
		fmt.Sprint(systems.Left, "b", 7, 1, "@", 101), fmt.Sprint(systems.Joined, "c", 0, 2, "@", 101),
	}))
	roster := []string{"a", "c"}
	want(t, "the client's", fmt.Sprint(onClient), fmt.Sprint([]string{
		fmt.Sprint(systems.Left, "b", 7, roster), fmt.Sprint(systems.Joined, "c", 0, roster),
	}))
}

func names(players []client.Player) (all []string) {
	for _, p := range players {
		all = append(all, p.Name)
	}
	return all
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestOneStalledLinkHoldsUpNobodyElse(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		r, link := newRig(t, newGame(60), config), transport.Link{RTT: 50 * ms}
		var players []*player
		for range 16 {
			p := r.connect(link, client.Config{})
			p.in.Forward, p.onFrame = 1, func(*client.Frame) { p.in.Yaw += 0.01 }
			players = append(players, p)
		}
		r.Advance(6 * time.Second)
		stalled, others := players[0], players[1:]
		age := func(p *player) int { return history.Since(r.World().Tick(), p.Stats().Newest) }
		var had []uint64
		for _, p := range others {
			had = append(had, p.Stats().Snapshots)
		}
		before := liveBytes()
		stalled.near.SetLink(transport.Link{RTT: link.RTT, Loss: 1})
		for range 120 {
			r.ticks(1)
			for _, p := range others {
				between(t, "the age of another's newest, in ticks", age(p), 1, 3)
			}
		}
		between(t, "kB more in use", (liveBytes()-before)>>10, -1<<10, 128)
		for i, p := range others {
			want(t, "another's snapshots", p.Stats().Snapshots-had[i], 60)
			p.undisturbed()
		}

		old := stalled.Stats()
		stalled.near.SetLink(link)
		r.until("a snapshot", 100*ms, func() bool { return stalled.Stats().Snapshots > old.Snapshots })
		r.ticks(2)
		between(t, "the age of its newest", age(stalled), 1, 3)
		between(t, "the age of what it draws", history.Since(r.World().Tick(), stalled.frame.Moment.Tick), 1, 8)
		between(t, "snapshots that it worked through", stalled.Stats().Snapshots-old.Snapshots, 1, 2)
	})
}

// Neutral commands do what an idle player's would have, so there is nothing to correct.
func TestOutageIsOneStallAndCorrectsOnlyAPlayerWhoWasMoving(t *testing.T) {
	for _, outage := range []time.Duration{2 * time.Second, 4 * time.Second, 9 * time.Second} {
		for _, forward := range []float32{0, 1} {
			r, link := newRig(t, newGame(128), match.Config{}), transport.Link{RTT: 80 * ms}
			p := r.join("ann", link)
			p.in.Forward = forward
			r.Advance(time.Second)
			p.near.SetLink(transport.Link{RTT: link.RTT, Loss: 1})
			r.Advance(outage)
			p.near.SetLink(link)
			r.Advance(2 * time.Second)
			what := fmt.Sprint("after ", outage, " at forward ", forward)
			want(t, what+", stalls", r.Stats().Stalls, 1)
			want(t, what+", resyncs", p.Stats().Resyncs, 1)
			want(t, what+", corrected", p.Stats().Corrections > 0, forward != 0)
			for _, m := range eventsOf[client.Misprediction](p) {
				want(t, m.String(), m.Stalled, true)
			}
		}
	}
}
