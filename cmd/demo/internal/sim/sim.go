// Package sim plays a match of bots and measures how well its two sides agree.
// Each client's figures come from that client's frames, and the server's from
// its world. They meet only in the report.
package sim

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/gametest/agreement"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// Config describes a run.
type Config struct {
	// Game is the arena, with its TickRate given.
	Game *afterblow.Game
	// Retune, if set, has the numbers that are applied half-way.
	Retune       *afterblow.Game
	Settings     afterblow.Settings
	Link         transport.Link
	Players, FPS int
	Length       time.Duration
	Seed         uint64
	// Horde says that the game has monsters, to report on.
	Horde bool
	// QUIC runs in real time over loopback, not in virtual time.
	QUIC bool
	// NoCongestion is as in gametest.Config.
	NoCongestion bool
	// Recorder is optional. The caller closes it.
	Recorder *record.Writer
}

// settle is how long the match runs on once the bots have stopped, so that
// both sides have seen everything that they did.
func (c *Config) settle() time.Duration { return 3*time.Second + 2*c.Link.RTT }

// Run plays the match.
func Run(ctx context.Context, config Config) (Report, error) {
	if err := tryRetune(&config); err != nil {
		return Report{}, err
	}
	game := *config.Game
	game.SendEvery = cmp.Or(game.SendEvery, 2)
	umpire, audit := &umpire{sendEvery: game.SendEvery}, new(agreement.Audit)
	game.Systems = append(slices.Clip(game.Systems), systems.System{Name: "umpire", Server: umpire.watch}, audit.System())
	if game.Sight.On {
		game.Systems = append(game.Systems, systems.System{Name: "survey", After: ecs.Snapshot, Server: umpire.survey})
	}
	if config.Horde {
		game.Systems = append(game.Systems, systems.System{Name: "warden", Server: umpire.warden.watch})
	}
	config.Game, config.Settings.MaxPlayers = &game, config.Players
	witnesses := make([]*witness, config.Players)
	for i := range witnesses {
		witnesses[i] = newWitness(&config, bot.New(config.Seed<<16+uint64(i)), audit)
	}
	umpire.playing = &witnesses[0].playing
	play := virtual
	if config.QUIC {
		play = overQUIC
	}
	stats, err := play(ctx, &config, witnesses)
	if err != nil {
		return Report{}, err
	}
	return compare(&config, stats, audit.Counts(), umpire, witnesses), nil
}

// tryRetune spares the wait for a refusal half-way.
func tryRetune(config *Config) error {
	if config.Retune == nil {
		return nil
	}
	m, err := gametest.New(gametest.Config{Game: config.Game, Settings: config.Settings})
	if err != nil {
		return err
	}
	return m.Retune(config.Retune)
}

func virtual(ctx context.Context, config *Config, witnesses []*witness) (afterblow.Stats, error) {
	m, err := gametest.New(gametest.Config{
		Game: config.Game, Settings: config.Settings, Link: config.Link, Seed: config.Seed, FPS: config.FPS, Recorder: config.Recorder,
		NoCongestion: config.NoCongestion,
	})
	if err != nil {
		return afterblow.Stats{}, err
	}
	var players []*gametest.Player
	for i, w := range witnesses {
		p, err := m.Join(bot.Name(i))
		if err != nil {
			return afterblow.Stats{}, err
		}
		w.watch.now, w.client = m.Elapsed, p.Client
		p.OnFrame = func(f *client.Frame) { p.Input = w.frame(f) }
		players = append(players, p)
	}
	stats, err := bout(config, witnesses, m.Stats, m.Retune, func(d time.Duration) error {
		for end := m.Elapsed() + d; m.Elapsed() < end && ctx.Err() == nil; {
			m.Run(min(end-m.Elapsed(), time.Second))
		}
		return ctx.Err()
	})
	for _, p := range players {
		err = cmp.Or(err, p.Err())
	}
	return stats, err
}

// bout lets the seated bots play, and then rest. Bytes are counted only while
// they play.
func bout(config *Config, witnesses []*witness, stats func() afterblow.Stats, retune func(*afterblow.Game) error,
	wait func(time.Duration) error,
) (afterblow.Stats, error) {
	phase := func(playing bool, d time.Duration) (afterblow.Stats, error) {
		for _, w := range witnesses {
			w.playing.Store(playing)
		}
		err := wait(d)
		return stats(), err
	}
	before, rest := stats(), config.Length
	if config.Retune != nil {
		half, err := phase(true, rest/2)
		if rest -= rest / 2; err == nil {
			err = retune(config.Retune)
		}
		if err != nil {
			return half, err
		}
	}
	during, err := phase(true, rest)
	if err != nil {
		return during, err
	}
	after, err := phase(false, config.settle())
	after.Ticks, after.PoseEvaluations = during.Ticks-before.Ticks, during.PoseEvaluations-before.PoseEvaluations
	after.Snapshots, after.SnapshotBytes = during.Snapshots-before.Snapshots, during.SnapshotBytes-before.SnapshotBytes
	after.CommandMessages, after.CommandBytes = during.CommandMessages-before.CommandMessages, during.CommandBytes-before.CommandBytes
	after.EntitiesDeferred = during.EntitiesDeferred - before.EntitiesDeferred
	return after, err
}
