// Package agones runs a [server.Server] as an Agones GameServer, through the
// REST API of the sidecar in its pod.
//
//   - To follow the GameServer's life from Ready to Shutdown, call [Run] once
//     the server listens.
//   - To start matches from a lobby or a backend, use an [Allocator].
//   - To choose each match's settings, set [Config.Match].
//   - To let players verify a generated certificate, set [Config.Pin], and have
//     the matchmaker read [PinAnnotation].
//
// An allocation names its match by adding an ID, or an Allocator's request, to the
// GameServer's list "matches", and takes a place by incrementing the counter "matches". Run gives
// both back when the match ends, and keeps the counter "players". A GameServer
// without the list hosts one match, whose ID is the GameServer's name.
//
// docs/deploy has a Fleet, an allocation and a lobby to go with it.
package agones

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/afterblow/afterblow/internal/base/delay"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/allocation"
)

// PortVariable is the environment variable in which Agones gives the sidecar's
// port. A program that finds it set is running under Agones.
const PortVariable = "AGONES_SDK_HTTP_PORT"

// PinAnnotation holds [Config.Pin]'s value on the GameServer, and so in the
// reply to an allocation.
const PinAnnotation = "agones.dev/sdk-" + pinKey

const (
	pinKey     = "pin"
	matchesKey = "matches"
	playersKey = "players"

	// retiredLabel is the Fleet's allocationOverflow.
	retiredLabel = "afterblow-retired"

	shutdownTries = 10
)

// Config describes a GameServer. The zero value works.
type Config struct {
	// Port is the sidecar's, on localhost. The default is from [PortVariable].
	Port int
	// Pin returns the hash of the server's certificate: give it
	// quic.Listener.Pin, or Pins if browsers join. It is called often, and a
	// change is published.
	Pin func() string
	// Match turns an allocation into a match, or refuses it with an error. It
	// is called once for each, on Run's goroutine, so other allocations wait for
	// it. The ID that it returns is ignored. An EmptyTimeout of zero becomes two
	// minutes, so that a match that nobody joins does not hold its place for ever.
	Match func(Allocation) (server.MatchConfig, error)
	// MaxMatches is how many matches are offered at once. The default, and the
	// most, is the capacity of the list "matches".
	MaxMatches int
	// RetireTimeout is how long matches may run on once an update or a scale-down has
	// labelled the GameServer "afterblow-retired". The default is two hours. Drain is then
	// called, once, on a goroutine of its own. The default is Server.Close.
	RetireTimeout time.Duration
	Drain         func()
	// Logger defaults to slog.Default.
	Logger *slog.Logger

	period time.Duration // of health, polls and retries; tests shorten it
}

// Allocation is a matchmaker's request for one match.
type Allocation struct {
	// ID is the match's, as its tickets name it.
	ID string
	// Request is an [Allocator]'s, which is applied to whatever Config.Match returns.
	allocation.Request
	// Labels and Annotations are the GameServer's when the allocation was first
	// seen. Allocations share them: a key keeps an earlier one's value until it
	// is set again, and may already have a later one's.
	Labels, Annotations map[string]string
}

