// Package lane builds a transport.Conn on anything that has QUIC's streams and
// datagrams: raw QUIC, a WebTransport server, or a browser's WebTransport.
//
// A Conn's goroutines do all the waiting: a writer, and a reader each for the ordered
// stream, for new streams, for each stream that stays open and for datagrams. A message
// that arrives wakes one of them, and one that is sent on a healthy link's streams wakes none.
package lane

import (
	"errors"
	"io"
	"time"

	"github.com/afterblow/afterblow/transport"
)

// ErrTooLarge is how a Session refuses a datagram that does not fit in a packet.
var ErrTooLarge = errors.New("datagram too large")

// Session is the connection underneath. Its methods may block, until it ends.
type Session interface {
	// Read and Write are the ordered stream.
	io.ReadWriter

	// SendStream sends data on a stream of its own. Only the writer calls it,
	// SendDatagram and Flush, and none of them keeps data.
	SendStream(data []byte) error
	SendDatagram(data []byte) error
	// Flush ends a turn of writing. With wait, it returns once that is in a
	// packet, which then also holds any pending acknowledgement.
	Flush(wait bool) error

	AcceptStream() (Stream, error)
	ReceiveDatagram() ([]byte, error)

	// Path never blocks.
	Path() Path
	// Close ends the session at once, and may be called again.
	Close(code transport.Code, reason string)
	// Explain turns an error from any other method into the reason for the end.
	Explain(err error) *transport.CloseError
}

// Opener is a Session that sees its losses, and so can tell when a stream is safe to use again.
type Opener interface {
	// OpenStream returns a new unidirectional stream. Only the writer calls it.
	OpenStream() (io.WriteCloser, error)
}

// tryWriter is a Session's ordered stream, or one from an Opener, that can take data without blocking.
type tryWriter interface {
	// TryWriteAll takes all of the data, or with an error none.
	TryWriteAll(data []byte) error
}

// Stream is an incoming stream of the latest lane.
type Stream interface {
	io.Reader
	// Arrived guesses whether the stream can be read to its end without waiting.
	Arrived() bool
	// SetReadDeadline is called only if Arrived returned true.
	SetReadDeadline(time.Time) error
	// Release is called once, when reading has ended.
	Release()
}

// Path is what a Session knows of its link. One that cannot see its congestion
// controller leaves the RTTs and Window zero, and the Conn pings instead.
type Path struct {
	transport.Stats
	LatestRTT time.Duration
	Deviation time.Duration // of the RTT
	Window    int           // congestion window, in bytes
}

// Limits bounds one connection. A zero rate is unlimited.
type Limits struct {
	Client                            bool // which end this is
	SendSize, ReceiveSize             int  // of one message
	MessagesPerSecond, BytesPerSecond int  // incoming
	OpenStreams                       int  // incoming and unfinished
	QueuedInput, QueuedOutput         int  // bytes
}

// Defaults that both ends know.
const (
	ClientMessage = 4 << 10
	ServerMessage = 1 << 20
	OpenStreams   = 256
	Queued        = 4 << 20
	IdleTimeout   = 10 * time.Second
)

// ClientLimits leaves the size of a client's messages for the server to judge.
var ClientLimits = Limits{
	Client:   true,
	SendSize: ServerMessage, ReceiveSize: ServerMessage,
	OpenStreams: OpenStreams, QueuedInput: Queued, QueuedOutput: Queued,
}
