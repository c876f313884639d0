// Package metrics shows a server to Prometheus and to health probes. Serve
// [Handler] on an address that players cannot reach.
package metrics

import (
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/afterblow/afterblow/server"
)

// Config describes a handler. The zero value works.
type Config struct {
	// Collectors are the program's own, served under their own names.
	Collectors []prometheus.Collector
}

// Handler serves three routes:
//
//	/metrics  server.Stats and the Go process, under names that begin afterblow_
//	/healthz  200, or 503 and the error of Server.Healthy
//	/readyz   200, or 503 and the error of Server.Ready
//
// It leaves out net/http/pprof, whose import alone would publish profiles on a
// program's default mux. An error is a clash between collectors.
func Handler(s *server.Server, config Config) (http.Handler, error) {
	registry := prometheus.NewRegistry()
	prometheus.WrapRegistererWithPrefix("afterblow_", registry).MustRegister(
		collector{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	for _, c := range config.Collectors {
		if err := registry.Register(c); err != nil {
			return nil, fmt.Errorf("metrics: %w", err)
		}
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.Handle("GET /healthz", probe(s.Healthy))
	mux.Handle("GET /readyz", probe(s.Ready))
	return mux, nil
}

func probe(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}
