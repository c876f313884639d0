package lobby_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"encoding/json"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/lobby"
	"github.com/afterblow/afterblow/lobby/internal/api"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/allocation"
	"github.com/afterblow/afterblow/systems"
)

// echo's result is its setup.
var echo = &afterblow.Game{Systems: []systems.System{{Name: "echo", Server: func(w *systems.World) func() {
	afterblow.SetResult(w, afterblow.Setup[string](w))
	return nil
}}}}

func bearer(r *http.Request) (lobby.Player, error) {
	subject, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !ok {
		return lobby.Player{}, errors.New("a secret of the backend's")
	}
	return lobby.Player{Subject: subject}, nil
}

type config = lobby.Config[string, string]

// hall is a lobby and its server, in virtual time.
type hall struct {
	*lobby.Lobby
	t       *testing.T
	server  *server.Server
	results chan lobby.Result[string]
}

func inHall(t *testing.T, change func(*config), test func(*hall)) {
	synctest.Test(t, func(t *testing.T) {
		h := &hall{t: t, results: make(chan lobby.Result[string], 100)}
		c := config{
			Server:   server.Config{Game: echo, TicketKey: make([]byte, 32), Logger: slog.New(slog.DiscardHandler)},
			Identify: bearer, Modes: map[string]lobby.Mode{"duel": {Teams: 2, TeamSize: 1}, "pairs": {Teams: 2, TeamSize: 2}},
			Setup:    func(_ context.Context, r *allocation.Request) (string, error) { return r.Mode + " setup", nil },
			OnResult: func(_ context.Context, r lobby.Result[string]) error { h.results <- r; return nil },
		}
		if change != nil {
			change(&c)
		}
		var err error
		if h.server, err = server.New(c.Server); err != nil {
			t.Fatal(err)
		}
		defer h.server.Close()
		c.Allocator = allocation.Local{Server: h.server, Address: ":7777"}
		if h.Lobby, err = lobby.New(c); err != nil {
			t.Fatal(err)
		}
		defer h.Close()
		test(h)
	})
}

type answer struct {
	*httptest.ResponseRecorder
	hangUp context.CancelFunc
	done   atomic.Bool
}

// send returns once the request is answered or held.
func (h *hall) send(method, who, body string, headers ...string) *answer {
	method, query, _ := strings.Cut(method, "?")
	ctx, cancel := context.WithCancel(context.Background())
	a, r := &answer{ResponseRecorder: httptest.NewRecorder(), hangUp: cancel}, httptest.NewRequestWithContext(ctx, method, "/queue?"+query, strings.NewReader(body))
	if who != "" {
		r.Header.Set("Authorization", "Bearer "+who)
	}
	if len(headers) > 0 {
		r.Header.Set(headers[0], headers[1])
	}
	go func() {
		h.ServeHTTP(a, r)
		a.done.Store(true)
	}()
	synctest.Wait()
	return a
}

const duel = `{"mode": "duel"}`

func (h *hall) ask(who, body string) *answer { return h.send("POST", who, body) }

func (h *hall) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// expect takes zero for a request that is held.
func (h *hall) expect(status int, answers ...*answer) (to api.Invitation) {
	h.t.Helper()
	for _, a := range answers {
		if !a.done.Load() && status != 0 || a.done.Load() && a.Code != status {
			h.t.Fatalf("want %d, got %d (answered: %v): %s", status, a.Code, a.done.Load(), a.Body)
		} else if status == 200 {
			if err := json.Unmarshal(a.Body.Bytes(), &to); err != nil {
				h.t.Fatal(err)
			}
		}
	}
	return to
}

func (h *hall) match(a, b string) string {
	h.t.Helper()
	first, second := h.ask(a, duel), h.ask(b, duel)
	h.pass(time.Second)
	return h.expect(200, first, second).Match
}

func (h *hall) end(match string) lobby.Result[string] {
	h.server.Match(match).End()
	return <-h.results
}

