package main

import (
	"bytes"
	"fmt"
	"os"
	"time"
	"unicode/utf8"

	"github.com/afterblow/afterblow/server"
)

type ticketCommand struct {
	TicketKeyFile  string        `required:"" placeholder:"FILE" help:"The server's ticket key."`
	TicketAudience string        `placeholder:"NAME" help:"The server's ticket audience, if it has one."`
	Match          string        `required:"" placeholder:"ID" help:"The match to join."`
	Subject        string        `required:"" help:"The player's account."`
	Name           string        `help:"The player's name, in place of the one that it asks for."`
	Team           uint8         `help:"The player's team, 1 or 2. By default, the smaller."`
	Lifetime       time.Duration `default:"5m" help:"How long it can be used to join."`
}

func (c *ticketCommand) Run() error {
	if c.Lifetime <= 0 {
		return fmt.Errorf("--lifetime must be above zero, not %v", c.Lifetime)
	}
	key, err := readKey(c.TicketKeyFile)
	if err != nil {
		return err
	}
	ticket, err := server.Ticket{
		Subject: c.Subject, Name: c.Name, Match: c.Match, Team: c.Team, Audience: c.TicketAudience, Expires: time.Now().Add(c.Lifetime),
	}.Sign(key)
	if err != nil {
		return err
	}
	_, err = fmt.Println(ticket)
	return err
}

// readKey reads a ticket key: the file's text, less what an editor puts around it.
func readKey(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	key := bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	if !utf8.Valid(key) || len(key) < 32 || bytes.ContainsAny(key, "\x00\r\n") {
		return nil, fmt.Errorf("%s: a ticket key is one line of UTF-8 text, of at least 32 bytes, as from 'openssl rand -hex 32'", path)
	}
	return key, nil
}
