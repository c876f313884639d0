package lobby_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/lobby"
	"github.com/afterblow/afterblow/lobby/queue"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/allocation"
	"github.com/afterblow/afterblow/systems"
)

type Setup struct{ Lives int }
type Score struct{ Lives map[string]int }

func rules(w *systems.World) func() {
	setup, score := afterblow.Setup[Setup](w), &Score{Lives: map[string]int{}}
	afterblow.SetResult(w, score)
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if change == systems.Joined {
			score.Lives[p.Subject()] = setup.Lives
			w.SpawnCharacter(systems.Spawn{Player: p})
		}
	})
	w.OnDeath(func(d systems.Death) {
		loser := d.Victim.Player().Subject()
		if score.Lives[loser]--; score.Lives[loser] == 0 {
			w.End()
		}
	})
	return nil
}

// account stands for your own login service.
func account(header string) (string, error) {
	if header != "Bearer ann's session" {
		return "", http.ErrNoCookie
	}
	return "ann", nil
}

func Example() {
	slog.SetLogLoggerLevel(slog.LevelError)
	ctx, game := context.Background(), &afterblow.Game{Systems: []systems.System{{Name: "rules", Server: rules}}}

	l, err := lobby.New(lobby.Config[Setup, Score]{
		Server: server.Config{Game: game},
		Listen: "127.0.0.1:0", // by default, :7777
		Modes:  map[string]lobby.Mode{"solo": {Teams: 1, TeamSize: 1}, "3v3": {Teams: 2, TeamSize: 3}},
		Identify: func(r *http.Request) (lobby.Player, error) {
			subject, err := account(r.Header.Get("Authorization"))
			return lobby.Player{Subject: subject}, err
		},
		Setup: func(_ context.Context, r *allocation.Request) (Setup, error) {
			return Setup{Lives: 3 * len(r.Players)}, nil
		},
		OnResult: func(_ context.Context, r lobby.Result[Score]) error {
			fmt.Println(r.Mode, r.Reason, r.Value)
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	site := httptest.NewServer(l)
	defer site.Close()

	seat, err := queue.Join(ctx, queue.Request{URL: site.URL, Credential: "ann's session", Mode: "solo"}, client.Config{Game: game})
	if err != nil {
		log.Fatal(err)
	}
	defer seat.Close()
	l.Close()
	// Output: solo shutdown &{map[ann:3]}
}
