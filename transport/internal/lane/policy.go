package lane

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Policy is quic.Limits, where its fields are described, for every kind of listener.
type Policy struct {
	MessageSize                       int
	MessagesPerSecond, BytesPerSecond int
	OpenStreams                       int
	QueuedInput                       int
	QueuedOutput                      int
	IdleTimeout                       time.Duration
	PendingHandshakes                 int
}

// WithDefaults checks the limits, and fills in those that are zero.
func (l Policy) WithDefaults() (Policy, error) {
	if min(l.MessageSize, l.MessagesPerSecond, l.BytesPerSecond, l.OpenStreams,
		l.QueuedInput, l.QueuedOutput, l.PendingHandshakes) < 0 || l.IdleTimeout < 0 {
		return l, fmt.Errorf("a limit is negative in %+v", l)
	}
	if l.MessageSize > ServerMessage {
		return l, errors.New("the limit MessageSize is over 1 MiB")
	}
	l.MessageSize = cmp.Or(l.MessageSize, ClientMessage)
	l.MessagesPerSecond = cmp.Or(l.MessagesPerSecond, 512)
	l.BytesPerSecond = cmp.Or(l.BytesPerSecond, 128<<10)
	l.OpenStreams = cmp.Or(l.OpenStreams, OpenStreams)
	l.QueuedInput = cmp.Or(l.QueuedInput, max(256<<10, 4*l.MessageSize))
	l.QueuedOutput = cmp.Or(l.QueuedOutput, Queued)
	l.IdleTimeout = cmp.Or(l.IdleTimeout, IdleTimeout)
	l.PendingHandshakes = cmp.Or(l.PendingHandshakes, 256)
	return l, nil
}

// Lanes returns those of one connection.
func (l Policy) Lanes() Limits {
	return Limits{
		SendSize: ServerMessage, ReceiveSize: l.MessageSize,
		MessagesPerSecond: l.MessagesPerSecond, BytesPerSecond: l.BytesPerSecond,
		OpenStreams: l.OpenStreams, QueuedInput: l.QueuedInput, QueuedOutput: l.QueuedOutput,
	}
}
