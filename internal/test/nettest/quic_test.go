package nettest

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// timedGame has some monsters that brawl, and props that change on every tick.
// age returns how long ago the server ran a tick.
func timedGame(tickRate, monsters, props int) (g *afterblow.Game, age func(tick uint32) time.Duration) {
	var ran sync.Map
	g = newGame(tickRate)
	g.Systems = append(g.Systems, systems.System{Name: "crowd", Server: func(w *systems.World) func() {
		_, stir := swarm(w.Entities(), props, here)
		for i := range monsters {
			w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: float32(3 * i), Z: 6}})
		}
		return func() {
			ran.Store(w.Tick(), time.Now())
			stir()
			for c := range w.Characters() {
				var in ability.Input
				if brawl(float32(w.Elapsed().Seconds())+float32(c.ID()%64)*0.37, &in); c.Player() == nil {
					c.Drive(in)
				}
			}
		}
	}})
	return g, func(tick uint32) time.Duration {
		at, _ := ran.Load(tick)
		return time.Since(at.(time.Time))
	}
}

// ages plays one client among nine brawlers, and returns the age of its newest
// snapshot at each frame after the first five seconds, in order of size.
func ages(t *testing.T, config match.Config, link transport.Link, props int) (all []time.Duration, s afterblow.Stats) {
	synctest.Test(t, func(t *testing.T) {
		g, age := timedGame(128, 9, props)
		l := newLive(t, g)
		config.Settings.SnapshotBytes = 1 << 16
		m := must(l.StartMatch(server.MatchConfig{Settings: config.Settings}))
		p := must(l.join(link, ""))
		defer p.Close()
		// The frames keep no step with the sends.
		want(t, "the error", p.play(5*time.Second, 51, func(*client.Frame) {}), nil)
		want(t, "the error", p.play(40*time.Second, 51, func(*client.Frame) { all = append(all, age(p.Stats().Newest)) }), nil)
		slices.Sort(all)
		s = m.Stats()
		t.Logf("p50 %v, p99 %v, %d B a snapshot, %d%% skipped, %d stalls", all[len(all)/2].Round(ms), all[len(all)*99/100].Round(ms),
			s.SnapshotBytes/s.Snapshots, 100*s.SnapshotsSkipped/(s.SnapshotsSkipped+s.Snapshots), s.Stalls)
	})
	return all, s
}

func TestNewestSnapshotStaysFreshOverQUIC(t *testing.T) {
	for _, test := range []struct {
		name     string
		capacity int
		props    int // of 7 B a send each
		age      time.Duration
	}{
		{"ten fighters", 0, 0, 160 * ms},
		// Reno carries about 45 kB/s at this delay and loss, which is 700 B a send.
		{"offered four times what Reno carries", 0, 400, 200 * ms},
		{"offered four times the capacity", 30_000, 270, 200 * ms},
	} {
		t.Run(test.name, func(t *testing.T) {
			inEachMode(t, func(t *testing.T, config match.Config) {
				all, s := ages(t, config, transport.Link{RTT: 200 * ms, Loss: 0.05, BytesPerSecond: test.capacity}, test.props)
				between(t, "the age of the newest snapshot, p99", all[len(all)*99/100], 100*ms, test.age-1)
				between(t, "bytes a snapshot", s.SnapshotBytes/s.Snapshots, 150, 700)
			})
		})
	}
}

func TestLinkTooNarrowForEverySendGetsFewerAndNotOlderOverQUIC(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		all, s := ages(t, config, transport.Link{RTT: 200 * ms, Loss: 0.05, BytesPerSecond: 10_000}, 0)
		between(t, "the age of the newest snapshot, p50", all[len(all)/2], 100*ms, 200*ms)
		between(t, "sends skipped", s.SnapshotsSkipped, 300, 2400)
	})
}

func TestOneStalledLinkHoldsUpNobodyElseOverQUIC(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		synctest.Test(t, func(t *testing.T) {
			g, age := timedGame(60, 0, 0)
			l, link := newLive(t, g), transport.Link{RTT: 50 * ms}
			m := must(l.StartMatch(server.MatchConfig{Settings: config.Settings}))
			var guests []*guest
			for range 16 {
				guests = append(guests, must(l.join(link, "")))
			}
			var oldest [16]time.Duration
			play := func(d time.Duration) {
				var all sync.WaitGroup
				for i, p := range guests {
					oldest[i] = 0
					all.Go(func() {
						want(t, "the error", p.play(d, 60, func(*client.Frame) { oldest[i] = max(oldest[i], age(p.Stats().Newest)) }), nil)
					})
				}
				all.Wait()
			}
			play(2 * time.Second)
			guests[0].link.SetLink(transport.Link{Loss: 1})
			play(2 * time.Second)
			// Half a round trip and one send, so that none was missed or late.
			between(t, "the age of the others' newest", slices.Max(oldest[1:]), 25*ms, 60*ms)
			between(t, "the age of the stalled one's", oldest[0], 1900*ms, 2100*ms)
			between(t, "sends skipped, of the 60 that it could not get", m.Stats().SnapshotsSkipped, 45, 60)

			had := guests[0].Stats().Snapshots
			guests[0].link.SetLink(link)
			play(1500 * ms) // QUIC's probes have backed off
			between(t, "snapshots since, of the 105 that were due", guests[0].Stats().Snapshots-had, 1, 75)
			play(time.Second)
			between(t, "the age of everyone's newest", slices.Max(oldest[:]), 25*ms, 100*ms)
			want(t, "stalls", m.Stats().Stalls, 1)
			for _, p := range guests {
				p.Close()
			}
			time.Sleep(100 * ms)
			want(t, "seats held after Close", m.Stats().Players+m.Stats().Dropped, 0)
		})
	})
}

// At this delay and loss, Reno's window is often at its least. An outage at the
// end shows that a stall would have been noticed.
func TestAt500msOnlyAStallCorrectsOverQUIC(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		synctest.Test(t, func(t *testing.T) {
			g, _ := timedGame(128, 0, 30)
			l := newLive(t, g)
			m := must(l.StartMatch(server.MatchConfig{Settings: config.Settings}))
			link := transport.Link{RTT: 500 * ms, Jitter: 20 * ms, Loss: 0.05}
			p := must(l.join(link, ""))
			defer p.Close()
			stalled := 0
			check := func(f *client.Frame) {
				for _, e := range f.Events {
					if wrong, ok := e.(client.Misprediction); ok && (!wrong.Stalled || m.Stats().Stalls == 0) {
						t.Errorf("a correction with no stall behind it: %+v", wrong)
					} else if ok {
						stalled++
					}
				}
			}
			want(t, "the error", p.play(2*time.Minute, 30, check), nil)
			want(t, "stalls before the outage", m.Stats().Stalls, 0)
			p.link.SetLink(transport.Link{RTT: link.RTT, Loss: 1})
			want(t, "the error in the outage", p.play(600*ms, 30, check), nil)
			p.link.SetLink(link)
			want(t, "the error after it", p.play(10*time.Second, 30, check), nil)
			want(t, "whether a stall was corrected", stalled > 0, true)
			t.Logf("%d stalls, %d corrections", m.Stats().Stalls, p.Stats().Corrections)
		})
	})
}
