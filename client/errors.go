package client

import (
	"errors"
	"fmt"

	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// Why a connection ended. An error from a Client matches one of these with
// errors.Is, and yields the *transport.CloseError, with the server's own
// words, to errors.As.
var (
	ErrClosed       = errors.New("the connection was closed")
	ErrFull         = errors.New("the match is full")
	ErrTicket       = errors.New("the ticket was refused")
	ErrProtocol     = errors.New("the server speaks another protocol version")
	ErrRules        = errors.New("the server plays by different rules")
	ErrNoMatch      = errors.New("there is no such match or seat")
	ErrKicked       = errors.New("kicked from the match")
	ErrShuttingDown = errors.New("the server is shutting down")
	ErrMatchEnded   = errors.New("the match is over")
	ErrMatchCrashed = errors.New("the match failed on the server")
	ErrReplaced     = errors.New("the player has connected from elsewhere")
	// ErrTimedOut is a link that fell silent or failed. The seat may be resumed.
	ErrTimedOut = errors.New("the connection timed out")
	// ErrViolation is a message, from either side, that broke the protocol or a limit.
	ErrViolation = errors.New("a limit or the protocol was broken")
)

var byCode = map[transport.Code]error{
	transport.Closed: ErrClosed, transport.TimedOut: ErrTimedOut, transport.Broken: ErrTimedOut, transport.TooSlow: ErrTimedOut,
	wire.CodeFull: ErrFull, wire.CodeTicket: ErrTicket, wire.CodeProtocol: ErrProtocol, wire.CodeRules: ErrRules,
	wire.CodeNoMatch: ErrNoMatch, wire.CodeKicked: ErrKicked, wire.CodeShutdown: ErrShuttingDown,
	wire.CodeEnded: ErrMatchEnded, wire.CodeCrashed: ErrMatchCrashed, wire.CodeReplaced: ErrReplaced,
}

type closed struct {
	kind  error
	cause *transport.CloseError
}

func (e closed) Unwrap() []error { return []error{e.kind, e.cause} }

func (e closed) Error() string {
	if e.cause.Reason == "" {
		return e.kind.Error()
	}
	return fmt.Sprintf("%v: %q", e.kind, e.cause.Reason)
}

// check closes the connection over a fault in what the server sent, if there is one.
func (c *Client) check(err error) {
	if why, ok := errors.AsType[*transport.CloseError](err); ok {
		c.fail(why.Code, why.Reason)
	} else if err != nil {
		c.fail(wire.CodeInvalid, err.Error())
	}
}

// fail closes the connection from this side.
func (c *Client) fail(code transport.Code, reason string) {
	c.conn.Close(code, reason)
	c.end(&transport.CloseError{Code: code, Reason: reason})
}

func (c *Client) end(cause *transport.CloseError) {
	if c.err != nil {
		return
	}
	kind, ok := byCode[cause.Code]
	if !ok {
		kind = ErrViolation
	}
	c.err = closed{kind, cause}
	c.seat()
}
