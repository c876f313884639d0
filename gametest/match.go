// Package gametest runs a game with real clients on a simulated link, in
// virtual time. The same seed gives the same run. It does not import testing,
// so tools and benchmarks can use it too.
//
//   - Start: [New], then [Match.Join] or [Match.Spectate].
//   - Act: [Player.Input], [Player.Press], or a bot in [Player.OnFrame].
//   - Let time pass: [Match.Run], [Match.RunUntil].
//   - Look: [Player.Character] and [Match.World] on the server; [Player.Frame]
//     and [Events] on a client.
//   - Break the link: [Player.SetLink], [Player.Freeze], [Player.Drop], [Player.Resume].
//   - Find code that is not deterministic: [Config.RunTwice], [Match.Mispredictions].
//   - Find calls that the framework refused: [Config.OnMistake], [Match.Mistakes].
//
// A Match and its players belong to one goroutine. A panic in the game's code
// is not recovered.
package gametest

import (
	"cmp"
	"fmt"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/internal/host/seats"
	"github.com/afterblow/afterblow/internal/test/simlink"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// Link is the delay, the loss and the bandwidth between a player and the server.
type Link = transport.Link

// Config describes a test match. Only Game is required.
type Config struct {
	Game     *afterblow.Game
	Settings afterblow.Settings
	// Setup is what afterblow.Setup returns.
	Setup any
	// Link is each player's at first. The zero value is a perfect one.
	Link Link
	// Each link sends as QUIC does: within a congestion window that every loss shrinks.
	// With NoCongestion a link carries all that Link allows, as no real one does.
	NoCongestion bool
	Seed         uint64
	// FPS is the clients' frame rate. The default is the tick rate.
	FPS int
	// RunTwice is client.Config.RunTwice, for every player.
	RunTwice bool
	// OnMistake is told of each of [Match.Mistakes] as it is made. Set it to t.Error, or in a
	// test that expects some to t.Log. Unset, a mistake panics where it is made, and a name
	// that looks misspelt is logged.
	OnMistake func(mistake ...any)
	// Recorder, if set, records the match. Close it when the run is over.
	Recorder *record.Writer
}

// Match is a server's match and the clients that play in it.
type Match struct {
	config  Config
	game    *compile.Game
	clock   *simlink.Clock
	began   time.Time
	match   *match.Match
	players []*Player
	// greeting holds the server's ends of connections that have no seat yet.
	greeting []*simlink.Conn
	links    uint64
	ended    bool
	mistakes []string
}

// New starts a match. An error is a mistake in the game, the settings or the link.
func New(config Config) (*Match, error) { return start(config, 0) }

func start(config Config, origin uint32) (*Match, error) {
	if config.Link.Loss > 1 {
		return nil, fmt.Errorf("gametest: Link.Loss is %v, but is a share from 0 to 1: 0.05 is 5%%", config.Link.Loss)
	}
	g, err := compile.New(config.Game)
	if err != nil {
		return nil, err
	}
	config.FPS = cmp.Or(max(config.FPS, 0), g.TickRate)
	m := &Match{config: config, game: g, clock: simlink.NewClock()}
	if m.match, err = match.New(g, match.Config{Settings: config.Settings, Setup: config.Setup, Recorder: config.Recorder, Origin: origin, Mistake: m.mistake}); err != nil {
		return nil, err
	}
	for _, warning := range g.Warnings {
		m.misspelt(warning)
	}
	m.began = m.clock.Now()
	m.clock.Every(g.Duration(1), m.tick)
	return m, nil
}

func (m *Match) tick() bool {
	waiting := m.greeting[:0]
	for _, conn := range m.greeting {
		if message, ok := conn.Receive(); ok {
			m.admit(conn, message)
		} else if conn.Err() == nil {
			waiting = append(waiting, conn)
		}
	}
	m.greeting = waiting
	if !m.ended {
		m.match.Tick()
		if m.ended = m.match.Output().Ended; m.ended {
			m.match.Close(wire.CodeEnded, "")
		}
	}
	return true
}

func (m *Match) admit(conn transport.Conn, first transport.Message) {
	hello, refusal := seats.Greet(m.game.Rules, first)
	if m.ended {
		refusal = &transport.CloseError{Code: wire.CodeEnded}
	} else if refusal == nil {
		refusal = m.match.Admit(conn, match.Arrival{Name: hello.Name, Resume: hello.Resume, Spectator: hello.Spectate})
	}
	if refusal != nil {
		conn.Close(refusal.Code, refusal.Reason)
	}
}

// Result returns what the game last gave to afterblow.SetResult, and whether the match has ended.
func (m *Match) Result() (value any, ended bool) { return m.match.Result(), m.ended }

// Run lets time pass: the server ticks, and each client draws and sends.
func (m *Match) Run(d time.Duration) { m.clock.Advance(d) }

// RunUntil runs a tick at a time until done returns true, and reports whether
// it did within the limit.
func (m *Match) RunUntil(limit time.Duration, done func() bool) bool {
	for end := m.Elapsed() + limit; !done(); m.Run(m.game.Duration(1)) {
		if m.Elapsed() >= end {
			return false
		}
	}
	return true
}

// Elapsed returns the virtual time since the match began.
func (m *Match) Elapsed() time.Duration { return m.clock.Now().Sub(m.began) }

// World returns the server's world, which a test may change between runs as a
// server system would.
func (m *Match) World() *systems.World { return m.match.World() }

// Retune is server.Server.Retune.
func (m *Match) Retune(g *afterblow.Game) error {
	t, err := m.game.Retuned(g)
	m.match.Retune(t)
	return err
}

// Stats returns the server's counts.
func (m *Match) Stats() afterblow.Stats { return m.match.Stats() }

// Mispredictions returns every player's, each by tick, component and field.
// Where nobody acts on anybody else there should be none.
func (m *Match) Mispredictions() (all []client.Misprediction) {
	for _, p := range m.players {
		all = append(all, Events[client.Misprediction](p)...)
	}
	return all
}
