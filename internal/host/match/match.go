// Package match is one match on the server: it joins a world to its seats and
// their replication. It has no goroutine and no clock. Packages server and
// gametest call Tick, and every method belongs to the goroutine that does.
package match

import (
	"cmp"
	"fmt"
	"log/slog"
	"math/bits"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/game/recording"
	"github.com/afterblow/afterblow/internal/host/replication"
	"github.com/afterblow/afterblow/internal/host/seats"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// Config describes a match.
type Config struct {
	ID       string
	Settings afterblow.Settings
	// Setup is for afterblow.Setup.
	Setup any
	// Log is silent by default.
	Log *slog.Logger
	// Closed is told of each seated connection that ends.
	Closed func(*transport.CloseError)
	// Mistake, if set, is told of each of the game's mistakes that is logged.
	Mistake func(system, cause string)
	// Recorder, if set, records the match. The caller closes it.
	Recorder *record.Writer
	// Tuning, if set, has the numbers to start with, in place of the game's own.
	Tuning *compile.Tuning
	// Origin is where the snapshot and command counters start, and EntityOrigin where the IDs do.
	Origin, EntityOrigin uint32
	// Throng, unless it is zero, is the most players in one view who are all sent at the full rate. A pack of monsters is twice that.
	Throng int
}

// Match is a running match.
type Match struct {
	config Config
	game   *compile.Game
	sim    engine.Simulation
	core   *engine.State
	world  *systems.World
	seats  *seats.Table
	stats  afterblow.Stats
	tuning *compile.Tuning
}

// New starts a match, which runs the constructors of the game's systems.
func New(g *compile.Game, config Config) (*Match, error) {
	if err := check(config.Settings, g.Rules); err != nil {
		return nil, fmt.Errorf("afterblow: Settings: %w", err)
	}
	s := withDefaults(config.Settings, g.Rules)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	m := &Match{config: config, game: g}
	setup := engine.Setup{
		Rules: g.Rules, Server: true, TickOrigin: g.TickOf(config.Origin), Rewind: uint8(s.Rewind), Every: s.Every, Report: m.report,
		Level: uint8(g.Levels.Index[s.Level]), BodyCap: g.Ticks(s.BodyCap), WaitCap: g.Ticks(s.WaitCap), EntityOrigin: config.EntityOrigin,
		Value: config.Setup,
		// History outlasts the cap by a few lost snapshots.
		HistoryTicks: 1 << bits.Len(uint(g.Ticks(s.RewindCap)+(8+engine.MaxEntityDelay)*g.SendEvery)),
	}
	if m.tuning = cmp.Or(config.Tuning, g.Tuning); m.tuning != nil {
		setup.Rules = new(rules.Rules)
		setup.Rules.Adopt(m.tuning.Rules, 0)
	}
	m.world, m.sim = g.Schedule.Start(setup)
	m.core = m.sim.State()
	replicator := replication.New(m.sim, m.world, s, config.Origin, &m.stats)
	replicator.Throng = config.Throng
	m.seats = seats.New(m.sim, replicator,
		seats.Config{ID: config.ID, Settings: s, Log: config.Log, Closed: config.Closed, Origin: config.Origin}, &m.stats)
	if config.Recorder != nil {
		if err := m.record((*recording.Writer)(config.Recorder)); err != nil {
			return nil, fmt.Errorf("afterblow: %w", err)
		}
	}
	if m.tuning != nil {
		m.announce()
	}
	return m, nil
}

// Retune takes other numbers, between ticks. It does nothing for nil, or those that it has.
func (m *Match) Retune(t *compile.Tuning) {
	if t == nil || t == m.tuning {
		return
	}
	same := slices.Equal(t.Numbers, m.tuning.Numbers)
	if m.tuning = t; !same {
		m.stats.Retunes++
		m.core.Rules.Adopt(t.Rules, m.core.Rules.Revision+1)
		m.announce()
	}
}

func (m *Match) announce() {
	if m.seats.Retune(m.tuning.Numbers); m.config.Recorder != nil {
		(*recording.Writer)(m.config.Recorder).Retune(m.tuning.Named)
	}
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
	return w.Begin(m.sim, m.config.ID, m.config.Log)
}

// Arrival is a greeted client whose right to join has been checked.
type Arrival = seats.Arrival

// Admit seats a client, between ticks, and runs the game's roster hooks. The
// caller closes the connection with the refusal, if there is one.
func (m *Match) Admit(conn transport.Conn, a Arrival) *transport.CloseError {
	return m.seats.Admit(conn, a)
}

// Tick runs one tick: receive, step, record, send. It panics if the game's code does, and State().Caller()
// then names the culprit.
func (m *Match) Tick() {
	m.stats.Ticks++
	m.sim.Tick(m.seats.Receive())
	// The recorder comes after the last of the game's code, and before Send empties the events.
	due := m.seats.Due()
	if m.config.Recorder != nil {
		(*recording.Writer)(m.config.Recorder).Tick()
	}
	if due {
		m.seats.Send()
	}
	m.sim.EndTick()
}

// World returns the match's world.
func (m *Match) World() *systems.World { return m.world }

// State returns its entities and counters.
func (m *Match) State() *engine.State { return m.core }

// Output returns what the next send will have. Its Ended field says that the game is over, and
// that the caller should Close.
func (m *Match) Output() *engine.Output { return m.sim.Output() }

// Result returns what the game last gave to afterblow.SetResult.
func (m *Match) Result() any { return ecs.Resource[engine.MatchData](m.world.Entities()).Result }

// Seats returns how many players there are, dropped ones included.
func (m *Match) Seats() int { return m.seats.Len() }

// Spectators returns how many are watching.
func (m *Match) Spectators() int { return m.seats.Spectators() }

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
	s.RewindTime = time.Duration(c.RewindTicks * float64(time.Second) / float64(m.game.TickRate))
	m.seats.Conns(func(transport.Conn) { s.Players++ })
	s.Dropped, s.Spectators = m.seats.Len()-s.Players, m.seats.Spectators()
	return s
}

// Close sends each player the game's last messages, then why the match has
// ended. It runs none of the game's code, so it is safe after a panic.
func (m *Match) Close(code transport.Code, reason string) {
	if m.config.Recorder != nil {
		(*recording.Writer)(m.config.Recorder).End()
	}
	m.seats.Close(code, reason)
}
