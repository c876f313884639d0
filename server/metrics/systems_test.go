package metrics_test

import (
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/local"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/metrics"
	"github.com/afterblow/afterblow/systems"
)

func TestAScrapeShowsEachSystemsTimeAndOutlastsTheMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Minute)
		slow := func(w *systems.World) func() {
			left := 4
			return func() {
				if left--; left >= 0 {
					time.Sleep(5 * time.Millisecond)
					w.Entities().Despawn(w.Match())
				}
			}
		}
		game := &afterblow.Game{TickRate: 50, Systems: []systems.System{{Name: "slow", Server: slow}}}
		s, err := local.Host(t.Context(), local.Config{Server: server.Config{Game: game, Logger: slog.New(slog.DiscardHandler)}})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		h, _ := metrics.Handler(s.Server, metrics.Config{})
		time.Sleep(time.Second)
		for _, when := range []string{"running", "scraped again", "ended"} {
			if when == "ended" {
				s.Server.Close()
			}
			_, body := get(h, "/metrics")
			for _, want := range []string{`system_seconds_total{system="slow"} 0.02`, `system_seconds_total{system="afterblow.movement"} 0`, "mistakes_total 4"} {
				if !strings.Contains(body, "\nafterblow_"+want+"\n") {
					t.Errorf("%s: no %s", when, want)
				}
			}
		}
	})
}
