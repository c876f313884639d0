package agones_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/agones"
)

const period = 20 * time.Millisecond

var ticketKey = []byte("a key for tests, of over 32 bytes")

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A pod is a server, Run and a stand-in. Its fields may be changed before run.
type pod struct {
	*standIn
	serverConfig server.Config
	config       agones.Config

	server  *server.Server
	cancel  context.CancelFunc
	result  chan error
	started []agones.Allocation // guarded by the stand-in's lock
	logging sync.Mutex
	log     strings.Builder
}

func (p *pod) Write(line []byte) (int, error) {
	p.logging.Lock()
	defer p.logging.Unlock()
	p.log.Write(line)
	return p.t.Output().Write(line)
}

func (p *pod) logged() string {
	p.logging.Lock()
	defer p.logging.Unlock()
	return p.log.String()
}

func newPod(t *testing.T) *pod {
	t.Parallel()
	p := &pod{standIn: newStandIn(t), result: make(chan error, 1)}
	log := slog.New(slog.NewTextHandler(p, nil))
	p.serverConfig = server.Config{Game: &afterblow.Game{}, TicketKey: ticketKey, Logger: log}
	p.config = agones.Config{Port: p.port, Logger: log}.Every(period)
	p.config.Match = func(a agones.Allocation) (server.MatchConfig, error) {
		p.with(func() { p.started = append(p.started, a) })
		return server.MatchConfig{}, nil
	}
	return p
}

func (p *pod) run() {
	var err error
	p.server, err = server.New(p.serverConfig)
	check(p.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	p.cancel = cancel
	var running sync.WaitGroup
	running.Go(func() { p.result <- agones.Run(ctx, p.server, p.config) })
	p.t.Cleanup(func() {
		cancel()
		running.Wait()
		p.server.Close()
	})
}

// host brings the pod up, and allocates matches.
func (p *pod) host(ids ...string) {
	p.t.Helper()
	p.start()
	p.run()
	p.until("Ready", func() bool { return p.state == "Ready" })
	for _, id := range ids {
		p.mustAllocate(id)
		p.match(id)
	}
}

func (a *standIn) mustAllocate(id string) {
	a.t.Helper()
	if !a.allocate(id) {
		a.t.Fatalf("no place for %s in %v", id, a)
	}
}

func (a *standIn) await(what string, done func() bool) {
	a.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			a.t.Fatalf("waited in vain for %s; the GameServer is %v", what, a)
		}
	}
}

// until is await with the stand-in locked.
func (a *standIn) until(what string, done func() bool) {
	a.t.Helper()
	a.await(what, func() (ok bool) {
		a.with(func() { ok = done() })
		return ok
	})
}

func (a *standIn) shows(want string) {
	a.t.Helper()
	a.await(want, func() bool { return a.String() == want })
}

func (a *standIn) count(route string) (n int) {
	a.with(func() { n = a.calls[route] })
	return n
}

func (a *standIn) hears(route string, more int) {
	a.t.Helper()
	want := a.count(route) + more
	a.await(route, func() bool { return a.count(route) >= want })
}

// settle returns when Run has acted on the GameServer as it now is.
func (a *standIn) settle() {
	a.t.Helper()
	a.hears("GET /gameserver", 3)
}

func (p *pod) match(id string) (m *server.Match) {
	p.t.Helper()
	p.await("match "+id, func() bool {
		m = p.server.Match(id)
		return m != nil
	})
	return m
}

func (p *pod) returns() error {
	p.t.Helper()
	p.await("Run to return", func() bool { return len(p.result) > 0 })
	return <-p.result
}

func (p *pod) hasStarted(want string) {
	p.t.Helper()
	var ids []string
	p.with(func() {
		for _, a := range p.started {
			ids = append(ids, a.ID)
		}
	})
	if got := fmt.Sprint(ids); got != want {
		p.t.Fatalf("started %s, want %s", got, want)
	}
}