func TestAPlayerIsSentBackToItsMatchUntilTheResultComes(t *testing.T) {
	inHall(t, nil, func(h *hall) {
		id := h.match("ann", "bo")
		if back := h.expect(200, h.ask("ann", `{"mode": "pairs"}`)); back.Match != id {
			t.Errorf("sent to %q, not back to %q", back.Match, id)
		}
		h.expect(409, h.send("DELETE", "ann", ""))
		if r := h.end(id); r.Match != id || r.Reason != server.Finished || *r.Value != "duel setup" || fmt.Sprint(r.Players) != "[{ann  1} {bo  2}]" {
			t.Errorf("the result is %+v", r)
		}
		if h.match("ann", "bo") == id {
			t.Error("sent back to a match that is over")
		}
		h.pass(allocation.EmptyTimeout)
		if r := <-h.results; r.Reason != server.Abandoned || len(h.results) > 0 || h.Stats().Matches != 0 {
			t.Errorf("then came %+v, and %d more", r, len(h.results))
		}
	})
}

func TestAPartyWaitsForAllItsPlayersAndSharesATeam(t *testing.T) {
	inHall(t, nil, func(h *hall) {
		const alone, together = `{"mode": "pairs"}`, `{"mode": "pairs", "party": "x", "party_size": 2}`
		all := []*answer{h.ask("cy", alone), h.ask("ann", together), h.ask("di", alone), h.ask("ed", alone)}
		h.pass(time.Second)
		h.expect(0, all...)
		h.expect(409, h.ask("bo", `{"mode": "pairs", "party": "x", "party_size": 1}`))
		bo := h.ask("bo", together)
		h.expect(409, h.ask("flo", together))
		h.pass(time.Second)
		h.expect(0, all[3])
		if r := h.end(h.expect(200, all[0], all[1], all[2], bo).Match); fmt.Sprint(r.Players) != "[{cy  1} {di  1} {ann  2} {bo  2}]" {
			t.Errorf("the teams were %v", r.Players)
		}
	})
}

func TestNobodyIsMatchedWithAPlayerWhoCancelledOrHungUp(t *testing.T) {
	inHall(t, nil, func(h *hall) {
		ann := h.send("POST?id=second", "ann", duel)
		h.expect(204, h.send("DELETE?id=first", "ann", ""))
		h.expect(0, ann)
		h.expect(204, h.send("DELETE", "ann", ""))
		h.expect(410, ann)
		h.ask("bo", duel).hangUp()
		cy := h.ask("cy", duel)
		h.pass(10 * time.Second)
		if h.expect(0, cy); h.Stats().Queues["duel"] != (lobby.Queue{Players: 1, Longest: 10 * time.Second}) {
			t.Errorf("the queues are %v", h.Stats().Queues)
		}
		h.pass(11 * time.Second)
		h.expect(202, cy)
		if h.ask("cy", duel); h.Stats().Queues["duel"].Longest != 21*time.Second {
			t.Error("asking again lost the player its turn")
		}
	})
}

func TestPlayersKeepTheirTurnsWhileTheServerIsFull(t *testing.T) {
	inHall(t, func(c *config) { c.Server.MaxMatches = 1 }, func(h *hall) {
		first, cy, di := h.match("ann", "bo"), h.ask("cy", duel), h.ask("di", duel)
		h.pass(5 * time.Second)
		h.expect(0, cy, di)
		h.end(first)
		h.pass(2 * time.Second)
		h.expect(200, cy, di)
	})
}

func TestAResultWaitsForAStoreThatIsDownAndIsStoredOnce(t *testing.T) {
	inHall(t, func(c *config) {
		store, calls := c.OnResult, 0
		c.OnResult = func(ctx context.Context, r lobby.Result[string]) error {
			if calls++; calls == 1 {
				panic("down")
			} else if calls < 30 {
				return io.EOF
			}
			return store(ctx, r)
		}
	}, func(h *hall) {
		h.end(h.match("ann", "bo"))
		h.pass(time.Minute)
		if s := h.Stats(); len(h.results) != 0 || s.ResultsFailed != 29 || s.Results[server.Finished] != 1 {
			t.Errorf("%d repeats, and %+v", len(h.results), s)
		}
	})
}

