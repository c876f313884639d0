package metrics_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"go.yaml.in/yaml/v3"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/lobby"
	lobbymetrics "github.com/afterblow/afterblow/lobby/metrics"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/metrics"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func queries(t *testing.T) (all []string) {
	type query struct{ Expr string }
	var dashboard struct{ Panels []struct{ Targets []query } }
	var alerts struct{ Groups []struct{ Rules []query } }
	text, err := os.ReadFile("../../docs/deploy/dashboard.json")
	check(t, err)
	check(t, json.Unmarshal(text, &dashboard))
	text, err = os.ReadFile("../../docs/deploy/alerts.yaml")
	check(t, err)
	check(t, yaml.Unmarshal(text, &alerts))
	if len(dashboard.Panels) == 0 || len(alerts.Groups[0].Rules) == 0 {
		t.Fatal("there are no panels, or no alerts")
	}
	found := alerts.Groups[0].Rules
	for _, p := range dashboard.Panels {
		found = append(found, p.Targets...)
	}
	for _, q := range found {
		all = append(all, q.Expr)
	}
	return all
}

func TestEverySeriesOfTheDashboardAndTheAlertsExists(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the process's series vary by system")
	}
	l, err := lobby.New(lobby.Config[int, int]{
		Server: server.Config{Game: &afterblow.Game{Name: "duels", Version: "1.2"}}, Listen: "127.0.0.1:0", Modes: map[string]lobby.Mode{"duel": {Teams: 2, TeamSize: 1}},
		Identify: func(*http.Request) (lobby.Player, error) { return lobby.Player{}, os.ErrPermission },
	})
	check(t, err)
	defer l.Close()
	l.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("POST", "/queue", nil))
	h, err := metrics.Handler(l.Server(), metrics.Config{Collectors: []prometheus.Collector{lobbymetrics.Collector(l)}})
	check(t, err)
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest("GET", "/metrics", nil))
	scrape := w.Body.String() + "up{job=\"afterblow\"} 1\n" // which Prometheus adds
	has := func(pattern string) bool { return regexp.MustCompile("(?m)^" + pattern).MatchString(scrape) }
	if !has("afterblow_lobby_requests_refused_total 1$") || !has(`afterblow_build_info{game="duels",revision=".*",version="1.2"} 1$`) {
		t.Errorf("the scrape is:\n%s", scrape)
	}

	// What is left of a query without its ranges, its labels and its functions is its series.
	by, noise := regexp.MustCompile(`by \((.*?)\)`), regexp.MustCompile(`\[.*?\]|\w+ by \(.*?\)|\w+\(`)
	for _, query := range queries(t) {
		all := regexp.MustCompile(`([a-z]\w*)(?:{(.*?)})?`).FindAllStringSubmatch(noise.ReplaceAllString(query, " "), -1)
		if len(all) == 0 {
			t.Errorf("%q has no series", query)
		}
		for _, series := range all {
			wanted := []string{series[1] + "[ {]"}
			if series[2] != "" {
				wanted = append(wanted, series[1]+"{.*"+series[2])
			}
			if labels := by.FindStringSubmatch(query); labels != nil {
				for label := range strings.SplitSeq(labels[1], ", ") {
					wanted = append(wanted, series[1]+`{.*\b`+label+"=")
				}
			}
			if missing := slices.DeleteFunc(wanted, has); len(missing) > 0 {
				t.Errorf("%s: no series is like %q", query, missing)
			}
		}
	}
}
