package main

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/cmd/demo/internal/host"
	"github.com/afterblow/afterblow/cmd/demo/internal/seat"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
)

type playCommand struct {
	GameFlags
	MatchFlags
	PageFlags
	Name         string        `default:"Host" help:"What the other players see you as."`
	Spectators   int           `default:"4" help:"How many may watch, with 'demo join --spectate'."`
	Listen       string        `default:"127.0.0.1:0" placeholder:"ADDR" help:"The server's UDP address. The default is a free port on loopback; ':7777' lets others join."`
	DrainTimeout time.Duration `default:"5s" help:"How long guests are warned for, after SIGTERM or Ctrl-C."`
}

func (c *playCommand) Run(ctx context.Context, now hurry) error {
	options, settings, err := hosted(c.GameFlags, c.MatchFlags)
	if err != nil {
		return err
	}
	options.Switchable = true
	options.Sight, options.KillCam, settings.MaxSpectators = true, true, c.Spectators
	game, err := arena.Load(options, c.Kit)
	if err != nil {
		return err
	}
	web, err := c.listen()
	if err != nil {
		return err
	}
	defer web.Close()
	// Anything less than an error would only scroll the scoreboard away.
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	h, err := host.Start(ctx, host.Config{Game: game, Sight: c.Sight, Settings: settings, Listen: c.Listen, Logger: logger})
	if err != nil {
		return err
	}
	defer h.Close()
	s, err := seat.Join(ctx, seat.Config{
		Client: client.Config{Game: game, Name: c.Name}, Dial: h.Dial(true), Link: h.Link, Shots: h.Shots, Match: h.Match, Monsters: c.monsters(), StandIn: bot.New(rand.Uint64()).Play,
	})
	if err != nil {
		return err
	}
	go c.follow(ctx, options, h.Server, func(err error) {
		if s.KitSaved(err); err != nil {
			fmt.Fprintf(os.Stderr, "The kit was not applied:\n%v\n", err)
		}
	})
	fmt.Println("To join from another terminal: demo join", c.reach(h.Listener))
	playing, stop := context.WithCancel(now)
	defer stop()
	context.AfterFunc(ctx, func() {
		c.warnGuests(playing, h.Match)
		stop()
	})
	return c.show(playing, web, s, s.Run, h.Fill, scoreboard(s))
}

// warnGuests returns once they have had their warning, or have all gone.
func (c *playCommand) warnGuests(ctx context.Context, m *server.Match) {
	ctx, cancel := context.WithTimeout(ctx, c.DrainTimeout)
	defer cancel()
	for first := true; ; first = false {
		people := m.Stats().Spectators
		err := m.Do(ctx, func(w *systems.World) {
			for p := range w.Players() {
				if p.Active() && !arena.IsBot(p) {
					people++
				}
			}
			if first && people > 1 {
				arena.Warn(w, c.DrainTimeout)
			}
		})
		if err != nil || people <= 1 || ctx.Err() != nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}
