// Package local hosts a match and plays in it, in one process: offline, or with
// guests. [Host] does both.
package local

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport"
)

// Config describes a session. Only Server.Game is required.
type Config struct {
	Server server.Config
	Match  server.MatchConfig
	// Name is the host's, as a player.
	Name string
	// Guests, if set, is where other players connect. They need Server.Open, or
	// tickets signed with Server.TicketKey. The session closes it, also if it
	// does not start.
	Guests transport.Listener
}

// Session is a server with one match, and the host's client in that match.
type Session struct {
	// Client is an ordinary one, on a link with no delay. Its player's Subject
	// is "host".
	Client *client.Client
	Server *server.Server
	Match  *server.Match

	guests  transport.Listener
	serving sync.WaitGroup
}

// Host starts a session, and returns once the host is seated. The context
// bounds only that wait.
func Host(ctx context.Context, config Config) (*Session, error) {
	s := &Session{guests: config.Guests}
	if err := s.start(ctx, config); err != nil {
		s.Close()
		return nil, err
	}
	if s.guests != nil {
		// A listener that fails lets no more guests in, and the match plays on.
		s.serving.Go(func() { _ = s.Server.Serve(s.guests) })
	}
	return s, nil
}

func (s *Session) start(ctx context.Context, config Config) (err error) {
	// With guests, and neither key nor Open, the server says what is missing.
	if c := &config.Server; len(c.TicketKey) == 0 && (c.Open || config.Guests == nil) {
		c.TicketKey = []byte(rand.Text() + rand.Text())
	}
	if s.Server, err = server.New(config.Server); err != nil {
		if config.Match.Recorder != nil {
			_ = config.Match.Recorder.Close()
		}
		return err
	}
	if s.Match, err = s.Server.StartMatch(config.Match); err != nil {
		return err
	}
	ticket, err := server.Ticket{Subject: "host", Name: config.Name, Match: s.Match.ID()}.Sign(config.Server.TicketKey)
	if err != nil {
		return err
	}
	near, far := transport.Pipe()
	s.Server.ServeConn(far)
	if s.Client, err = client.New(near, client.Config{Game: config.Server.Game, Ticket: ticket}); err != nil {
		return err
	}
	return s.Client.Wait(ctx)
}

// Close ends the match, and tells the guests that the server is shutting down.
func (s *Session) Close() {
	if s.Server != nil {
		s.Server.Close()
	}
	if s.Client != nil {
		s.Client.Close()
	}
	if s.guests != nil {
		s.guests.Close()
	}
	s.serving.Wait()
}
