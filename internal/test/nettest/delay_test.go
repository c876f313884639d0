package nettest

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport"
)

func addedDelay(s client.Stats) time.Duration { return s.SendWait + s.ServerWait + s.DrawWait }

func TestStatsAccountForTheTimeFromAPressToAnotherScreen(t *testing.T) {
	for _, fps := range []int{30, 144} {
		for _, link := range []transport.Link{{RTT: 35 * ms}, {RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}} {
			r := newRig(t, newGame(128), match.Config{})
			r.fps = fps
			ann, bob := r.join("ann", link), r.join("bob", link)
			r.Advance(8 * time.Second)
			const presses = 200
			var measured, reported time.Duration
			for i := range presses {
				r.Advance(time.Duration(i*7919%100_000) * time.Microsecond)
				ann.in.Pitch = float32(i%2)*0.5 + 0.25
				began := r.Now()
				for pitch := float32(-1); pitch != ann.in.Pitch; r.Advance(ms / 4) {
					pitch = ecs.Get[components.Animation](bob.frame.Entities, ann.frame.Self.ID()).State.Params[2]
					between(t, "the wait", r.Now().Sub(began), 0, time.Second)
					if t.Failed() {
						return
					}
				}
				measured += (r.Now().Sub(began) - link.RTT) / presses
				a, b := ann.Stats(), bob.Stats()
				reported += (a.SendWait + a.ServerWait + b.DrawWait) / presses
			}
			t.Log(fps, link, measured, reported)
			between(t, fmt.Sprint("at ", fps, " fps on ", link, ", the reported delay"), reported, measured-5*ms, measured+5*ms)
		}
	}
}

func TestBuffersShrinkSoonAfterASpike(t *testing.T) {
	calm := transport.Link{RTT: 100 * ms}
	for name, test := range map[string]struct {
		link         transport.Link
		lasts, heals time.Duration
		grows        time.Duration
	}{
		"a short outage": {transport.Link{RTT: 100 * ms, Loss: 1}, 150 * ms, 2 * time.Second, 0},
		"jitter":         {transport.Link{RTT: 100 * ms, Jitter: 100 * ms}, 2 * time.Second, 5 * time.Second, 15 * ms},
		"a longer route": {transport.Link{RTT: 300 * ms}, time.Second, 5 * time.Second, -20 * ms},
		"heavy loss":     {transport.Link{RTT: 100 * ms, Loss: 0.2}, 2 * time.Second, 9 * time.Second, 30 * ms},
	} {
		r := newRig(t, newGame(128), match.Config{})
		r.fps = 144
		p := r.join("ann", calm)
		p.brawling = true
		r.Advance(8 * time.Second)
		before := addedDelay(p.Stats())
		p.near.SetLink(test.link)
		r.Advance(test.lasts)
		between(t, name+": the growth", addedDelay(p.Stats())-before, test.grows-5*ms, time.Second)
		p.near.SetLink(calm)
		r.Advance(test.heals)
		between(t, name+": what is left of it", addedDelay(p.Stats())-before, -5*ms, 5*ms)
		p.undisturbed()
	}
}

func TestEachSideSlowsForANarrowLinkAndRecoversOverQUIC(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		synctest.Test(t, func(t *testing.T) {
			g, age := timedGame(128, 9, 0)
			l := newLive(t, g)
			m := must(l.StartMatch(server.MatchConfig{Settings: config.Settings}))
			p := must(l.join(transport.Link{RTT: 100 * ms}, ""))
			defer p.Close()
			for _, step := range []struct {
				capacity    int
				least, most uint64 // messages a second, each way
				age         time.Duration
			}{{0, 60, 68, 70 * ms}, {4500, 10, 50, 250 * ms}, {0, 60, 68, 70 * ms}} {
				p.link.SetLink(transport.Link{RTT: 100 * ms, BytesPerSecond: step.capacity})
				want(t, "the error", p.play(20*time.Second, 144, func(*client.Frame) {}), nil)
				was, frames, total := m.Stats(), time.Duration(0), time.Duration(0)
				want(t, "the error", p.play(10*time.Second, 144, func(*client.Frame) { frames, total = frames+1, total+age(p.Stats().Newest) }), nil)
				is, at := m.Stats(), fmt.Sprint("at ", step.capacity, " B/s, ")
				t.Log(at, (is.Snapshots-was.Snapshots)/10, (is.CommandMessages-was.CommandMessages)/10, total/frames, is.Stalls)
				between(t, at+"snapshots a second", (is.Snapshots-was.Snapshots)/10, step.least, step.most)
				between(t, at+"messages of commands a second", (is.CommandMessages-was.CommandMessages)/10, step.least, step.most)
				between(t, at+"the mean age of the newest snapshot", total/frames, 50*ms, step.age)
				want(t, at+"stalls once it has settled", is.Stalls-was.Stalls, 0)
			}
		})
	})
}
