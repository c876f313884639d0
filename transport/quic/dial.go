package quic

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"

	quicgo "github.com/quic-go/quic-go"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
)

// ErrWrongPin is returned by [Dial] when the server's certificate is not the
// pinned one.
var ErrWrongPin = errors.New("the server's certificate does not match the pin")

// Dial connects to a server at "host:port". The context bounds only the dial.
//
// Close on the result returns before the server has heard. A program that is
// about to exit can wait for that, at most two seconds, on the channel from
// the result's method Done() <-chan struct{}.
func Dial(ctx context.Context, addr string, config DialConfig) (transport.Conn, error) {
	conn, err := dial(ctx, addr, config)
	if err != nil {
		return nil, fmt.Errorf("connect to %q: %w", addr, err)
	}
	return conn, nil
}

func dial(ctx context.Context, addr string, config DialConfig) (_ *lane.Conn, err error) {
	socket := config.PacketConn
	defer func() {
		if err != nil && socket != nil {
			socket.Close()
		}
	}()
	host, remote, err := resolve(ctx, addr)
	if err != nil {
		return nil, err
	}
	tlsConfig, err := clientTLS(host, config)
	if err != nil {
		return nil, err
	}
	if socket == nil {
		local := &net.UDPAddr{}
		if remote.IP.IsLoopback() {
			local.IP = remote.IP // so that no firewall asks
		}
		if socket, err = net.ListenPacket("udp", local.String()); err != nil {
			return nil, err
		}
	}
	if config.Impairment != nil {
		socket = config.Impairment.Wrap(socket)
	}
	sends := new(sender)
	sends.dialling.Store(true)
	endpoint := &quicgo.Transport{Conn: plainSocket{socket, sends}}
	defer func() {
		if err != nil {
			endpoint.Close()
		}
	}()
	settings, watch := quicConfig(lane.ClientLimits, cmp.Or(config.IdleTimeout, lane.IdleTimeout)), new(watched)
	if config.MeasureLoss {
		settings.Tracer = watch.trace
	}
	conn, err := endpoint.Dial(ctx, remote, tlsConfig, settings)
	if _, silent := errors.AsType[*quicgo.IdleTimeoutError](err); silent {
		return nil, fmt.Errorf("no answer (is the server running, and UDP allowed?): %w", err)
	} else if err != nil {
		return nil, err
	}
	ordered, err := conn.OpenStream()
	if err != nil {
		return nil, err
	}
	s, err := newSession(conn, ordered)
	if err != nil {
		return nil, err
	}
	s.closed = func() {
		endpoint.Close()
		socket.Close()
	}
	var session lane.Session = s
	if config.MeasureLoss {
		watch.session, session = s, watch
	}
	c := lane.New(session, lane.ClientLimits)
	c.Ping() // the server sees the ordered stream only once it holds something
	return c, nil
}

// resolve prefers IPv4, as net.ResolveUDPAddr does, but heeds the context.
func resolve(ctx context.Context, addr string) (host string, remote *net.UDPAddr, err error) {
	host, service, err := net.SplitHostPort(addr)
	if err != nil {
		return "", nil, err
	}
	port, err := net.DefaultResolver.LookupPort(ctx, "udp", service)
	if err != nil {
		return "", nil, err
	}
	host = cmp.Or(host, "127.0.0.1")
	ips, err := net.DefaultResolver.LookupIPAddr(ctx, host)
	if err != nil {
		return "", nil, err
	}
	ip := ips[0]
	for _, other := range ips {
		if ip.IP.To4() == nil && other.IP.To4() != nil {
			ip = other
		}
	}
	if ip.IP.IsUnspecified() { // as copied from a server that listens everywhere
		ip.IP = net.IPv4(127, 0, 0, 1)
	}
	return host, &net.UDPAddr{IP: ip.IP, Port: port, Zone: ip.Zone}, nil
}

func clientTLS(host string, config DialConfig) (*tls.Config, error) {
	c := &tls.Config{NextProtos: []string{alpn}, ServerName: host, RootCAs: config.RootCAs}
	if config.Pin == "" {
		return c, nil
	}
	if config.RootCAs != nil {
		return nil, errors.New("set Pin or RootCAs, not both")
	}
	want, err := lane.ParsePins(config.Pin)
	if err != nil {
		return nil, err
	}
	c.ServerName = pinnedName(want[0])
	// The pin replaces the check of chain, name and dates. TLS still makes the
	// server prove that it holds the certificate's key.
	c.InsecureSkipVerify = true
	c.VerifyConnection = func(state tls.ConnectionState) error {
		got := sha256.Sum256(state.PeerCertificates[0].Raw)
		if !slices.ContainsFunc(want, func(pin []byte) bool { return bytes.Equal(got[:], pin) }) {
			return ErrWrongPin
		}
		return nil
	}
	return c, nil
}
