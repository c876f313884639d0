package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/cmd/demo/internal/seat"
	"github.com/afterblow/afterblow/transport"
)

type joinCommand struct {
	Remote
	GameFlags
	PageFlags
	Name     string `default:"Guest" help:"What the other players see you as."`
	Spectate bool   `help:"Watch, and take no seat. The server needs --spectators, and a ticket --spectator."`
}

func (c *joinCommand) Run(ctx context.Context) error {
	game, err := c.game()
	if err != nil {
		return err
	}
	web, err := c.listen()
	if err != nil {
		return err
	}
	defer web.Close()
	link := transport.Impair(transport.Link{})
	s, err := seat.Join(ctx, seat.Config{
		Client: client.Config{Game: game, Name: c.Name, Ticket: c.Ticket, Spectate: c.Spectate},
		Dial:   c.dial(link), Link: link, Gone: c.gone, Shots: inspector.NewLog(game),
	})
	if c.Spectate && errors.Is(err, client.ErrTicket) {
		return fmt.Errorf("%w; 'demo ticket --spectator' signs one to watch with", err)
	} else if errors.Is(err, client.ErrTicket) {
		return fmt.Errorf("%w; 'demo ticket' signs a new one, and 'demo serve --open' needs none", err)
	} else if c.Spectate && errors.Is(err, client.ErrFull) {
		return fmt.Errorf("%w; the server's --spectators says how many may watch", err)
	} else if err != nil {
		return err
	}
	if err = c.show(ctx, web, s, s.Run, scoreboard(s)); errors.Is(err, client.ErrMatchEnded) {
		fmt.Println("The match is over.")
		return nil
	}
	return err
}
