// Package metrics shows a server to Prometheus and to health probes. Serve
// [Handler] on an address that players cannot reach.
package metrics

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"

	"github.com/afterblow/afterblow/server"
)

const prefix = "afterblow_"

// Config describes a handler. The zero value works.
type Config struct {
	// Collectors are the program's own, served under their own names. One that
	// has a standard go_ or process_ name is served in place of the handler's.
	Collectors []prometheus.Collector
}

// Handler serves three routes:
//
//	/metrics  server.Stats and the Go process, under names that begin afterblow_,
//	          and the process under its standard go_ and process_ names too
//	/healthz  200, or 503 and the error of Server.Healthy
//	/readyz   200, or 503 and the error of Server.Ready
//
// The server may be nil, as a lobby's is in a Fleet.
//
// It leaves out net/http/pprof, whose import alone would publish profiles on a
// program's default mux. An error is a clash between collectors.
func Handler(s *server.Server, config Config) (http.Handler, error) {
	registry := prometheus.NewRegistry()
	ours := prometheus.WrapRegistererWithPrefix(prefix, registry)
	ours.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	healthy, ready := func() error { return nil }, func() error { return nil }
	if s != nil {
		ours.MustRegister(collector{s})
		healthy, ready = s.Healthy, s.Ready
	}
	for _, c := range config.Collectors {
		if err := registry.Register(c); err != nil {
			return nil, fmt.Errorf("metrics: %w", err)
		}
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(standardNames{registry}, promhttp.HandlerOpts{}))
	mux.Handle("GET /healthz", probe(healthy))
	mux.Handle("GET /readyz", probe(ready))
	return mux, nil
}

// standardNames repeats the process's series without the prefix. Registering
// their collectors twice would read the runtime twice, and clash with a program
// that has registered them itself.
type standardNames struct{ prometheus.Gatherer }

func (g standardNames) Gather() ([]*dto.MetricFamily, error) {
	families, err := g.Gatherer.Gather()
	for _, f := range families {
		name, ours := strings.CutPrefix(f.GetName(), prefix)
		standard := ours && (strings.HasPrefix(name, "go_") || strings.HasPrefix(name, "process_"))
		if standard && !slices.ContainsFunc(families, func(o *dto.MetricFamily) bool { return o.GetName() == name }) {
			families = append(families, &dto.MetricFamily{Name: &name, Help: f.Help, Type: f.Type, Unit: f.Unit, Metric: f.Metric})
		}
	}
	slices.SortFunc(families, func(a, b *dto.MetricFamily) int { return strings.Compare(a.GetName(), b.GetName()) })
	return families, err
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
