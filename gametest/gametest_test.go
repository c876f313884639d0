package gametest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/transport"
)

func seated(t *testing.T, config gametest.Config) (*gametest.Match, *gametest.Player) {
	t.Helper()
	config.Game = game
	m, err := gametest.New(config)
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Join("ann")
	if err != nil {
		t.Fatal(err)
	}
	return m, p
}

func TestSameSeedGivesTheSameRun(t *testing.T) {
	run := func(seed uint64) string {
		m, p := seated(t, gametest.Config{Seed: seed, Link: transport.Link{RTT: time.Second / 10, Jitter: time.Second / 20, Loss: 0.1}})
		p.Input.Forward = 1
		m.Run(3 * time.Second)
		return fmt.Sprint(p.Client().Stats(), p.Character().Position(), p.Frame().Moment)
	}
	if first, again, other := run(1), run(1), run(2); first != again || first == other {
		t.Errorf("seed 1 gave\n%s, then\n%s, and seed 2\n%s", first, again, other)
	}
}

func TestFreezeStallsTheCharacterAndSaysSo(t *testing.T) {
	m, p := seated(t, gametest.Config{Link: transport.Link{RTT: time.Second / 10}})
	p.Input.Forward = 1
	m.Run(time.Second)
	p.Freeze(time.Second)
	m.Run(2 * time.Second)
	if stalls, resyncs := m.Stats().Stalls, p.Client().Stats().Resyncs; stalls != 1 || resyncs != 1 {
		t.Errorf("%d stalls and %d resyncs, want one of each", stalls, resyncs)
	}
}

func TestOutageIsReportedAsAStallAndNotAsAFault(t *testing.T) {
	m, p := seated(t, gametest.Config{Settings: afterblow.Settings{Datagrams: true}})
	p.Input.Forward = 1
	p.SetLink(transport.Link{Loss: 1})
	m.Run(time.Second)
	p.SetLink(transport.Link{})
	m.Run(2 * time.Second)
	wrong := m.Mispredictions()
	for _, each := range wrong {
		if !each.Stalled {
			t.Errorf("not marked as a stall: %v", each)
		}
	}
	if len(wrong) == 0 {
		t.Error("no misprediction")
	}
}

func TestJoinReturnsTheRefusal(t *testing.T) {
	m, p := seated(t, gametest.Config{Settings: afterblow.Settings{MaxPlayers: 1}})
	if _, err := m.Join("bob"); !errors.Is(err, client.ErrFull) {
		t.Errorf("joining a full match: %v", err)
	}
	m.World().End()
	m.Run(time.Second)
	if _, err := m.Join("bob"); !errors.Is(err, client.ErrMatchEnded) || !errors.Is(p.Err(), client.ErrMatchEnded) {
		t.Errorf("after the end: %v for a newcomer, and %v for a player", err, p.Err())
	}
}

func TestLossGivenInPerCentIsRefused(t *testing.T) {
	if _, err := gametest.New(gametest.Config{Game: game, Link: transport.Link{Loss: 5}}); !strings.Contains(fmt.Sprint(err), "Link.Loss is 5") {
		t.Errorf("the error is %v", err)
	}
}

func TestNarrowLinkKeepsNoStandingQueue(t *testing.T) {
	for _, window := range []bool{false, true} {
		m, p := seated(t, gametest.Config{NoCongestion: !window, FPS: 144, Link: transport.Link{RTT: 60 * time.Millisecond, BytesPerSecond: 4500}})
		p.Input.Forward = 1
		p.OnFrame = func(*client.Frame) { p.Input.Yaw += 0.01 }
		m.Run(10 * time.Second)
		stalls := m.Stats().Stalls
		var wait time.Duration // on average, since the window swings it
		for range 50 {
			m.Run(100 * time.Millisecond)
			wait += p.Client().Stats().ServerWait / 50
		}
		if wait > 150*time.Millisecond || m.Stats().Stalls > stalls {
			t.Errorf("with a window %v, an answer waits %v, with %d stalls", window, wait, m.Stats().Stalls-stalls)
		}
	}
}
