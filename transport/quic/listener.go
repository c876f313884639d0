package quic

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/batch"
	"github.com/afterblow/afterblow/transport/internal/lane"
	"github.com/afterblow/afterblow/transport/internal/overquic"
)

// Listener is a QUIC server. Its methods are safe from any goroutine.
type Listener struct {
	limits     lane.Policy
	log        *slog.Logger
	certs      *certificates
	handshakes map[string]overquic.Handshake // by ALPN
	socket     net.PacketConn
	sends      sender
	schedule   batch.Schedule
	delays     batch.Delays
	endpoint   *quicgo.Transport
	listener   *quicgo.Listener

	ready   chan transport.Conn
	running context.Context
	stop    context.CancelCauseFunc
	served  sync.WaitGroup
	closing atomic.Bool
	closed  chan struct{}

	pending         atomic.Int64
	refused, failed atomic.Uint64
}

var _ transport.Listener = (*Listener)(nil)

// ListenerStats holds totals since Listen.
type ListenerStats struct {
	// Refused counts handshakes turned away at Limits.PendingHandshakes.
	Refused uint64
	// Failed counts handshakes that began and never became a connection: a
	// wrong pin, another protocol, an origin not allowed, or silence.
	Failed uint64
	// Unsent counts packets that the socket would not take, for a full buffer or
	// want of a route. QUIC treats them as lost.
	Unsent uint64
	// These measure how long packets waited in the socket for their batch,
	// from the kernel's timestamps. They are zero without batching.
	BatchDelayMean, BatchDelayP99 time.Duration
}

// Listen serves at "host:port". An empty addr is a free port on loopback, and an
// empty host, as in ":7777", is every interface.
func Listen(addr string, config Config) (_ *Listener, err error) {
	l := &Listener{
		log:        cmp.Or(config.Logger, slog.Default()),
		handshakes: map[string]overquic.Handshake{alpn: acceptSession},
		socket:     config.PacketConn,
		ready:      make(chan transport.Conn),
		closed:     make(chan struct{}),
	}
	defer func() {
		if err != nil && l.socket != nil {
			l.socket.Close()
		}
	}()
	if l.limits, err = lane.Policy(config.Limits).WithDefaults(); err != nil {
		return nil, err
	}
	if l.certs, err = newCertificates(config.CertFile, config.KeyFile, l.log); err != nil {
		return nil, err
	}
	tlsConfig := &tls.Config{NextProtos: []string{alpn}, GetCertificate: l.certs.get}
	if config.WebTransport != nil {
		name, handshake := overquic.Unpack(config.WebTransport)
		l.handshakes[name] = handshake
		tlsConfig.NextProtos = append(tlsConfig.NextProtos, name)
	}
	l.endpoint = &quicgo.Transport{
		Conn:        plainSocket{l.socket, &l.sends},
		ConnContext: l.admit,
		// Once half the places are taken, a forged address cannot take one.
		VerifySourceAddress: func(net.Addr) bool { return l.pending.Load() > int64(l.limits.PendingHandshakes/2) },
	}
	if l.socket == nil {
		l.schedule.Period = cmp.Or(config.BatchPeriod, defaultBatch)
		if l.socket, err = batch.Listen(cmp.Or(addr, "127.0.0.1:0"), &l.schedule, &l.delays); err != nil {
			return nil, err
		}
		l.endpoint.Conn = l.socket
		if udp, ok := l.socket.(*net.UDPConn); ok {
			l.endpoint.Conn = tunedSocket{udp, &l.sends}
		}
	}
	l.endpoint.StatelessResetKey = resetKey(l.Addr(), l.certs.keyPEM)
	l.running, l.stop = context.WithCancelCause(context.Background())
	settings := quicConfig(l.limits.Lanes(), l.limits.IdleTimeout, nil)
	settings.GetConfigForClient = func(client *quicgo.ClientInfo) (*quicgo.Config, error) {
		return quicConfig(l.limits.Lanes(), l.limits.IdleTimeout, client.RemoteAddr), nil
	}
	if l.listener, err = l.endpoint.Listen(tlsConfig, settings); err != nil {
		return nil, err
	}
	l.checkBuffers()
	l.served.Go(l.acceptAll)
	return l, nil
}

