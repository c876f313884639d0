package nettest

import (
	"fmt"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/internal/test/long"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport"
)

// congestion is what a player of a crowded match gets, after a warm-up.
type congestion struct {
	frames, frozen int
	last           history.Moment
	rate           float64 // bytes of snapshots a second
}

// crowd is what fills the match, and for how long it is watched.
type crowd struct {
	monsters, props int
	length          time.Duration
}

const congestionWarmUp = 10 * time.Second

func (c *congestion) see(f *client.Frame) {
	if c.frames++; f.Moment == c.last {
		c.frozen++
	}
	c.last = f.Moment
}

func (c *congestion) share() float64 { return float64(c.frozen) / float64(c.frames) }

func (c *congestion) String() string {
	return fmt.Sprintf("%.0f B/s, %.3f frozen", c.rate, c.share())
}

func simulatedCongestion(scene crowd, config gametest.Config) *congestion {
	config.Game, _ = timedGame(60, scene.monsters, scene.props)
	m, c := must(gametest.New(config)), new(congestion)
	p := must(m.Join("ann"))
	p.OnFrame = func(*client.Frame) { brawl(float32(m.Elapsed().Seconds()), &p.Input) }
	m.Run(congestionWarmUp)
	before, play := m.Stats().SnapshotBytes, p.OnFrame
	p.OnFrame = func(f *client.Frame) {
		play(f)
		c.see(f)
	}
	m.Run(scene.length)
	c.rate = float64(m.Stats().SnapshotBytes-before) / scene.length.Seconds()
	return c
}

func realCongestion(t *testing.T, scene crowd, settings afterblow.Settings, link transport.Link) *congestion {
	c := new(congestion)
	synctest.Test(t, func(t *testing.T) {
		g, _ := timedGame(60, scene.monsters, scene.props)
		l := newLive(t, g)
		m := must(l.StartMatch(server.MatchConfig{Settings: settings}))
		p := must(l.join(link, ""))
		defer p.Close()
		want(t, "the error", p.play(congestionWarmUp, 60, func(*client.Frame) {}), nil)
		before := m.Stats().SnapshotBytes
		want(t, "the error", p.play(scene.length, 60, c.see), nil)
		c.rate = float64(m.Stats().SnapshotBytes-before) / scene.length.Seconds()
	})
	return c
}

// Real QUIC does not repeat a lossy run, hence the wide bounds.
func TestSimulatedCongestionIsLikeQUICs(t *testing.T) {
	long.Test(t)
	inEachMode(t, func(t *testing.T, config match.Config) {
		settings, link := config.Settings, transport.Link{RTT: 150 * ms, Loss: 0.05}
		settings.SnapshotBytes = 8000
		scene := crowd{props: 500, length: 100 * time.Second}
		actual := realCongestion(t, scene, settings, link)
		with := simulatedCongestion(scene, gametest.Config{Settings: settings, Link: link})
		without := simulatedCongestion(scene, gametest.Config{Settings: settings, Link: link, NoCongestion: true})
		t.Logf("QUIC %v; simulated %v; with no window %v", actual, with, without)
		between(t, "the rate with a window, over QUIC's", with.rate/actual.rate, 0.8, 1.25)
		between(t, "the rate with none, over QUIC's", without.rate/actual.rate, 1.5, 100)
		between(t, "the difference in frozen frames", math.Abs(with.share()-actual.share()), 0, 0.03)
	})
}

func TestBrawlOf200FreezesFewFramesOverQUICAndItsModel(t *testing.T) {
	long.Test(t)
	scene, link := crowd{monsters: 200, length: 30 * time.Second}, transport.Link{RTT: 150 * ms, Loss: 0.05}
	settings := afterblow.Settings{SnapshotBytes: 8000}
	actual := realCongestion(t, scene, settings, link)
	model := simulatedCongestion(scene, gametest.Config{Settings: settings, Link: link})
	t.Logf("QUIC %v; simulated %v", actual, model)
	between(t, "the model's rate, over QUIC's", model.rate/actual.rate, 0.65, 1.5)
	between(t, "frozen frames over QUIC", actual.share(), 0, 0.02)
	between(t, "frozen frames in the model", model.share(), 0, 0.02)
}
