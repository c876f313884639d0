package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/transport"
)

type joinCommand struct {
	Remote
	GameFlags
	PageFlags
	Name string `default:"Guest" help:"What the other players see you as."`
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
	lab := page.Lab{Link: transport.Impair(transport.Link{}), Shots: page.NewCasebook(game)}
	var conn transport.Conn
	seat, err := page.Join(ctx, page.SeatConfig{
		Client: client.Config{Game: game, Name: c.Name, Ticket: c.Ticket}, Lab: lab,
		Dial: func(ctx context.Context) (_ transport.Conn, err error) {
			conn, err = c.dial(ctx, lab.Link)
			return conn, err
		},
	})
	if err != nil {
		return err
	}
	err = c.show(ctx, web, seat, seat.Run, scoreboard(seat))
	// Unless the goodbye gets out, the server keeps the seat for a resume.
	if closing, ok := conn.(interface{ Done() <-chan struct{} }); ok {
		<-closing.Done()
	}
	if errors.Is(err, client.ErrMatchEnded) {
		fmt.Println("The match is over.")
		return nil
	}
	return err
}
