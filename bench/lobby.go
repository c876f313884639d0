package main

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/lobby"
	"github.com/afterblow/afterblow/lobby/queue"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/allocation"
	"github.com/afterblow/afterblow/systems"
)

// rollCall is a game that ends a second after all of its setup's players have been seated.
// Its result is the team on which each was.
var rollCall = &afterblow.Game{Name: "roll call", TickRate: 32, Systems: []systems.System{{Name: "roll", Server: func(w *systems.World) func() {
	expected, seated, last := afterblow.Setup[int](w), map[string]uint8{}, time.Duration(0)
	afterblow.SetResult(w, seated)
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if change == systems.Joined {
			w.SpawnCharacter(systems.Spawn{Player: p})
			seated[p.Subject()], last = p.Team(), w.Elapsed()
		}
	})
	return func() {
		if len(seated) == expected && w.Elapsed() > last+time.Second {
			w.End()
		}
	}
}}}}

// lobbyBurst has some players ask a lobby for five a side at once, over HTTP and QUIC.
func lobbyBurst(players int) (figure, error) {
	var mu sync.Mutex
	var results []lobby.Result[map[string]uint8]
	l, err := lobby.New(lobby.Config[int, map[string]uint8]{
		Server: server.Config{Game: rollCall, Logger: slog.New(slog.DiscardHandler)}, Listen: "127.0.0.1:0",
		Modes: map[string]lobby.Mode{"fives": {Teams: 2, TeamSize: 5, Patience: 5 * time.Second}},
		Identify: func(r *http.Request) (lobby.Player, error) {
			return lobby.Player{Subject: strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")}, nil
		},
		Setup: func(_ context.Context, r *allocation.Request) (int, error) { return len(r.Players), nil },
		OnResult: func(_ context.Context, r lobby.Result[map[string]uint8]) error {
			mu.Lock()
			defer mu.Unlock()
			results = append(results, r)
			return nil
		},
	})
	if err != nil {
		return figure{}, err
	}
	web := httptest.NewServer(l)
	defer web.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()

	parties, waits, began := burstParties(players), map[string]time.Duration{}, time.Now()
	var playing sync.WaitGroup
	for _, party := range parties {
		for _, subject := range party {
			playing.Go(func() {
				seat, err := queue.Join(ctx, queue.Request{URL: web.URL, Credential: subject, Party: party[0], PartySize: len(party)}, client.Config{Game: rollCall})
				if err != nil {
					return
				}
				defer seat.Close()
				mu.Lock()
				waits[subject] = time.Since(began)
				mu.Unlock()
				for ; err == nil && ctx.Err() == nil; time.Sleep(time.Second / 16) {
					_, err = seat.Frame(ability.Input{}, client.View{})
				}
			})
		}
	}
	playing.Wait()
	l.Close()

	// The teams are those that the game saw, and not those that the lobby meant.
	teams, short := map[string][]string{}, 0
	for _, r := range results {
		if len(r.Players) < 10 {
			short++
		}
		for _, p := range r.Players {
			team := ""
			if r.Reason == server.Finished && r.Value != nil && (*r.Value)[p.Subject] != 0 {
				team = fmt.Sprint(r.Match, (*r.Value)[p.Subject])
			}
			teams[p.Subject] = append(teams[p.Subject], team)
		}
	}
	good, alone, longest := 0, 0, time.Duration(0)
	for _, party := range parties {
		team := teams[party[0]]
		if len(team) == 1 && team[0] != "" && !slices.ContainsFunc(party, func(s string) bool { return waits[s] == 0 || !slices.Equal(teams[s], team) }) {
			good += len(party)
		}
		if len(party) == 1 {
			alone++
		}
	}
	for _, wait := range waits {
		longest = max(longest, wait)
	}
	return noted(float64(good)/float64(players), "%d players, %d of them in parties; %d results, %d of short-handed matches; the last was seated after %.1f s",
		players, players-alone, len(results), short, longest.Seconds()), nil
}

// burstParties makes three in five parties lone players, and the rest of two to five.
func burstParties(players int) (parties [][]string) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 0; n < players; {
		var party []string
		for range min([]int{1, 1, 1, 1, 1, 1, 2, 3, 4, 5}[random.IntN(10)], players-n) {
			party, n = append(party, fmt.Sprint("player-", n)), n+1
		}
		parties = append(parties, party)
	}
	return parties
}
