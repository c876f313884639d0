// Package seats is the players' side of a match: admission, connections, the
// command clock and the checks on a view. A seat outlasts its connection.
package seats

import (
	"log/slog"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/internal/base/prefetch"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/replication"
	"github.com/afterblow/afterblow/transport"
)

// Config describes a match's seats.
type Config struct {
	// ID is the match's, which resume tokens carry.
	ID string
	// Settings has its defaults filled in.
	Settings afterblow.Settings
	Log      *slog.Logger
	// Closed, if set, is told of each seated connection that ends.
	Closed func(*transport.CloseError)
	// Origin is where the command counters start, in sends.
	Origin uint32
}

// Table is the seats of one match.
type Table struct {
	config Config
	sim    engine.Simulation
	core   *engine.State
	// news is this tick's.
	news       []engine.News
	rules      *rules.Rules
	replicator *replication.Replicator
	stats      *afterblow.Stats
	seats      []*seat
	revisions  []revision // oldest first

	// Settings, in ticks.
	stallLimit, rewindCap, maxDelay, silence, grace, retuneGrace int

	reader  wire.Reader
	encoder wire.Encoder
}

// New returns an empty table, which counts into stats.
func New(sim engine.Simulation, replicator *replication.Replicator, config Config, stats *afterblow.Stats) *Table {
	core := sim.State()
	r, s := core.Rules, &config.Settings
	return &Table{
		config: config, sim: sim, core: core, news: make([]engine.News, 0, 16), rules: r, replicator: replicator, stats: stats,
		stallLimit: r.Ticks(s.StallLimit), rewindCap: r.Ticks(s.RewindCap), maxDelay: max(r.Ticks(s.MaxDelay), 2*r.SendEvery),
		silence: r.Ticks(s.Silence), grace: r.Ticks(s.Grace), retuneGrace: r.Ticks(s.RetuneGrace),
	}
}

// Len returns how many players there are, dropped ones included.
func (t *Table) Len() int { return len(t.seats) }

// Spectators returns how many are watching.
func (t *Table) Spectators() int { return t.replicator.Playbacks.Spectators() }

// Conns visits the connection of each player who has one.
func (t *Table) Conns(each func(transport.Conn)) {
	for _, s := range t.seats {
		if s.conn != nil {
			each(s.conn)
		}
	}
}

// Receive reads what every client has sent, and frees the seats given up.
func (t *Table) Receive() engine.Input {
	began := time.Now()
	clear(t.news)
	t.news = t.news[:0]
	t.prefetch()
	for i := 0; i < len(t.seats); i++ {
		s := t.seats[i]
		if s.poll(); s.leaving {
			t.seats = slices.Delete(t.seats, i, i+1)
			i--
			t.config.Log.Info("player left", "player", s.player, "name", s.name)
			t.news = append(t.news, engine.News{Player: s.player, Left: true})
			s.Release()
		}
	}
	return engine.Input{Began: began, News: t.news, Sending: t.replicator.Sending()}
}

// prefetch asks for each seat, and for the command that it runs next.
func (t *Table) prefetch() {
	for _, s := range t.seats {
		prefetch.Value(s)
	}
	for _, s := range t.seats {
		prefetch.Value(s.buffer)
	}
	for _, s := range t.seats {
		prefetch.Value(s.buffer.At(s.ran + 1))
	}
}

// Due ends a tick, and reports whether to call Send. It runs the game's rules of
// interest, which Send does not.
func (t *Table) Due() bool {
	if !t.replicator.Advance(len(t.seats)) {
		return false
	}
	for _, s := range t.seats {
		if s.conn != nil {
			t.replicator.Ask(&s.Peer)
		}
	}
	return true
}

// Send sends every connected seat its events and a snapshot.
func (t *Table) Send() {
	t.replicator.Track()
	for _, s := range t.seats {
		if s.conn != nil {
			t.replicator.Send(&s.Peer, s.header(), s.viewed)
		}
	}
	t.replicator.Finish()
}

// Close sends each player the game's last messages, and ends its connection.
func (t *Table) Close(code transport.Code, reason string) {
	for _, s := range t.seats {
		if s.conn != nil {
			t.replicator.Flush(&s.Peer)
			s.disconnect(code, reason)
		}
	}
	t.seats = nil
	t.replicator.Playbacks.Dismiss(code, reason)
}
