package agones_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/agones"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

func TestLifecycleSurvivesALateSidecarADroppedWatchAndARestart(t *testing.T) {
	p := newPod(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	listener, err := quic.Listen("127.0.0.1:0", quic.Config{Logger: p.config.Logger})
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	p.config.Pin, p.config.MaxMatches = listener.Pin, 3
	p.run()
	go func() { _ = p.server.Serve(listener) }()

	// The sidecar comes late.
	time.Sleep(5 * period)
	p.start()
	p.shows("Ready 0/3 []")
	p.hears("POST /health", 2)

	// An allocation becomes a ticket and a verified connection.
	p.mustAllocate("a")
	p.match("a")
	ticket, err := server.Ticket{Subject: "ann", Match: "a"}.Sign(ticketKey)
	check(t, err)
	var pin string
	p.with(func() { pin = p.annotations[agones.PinAnnotation] })
	ann, err := client.Join(ctx, func(ctx context.Context) (transport.Conn, error) {
		return quic.Dial(ctx, listener.Addr().String(), quic.DialConfig{Pin: pin})
	}, client.Config{Game: p.serverConfig.Game, Ticket: ticket})
	check(t, err)
	defer ann.Close()
	p.shows("Allocated 1/3 [a] players=1")

	// Two more are made while we can see nothing, and fill the server.
	p.with(func() { p.dropWatches(); p.noPoll = true })
	p.until("the watch to end", func() bool { return len(p.watchers) == 0 })
	p.mustAllocate("b")
	p.mustAllocate("c")
	if p.allocate("d") {
		t.Fatal("a full server was allocated")
	}
	p.with(func() { p.noWatch = false })
	b, c := p.match("b"), p.match("c")

	// The sidecar dies with the end of a match in its queue.
	p.with(func() { p.noPoll, p.slow = false, true })
	b.End()
	p.hears("PATCH /v1beta1/counters/matches", 1)
	p.stop()
	time.Sleep(5 * period)
	p.start()
	p.shows("Allocated 2/3 [a c] players=1")
	p.hears("POST /health", 2)

	// A drain offers no place, and stays healthy while its matches finish.
	go func() { _ = p.server.Drain(ctx) }()
	c.End()
	p.shows("Allocated 1/1 [a] players=1")
	p.hears("POST /health", 2)
	if n := p.count("POST /shutdown"); n != 0 {
		t.Fatal("said Shutdown during a match")
	}
	p.match("a").End()
	check(t, p.returns())
	if !strings.HasPrefix(p.String(), "Shutdown") || p.count("POST /ready") != 1 {
		t.Errorf("ended as %v, after %d of Ready", p, p.count("POST /ready"))
	}
	p.hasStarted("[a b c]")
}

func TestReadyWaitsForThePinAndIsRepeatedOnlyIfLost(t *testing.T) {
	p := newPod(t)
	var pin atomic.Value
	pin.Store("first")
	p.config.Pin = func() string { return pin.Load().(string) }
	p.slow = true
	p.start()
	p.run()
	p.settle()
	if p.count("POST /ready") != 0 {
		t.Fatal("said Ready before the pin showed")
	}
	p.with(p.flush)
	p.until("Ready to be queued", func() bool { return p.calls["POST /ready"] > 0 })
	p.stop()
	p.start()
	p.shows("Ready 0/8 []")
	p.settle()

	said := p.count("POST /ready")
	p.mustAllocate("a")
	p.stop()
	p.start()
	pin.Store("second")
	p.until("the new pin", func() bool { return p.annotations[agones.PinAnnotation] == "second" })
	p.settle()
	if p.count("POST /ready") != said {
		t.Errorf("said Ready again, and is %v", p)
	}
}

func TestLateLineDoesNotReturnAnAllocatedServerToReady(t *testing.T) {
	p := newPod(t)
	p.slow = true
	p.start()
	p.run()
	p.hears("POST /health", 1)
	p.until("Ready to be queued", func() bool { return p.calls["POST /ready"] > 0 && len(p.watchers) > 0 })
	var late string
	p.with(func() {
		late = `{"result":` + p.json() + "}\n"
		p.noPoll, p.deaf = true, true
	})
	p.settle()
	p.with(func() { p.flush(); p.slow = false })
	p.mustAllocate("a")
	p.hears("GET /gameserver", 5)
	p.with(func() { p.deaf = false; p.stream(late); p.changed() })
	p.match("a")
	p.with(func() {
		if p.state != "Allocated" {
			t.Errorf("is %s", p.state)
		}
	})
}

func TestLocalSDKServerHearsReadyOnce(t *testing.T) {
	p := newPod(t)
	p.state = "Ready"
	p.host()
	p.settle()
	p.settle()
	if n := p.count("POST /ready"); n != 1 {
		t.Errorf("said Ready %d times", n)
	}
}

func TestWatchDeliversAnAllocationWithItsMetadata(t *testing.T) {
	p := newPod(t)
	p.config = p.config.Every(time.Hour)
	p.annotations["large"] = strings.Repeat("x", 200<<10)
	p.host("a", "b")
	p.with(func() {
		for _, a := range p.started {
			if a.Labels["mode"] != "duel" || a.Annotations["for"] != a.ID {
				t.Errorf("%s came with %v and %q", a.ID, a.Labels, a.Annotations["for"])
			}
		}
	})
	p.hasStarted("[a b]")
}

func TestSilentWatchLosesNoAllocation(t *testing.T) {
	p := newPod(t)
	p.host("a")
	p.with(func() { p.deaf = true })
	p.mustAllocate("b")
	p.match("b")
}

func TestOldOrBrokenLinesStartNoMatch(t *testing.T) {
	p := newPod(t)
	p.host("a", "b")
	var old string
	p.with(func() { old = `{"result":` + p.json() + "}\n" })
	p.match("b").End()
	p.shows("Allocated 1/8 [a]")
	for _, line := range []string{old, "{\"result\":\n", "null\n", `{"result":{"status":{"lists":7}}}` + "\n"} {
		p.settle()
		p.until("a watch", func() bool { return len(p.watchers) > 0 })
		p.with(func() { p.stream(line) })
	}
	p.settle()
	p.hasStarted("[a b]")
}

func TestLastMatchShutsTheServerDownUnlessAnotherSlipsIn(t *testing.T) {
	p := newPod(t)
	p.host("a")
	p.with(func() { p.slow = true })
	p.match("a").End()
	p.until("the place to be withdrawn", func() bool { return len(p.queue) >= 2 })

	// The queued count of zero lands on top of this allocation's increment.
	p.mustAllocate("b")
	p.with(func() { p.flush(); p.slow = false })
	p.shows("Allocated 1/8 [b]")

	p.match("b").End()
	check(t, p.returns())
	p.shows("Shutdown 0/0 []")
	p.hasStarted("[a b]")
}

func TestMatchThatNobodyJoinsGivesUpItsPlace(t *testing.T) {
	p := newPod(t)
	p.config.Match = func(a agones.Allocation) (config server.MatchConfig, _ error) {
		if a.ID == "brief" {
			config.EmptyTimeout = 5 * period
		}
		return config, nil
	}
	p.host("a")
	p.mustAllocate("brief")
	p.shows("Allocated 1/8 [a]")
}

func TestRefusedAllocationGivesUpItsPlace(t *testing.T) {
	p := newPod(t)
	accept := p.config.Match
	p.config.Match = func(a agones.Allocation) (server.MatchConfig, error) {
		config, _ := accept(a)
		if a.ID == "bad" {
			return config, errors.New("no such mode")
		}
		return config, nil
	}
	p.config.MaxMatches = 2
	p.host("a")
	p.mustAllocate("bad")
	p.shows("Allocated 1/2 [a]")

	// An allocation that does not look at the counter.
	p.with(func() { p.lists["matches"].Values = []string{"a", "b", "surplus"}; p.changed() })
	p.shows("Allocated 2/2 [a b]")
	p.hasStarted("[a bad b]")
}

func TestOverloadedServerOffersNoPlaceUntilItRecovers(t *testing.T) {
	p := newPod(t)
	p.serverConfig.MaxMatches = 2
	p.host("a")
	own, err := p.server.StartMatch(server.MatchConfig{ID: "own"})
	check(t, err)
	p.shows("Allocated 1/1 [a]")
	if !p.server.Stats().Overloaded || !strings.Contains(p.logged(), `offering no places" cause="the server is overloaded`) {
		t.Error("it withdrew its places in silence")
	}
	own.End()
	p.shows("Allocated 1/8 [a]")
}

func TestHealthStopsWhileAMatchIsStuck(t *testing.T) {
	p := newPod(t)
	p.host("a")
	stuck := make(chan struct{})
	release := sync.OnceFunc(func() { close(stuck) })
	defer release()
	m := p.match("a")
	go func() { _ = m.Do(t.Context(), func(*systems.World) { <-stuck }) }()
	p.await("the server to notice", func() bool { return p.server.Healthy() != nil })
	p.settle()
	before := p.count("POST /health")
	p.settle()
	if n := p.count("POST /health") - before; n != 0 {
		t.Fatalf("reported health %d times", n)
	}
	release()
	p.hears("POST /health", 2)
}

func TestSlowMatchFunctionDoesNotStopHealth(t *testing.T) {
	p := newPod(t)
	called := make(chan struct{})
	p.config.Match = func(agones.Allocation) (server.MatchConfig, error) {
		close(called)
		<-t.Context().Done()
		return server.MatchConfig{}, t.Context().Err()
	}
	p.host()
	p.mustAllocate("a")
	<-called
	p.hears("POST /health", 5)
}

func TestFleetWithoutListsHostsOneMatchUnderItsOwnName(t *testing.T) {
	p := newPod(t)
	p.lists, p.counters, p.config.Match = nil, nil, nil
	p.host()
	p.with(func() { p.state = "Allocated"; p.changed() })
	p.match("afterblow-x7k2p").End()
	check(t, p.returns())
	p.shows("Shutdown")
}

func TestShutdownWaitsForTheSidecarButNotForEver(t *testing.T) {
	for _, back := range []bool{true, false} {
		t.Run(fmt.Sprint("back=", back), func(t *testing.T) {
			p := newPod(t)
			p.config = p.config.Every(10 * period)
			p.host()
			p.stop()
			p.server.Close()
			if back {
				time.Sleep(period)
				p.start()
			}
			if err := p.returns(); (err == nil) != back || strings.HasPrefix(p.String(), "Shutdown") != back {
				t.Errorf("returned %v, and is %v", err, p)
			}
		})
	}
}

func TestCancellingLeavesTheMatchesAlone(t *testing.T) {
	p := newPod(t)
	p.host("a")
	p.cancel()
	if err := p.returns(); !errors.Is(err, context.Canceled) || p.server.Match("a") == nil || p.count("POST /shutdown") != 0 {
		t.Errorf("returned %v, and is %v", err, p)
	}
}

func TestBadConfigIsNamed(t *testing.T) {
	for _, test := range []struct {
		variable string
		config   agones.Config
		want     string
	}{
		{"", agones.Config{}, `AGONES_SDK_HTTP_PORT is ""`},
		{"http", agones.Config{}, `AGONES_SDK_HTTP_PORT is "http"`},
		{"70000", agones.Config{}, "port is 70000"},
		{"", agones.Config{Port: newStandIn(t).port, MaxMatches: -1}, "MaxMatches is -1"},
	} {
		t.Setenv(agones.PortVariable, test.variable)
		if err := agones.Run(t.Context(), nil, test.config); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}