func TestTheGamesRuleGroupsAndItsMistakesSeatNobodyTwice(t *testing.T) {
	inHall(t, func(c *config) {
		c.Modes["duel"] = lobby.Mode{Teams: 2, TeamSize: 1, Rule: func(_ lobby.Mode, w []lobby.Party) []lobby.Group {
			return []lobby.Group{{{w[1]}, {w[1]}}, {{w[2]}, {w[0]}}, {{w[0]}, {w[1]}}, {}} // and panics for fewer than three
		}}
	}, func(h *hall) {
		ann, bo := h.ask("ann", duel), h.ask("bo", duel)
		h.pass(time.Second)
		cy := h.ask("cy", duel)
		h.pass(time.Second)
		h.expect(0, bo)
		if r := h.end(h.expect(200, ann, cy).Match); fmt.Sprint(r.Players) != "[{cy  1} {ann  2}]" {
			t.Errorf("the teams were %v", r.Players)
		}
	})
}

func TestPlayersHearOfAMatchThatCanNeverStart(t *testing.T) {
	inHall(t, func(c *config) {
		c.Setup = func(_ context.Context, r *allocation.Request) (string, error) { r.Level = "nowhere"; return "", nil }
	}, func(h *hall) {
		ann, bo := h.ask("ann", duel), h.ask("bo", duel)
		h.pass(time.Second)
		h.expect(422, ann, bo)
	})
}

func TestRequestsAreBoundedAndNamed(t *testing.T) {
	inHall(t, func(c *config) { c.MaxWaiting, c.MaxRate, c.Origins = 1, 20, []string{"https://a.example"} }, func(h *hall) {
		for _, test := range []struct {
			who, body string
			status    int
			words     string
		}{
			{"", duel, 401, "the credential was refused\n"}, {strings.Repeat("a", 129), duel, 403, "128"},
			{"a", "{", 400, "cannot be read"}, {"a", `{"mode": "dule"}`, 400, `["duel" "pairs"]`}, {"a", duel + strings.Repeat(" ", 4096), 413, "4096"},
			{"a", `{"mode": "duel", "party": "x", "party_size": 2}`, 400, "1 to 1"}, {"a", `{"mode": "pairs", "party_size": 2}`, 400, "code"},
			{"a", `{"mode": "pairs", "party": "x"}`, 400, "not 0"}, {"a", duel, 0, ""}, {"b", duel, 503, "full"},
		} {
			a := h.ask(test.who, test.body)
			if h.expect(test.status, a); !strings.Contains(a.Body.String(), test.words) {
				t.Errorf("%.40s: %s", test.body, a.Body)
			}
		}
		h.expect(403, h.send("POST", "a", duel, "Origin", "https://b.example"))
		if h.send("OPTIONS", "", "", "Origin", "https://a.example").Header().Get("Access-Control-Allow-Origin") != "https://a.example" {
			t.Error("a listed page may not ask")
		}
		h.pass(time.Second)
		for i := range 21 {
			if i < 11 {
				h.expect(map[bool]int{true: 204, false: 429}[i < 10], h.send("DELETE", "b", ""))
			} else {
				h.expect(map[bool]int{true: 401, false: 429}[i < 20], h.send("DELETE", "", ""))
			}
		}
	})
}

func TestThereIsNoOpenDefault(t *testing.T) {
	modes, own := map[string]lobby.Mode{"duel": {Teams: 2, TeamSize: 1}}, server.Config{Game: echo}
	for want, c := range map[string]config{
		"Identify": {Modes: modes, Server: own}, "Modes": {Identify: bearer, Server: own}, "Server.Game": {Identify: bearer, Modes: modes},
		`"ffa"`: {Identify: bearer, Server: own, Modes: map[string]lobby.Mode{"ffa": {}}}, "ticket key": {Identify: bearer, Modes: modes, Allocator: allocation.Local{}},
	} {
		if _, err := lobby.New(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
