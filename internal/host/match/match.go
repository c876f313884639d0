// Package match is one match on the server: its world, its seats, and what
// each is sent. It has no goroutine and no clock. Packages server and gametest
// call Tick, and every method belongs to the goroutine that does.
package match

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math/bits"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/game/recording"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// Config describes a match.
type Config struct {
	ID       string
	Settings afterblow.Settings
	// Log is silent by default.
	Log *slog.Logger
	// Closed is told of each seated connection that ends.
	Closed func(*transport.CloseError)
	// Mistake, if set, is told of each of the game's mistakes that is logged.
	Mistake func(system, cause string)
	// Recorder, if set, records the match. The caller closes it.
	Recorder *record.Writer
	// Origin is where the snapshot and command counters start.
	Origin uint32
}

// Match is a running match.
type Match struct {
	config Config
	game   *compile.Game
	rules  *rules.Rules
	core   engine.Core
	world  *systems.World
	seats  []*seat
	stats  afterblow.Stats

	// Settings, in ticks.
	stallLimit, rewindCap, maxDelay, silence, grace int

	// number is the latest snapshot's, and sinceSend the ticks since.
	number    uint32
	sinceSend int
	replicator

	reader wire.Reader
}

// New starts a match, which runs the constructors of the game's systems.
func New(g *compile.Game, config Config) (*Match, error) {
	s := &config.Settings
	s.MaxPlayers, s.SnapshotBytes = cmp.Or(s.MaxPlayers, 16), cmp.Or(s.SnapshotBytes, 1100)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	m := &Match{
		config: config, game: g, rules: g.Rules, number: config.Origin,
		stallLimit: g.Ticks(cmp.Or(s.StallLimit, 250*time.Millisecond)),
		rewindCap:  g.Ticks(cmp.Or(s.RewindCap, min(500*time.Millisecond, g.Duration(wire.MaxViewSpan*g.SendEvery)))),
		maxDelay:   max(g.Ticks(cmp.Or(s.MaxDelay, 250*time.Millisecond)), 2*g.SendEvery),
		silence:    g.Ticks(cmp.Or(s.Silence, 10*time.Second)),
		grace:      g.Ticks(cmp.Or(s.Grace, 30*time.Second)),
	}
	if err := m.check(); err != nil {
		return nil, fmt.Errorf("afterblow: Settings: %w", err)
	}
	m.core = engine.Core{
		Rules: g.Rules, Server: true, Tick: g.TickOf(m.number), Rewind: uint8(s.Rewind), Every: s.Every,
		Receive: m.receiveAll, Replicate: m.replicateAll, Report: m.report,
		// History outlasts the cap by a few lost snapshots.
		HistoryTicks: 1 << bits.Len(uint(m.rewindCap+8*g.SendEvery)),
	}
	m.world = g.Schedule.Start(&m.core)
	if config.Recorder != nil {
		if err := m.record((*recording.Writer)(config.Recorder)); err != nil {
			return nil, fmt.Errorf("afterblow: %w", err)
		}
	}
	return m, nil
}

func (m *Match) report(system, cause string) {
	m.config.Log.Error("a mistake in the game's code", "system", system, "cause", cause)
	if m.config.Mistake != nil {
		m.config.Mistake(system, cause)
	}
}

func (m *Match) record(w *recording.Writer) error {
	m.core.Caller().Running = "recorder"
	m.world.OnJudge(w.Judge)
	m.core.Replicate = func() {
		w.Tick()
		m.replicateAll()
	}
	return w.Begin(&m.core, m.config.ID, m.config.Log)
}

func (m *Match) check() error {
	s, r := m.config.Settings, m.rules
	longest := r.Duration(wire.MaxViewSpan * r.SendEvery)
	switch {
	case min(s.RewindCap, s.MaxDelay, s.StallLimit, s.Silence, s.Grace) < 0 || s.MaxPlayers < 0:
		return errors.New("a duration or MaxPlayers is negative")
	case s.Rewind > systems.NoRewind:
		return fmt.Errorf("there is no rewind mode %d", s.Rewind)
	case s.Every < 0 || s.Every > 64:
		return fmt.Errorf("the N of every-Nth rewind must lie from 1 to 64, not %d", s.Every)
	case max(s.RewindCap, s.MaxDelay) > longest:
		return fmt.Errorf("the rewind cap and MaxDelay may span %d sends, which is %v in this game", wire.MaxViewSpan, longest)
	case s.StallLimit > time.Second:
		return fmt.Errorf("StallLimit may be up to 1s, not %v", s.StallLimit)
	case s.SnapshotBytes < smallestSnapshot || s.SnapshotBytes > 1<<17:
		return fmt.Errorf("SnapshotBytes must lie from %d to %d, not %d", smallestSnapshot, 1<<17, s.SnapshotBytes)
	}
	for i, k := range r.Kinds.All {
		if k.Rig != nil && !k.Animated() && s.Rewind != systems.Capsule {
			return fmt.Errorf("the rig of kind %q has no clips, so only capsule rewind can judge it", r.Kinds.Names[i])
		}
	}
	return nil
}

// Tick runs one tick. It panics if the game's code does, and Core().Caller()
// then names the culprit.
func (m *Match) Tick() {
	m.stats.Ticks++
	m.core.Simulation.Step()
}

// World returns the match's world.
func (m *Match) World() *systems.World { return m.world }

// Core returns the match's side of the seam. Its Ended field says that the
// game is over, and that the caller should Close.
func (m *Match) Core() *engine.Core { return &m.core }

// Seats returns how many players there are, dropped ones included.
func (m *Match) Seats() int { return len(m.seats) }

// Links reports the figures of each connection.
func (m *Match) Links(each func(transport.Stats)) {
	for _, s := range m.seats {
		if s.conn != nil {
			each(s.conn.Stats())
		}
	}
}

// Stats returns the counts so far.
func (m *Match) Stats() afterblow.Stats {
	s := m.Counts()
	s.SystemTime = m.game.SystemTimes(m.core.SystemTime)
	return s
}

// Counts is Stats without the SystemTime, and allocates nothing.
func (m *Match) Counts() afterblow.Stats {
	s, c := m.stats, &m.core.Counters
	s.Mistakes = m.core.Caller().Mistakes
	s.StageTime, s.Refusals, s.Activations, s.ComboSteps = c.StageTime, c.Refusals, c.Activations, c.ComboSteps
	s.Shots, s.ShotsClamped, s.PoseEvaluations = c.Shots, c.ShotsClamped, c.PoseEvaluations
	s.RewindTime = time.Duration(c.RewindTicks * float64(time.Second) / float64(m.rules.TickRate))
	for _, seat := range m.seats {
		if seat.conn != nil {
			s.Players++
		}
	}
	s.Dropped = len(m.seats) - s.Players
	return s
}

// Close sends each player the game's last messages, then why the match has
// ended. It runs none of the game's code, so it is safe after a panic.
func (m *Match) Close(code transport.Code, reason string) {
	if m.config.Recorder != nil {
		(*recording.Writer)(m.config.Recorder).End()
	}
	for _, s := range m.seats {
		if s.conn != nil {
			m.sendEvents(s, m.number+1, true)
			s.disconnect(code, reason)
		}
	}
	m.seats = nil
}

// receiveAll opens the input stage.
func (m *Match) receiveAll() {
	for i := 0; i < len(m.seats); i++ {
		s := m.seats[i]
		if s.poll(); s.leaving {
			m.seats = slices.Delete(m.seats, i, i+1)
			i--
			m.config.Log.Info("player left", "player", s.player, "name", s.name)
			m.core.Simulation.Leave(s.player)
		}
	}
}