// Run tells Agones that s is ready, and starts a match for each allocation. It
// reports health twice a second while s.Healthy returns nil, and offers no places
// while s.Ready does not, or once it is retired. It waits for a sidecar that is late or restarting.
//
// Once s has drained or closed, and an Allocator has taken each result that it
// asked for, or has been out of reach for ten minutes, Run says Shutdown and returns nil, or an error
// if the sidecar stays out of reach for ten more tries. Run itself drains s when
// the last allocated match has ended, so the program should exit when it returns.
//
// To stop, call s.Drain. Cancelling ctx abandons the GameServer, and so must not
// be tied to SIGTERM: without reports of health, Agones would end the matches.
func Run(ctx context.Context, s *server.Server, config Config) error {
	if config.Port == 0 {
		port, err := strconv.Atoi(os.Getenv(PortVariable))
		if err != nil {
			return fmt.Errorf("agones: %s is %q, which is not a port", PortVariable, os.Getenv(PortVariable))
		}
		config.Port = port
	}
	if config.Port < 1 || config.Port > 65535 {
		return fmt.Errorf("agones: the sidecar's port is %d, which is not from 1 to 65535", config.Port)
	}
	if config.MaxMatches < 0 {
		return fmt.Errorf("agones: MaxMatches is %d, which is negative", config.MaxMatches)
	}
	if config.RetireTimeout < 0 {
		return errors.New("agones: RetireTimeout is negative")
	}
	if config.Drain == nil {
		config.Drain = s.Close
	}
	config.RetireTimeout = cmp.Or(config.RetireTimeout, 2*time.Hour)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	config.period = cmp.Or(config.period, time.Second)

	// A transport of our own, which no proxy setting of the pod's can divert.
	client := &http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()
	h := &host{
		Config:  config,
		server:  s,
		sidecar: sidecar{"http://localhost:" + strconv.Itoa(config.Port), client},
		matches: map[string]place{},
		asked:   map[request]time.Time{},
	}

	background := &h.background
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	views := make(chan *gameServer)
	background.Go(func() { h.watch(ctx, views) })
	background.Go(func() { h.reportHealth(ctx) })
	if err := h.follow(ctx, views); err != nil {
		return err
	}
	return h.shutDown(ctx)
}

// follow acts on each version of the GameServer until the server is done. The
// watch makes it prompt. The poll makes it sure: a stream can stall unnoticed,
// and the sidecar misses a change that comes just as a stream opens.
func (h *host) follow(ctx context.Context, views <-chan *gameServer) error {
	poll := time.NewTicker(h.period)
	defer poll.Stop()
	reach := trouble{log: h.Logger, what: "reading the GameServer"}
	for done := h.server.Done(); done != nil || h.reporting(); {
		select {
		case view := <-views:
			h.reconcile(ctx, view)
		case <-poll.C:
			if view, err := h.sidecar.get(ctx); reach.clear(ctx, err) {
				h.reconcile(ctx, view)
			}
		case <-done:
			done = nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (h *host) watch(ctx context.Context, views chan<- *gameServer) {
	stream := trouble{log: h.Logger, what: "watching the GameServer"}
	for again := true; again; again = delay.Sleep(ctx, h.period/4) {
		stream.clear(ctx, h.sidecar.watch(ctx, func(view *gameServer) {
			stream.clear(ctx, nil)
			select {
			case views <- view:
			case <-ctx.Done():
			}
		}))
	}
}

// reportHealth has a goroutine to itself, so that a slow Config.Match does not
// get the other matches killed.
func (h *host) reportHealth(ctx context.Context) {
	ticks := trouble{log: h.Logger, what: "the server's health check"}
	report := trouble{log: h.Logger, what: "reporting health"}
	for again := true; again; again = delay.Sleep(ctx, h.period/2) {
		if ticks.clear(ctx, h.server.Healthy()) {
			_, err := h.sidecar.call(ctx, sayHealthy)
			report.clear(ctx, err)
		}
	}
}

func (h *host) shutDown(ctx context.Context) error {
	for try := 1; ; try++ {
		_, err := h.sidecar.call(ctx, sayShutdown)
		if err == nil {
			h.Logger.Info("agones: said Shutdown")
			return nil
		}
		if try > shutdownTries || !delay.Sleep(ctx, h.period) {
			return fmt.Errorf("agones: saying Shutdown: %w", err)
		}
	}
}

// trouble logs when something that is tried over and over starts to fail, and
// when it stops.
type trouble struct {
	log     *slog.Logger
	what    string
	failing bool
}

// clear reports whether err is nil.
func (t *trouble) clear(ctx context.Context, err error) bool {
	switch {
	case err != nil && !t.failing && ctx.Err() == nil:
		t.log.Warn("agones: failing, and will try again", "what", t.what, "error", err)
	case err == nil && t.failing:
		t.log.Info("agones: working again", "what", t.what)
	}
	t.failing = err != nil
	return err == nil
}
