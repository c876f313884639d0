// Package overquic is what raw QUIC and WebTransport sessions share, since both
// stand on a quic-go connection.
package overquic

import (
	"context"
	"errors"
	"io"

	"github.com/quic-go/quic-go"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
)

// Handshake makes a session of a new connection. The context bounds only that.
type Handshake func(ctx context.Context, conn *quic.Conn) (lane.Session, error)

// Extension is another protocol on a listener's port. Its fields are hidden
// because a public package names the type.
type Extension struct {
	alpn      string
	handshake Handshake
}

// NewExtension returns the extension for connections that ask for alpn.
func NewExtension(alpn string, handshake Handshake) *Extension { return &Extension{alpn, handshake} }

// Unpack returns what NewExtension was given.
func Unpack(e *Extension) (alpn string, handshake Handshake) { return e.alpn, e.handshake }

// Base implements the methods of lane.Session that need only the connection.
type Base struct {
	Conn *quic.Conn
	// marker is a stream on which nothing is ever sent; see Flush.
	marker *quic.Stream
}

// NewBase must follow the opening of any other bidirectional stream, or the
// peer would see the marker as opened.
func NewBase(conn *quic.Conn) (Base, error) {
	marker, err := conn.OpenStream()
	return Base{conn, marker}, err
}

var oneByte = []byte{0}

// Flush offers a byte on the marker stream, and withdraws it when quic-go comes
// to pack it. That shows when the congestion window let the turn's data out.
// It also makes the packet carry the pending acknowledgement, which quic-go
// adds beside stream data but not beside a datagram, and would otherwise send
// in a packet of its own.
func (b Base) Flush(wait bool) error {
	if !wait {
		return nil
	}
	_, err := b.marker.WriteWithLimit(oneByte, func(int) int { return 0 })
	if errors.Is(err, quic.ErrWriteLimitReached) {
		return nil
	}
	return err
}

// Path implements lane.Session.
func (b Base) Path() lane.Path {
	s := b.Conn.ConnectionStats()
	return lane.Path{
		Stats: transport.Stats{
			RTT: s.SmoothedRTT, PacketsSent: s.PacketsSent, PacketsLost: s.PacketsLost,
			BytesSent: s.BytesSent, BytesReceived: s.BytesReceived,
		},
		LatestRTT: s.LatestRTT,
		Deviation: s.MeanDeviation,
		Window:    int(s.CongestionWindow),
	}
}

// Explain implements lane.Session for the errors of QUIC itself.
func (b Base) Explain(err error) *transport.CloseError {
	if _, ok := errors.AsType[*quic.IdleTimeoutError](err); ok {
		return &transport.CloseError{Code: transport.TimedOut, Reason: "the peer fell silent"}
	}
	if _, ok := errors.AsType[*quic.StatelessResetError](err); ok {
		return &transport.CloseError{Code: transport.Broken, Reason: "the server no longer knows this connection", Remote: true}
	}
	why := &transport.CloseError{Code: transport.Broken, Reason: lane.ClipReason(err.Error())}
	if e, ok := errors.AsType[*quic.TransportError](err); ok {
		why.Remote = e.Remote
		if e.ErrorCode == quic.StreamLimitError {
			why.Code = transport.TooManyStreams
		}
	}
	return why
}

// SendStream opens a stream, writes data and ends it. Write returns with the last
// packet's worth still unpacked, so the FIN shares its frame.
func SendStream[S io.WriteCloser](ctx context.Context, open func(context.Context) (S, error), data []byte) error {
	stream, err := open(ctx)
	if err != nil {
		return err
	}
	if _, err := stream.Write(data); err != nil {
		return err
	}
	return stream.Close()
}

// DatagramError translates the result of sending a datagram for lane.Session.
func DatagramError(err error) error {
	if _, ok := errors.AsType[*quic.DatagramTooLargeError](err); ok {
		return lane.ErrTooLarge
	}
	return err
}
