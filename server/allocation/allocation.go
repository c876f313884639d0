// Package allocation is how a lobby, or a backend of your own, starts matches and hears how
// they end. [Local] starts them in this process, and agones.Allocator in a Fleet.
package allocation

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/afterblow/afterblow/server"
)

// Allocator starts matches. Its methods are safe from any goroutine.
type Allocator interface {
	// Allocate starts a match, under an ID that no other has. Players may arrive
	// a moment before their match does.
	Allocate(context.Context, Request) (*Match, error)
	// Inherited returns the matches that an earlier process allocated, and whose results
	// nobody has acknowledged. Call it once, and wait for each.
	Inherited() []*Match
}

// Request describes a match.
type Request struct {
	Mode string `json:"mode,omitempty"`
	// Level, if set, is the match's Settings.Level.
	Level string `json:"level,omitempty"`
	// Players, if there are any, set its Settings.MaxPlayers.
	Players []Player `json:"players,omitempty"`
	// Setup is what afterblow.Setup decodes.
	Setup json.RawMessage `json:"setup,omitempty"`
}

// Player is one seat of a match, with the fields of its server.Ticket.
type Player struct {
	Subject string `json:"subject"`
	Name    string `json:"name,omitempty"`
	Team    uint8  `json:"team,omitempty"`
}

// EmptyTimeout is an allocated match's, unless its server sets another. Without one, a
// match that nobody joins would hold its place for ever.
const EmptyTimeout = 2 * time.Minute

// Apply returns a server's own configuration for a match, with what the request says.
func (r Request) Apply(id string, config server.MatchConfig) server.MatchConfig {
	config.ID = id
	if config.EmptyTimeout == 0 {
		config.EmptyTimeout = EmptyTimeout
	}
	if r.Level != "" {
		config.Settings.Level = r.Level
	}
	if len(r.Players) > 0 {
		config.Settings.MaxPlayers = len(r.Players)
	}
	if len(r.Setup) > 0 {
		config.Setup = r.Setup
	}
	return config
}

// Match is one that has been allocated.
type Match struct {
	ID string
	Request
	// Address is its server's UDP "host:port". No host means this machine.
	Address string
	// Pin returns that server's pins, which are empty if an authority vouches for it.
	Pin func() string
	// WebSocket, if set, leads to the same server. Serve it over TLS, to players who have no UDP.
	WebSocket http.Handler
	// Wait returns the result once the match has ended. An error is the context's,
	// or [ErrNoResult].
	Wait func(context.Context) (Result, error)
	// Acknowledge says that the result is stored. Until then, a server in another process
	// keeps it for the next process that inherits the match.
	Acknowledge func()
}

// ErrNoRoom is in the error of an allocation that may work later: the servers are full, or
// out of reach.
var ErrNoRoom = errors.New("no server can take a match now")

// ErrNoResult is the end of an inherited match, whose result the earlier process took.
var ErrNoResult = errors.New("the match has ended, and an earlier process took its result")

// Result is a server.Result that can travel. A match whose server was lost, or would not
// start it, has the reason server.Crashed and no value.
type Result struct {
	Match  string          `json:"match"`
	Reason server.Reason   `json:"reason"`
	Value  json.RawMessage `json:"value,omitempty"`
	// Fault says what went wrong between the game and here, if a Value is missing for it.
	Fault string `json:"fault,omitempty"`
}

// MaxValue is the most JSON that a result's Value may hold, and MaxRequest the most in a Request.
const MaxValue, MaxRequest = 1 << 20, 64 << 10

// Encode returns a result with its value as JSON.
func Encode(r server.Result) Result {
	out := Result{Match: r.Match, Reason: r.Reason}
	if r.Value == nil {
		return out
	}
	if value, err := json.Marshal(r.Value); err != nil {
		out.Fault = "the game's result is not JSON: " + err.Error()
	} else if len(value) > MaxValue {
		out.Fault = "the game's result is over 1 MiB of JSON"
	} else {
		out.Value = value
	}
	return out
}
