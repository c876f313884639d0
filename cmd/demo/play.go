package main

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"os"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

// rivals fill five against five.
const rivals = 9

type playCommand struct {
	GameFlags
	MatchFlags
	PageFlags
	Listen string `default:"127.0.0.1:0" placeholder:"ADDR" help:"The server's UDP address. The default is a free port on loopback; ':7777' lets others join."`
}

func (c *playCommand) Run(ctx context.Context) error {
	settings, err := c.settings()
	if err != nil {
		return err
	}
	options, err := c.options()
	if err != nil {
		return err
	}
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
	listener, err := quic.Listen(c.Listen, quic.Config{Logger: logger})
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	s, err := server.New(server.Config{Game: game, Open: true, Logger: logger})
	if err != nil {
		return err
	}
	defer s.Close()
	match, err := s.StartMatch(server.MatchConfig{ID: "arena", Settings: settings})
	if err != nil {
		return err
	}
	go s.Serve(listener) //nolint:errcheck // if it ends, so do the clients, and they say why

	lab := page.Lab{Link: transport.Impair(transport.Link{}), Shots: page.NewCasebook(game), SetRewind: func(mode systems.RewindMode) {
		_ = match.Do(ctx, func(w *systems.World) { w.SetRewind(mode, 0) }) // the page shows the mode in force
	}}
	if err := match.Do(ctx, lab.Shots.Watch); err != nil {
		return err
	}
	addr := *listener.Addr().(*net.UDPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	dial := func(ctx context.Context) (transport.Conn, error) {
		return quic.Dial(ctx, addr.String(), quic.DialConfig{Pin: listener.Pin(), Impairment: lab.Link})
	}
	seat, err := page.Join(ctx, page.SeatConfig{
		Client: client.Config{Game: game, Name: "You"}, Dial: dial, Lab: lab, StandIn: bot.New(rand.Uint64()).Play,
	})
	if err != nil {
		return err
	}
	go c.follow(ctx, options, s, func(err error) {
		if seat.KitSaved(err); err != nil {
			fmt.Fprintf(os.Stderr, "The kit was not applied:\n%v\n", err)
		}
	})
	bots := squad{game: game, size: rivals, dial: dial, watch: func() func(*client.Frame) { return lab.Shots.Witness().See }}
	fmt.Printf("To join from another terminal: demo join %s --pin %s%s\n", &addr, listener.Pin(), flagWords("--kit", c.Kit))
	return c.show(ctx, web, seat, seat.Run, bots.play, scoreboard(seat))
}
