package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	_ "net/http/pprof" // on the default mux, which only --pprof serves
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/metrics"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport/quic"
)

// HostFlags are what a server and a lobby share.
type HostFlags struct {
	Listen         string        `default:"127.0.0.1:7777" placeholder:"ADDR" help:"The UDP address, for QUIC and WebTransport. :7777 is every interface."`
	Origin         []string      `placeholder:"URL" help:"The pages that may connect, such as https://play.example.com. By default, those served from loopback."`
	TicketKeyFile  string        `placeholder:"FILE" help:"The key of tickets. By default one is made for this run, unless the server is open."`
	TicketAudience string        `placeholder:"NAME" help:"Refuse any ticket whose \"aud\" does not name this."`
	Metrics        string        `placeholder:"ADDR" help:"Serve /metrics, /healthz and /readyz at this TCP address."`
	Pprof          bool          `help:"Serve /debug/pprof/ there too."`
	DrainTimeout   time.Duration `default:"30s" help:"How long matches may run on after SIGTERM or Ctrl-C."`
	LogFormat      string        `default:"text" enum:"text,json" help:"The log's form: ${enum}."`
}

func (f HostFlags) check() error {
	switch {
	case f.Pprof && f.Metrics == "":
		return errors.New("--pprof needs --metrics, the address to serve it at")
	case f.DrainTimeout < 0:
		return errors.New("--drain-timeout is negative")
	}
	return nil
}

func (f HostFlags) logger() *slog.Logger {
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, nil))
}

// warn tells every player that the server will stop.
func warn(ctx context.Context, s *server.Server, within time.Duration) {
	for _, m := range s.Matches() {
		go m.Do(ctx, func(w *systems.World) { arena.Warn(w, within) }) //nolint:errcheck // one that has ended needs no warning
	}
}

// serveHTTP serves until stopHTTP. The Addr of its result has the real port.
func serveHTTP(flag, addr string, handler http.Handler) (*http.Server, error) {
	socket, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	web := &http.Server{Addr: socket.Addr().String(), Handler: handler, MaxHeaderBytes: 16 << 10, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() { _ = web.Serve(socket) }()
	return web, nil
}

// stopHTTP gives the last answers a second to get out.
func stopHTTP(web *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = web.Shutdown(ctx)
	web.Close()
}

// serveMetrics does nothing without --metrics.
func (f HostFlags) serveMetrics(s *server.Server, log *slog.Logger, more ...prometheus.Collector) (stop func(), _ error) {
	if f.Metrics == "" {
		return func() {}, nil
	}
	handler, err := metrics.Handler(s, metrics.Config{Collectors: more})
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	if mux.Handle("/", handler); f.Pprof {
		mux.Handle("/debug/pprof/", http.DefaultServeMux)
	}
	web, err := serveHTTP("--metrics", f.Metrics, mux)
	if err != nil {
		return nil, err
	}
	log.Info("serving metrics", "url", "http://"+web.Addr+"/metrics")
	return func() { web.Close() }, nil
}

func listenerMetrics(listener *quic.Listener) []prometheus.Collector {
	return []prometheus.Collector{
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "afterblow_handshakes_refused_total", Help: "Handshakes past the limit on pending ones."},
			func() float64 { return float64(listener.Stats().Refused) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "afterblow_handshakes_failed_total", Help: "Handshakes that never became a connection."},
			func() float64 { return float64(listener.Stats().Failed) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "afterblow_packets_unsent_total", Help: "Packets that the socket would not take."},
			func() float64 { return float64(listener.Stats().Unsent) }),
	}
}
