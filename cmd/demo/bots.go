package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/lobby/queue"
	"github.com/afterblow/afterblow/server"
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
	var key []byte
	if c.TicketKeyFile != "" && c.Ticket == "" {
		if key, err = server.ReadTicketKey(c.TicketKeyFile); err != nil {
			return err
		}
	}
	// A bot that cannot join stops them all. One that is lost later does not.
	playing, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var joining, bots errgroup.Group
	if !c.isLobby() { // where each waits for the others
		joining.SetLimit(16) // well under a server's limit on handshakes
	}
	for i := range c.Count {
		joining.Go(func() error {
			player, err := c.join(playing, game, key, i)
			if err != nil {
				fail(err)
				return err
			}
			bots.Go(func() error { return lost(bot.Run(playing, player, 60, bot.New(rand.Uint64()).Play)) })
			return nil
		})
	}
	if joining.Wait() == nil {
		fmt.Printf("%d bots are playing. Ctrl-C takes them out.\n", c.Count)
	}
	if err = bots.Wait(); ctx.Err() != nil {
		return err
	}
	return cmp.Or(err, context.Cause(playing))
}

// join seats the ith bot, with a ticket of its own if there is a key.
func (c *botsCommand) join(ctx context.Context, game *afterblow.Game, key []byte, i int) (_ *client.Client, err error) {
	config := client.Config{Game: game, Name: bot.Name(i), Ticket: c.Ticket}
	if c.isLobby() {
		seated, err := queue.Join(ctx, c.request(bot.Ticket("", "").Subject), config)
		return seated.Client, err
	} else if key != nil {
		if config.Ticket, err = bot.Ticket(c.Match[i%len(c.Match)], c.TicketAudience).Sign(key); err != nil {
			return nil, err
		}
	}
	return client.Join(ctx, dial(c.server(), nil), config)
}

// lost returns nil for the ordinary ends of a bot's play.
func lost(err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, client.ErrShuttingDown) || errors.Is(err, client.ErrMatchEnded) {
		return nil
	}
	return err
}
