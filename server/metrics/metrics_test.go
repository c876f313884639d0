package metrics_test

import (
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/local"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/metrics"
	"github.com/afterblow/afterblow/systems"
)

func get(h http.Handler, path string) (int, string) {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest("GET", path, nil))
	return w.Code, w.Body.String()
}

func TestAScrapeShowsTheMatchAndNamesNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Minute)
		s, err := local.Host(t.Context(), local.Config{
			Server: server.Config{Game: &afterblow.Game{TickRate: 50}, Logger: slog.New(slog.DiscardHandler)}, Name: "Ada", Match: server.MatchConfig{ID: "final"},
		})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		h, _ := metrics.Handler(s.Server, metrics.Config{})
		expect := func(path string, code int, patterns ...string) string {
			t.Helper()
			got, body := get(h, path)
			for _, pattern := range patterns {
				if got != code || !regexp.MustCompile("(?m)^"+pattern+"$").MatchString(body) {
					t.Errorf("%s gave %d, and should give %d with %q", path, got, code, pattern)
				}
			}
			return body
		}
		time.Sleep(2 * time.Second)
		body := expect("/metrics", 200, "afterblow_players 1", "afterblow_matches 1", `afterblow_tick_seconds_bucket\{le="0.001"\} 10\d`,
			`afterblow_rtt_seconds_count [23]`, `afterblow_sent_bytes_total [1-9]\d+`, `afterblow_stage_seconds_total\{stage="rewind"\} 0`,
			`afterblow_refusals_total\{reason="on_cooldown"\} 0`, "afterblow_rewind_depth_seconds_count 0")
		for line := range strings.Lines(body) {
			if !regexp.MustCompile("^(#|afterblow_|go_|process_)").MatchString(line) || strings.Contains(line, "Ada") || strings.Contains(line, `"final"`) {
				t.Errorf("a scrape has %q", line)
			}
		}
		expect("/healthz", 200, "ok")
		expect("/readyz", 200, "ok")
		expect("/debug/pprof/", 404, ".*")

		go func() { _ = s.Match.Do(t.Context(), func(*systems.World) { time.Sleep(5 * time.Second) }) }()
		time.Sleep(4 * time.Second)
		expect("/healthz", 503, `match "final" has not ticked.*`)
		time.Sleep(2 * time.Second)
		s.Server.Close()
		expect("/readyz", 503, ".*shutting down")
		expect("/metrics", 200, "afterblow_players 0", "afterblow_ticks_skipped_total 250", `afterblow_closes_total\{reason="shutdown"\} 1`)
	})
}

func TestStockDashboardsFindTheProcessUnderItsStandardNames(t *testing.T) {
	s, err := server.New(server.Config{Game: &afterblow.Game{}, Open: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for name, own := range map[string][]prometheus.Collector{
		"alone":             nil,
		"with the same":     {collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{})},
		"with one the same": {prometheus.NewGauge(prometheus.GaugeOpts{Name: "go_threads", Help: "The program's own."})},
	} {
		h, err := metrics.Handler(s, metrics.Config{Collectors: own})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		code, body := get(h, "/metrics")
		for _, series := range []string{"go_goroutines", "go_threads", "go_memstats_alloc_bytes", "go_gc_duration_seconds_count", "process_cpu_seconds_total"} {
			if code != 200 || strings.Count(body, "\n"+series+" ") != 1 || strings.Count(body, "\nafterblow_"+series+" ") != 1 {
				t.Errorf("%s: status %d, and not one %s under each name", name, code, series)
			}
		}
		if problems, err := promlint.New(strings.NewReader(body)).Lint(); err != nil || len(problems) > 0 {
			t.Errorf("%s: against Prometheus's conventions: %v, %v", name, problems, err)
		}
	}
}

func ExampleHandler() {
	s, err := server.New(server.Config{Game: &afterblow.Game{}, Open: true})
	if err != nil {
		log.Fatal(err)
	}
	rounds := prometheus.NewCounter(prometheus.CounterOpts{Name: "duel_rounds_total"})
	handler, err := metrics.Handler(s, metrics.Config{Collectors: []prometheus.Collector{rounds}})
	if err != nil {
		log.Fatal(err)
	}
	// A program would call http.ListenAndServe("127.0.0.1:9090", handler).
	rounds.Inc()
	_, scrape := get(handler, "/metrics")
	fmt.Println(regexp.MustCompile(`(?m)^(afterblow_matches|duel_rounds_total) .*`).FindAllString(scrape, -1))
	// Output: [afterblow_matches 0 duel_rounds_total 1]
}
