package seat

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// rig is a match with a seat for a page, and one other player.
type rig struct {
	t      *testing.T
	game   *afterblow.Game
	server *server.Server
	match  *server.Match
	config Config
	seat   *Seat
	ended  chan error
	jobs   sync.WaitGroup
}

// otherName is markup, which a page must show as text.
const ownName, otherName = "Ann", `<img src=x onerror=alert(1)>`

func must[T any](t *testing.T) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func harmless() *afterblow.Game { return arena.New(arena.Options{Harmless: true}) }

func newRig(t *testing.T, game *afterblow.Game, settings afterblow.Settings) *rig {
	r := &rig{t: t, game: game, ended: make(chan error, 1)}
	r.server = must[*server.Server](t)(server.New(server.Config{Game: game, Open: true, Logger: slog.New(slog.DiscardHandler)}))
	t.Cleanup(r.server.Close)
	t.Cleanup(func() {
		r.jobs.Wait()
		time.Sleep(50 * time.Millisecond) // a closed client's timer ends on its next beat
	})
	r.match = must[*server.Match](t)(r.server.StartMatch(server.MatchConfig{ID: "test", Settings: settings}))
	r.config = Config{
		Client: client.Config{Game: game, Name: ownName}, Dial: r.pipe, Link: transport.Impair(transport.Link{}), Shots: inspector.NewLog(game), Match: r.match,
	}
	r.do(r.config.Shots.Watch)
	return r
}

func (r *rig) do(f func(*systems.World)) {
	if err := r.match.Do(r.t.Context(), f); err != nil {
		r.t.Error(err)
	}
}

func (r *rig) pipe(context.Context) (transport.Conn, error) {
	near, far := transport.Pipe()
	r.server.ServeConn(far)
	return near, nil
}

func (r *rig) sit() *rig {
	r.seat = must[*Seat](r.t)(Join(r.t.Context(), r.config))
	seat, ended := r.seat, r.ended
	r.jobs.Go(func() { ended <- seat.Run(r.t.Context()) })
	return r
}

func (r *rig) draw() *screen.Frame { return r.seat.Answer(&page.Request{Draw: true}) }

// other seats a player that gives the same input for ever.
func (r *rig) other(in ability.Input) {
	c := must[*client.Client](r.t)(client.Join(r.t.Context(), r.pipe, client.Config{Game: r.game, Name: otherName}))
	r.jobs.Go(func() { _ = bot.Run(r.t.Context(), c, 60, func(*client.Frame) ability.Input { return in }) })
}

func named(w *systems.World, name string) *systems.Character {
	for p := range w.Players() {
		if p.Name() == name {
			return p.Character()
		}
	}
	return nil
}

// with runs f on the server's copy of a player's character.
func (r *rig) with(name string, f func(*systems.Character)) {
	r.do(func(w *systems.World) { f(named(w, name)) })
}

// is asks something of the server's copy of the page's character.
func (r *rig) is(f func(*systems.Character) bool) func() bool {
	return func() (yes bool) {
		r.with(ownName, func(c *systems.Character) { yes = f(c) })
		return yes
	}
}

func (r *rig) place(name string, at geom.Vec3, yaw float32) {
	r.with(name, func(c *systems.Character) { c.Teleport(at, yaw) })
}

func (r *rig) kill(killer, victim string) {
	r.do(func(w *systems.World) {
		w.Hurt(systems.Damage{Attacker: named(w, killer), Target: named(w, victim), Amount: 1000, Cause: "rifle"})
	})
}

func vec(p []float32) geom.Vec3 { return geom.Vec3{X: p[0], Y: p[1], Z: p[2]} }
