package main

import (
	"fmt"
	"log/slog"
	"net"
	"net/http"
	_ "net/http/pprof" // on the default mux, which only --pprof serves
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/metrics"
	"github.com/afterblow/afterblow/transport/quic"
)

// serveMetrics serves until its result is closed.
func serveMetrics(addr string, pprof bool, s *server.Server, listener *quic.Listener, log *slog.Logger) (*http.Server, error) {
	handler, err := metrics.Handler(s, metrics.Config{Collectors: []prometheus.Collector{
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "afterblow_handshakes_refused_total", Help: "Handshakes past the limit on pending ones."},
			func() float64 { return float64(listener.Stats().Refused) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "afterblow_handshakes_failed_total", Help: "Handshakes that never became a connection."},
			func() float64 { return float64(listener.Stats().Failed) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "afterblow_packets_unsent_total", Help: "Packets that the socket would not take."},
			func() float64 { return float64(listener.Stats().Unsent) }),
	}})
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	if mux.Handle("/", handler); pprof {
		mux.Handle("/debug/pprof/", http.DefaultServeMux)
	}
	socket, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("--metrics: %w", err)
	}
	log.Info("serving metrics", "url", "http://"+socket.Addr().String()+"/metrics")
	web := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() { _ = web.Serve(socket) }()
	return web, nil
}
