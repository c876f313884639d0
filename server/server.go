// Package server runs matches, each on a goroutine of its own, and seats the
// players that connect to it.
//
//   - Start: [New], [Server.StartMatch], then [Server.Serve] with a listener
//     from package transport/quic.
//   - Say who may join: [Ticket], or Config.Open.
//   - Give a match data, and get its result: MatchConfig.Setup and Config.OnResult.
//   - Reach into a running match: [Match.Do].
//   - Change a game's numbers while it runs: [Server.Retune].
//   - Stop: [Server.Drain] lets matches finish, and [Server.Close] does not.
//   - Watch: [Server.Stats], [Server.Healthy], [Server.Ready], or package
//     server/metrics.
//   - Group players into matches: package lobby.
//   - Run in a Kubernetes fleet: package server/agones.
//
// Every method is safe from any goroutine. A panic in a game's code ends that
// match alone: see [PanicError].
package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/internal/game/compile"
)

// Why a match was not started.
var (
	ErrDraining    = errors.New("the server is shutting down")
	ErrOverloaded  = errors.New("the server is overloaded")
	ErrMatchExists = errors.New("a match with that ID is running")
)

// Config describes a server. It needs Game, and TicketKey or Open.
type Config struct {
	Game *afterblow.Game
	// TicketKey verifies tickets. It is a secret of at least 32 bytes, shared
	// with whatever calls [Ticket.Sign].
	TicketKey []byte
	// TicketAudience, if set, refuses any ticket whose "aud" does not name it.
	// Set it wherever the key signs for more than one service.
	TicketAudience string
	// Open lets in anyone who has no ticket, to the oldest match that has a
	// free seat.
	Open bool
	// MaxMatches refuses more with ErrOverloaded. Zero is no limit.
	MaxMatches int
	// OnResult is called exactly once for each match that started, however it ends. It runs
	// after the players have been told, and holds up only that match's Done, and so a drain.
	OnResult func(Result)
	// Logger is slog.Default by default. No tick waits for it.
	Logger *slog.Logger
}

// Server hosts the matches of one game.
type Server struct {
	config Config
	game   *compile.Game
	tuning atomic.Pointer[compile.Tuning] // the newest
	log    *slog.Logger
	// epoch is the origin of every match's deadlines, so that those of one phase wake together.
	epoch  time.Time
	phases phases

	tickets     ticketBook
	greetings   chan struct{} // one for each connection that has no seat yet
	logRefusals rate.Sometimes

	// running ends once the server is draining and has no match left.
	running context.Context
	stop    context.CancelFunc

	mu       sync.Mutex
	matches  []*Match // oldest first
	draining bool
	// past is what ended matches did, and the server's own counts.
	past  tally
	ended map[Reason]uint64
}

// New checks the game and the configuration. It starts nothing.
func New(config Config) (*Server, error) {
	g, err := compile.New(config.Game)
	if err != nil {
		return nil, err
	}
	switch g.PrepareSight(); {
	case len(config.TicketKey) == 0 && !config.Open:
		return nil, errors.New("server: give Config a TicketKey, or set Open to let anyone in")
	case len(config.TicketKey) == 0 && config.TicketAudience != "":
		return nil, errors.New("server: TicketAudience needs a TicketKey")
	case config.MaxMatches < 0:
		return nil, errors.New("server: MaxMatches is negative")
	case len(config.TicketKey) > 0:
		if err := checkKey(config.TicketKey); err != nil {
			return nil, err
		}
	}
	s := &Server{
		config: config, game: g, log: cmp.Or(config.Logger, slog.Default()), epoch: time.Now(), ended: map[Reason]uint64{},
		tickets:   ticketBook{key: bytes.Clone(config.TicketKey), audience: config.TicketAudience, spent: map[string]time.Time{}},
		greetings: make(chan struct{}, maxGreetings), logRefusals: rate.Sometimes{First: 100, Interval: time.Second},
	}
	s.tuning.Store(g.Tuning)
	for _, warning := range g.Warnings {
		s.log.Warn("the game may have a mistake", "cause", warning)
	}
	s.running, s.stop = context.WithCancel(context.Background())
	return s, nil
}

