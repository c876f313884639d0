package allocation

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"

	"github.com/afterblow/afterblow/server"
)

// Local starts matches on a server in this process.
type Local struct {
	Server *server.Server
	// Address, Pin and WebSocket are those of each [Match].
	Address   string
	Pin       func() string
	WebSocket http.Handler
	// Match, if set, returns what a request does not say, such as a recorder.
	Match func(id string, r Request) (server.MatchConfig, error)
}

// Allocate returns the errors of server.Server.StartMatch, with [ErrNoRoom] where that fits.
func (l Local) Allocate(_ context.Context, r Request) (_ *Match, err error) {
	defer func() {
		if errors.Is(err, server.ErrOverloaded) || errors.Is(err, server.ErrDraining) {
			err = fmt.Errorf("%w: %w", ErrNoRoom, err)
		}
	}()
	id, config := rand.Text(), server.MatchConfig{}
	err = l.Server.Ready() // first, since Match may open a recording
	if err == nil && l.Match != nil {
		config, err = l.Match(id, r)
	}
	if err != nil {
		return nil, err
	}
	running, err := l.Server.StartMatch(r.Apply(id, config))
	if err != nil {
		return nil, err
	}
	if l.Pin == nil {
		l.Pin = func() string { return "" }
	}
	return &Match{
		ID: id, Request: r, Address: l.Address, Pin: l.Pin, WebSocket: l.WebSocket, Acknowledge: func() {},
		Wait: func(ctx context.Context) (Result, error) {
			result, err := running.Wait(ctx)
			return Encode(result), err
		},
	}, nil
}

// Inherited returns none, since they ended with their process.
func (Local) Inherited() []*Match { return nil }
