package server_test

import (
	"bytes"
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var key = []byte("a key of thirty-two bytes, or more")

// A match's phase tells its one system how to misbehave.
const (
	behaving uint8 = iota
	panicking
	slow    // two ticks for each
	hanging // for ten seconds, once
)

const rate = 50

var game = &afterblow.Game{Name: "test", TickRate: rate, Systems: []systems.System{{Name: "moody", Server: func(w *systems.World) func() {
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if p.Name() == "jinx" {
			panic("jinxed")
		}
		if change == systems.Joined {
			w.SpawnCharacter(systems.Spawn{Player: p})
		}
	})
	return func() {
		switch phase, _ := w.Phase(); phase {
		case panicking:
			panic("a secret of the server's")
		case slow:
			time.Sleep(2 * w.TickTime())
		case hanging:
			w.SetPhase(behaving)
			time.Sleep(10 * time.Second)
		}
	}
}}}}

// host is a server in virtual time.
type host struct {
	*server.Server
	t *testing.T

	mu  sync.Mutex
	log bytes.Buffer
}

func (h *host) Write(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.log.Write(p)
}

func (h *host) logged() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.log.String()
}

func newHost(t *testing.T, config server.Config) *host {
	t.Helper()
	h := &host{t: t}
	if config.Game, config.TicketKey = game, key; config.Logger == nil {
		config.Logger = slog.New(slog.NewTextHandler(h, nil))
	}
	var err error
	if h.Server, err = server.New(config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		h.Close()
		time.Sleep(time.Minute) // for the clients' timers, and any system that hangs
	})
	return h
}

func (h *host) start(config server.MatchConfig) *server.Match {
	h.t.Helper()
	m, err := h.StartMatch(config)
	if err != nil {
		h.t.Fatal(err)
	}
	return m
}

func (h *host) setMood(m *server.Match, phase uint8) {
	h.t.Helper()
	if err := m.Do(context.Background(), func(w *systems.World) { w.SetPhase(phase) }); err != nil {
		h.t.Fatal(err)
	}
}

func sign(t *testing.T, ticket server.Ticket) string {
	t.Helper()
	text, err := ticket.Sign(key)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// player is a client with a render loop.
type player struct {
	*client.Client
	conn transport.Conn
}

func (h *host) connect(config client.Config) (player, error) {
	near, far := transport.Pipe()
	h.ServeConn(far)
	if config.Game == nil {
		config.Game = game
	}
	c, err := client.New(near, config)
	if err != nil {
		return player{}, err
	}
	return player{c, near}, c.Wait(context.Background())
}

// seat joins without drawing, as a client that has stalled.
func (h *host) seat(m *server.Match, subject string) player {
	h.t.Helper()
	p, err := h.connect(client.Config{Ticket: sign(h.t, server.Ticket{Subject: subject, Name: subject, Match: m.ID()})})
	if err != nil {
		h.t.Fatal(err)
	}
	return p
}

func (h *host) play(m *server.Match, subject string) player {
	h.t.Helper()
	p := h.seat(m, subject)
	go func() {
		for {
			if _, err := p.Frame(ability.Input{Forward: 1}, client.View{}); err != nil {
				return
			}
			time.Sleep(time.Second / rate)
		}
	}()
	return p
}

func (p player) err() error { return p.Wait(context.Background()) }