// StartMatch runs the constructors of the game's systems, and opens the match
// to players. Besides a mistake in the configuration, the error may be
// [ErrDraining], [ErrOverloaded], [ErrMatchExists] or a [*PanicError].
func (s *Server) StartMatch(config MatchConfig) (*Match, error) {
	m, err := s.startMatch(config)
	if err == nil {
		m.log.Info("match started")
		return m, nil
	}
	if errors.Is(err, ErrOverloaded) || errors.Is(err, ErrDraining) {
		s.log.Warn("match refused", "match", config.ID, "err", err)
	}
	s.count(func(t *tally) { t.MatchesRefused++ })
	if config.Recorder != nil {
		_ = config.Recorder.Close() // nothing was recorded
	}
	return nil, err
}

func (s *Server) startMatch(config MatchConfig) (*Match, error) {
	// Asked twice: to spare the constructors, and because they run unlocked.
	s.mu.Lock()
	err := s.vacancy(config.ID)
	s.mu.Unlock()
	if err != nil {
		return nil, err
	}
	m, err := newMatch(s, config)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.vacancy(m.id); err != nil {
		return nil, err
	}
	s.matches = append(s.matches, m)
	s.past.MatchesStarted++
	go m.run()
	return m, nil
}

// vacancy returns why a match cannot start now. The caller holds mu.
func (s *Server) vacancy(id string) error {
	var ticks, late int
	for _, m := range s.matches {
		if m.id == id {
			return fmt.Errorf("%w: %q", ErrMatchExists, id)
		}
		recent := m.read().recent
		ticks, late = ticks+recent.ticks, late+recent.late
	}
	switch {
	case s.draining:
		return ErrDraining
	case s.config.MaxMatches > 0 && len(s.matches) >= s.config.MaxMatches:
		return fmt.Errorf("%w: it has its limit of %d matches", ErrOverloaded, s.config.MaxMatches)
	case float64(late) > overloadShare*float64(ticks):
		return fmt.Errorf("%w: %d of the last %d ticks were late", ErrOverloaded, late, ticks)
	}
	return nil
}

// Ready returns nil if the server would start a match, or else [ErrDraining]
// or [ErrOverloaded]. It is overloaded at Config.MaxMatches, and while over a
// tenth of the ticks of the last two seconds began more than a tick late.
func (s *Server) Ready() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.vacancy("")
}

// Healthy returns an error if a match that has players has begun no tick for
// three seconds.
func (s *Server) Healthy() error {
	for _, m := range s.Matches() {
		if m.stuck() {
			return fmt.Errorf("match %q has not ticked for over %v", m.id, stuckAfter)
		}
	}
	return nil
}

// Game returns Config.Game.
func (s *Server) Game() *afterblow.Game { return s.config.Game }

// Matches returns the running matches, oldest first.
func (s *Server) Matches() []*Match {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.matches)
}

// Match returns a running match, or nil.
func (s *Server) Match(id string) *Match {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.matches, func(m *Match) bool { return m.id == id }); i >= 0 {
		return s.matches[i]
	}
	return nil
}

func (s *Server) retire(m *Match) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.past.add(new(m.read()))
	if s.matches = slices.DeleteFunc(s.matches, func(o *Match) bool { return o == m }); s.draining && len(s.matches) == 0 {
		s.stop()
	}
}

// Drain refuses new matches for good, and drains each running one: see
// [Match.Drain]. It returns once they have all ended, with the context's error
// if that cut any short.
func (s *Server) Drain(ctx context.Context) (err error) {
	s.mu.Lock()
	matches, first := slices.Clone(s.matches), !s.draining
	s.draining = true
	s.mu.Unlock()
	if first && len(matches) > 0 {
		s.log.Info("draining", "matches", len(matches))
	}
	results := make(chan error)
	for _, m := range matches {
		go func() { results <- m.Drain(ctx) }()
	}
	for range matches {
		err = cmp.Or(<-results, err)
	}
	s.stop()
	return err
}

// Close is Drain with no time to finish. Close the listeners after it, so that
// the players hear why they were sent away.
func (s *Server) Close() {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_ = s.Drain(ctx)
}

// Done is closed once the server has drained.
func (s *Server) Done() <-chan struct{} { return s.running.Done() }
