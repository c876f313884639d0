package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/cmd/demo/internal/seat"
	"github.com/afterblow/afterblow/lobby/queue"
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
	s, err := c.sit(ctx, game)
	if ctx.Err() != nil && err != nil {
		return nil
	} else if c.Spectate && errors.Is(err, client.ErrTicket) {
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
	} else if errors.Is(err, client.ErrShuttingDown) {
		fmt.Println("The server stopped.")
		return nil
	}
	return err
}

func (c *joinCommand) sit(ctx context.Context, game *afterblow.Game) (*seat.Seat, error) {
	link, to := transport.Impair(transport.Link{}), c.server()
	config := seat.Config{
		Client: client.Config{Game: game, Name: c.Name, Ticket: c.Ticket, Spectate: c.Spectate},
		Dial:   dial(to, link), Link: link, Gone: func(ctx context.Context) bool { return gone(ctx, to.Address) }, Shots: inspector.NewLog(game),
	}
	if !c.isLobby() {
		return seat.Join(ctx, config)
	} else if c.Spectate {
		return nil, errors.New("a lobby seats only players: give --spectate a server's address")
	}
	fmt.Println("Waiting for a match. Ctrl-C leaves the queue.")
	request := c.request(c.Name)
	request.Dial = dialer(link)
	seated, err := queue.Join(ctx, request, config.Client)
	if err != nil {
		return nil, err
	}
	to, config.Dial = seated.Server, dial(seated.Server, link)
	return seat.Take(ctx, seated.Client, config)
}
