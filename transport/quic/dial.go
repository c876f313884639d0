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
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
)

// ErrWrongPin is returned by [Dial] when the server's certificate is not the
// pinned one.
var ErrWrongPin = transport.ErrWrongPin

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

// headStart is how long IPv4 has before IPv6 is tried beside it, as in RFC 8305.
const headStart = 250 * time.Millisecond

// dial races a host's families of address. The first from which a server answers decides.
func dial(ctx context.Context, addr string, config DialConfig) (*lane.Conn, error) {
	host, remotes, err := resolve(ctx, addr)
	if err != nil {
		if config.PacketConn != nil {
			config.PacketConn.Close()
		}
		return nil, err
	}
	if len(remotes) == 1 || config.PacketConn != nil {
		return dialAddress(ctx, host, remotes[0], config)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var conns [2]*lane.Conn
	var errs [2]error
	ended := make(chan int, 2)
	try := func(i int) {
		conns[i], errs[i] = dialAddress(ctx, host, remotes[i], config)
		ended <- i
	}
	second := time.AfterFunc(headStart, func() { try(1) })
	go try(0)
	first := <-ended
	waiting := second.Stop()
	refusal, refused := errors.AsType[*quicgo.TransportError](errs[first])
	if errs[first] == nil || refused && (refusal.Remote || refusal.ErrorCode.IsCryptoError()) {
		if cancel(); !waiting && conns[<-ended] != nil {
			conns[1-first].Close(transport.Closed, "another address answered first")
		}
		return conns[first], errs[first]
	}
	if waiting {
		try(1)
	}
	last := <-ended
	return conns[last], errs[last]
}

func dialAddress(ctx context.Context, host string, remote *net.UDPAddr, config DialConfig) (_ *lane.Conn, err error) {
	socket := config.PacketConn
	defer func() {
		if err != nil && socket != nil {
			socket.Close()
		}
	}()
	tlsConfig, err := clientTLS(host, config)
	if err != nil {
		return nil, err
	}
	if socket == nil {
		network, local := "udp", &net.UDPAddr{}
		if remote.IP.To4() == nil {
			network = "udp6" // Go takes "udp" for IPv4 alone on a host whose loopback lacks IPv6
		}
		if remote.IP.IsLoopback() {
			local.IP = remote.IP // so that no firewall asks
		}
		if socket, err = net.ListenPacket(network, local.String()); err != nil {
			return nil, err
		}
	}
	if config.Impairment != nil {
		socket = config.Impairment.Wrap(socket)
	}
	sends := new(sender)
	sends.dialling.Store(true)
	endpoint := &quicgo.Transport{Conn: plainSocket{socket, sends}, ConnectionIDGenerator: noConnectionID{}}
	defer func() {
		if err != nil {
			endpoint.Close()
		}
	}()
	settings, watch := quicConfig(lane.ClientLimits, cmp.Or(config.IdleTimeout, lane.IdleTimeout), remote), new(watched)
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
	go c.PingWhileSilent()
	return c, nil
}

// noConnectionID saves 4 B in each packet to a client, whose socket has only one connection.
type noConnectionID struct{}

func (noConnectionID) ConnectionIDLen() int { return 0 }

func (noConnectionID) GenerateConnectionID() (quicgo.ConnectionID, error) {
	return quicgo.ConnectionID{}, nil
}

// resolve returns a host's first address of each family, IPv4 first.
func resolve(ctx context.Context, addr string) (host string, remotes []*net.UDPAddr, err error) {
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
	for _, v4 := range []bool{true, false} {
		if i := slices.IndexFunc(ips, func(ip net.IPAddr) bool { return (ip.IP.To4() != nil) == v4 }); i >= 0 {
			remotes = append(remotes, &net.UDPAddr{IP: ips[i].IP, Port: port, Zone: ips[i].Zone})
		}
	}
	if remotes[0].IP.IsUnspecified() { // as copied from a server that listens everywhere
		remotes = []*net.UDPAddr{{IP: net.IPv4(127, 0, 0, 1), Port: port}}
	}
	return host, remotes, nil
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
