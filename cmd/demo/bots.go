package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport"
)

type botsCommand struct {
	Remote
	GameFlags
	Count          int      `short:"n" default:"9" help:"How many bots."`
	TicketKeyFile  string   `placeholder:"FILE" help:"The server's ticket key, with which the bots sign their own tickets."`
	TicketAudience string   `placeholder:"NAME" help:"The audience that those tickets name."`
	Match          []string `default:"1" placeholder:"ID" help:"The matches that those tickets name, in turn."`
}

func (c *botsCommand) Validate() error {
	switch {
	case c.Count < 1 || c.Count > 5000:
		return fmt.Errorf("-n must lie from 1 to 5000, not %d", c.Count)
	case c.Ticket != "" && c.Count > 1:
		return errors.New("a ticket admits one connection: give -n 1, or --ticket-key-file")
	case len(c.Match) == 0:
		return errors.New("--match names no match")
	}
	return nil
}

func (c *botsCommand) Run(ctx context.Context) error {
	game, err := c.game()
	if err != nil {
		return err
	}
	var seated atomic.Int64
	s := squad{
		game: game, size: c.Count,
		dial:   func(ctx context.Context) (transport.Conn, error) { return c.dial(ctx, nil) },
		ticket: func(int) (string, error) { return c.Ticket, nil },
		watch: func() func(*client.Frame) {
			if seated.Add(1) == int64(c.Count) {
				fmt.Printf("%d bots are playing. Ctrl-C takes them out.\n", c.Count)
			}
			return func(*client.Frame) {}
		},
	}
	if c.TicketKeyFile != "" && c.Ticket == "" {
		key, err := readKey(c.TicketKeyFile)
		if err != nil {
			return err
		}
		s.ticket = func(i int) (string, error) {
			return server.Ticket{Subject: "bot " + rand.Text(), Match: c.Match[i%len(c.Match)], Audience: c.TicketAudience}.Sign(key)
		}
	}
	return s.play(ctx)
}

// squad is some bots, each a real client on a connection of its own.
type squad struct {
	game *afterblow.Game
	size int
	dial func(context.Context) (transport.Conn, error)
	// ticket, if set, returns the ith bot's.
	ticket func(i int) (string, error)
	// watch, if set, is called as each bot is seated. Its result sees that
	// bot's frames, on the bot's goroutine.
	watch func() func(*client.Frame)
}

// play runs until the context ends, or the server has sent every bot away. A
// bot that cannot join stops them all; one that is lost later does not.
func (s squad) play(parent context.Context) error {
	ctx, fail := context.WithCancelCause(parent)
	defer fail(nil)
	var bots sync.WaitGroup
	var lost atomic.Pointer[error]
	door := make(chan struct{}, 16) // well under a server's limit on handshakes
	for i := range s.size {
		door <- struct{}{}
		bots.Go(func() {
			c, err := s.join(ctx, i)
			if <-door; err != nil {
				fail(err)
				return
			}
			defer c.Close()
			err = s.fight(ctx, c)
			if ctx.Err() == nil && !errors.Is(err, client.ErrShuttingDown) && !errors.Is(err, client.ErrMatchEnded) {
				lost.CompareAndSwap(nil, &err)
			}
		})
	}
	bots.Wait()
	if err := lost.Load(); err != nil {
		return *err
	}
	if parent.Err() != nil {
		return nil
	}
	return context.Cause(ctx)
}

func (s squad) join(ctx context.Context, i int) (_ *client.Client, err error) {
	config := client.Config{Game: s.game, Name: bot.Name(i)}
	if s.ticket != nil {
		if config.Ticket, err = s.ticket(i); err != nil {
			return nil, err
		}
	}
	conn, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	c, err := client.New(conn, config)
	if err != nil {
		return nil, err
	}
	if err := c.Wait(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (s squad) fight(ctx context.Context, c *client.Client) error {
	mind, watch := bot.New(mathrand.Uint64()), func(*client.Frame) {}
	if s.watch != nil {
		watch = s.watch()
	}
	return bot.Run(ctx, c, 60, func(f *client.Frame) ability.Input {
		watch(f)
		return mind.Play(f)
	})
}
