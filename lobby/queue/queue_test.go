//go:build !js

package queue_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/lobby"
	"github.com/afterblow/afterblow/lobby/queue"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/fallback"
)

var player = client.Config{Game: &afterblow.Game{TickRate: 20}}

// serve puts a lobby under a path. Its first few requests are cut off, or get a proxy's 502.
func serve(t *testing.T, outage int32) (*lobby.Lobby, string) {
	t.Parallel()
	l, err := lobby.New(lobby.Config[int, int]{
		Server: server.Config{Game: player.Game, Logger: slog.New(slog.DiscardHandler)}, Listen: "127.0.0.1:0",
		Modes:    map[string]lobby.Mode{"solo": {Teams: 1, TeamSize: 1}, "duel": {Teams: 2, TeamSize: 1}},
		Identify: func(*http.Request) (lobby.Player, error) { return lobby.Player{Subject: "ann"}, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	var requests atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n := requests.Add(1); n > outage {
			http.StripPrefix("/play", l).ServeHTTP(w, r)
		} else if n%2 == 1 {
			panic(http.ErrAbortHandler)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(site.Close)
	t.Cleanup(l.Close)
	return l, site.URL + "/play/"
}

func TestJoinRidesOutAnOutageALostMatchAndBlockedUDP(t *testing.T) {
	l, url := serve(t, 2)
	dials := 0
	seat, err := queue.Join(t.Context(), queue.Request{URL: url, Mode: "solo", Dial: func(ctx context.Context, to fallback.Config) (transport.Conn, fallback.Route, error) {
		if dials++; dials == 1 {
			l.Server().Matches()[0].End()
		} else {
			to.UDP = func(context.Context) (transport.Conn, error) { return nil, errors.New("blocked") }
		}
		return fallback.Dial(ctx, to)
	}}, player)
	if err != nil {
		t.Fatal(err)
	}
	defer seat.Close()
	if seat.Route.Transport != "websocket" || l.Stats().Matched != 2 {
		t.Errorf("seated by %v, with %+v", seat.Route, l.Stats())
	}
}

func TestCancellingLeavesTheQueueAtOnce(t *testing.T) {
	l, url := serve(t, 0)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for l.Stats().Queues["duel"].Players == 0 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	if _, err := queue.Join(ctx, queue.Request{URL: url, Mode: "duel"}, player); !errors.Is(err, context.Canceled) || l.Stats().Queues["duel"].Players != 0 {
		t.Errorf("got %v, with %v waiting", err, l.Stats().Queues)
	}
}

func TestAMistakeIsNamedAndNotRetried(t *testing.T) {
	_, url := serve(t, 0)
	closed := httptest.NewServer(nil)
	closed.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	for want, r := range map[string]queue.Request{
		"no mode": {URL: url, Mode: "sol"}, "404": {URL: url + "x"}, "not an http": {URL: "localhost:80"}, "asking the lobby": {URL: closed.URL}, "ASCII": {URL: url, Credential: "a\n"},
	} {
		if _, err := queue.Join(ctx, r, player); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := queue.Join(ctx, queue.Request{URL: url, Mode: "solo"}, client.Config{Game: &afterblow.Game{}}); !errors.Is(err, client.ErrRules) || ctx.Err() != nil {
		t.Errorf("another game got %v", err)
	}
}
