package main

import (
	"fmt"
	"time"

	"github.com/afterblow/afterblow/server"
)

type ticketCommand struct {
	TicketKeyFile  string        `required:"" placeholder:"FILE" help:"The server's ticket key."`
	TicketAudience string        `placeholder:"NAME" help:"The server's ticket audience, if it has one."`
	Match          string        `required:"" placeholder:"ID" help:"The match to join."`
	Subject        string        `required:"" help:"The player's account."`
	Name           string        `help:"The player's name, in place of the one that it asks for."`
	Team           uint8         `help:"The player's team, 1 or 2. With any other, or none, the smaller."`
	Spectator      bool          `help:"Let it watch, and not play."`
	Lifetime       time.Duration `default:"5m" help:"How long it can be used to join."`
}

func (c *ticketCommand) Run() error {
	if c.Lifetime <= 0 {
		return fmt.Errorf("--lifetime must be above zero, not %v", c.Lifetime)
	}
	key, err := server.ReadTicketKey(c.TicketKeyFile)
	if err != nil {
		return err
	}
	ticket, err := server.Ticket{
		Subject: c.Subject, Name: c.Name, Match: c.Match, Team: c.Team, Spectator: c.Spectator, Audience: c.TicketAudience, Expires: time.Now().Add(c.Lifetime),
	}.Sign(key)
	if err != nil {
		return err
	}
	_, err = fmt.Println(ticket)
	return err
}
