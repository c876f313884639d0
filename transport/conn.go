package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"
)

// Delivery says how one message travels. Ordered is one lane; the other three
// make up the latest lane, on which a loss delays nothing behind it.
type Delivery uint8

const (
	// Ordered messages all arrive, in order, on one long stream.
	Ordered Delivery = iota
	// Unordered messages all arrive, each on a stream where no lost one is ahead of it.
	Unordered
	// Latest is like Unordered, but a message is abandoned once newer ones
	// have made it stale.
	Latest
	// Datagram messages are sent once. One that does not fit in a packet
	// travels as Latest.
	Datagram
)

// Message is one whole message from the peer.
type Message struct {
	// Data belongs to the connection, and is valid until the next Receive.
	Data []byte
	// Ordered tells the ordered lane from the latest one.
	Ordered bool
	// Waited is how long ago it arrived, or zero if that is not known. Both ends
	// size their buffers more closely with it.
	Waited time.Duration
}

// Conn is a connection that a tick can poll: no method blocks, and in steady
// state none allocates. One goroutine at a time may call Send, Receive and
// Budget; the other methods are safe from any.
type Conn interface {
	// Send copies data and queues it. A failure closes the connection and
	// shows in Err.
	Send(how Delivery, data []byte)
	// Receive returns the next message that has arrived. Messages that came
	// before a close can still be received after it.
	Receive() (Message, bool)
	// Budget returns how many bytes the next message on the latest lane can
	// hold without queueing behind congestion control, for a sender that
	// sends once per interval. Budget that is not spent builds up, within a
	// bound, so a sender that skips a turn may send more on the next.
	Budget(interval time.Duration) int
	// Stats returns the link's present figures.
	Stats() Stats
	// Close delivers the ordered messages already queued, for a short while,
	// then tells the peer why. Only the first call counts.
	Close(code Code, reason string)
	// Err returns nil while the connection is open, and then a *CloseError.
	Err() error
}

// Listener hands out connections whose handshake is complete.
type Listener interface {
	Accept(ctx context.Context) (Conn, error)
	Addr() net.Addr
	Close() error
}

// Stats describes a link. Counts are totals since the connection opened.
type Stats struct {
	RTT time.Duration // smoothed
	// QUIC notices no loss of a packet that holds only acknowledgements, and yet counts it
	// as sent. So the ratio of these two is less than the link's loss, unless the connection
	// was dialled with quic.DialConfig.MeasureLoss.
	PacketsSent, PacketsLost uint64
	BytesSent, BytesReceived uint64
}

// ErrWrongPin is a dial's error when the server's certificate is not the pinned one.
var ErrWrongPin = errors.New("the server's certificate does not match the pin")

// Code says why a connection closed.
type Code uint16

// Codes below FirstApplicationCode are the transport's own.
const (
	Closed          Code = iota // an ordinary goodbye
	TimedOut                    // the peer fell silent
	Broken                      // the link or the peer's protocol failed
	MessageTooLarge             // past the limit on one message
	TooFast                     // past the limit on messages or bytes per second
	TooManyStreams              // past the limit on open streams
	TooSlow                     // past the limit on queued output

	FirstApplicationCode Code = 64
)

// CloseError is why a connection ended.
type CloseError struct {
	Code Code
	// Reason may come from the peer: quote it wherever it is shown.
	Reason string
	// Remote is true if the peer closed the connection.
	Remote bool
}

func (e *CloseError) Error() string {
	return fmt.Sprintf("connection closed with code %d: %q", e.Code, e.Reason)
}