// checkBuffers logs a socket buffer that is smaller than quic-go asked for.
func (l *Listener) checkBuffers() {
	const wanted = 7 << 20
	socket, ok := l.socket.(batch.Reporter)
	if !ok {
		return
	}
	level, health := slog.LevelWarn, socket.Health()
	if l.Addr().(*net.UDPAddr).IP.IsLoopback() {
		level = slog.LevelDebug
	}
	for setting, granted := range map[string]int{"net.core.rmem_max": health.ReadBuffer, "net.core.wmem_max": health.WriteBuffer} {
		if granted < wanted {
			l.log.Log(l.running, level, "a small socket buffer may lose bursts of packets", "raise", setting, "granted", granted, "wanted", wanted)
		}
	}
}

// placeKey finds, in a connection's context, the function that gives up its
// place among the pending handshakes.
type placeKey struct{}

func (l *Listener) admit(ctx context.Context, _ *quicgo.ClientInfo) (context.Context, error) {
	if l.pending.Add(1) > int64(l.limits.PendingHandshakes) {
		l.pending.Add(-1)
		l.refused.Add(1)
		return nil, errors.New("too many pending handshakes")
	}
	settled := context.AfterFunc(ctx, func() {
		l.pending.Add(-1)
		l.failed.Add(1)
	})
	return context.WithValue(ctx, placeKey{}, func() {
		if settled() {
			l.pending.Add(-1)
		}
	}), nil
}

func (l *Listener) acceptAll() {
	for {
		conn, err := l.listener.Accept(l.running)
		if err != nil {
			l.stop(err)
			return
		}
		l.served.Go(func() { l.serve(conn) })
	}
}

// serve lasts as long as the connection.
func (l *Listener) serve(raw *quicgo.Conn) {
	ctx, cancel := context.WithTimeout(l.running, handshakeTimeout)
	session, err := l.handshakes[raw.ConnectionState().TLS.NegotiatedProtocol](ctx, raw)
	cancel()
	if err != nil {
		l.log.Debug("handshake failed", "from", raw.RemoteAddr(), "err", err)
		_ = raw.CloseWithError(quicgo.ApplicationErrorCode(transport.Broken), lane.ClipReason(err.Error()))
		return
	}
	lane.New(session, l.limits.Lanes()).Serve(l.running, l.ready, raw.Context().Value(placeKey{}).(func()))
}

// Accept returns the next client, native or browser. After Close it returns
// net.ErrClosed.
func (l *Listener) Accept(ctx context.Context) (transport.Conn, error) {
	select {
	case conn := <-l.ready:
		return conn, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.running.Done():
		return nil, fmt.Errorf("accept on %s: %w", l.Addr(), context.Cause(l.running))
	}
}

// ReadBefore has a batched socket read just before each tick, so that no command
// misses one by waiting there. next returns the first tick after a time, and must
// be safe from any goroutine. server.Serve calls it.
func (l *Listener) ReadBefore(next func(time.Time) time.Time) { l.schedule.Follow(next) }

// Addr returns the UDP address that the listener is bound to.
func (l *Listener) Addr() net.Addr { return l.socket.LocalAddr() }

// Pin returns the SHA-256 of the generated certificate in hex, for DialConfig.Pin,
// or "" if the certificate comes from files.
//
// It changes every 11 days, because browsers refuse a longer-lived certificate.
// For native clients, every pin that it has returned holds until the listener
// closes. For a browser it fails from that moment, so give those [Listener.Pins].
func (l *Listener) Pin() string {
	pin, _, _ := strings.Cut(l.Pins(), ",")
	return pin
}

// Pins returns [Listener.Pin], a comma, and the pin that will follow it, or ""
// if the certificate comes from files. Both kinds of DialConfig.Pin take it, and
// for a browser it holds for at least 11 days.
func (l *Listener) Pins() string { return l.certs.pins() }

// Stats returns the listener's totals.
func (l *Listener) Stats() ListenerStats {
	mean, p99 := l.delays.Summary()
	unsent := l.sends.unsent.Load()
	if socket, ok := l.socket.(batch.Reporter); ok {
		unsent += socket.Health().Unsent
	}
	return ListenerStats{Refused: l.refused.Load(), Failed: l.failed.Load(), Unsent: unsent, BatchDelayMean: mean, BatchDelayP99: p99}
}

// Close closes every connection that is still open, waits at most two seconds
// for the goodbyes to arrive, and frees the port.
func (l *Listener) Close() error {
	if l.closing.Swap(true) {
		<-l.closed
		return nil
	}
	defer close(l.closed)
	l.stop(net.ErrClosed)
	err := l.listener.Close()
	l.served.Wait()
	return errors.Join(err, l.endpoint.Close(), l.socket.Close())
}
