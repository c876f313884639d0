// Package quic connects [transport.Conn] peers over QUIC. TLS is always verified.
//
//   - To serve: [Listen] with a [Config], then [Listener.Accept].
//   - To join: [Dial] with a [DialConfig].
//   - To do without a certificate authority: give clients [Listener.Pin], and
//     browsers [Listener.Pins].
//   - To bound what a client can cost: [Limits], and [Listener.Stats].
//   - To serve browsers on the same port: Config.WebTransport.
package quic

import (
	"crypto/x509"
	"log/slog"
	"net"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/afterblow/afterblow/internal/base/pace"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
	"github.com/afterblow/afterblow/transport/internal/overquic"
)

const (
	alpn             = "afterblow/1"
	handshakeTimeout = 10 * time.Second
	keepAlive        = time.Second
	defaultBatch     = 5 * time.Millisecond
	// longestIdle keeps the deadline that quic-go adds it to from overflowing.
	longestIdle = 100 * 365 * 24 * time.Hour
)

// Config configures a server. The zero value serves a generated certificate.
type Config struct {
	// CertFile and KeyFile name a certificate chain and its key, in PEM. They
	// are read again when they change. Without them the server generates a
	// certificate, which clients verify by [Listener.Pin].
	CertFile, KeyFile string

	// Limits bounds each client.
	Limits Limits

	// BatchPeriod is the longest time between two reads of the socket, on Linux.
	// Reading many packets at once saves CPU. A server also has it read just before
	// each tick: see [Listener.ReadBefore]. The default is 5 ms, and a negative value reads each packet
	// as it comes. It does not apply to a PacketConn.
	BatchPeriod time.Duration

	// WebTransport, from webtransport.NewServer, lets browsers in on the same port.
	WebTransport *Extension

	// PacketConn, if set, is used in place of the address. The listener closes it.
	PacketConn net.PacketConn

	// Logger hears of certificate changes, failed handshakes and small socket
	// buffers. The default is slog.Default.
	Logger *slog.Logger
}

// Extension is another protocol served on a listener's port. It keeps that
// protocol's code out of programs that do not use it.
type Extension = overquic.Extension

// Limits bounds what one client can cost a server. A client that passes one is
// closed with the code named. Zero means the default.
type Limits struct {
	// MessageSize bounds one message from a client: MessageTooLarge. The
	// default is 4 KiB. A server's own messages may be up to 1 MiB, and so
	// may this.
	MessageSize int
	// MessagesPerSecond and BytesPerSecond bound a client's messages: TooFast.
	// Three seconds' worth may come at once. The defaults are 512 and 128 KiB.
	MessagesPerSecond, BytesPerSecond int
	// OpenStreams bounds the messages begun and not finished: TooManyStreams.
	// The default is 256.
	OpenStreams int
	// QueuedInput bounds the bytes that wait for Receive, on each lane. The
	// latest lane drops its oldest; the ordered lane closes with TooFast. The
	// default is 256 KiB, or four times MessageSize if that is more.
	QueuedInput int
	// QueuedOutput bounds the bytes that wait to be sent: TooSlow. The default
	// is 4 MiB, which a match's paced messages stay within.
	QueuedOutput int
	// IdleTimeout bounds a client's silence: TimedOut. Keep-alives hold a quiet
	// connection open. The default is 10 s.
	IdleTimeout time.Duration
	// PendingHandshakes bounds, over all clients, the connections that Accept
	// has not yet returned. More are refused. The default is 256.
	PendingHandshakes int
}

// DialConfig configures a client. The zero value verifies the server's
// certificate against the system's authorities.
type DialConfig struct {
	// Pin is the server's [Listener.Pin] or [Listener.Pins]. If set, the server
	// must hold a certificate with such a SHA-256, and no authority is asked.
	Pin string
	// RootCAs replaces the system's authorities.
	RootCAs *x509.CertPool

	// IdleTimeout bounds the server's silence. The default is 10 s, and the
	// shorter of the two ends' values holds for both.
	IdleTimeout time.Duration

	// MeasureLoss leaves bare acknowledgements out of the connection's PacketsSent, so that
	// PacketsLost over that is the link's loss, as a net graph wants. It allocates for each packet.
	MeasureLoss bool
	// Impairment, if set, makes the connection's link worse.
	Impairment *transport.Impairment
	// PacketConn, if set, is used in place of a new socket. It is closed when
	// the connection ends, or the dial fails.
	PacketConn net.PacketConn
}

// packetSize is the most that fits an MTU of 1280 with the headers of IP and UDP. Every
// byte counts on a lossy link, where the congestion window is often two packets.
func packetSize(peer net.Addr) uint16 {
	if udp, ok := peer.(*net.UDPAddr); ok && udp.IP.To4() != nil {
		return pace.PacketSize
	}
	return pace.PacketSize - 20 // IPv6's header is that much longer
}

func quicConfig(limits lane.Limits, idle time.Duration, peer net.Addr) *quicgo.Config {
	window := uint64(max(limits.QueuedInput, 64<<10))
	return &quicgo.Config{
		HandshakeIdleTimeout: handshakeTimeout / 2,
		MaxIdleTimeout:       min(idle, longestIdle),
		KeepAlivePeriod:      keepAlive,
		InitialPacketSize:    packetSize(peer),
		// The ordered stream, the marker, and WebTransport's request.
		MaxIncomingStreams: 3,
		// Enough over the limit that a peer which passes it is told so, where
		// it would otherwise wait for credit.
		MaxIncomingUniStreams:            int64(limits.OpenStreams + lane.KeptStreams + 2*maxHeldCredit),
		InitialStreamReceiveWindow:       window / 2,
		MaxStreamReceiveWindow:           window / 2,
		InitialConnectionReceiveWindow:   window,
		MaxConnectionReceiveWindow:       window,
		RequireStreamCreditRelease:       true,
		EnableDatagrams:                  true,
		EnableStreamResetPartialDelivery: true,
	}
}
