package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// ErrMatchEnded is returned by [Match.Do] once the match is over.
var ErrMatchEnded = errors.New("the match has ended")

// PanicError is a panic in a game's code. It ends the match, whose players get
// client.ErrMatchCrashed and none of this.
type PanicError struct {
	// System is the name of the system that was running, or that added the hook.
	System       string
	Value, Stack string
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic in %q: %s", e.System, e.Value) }

// MatchConfig describes a match. The zero value works.
type MatchConfig struct {
	// ID is what tickets name: up to 128 bytes of printable UTF-8. The default
	// is random. Servers that share a TicketKey should not share IDs.
	ID       string
	Settings afterblow.Settings
	// Setup is a value of the game's own type, or a json.RawMessage of one, which its
	// systems read with afterblow.Setup.
	Setup any
	// EmptyTimeout ends the match once it has had no player for so long, active
	// or dropped. Zero is never. Time stands still in such a match, and it
	// takes no CPU.
	EmptyTimeout time.Duration
	// Recorder, if set, records the match. The server closes it, also if the
	// match does not start.
	Recorder *record.Writer
}

// Match is one world and its players.
type Match struct {
	server *Server
	id     string
	config MatchConfig
	// log waits for its handler. The tick's own lines go by way of tickLog.
	log     *slog.Logger
	tickLog logQueue

	// calls run between ticks. It has no buffer, so a call that was sent has begun.
	calls chan func()
	// wake is signalled after a change to draining or ending.
	wake     chan struct{}
	draining atomic.Bool
	ending   atomic.Pointer[transport.CloseError]
	done     chan struct{}
	err      error // set before done is closed

	concluding sync.Once
	concluded  chan struct{}
	result     Result // set before concluded is closed

	// busy is the server's age when the match last began some work, plus one,
	// or zero while it is parked.
	busy atomic.Int64
	// full is set by a refusal for want of a seat, until one is free.
	full atomic.Bool

	mu    sync.Mutex // the match's goroutine only tries it, but for the last time
	shown tally

	// Only the match's goroutine touches these.
	inner     *match.Match
	counted   tally
	links     []link
	fullAt    int
	abandoned bool
}

func newMatch(s *Server, config MatchConfig) (m *Match, err error) {
	id := cmp.Or(config.ID, rand.Text())
	switch {
	case len(id) > 128 || !utf8.ValidString(id) || strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return nil, fmt.Errorf("server: the match ID %.128q is not up to 128 bytes of printable UTF-8", id)
	case config.EmptyTimeout < 0:
		return nil, errors.New("server: EmptyTimeout is negative")
	}
	m = &Match{
		server: s, id: id, config: config, log: s.log.With("match", id),
		calls: make(chan func()), wake: make(chan struct{}, 1), done: make(chan struct{}), concluded: make(chan struct{}),
	}
	defer func() {
		if value := recover(); value != nil {
			m, err = nil, m.blame("the constructor of a system", value)
		}
	}()
	m.inner, err = match.New(s.game, match.Config{
		ID: id, Settings: config.Settings, Setup: config.Setup, Recorder: config.Recorder, Closed: m.counted.closed, Tuning: s.tuning.Load(),
		Log: slog.New(relay{m.log.Handler(), &m.tickLog}),
	})
	return m, err
}

func (m *Match) blame(system string, value any) *PanicError {
	e := &PanicError{System: system, Value: fmt.Sprint(value), Stack: string(debug.Stack())}
	m.log.Error("match crashed", "system", e.System, "panic", e.Value, "stack", e.Stack)
	return e
}

// run is the match's goroutine.
func (m *Match) run() {
	defer m.finish()
	defer func() {
		if value := recover(); value != nil {
			m.err = m.blame(m.inner.State().Caller().Running, value)
			m.counted.MatchesCrashed++
			m.ending.Store(&transport.CloseError{Code: wire.CodeCrashed})
		}
	}()
	for m.park() {
		m.play()
	}
}

// over reports whether the match should end now.
func (m *Match) over() bool { return m.ending.Load() != nil || m.inner.Output().Ended }

func (m *Match) end(code transport.Code) {
	m.ending.CompareAndSwap(nil, &transport.CloseError{Code: code})
	m.nudge()
}

func (m *Match) nudge() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

func (m *Match) finish() {
	m.busy.Store(0)
	m.end(wire.CodeEnded)
	why, reason, value := m.ending.Load(), Finished, m.inner.Result()
	switch {
	case why.Code == wire.CodeCrashed:
		reason = Crashed
	case m.inner.Output().Ended: // even at a drain's deadline
		why = &transport.CloseError{Code: wire.CodeEnded}
	case why.Code == wire.CodeShutdown:
		reason = Shutdown
	case m.abandoned:
		reason = Abandoned
	}
	if why.Code == wire.CodeShutdown && m.inner.Seats() > 0 {
		m.err = ErrDraining
	}
	m.inner.Close(why.Code, "")
	m.readLinks()
	m.counted.recent = window{}
	m.mu.Lock()
	m.show()
	m.mu.Unlock()
	if m.config.Recorder != nil {
		if err := m.config.Recorder.Close(); err != nil {
			m.log.Error("the recording is incomplete", "err", err)
			m.err = errors.Join(m.err, err)
		}
	}
	m.tickLog.flush()
	m.log.Info("match ended", "reason", string(reason), "ticks", m.counted.Ticks)
	m.inner, m.links = nil, nil
	m.conclude(reason, value)
	m.server.retire(m)
	close(m.done)
}

// ID returns the match's ID.
func (m *Match) ID() string { return m.id }

// Do runs f between two ticks, on the match's goroutine, and waits for it. f
// may do whatever a server system may, and a panic in it ends the match. A
// system must not call Do. The context bounds only the wait for f to begin.
func (m *Match) Do(ctx context.Context, f func(*systems.World)) error {
	return m.call(ctx, func() {
		m.inner.State().Caller().Running = "Match.Do"
		f(m.inner.World())
	})
}

func (m *Match) call(ctx context.Context, f func()) error {
	returned := make(chan struct{})
	select {
	case m.calls <- func() { f(); close(returned) }:
	case <-m.done:
		return ErrMatchEnded
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-returned:
	case <-m.done:
	}
	// f may have returned and then the match ended.
	select {
	case <-returned:
		return nil
	default:
		return errors.Join(ErrMatchEnded, m.err)
	}
}

// End ends the match before its next tick, as systems.World.End does from
// inside. Its players get client.ErrMatchEnded. It does not wait: see Done.
func (m *Match) End() { m.end(wire.CodeEnded) }

// Drain waits until the game ends the match, or its last player has gone.
// Meanwhile only a ticket or a resume gets a seat. When the context is done it
// ends the match, whose players get client.ErrShuttingDown, and returns the
// context's error.
func (m *Match) Drain(ctx context.Context) error {
	m.draining.Store(true)
	m.nudge()
	select {
	case <-m.done:
		return nil
	case <-ctx.Done():
	}
	m.end(wire.CodeShutdown)
	for !m.stuck() {
		select {
		case <-m.done:
			if errors.Is(m.err, ErrDraining) {
				return ctx.Err()
			}
			return nil
		case <-time.After(time.Second):
		}
	}
	m.log.Error("abandoning a match that is stuck")
	m.conclude(Crashed, nil)
	return ctx.Err()
}

// Done is closed once the match has ended and its recording is written.
func (m *Match) Done() <-chan struct{} { return m.done }

// Err returns nil while the match runs, and after an ordinary end. Otherwise
// it holds a [*PanicError], [ErrDraining] if a deadline sent players away, or
// the recorder's error.
func (m *Match) Err() error {
	select {
	case <-m.done:
		return m.err
	default:
		return nil
	}
}

// Stats returns the match's counts, as of its last tick.
func (m *Match) Stats() afterblow.Stats {
	t := m.read()
	t.SystemTime = m.server.game.SystemTimes(t.systemTime)
	return t.Stats
}
