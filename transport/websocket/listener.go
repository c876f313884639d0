//go:build !js

package websocket

import (
	"context"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	coder "github.com/coder/websocket"

	"github.com/afterblow/afterblow/internal/base/origin"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
	"github.com/afterblow/afterblow/transport/quic"
)

// Config configures a server.
type Config struct {
	// Origins lists the pages that may connect, as in webtransport.Config.
	Origins []string
	// Limits bounds each client, as over QUIC.
	Limits quic.Limits
}

// Listener is an http.Handler, whose clients come out of Accept. Serve it over TLS, or
// behind a proxy that does, since tickets travel on it.
type Listener struct {
	origins origin.List
	limits  lane.Policy
	ready   chan transport.Conn
	pending atomic.Int64

	// mu keeps a client from being counted as Close begins to wait.
	mu      sync.Mutex
	running context.Context
	stop    context.CancelFunc
	served  sync.WaitGroup
}

var _ transport.Listener = (*Listener)(nil)

// NewListener returns one that is not yet on any HTTP server.
func NewListener(config Config) (*Listener, error) {
	origins, err := origin.Parse(config.Origins)
	if err != nil {
		return nil, err
	}
	limits, err := lane.Policy(config.Limits).WithDefaults()
	if err != nil {
		return nil, err
	}
	l := &Listener{origins: origins, limits: limits, ready: make(chan transport.Conn)}
	l.running, l.stop = context.WithCancel(context.Background())
	return l, nil
}

// admit takes a place among the pending handshakes.
func (l *Listener) admit() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running.Err() != nil || l.pending.Load() >= int64(l.limits.PendingHandshakes) {
		return false
	}
	l.pending.Add(1)
	l.served.Add(1)
	return true
}

// ServeHTTP upgrades a request, and returns once its connection has ended.
func (l *Listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !l.origins.Allows(r) {
		http.Error(w, "this page's origin is not allowed", http.StatusForbidden)
		return
	}
	offers := strings.Split(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",")
	if !slices.ContainsFunc(offers, func(offer string) bool { return strings.TrimSpace(offer) == subprotocol }) {
		http.Error(w, "ask for a WebSocket with the subprotocol "+subprotocol, http.StatusBadRequest)
		return
	}
	if !l.admit() {
		http.Error(w, "the server is not taking players", http.StatusServiceUnavailable)
		return
	}
	defer l.served.Done()
	settle := sync.OnceFunc(func() { l.pending.Add(-1) })
	defer settle()
	// The origin has been checked, by the same rule as WebTransport's.
	raw, err := coder.Accept(w, r, &coder.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	lane.New(newSession(newNative(raw, l.limits.MessageSize), l.limits.IdleTimeout), l.limits.Lanes()).Serve(l.running, l.ready, settle)
}

// Accept returns the next client. After Close it returns net.ErrClosed.
func (l *Listener) Accept(ctx context.Context) (transport.Conn, error) {
	select {
	case conn := <-l.ready:
		return conn, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.running.Done():
		return nil, net.ErrClosed
	}
}

// Addr names the transport only, since the address is the HTTP server's.
func (l *Listener) Addr() net.Addr { return addr{} }

type addr struct{}

func (addr) Network() string { return "websocket" }
func (addr) String() string  { return "websocket" }

// Close closes every connection, and waits at most two seconds for the goodbyes to arrive.
func (l *Listener) Close() error {
	l.mu.Lock()
	l.stop()
	l.mu.Unlock()
	l.served.Wait()
	return nil
}
