package server_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
)

func TestEveryEndGivesOneResultWithItsReason(t *testing.T) {
	for name, test := range map[string]struct {
		end    func(*host, *server.Match)
		reason server.Reason
		value  any
	}{
		"the game ends it": {func(_ *host, m *server.Match) { _ = m.Do(context.Background(), (*systems.World).End) }, server.Finished, 7},
		"its owner does":   {func(_ *host, m *server.Match) { m.End(); m.End() }, server.Finished, 7},
		"nobody comes":     {func(*host, *server.Match) {}, server.Abandoned, 7},
		"everyone leaves":  {func(h *host, m *server.Match) { h.seat(m, "ann").Close() }, server.Abandoned, 7},
		"it panics":        {func(h *host, m *server.Match) { h.seat(m, "ann"); h.setMood(m, panicking) }, server.Crashed, 7},
		"the server stops": {func(h *host, m *server.Match) { h.seat(m, "ann"); h.Close() }, server.Shutdown, 7},
		"it ends at the deadline": {func(h *host, m *server.Match) {
			h.seat(m, "ann")
			_ = m.Do(context.Background(), func(w *systems.World) {
				go h.Close()
				time.Sleep(time.Millisecond)
				w.End()
			})
		}, server.Finished, 7},
		"it is stuck, and recovers too late": {func(h *host, m *server.Match) {
			h.seat(m, "ann")
			h.setMood(m, hanging)
			time.Sleep(time.Second)
			h.Close()
		}, server.Crashed, nil},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				results := make(chan server.Result, 9)
				h := newHost(t, server.Config{OnResult: func(r server.Result) { results <- r; panic("which harms nothing") }})
				m := h.start(server.MatchConfig{ID: "m", EmptyTimeout: time.Minute})
				_ = m.Do(context.Background(), func(w *systems.World) { afterblow.SetResult(w, 7) })
				test.end(h, m)
				<-m.Done()
				h.Close()
				want := server.Result{Match: "m", Reason: test.reason, Value: test.value}
				if got, _ := m.Wait(t.Context()); got != want || len(results) != 1 || <-results != want || h.Stats().MatchesEnded[test.reason] != 1 {
					t.Errorf("got %+v, want one of %+v", got, want)
				}
				if test.value != nil && !strings.Contains(h.logged(), "reason="+string(test.reason)) {
					t.Errorf("the log has:\n%s", h.logged())
				}
			})
		})
	}
}

func TestConstructorsReadTheSetupAndAWrongOneStartsNoMatch(t *testing.T) {
	type rules struct{ Lives int }
	var got rules
	s, err := server.New(server.Config{Open: true, Logger: slog.New(slog.DiscardHandler), Game: &afterblow.Game{Systems: []systems.System{{
		Name: "rules", Server: func(w *systems.World) func() { got = afterblow.Setup[rules](w); return nil },
	}}}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for lives, setup := range []any{nil, rules{1}, json.RawMessage(`{"Lives": 2}`)} {
		if _, err := s.StartMatch(server.MatchConfig{Setup: setup}); err != nil || got.Lives != lives {
			t.Errorf("%v gave %v and %v", setup, got, err)
		}
	}
	for want, setup := range map[string]any{"is a string, not a server_test.rules": "x", `"Lifes"`: json.RawMessage(`{"Lifes": 2}`)} {
		if _, err := s.StartMatch(server.MatchConfig{Setup: setup}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
