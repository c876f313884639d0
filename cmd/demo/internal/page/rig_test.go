package page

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
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// rig is a harmless match with a seat for a page, and one other player.
type rig struct {
	t      *testing.T
	game   *afterblow.Game
	server *server.Server
	match  *server.Match
	lab    Lab
	seat   *Seat
	jobs   sync.WaitGroup
}

// otherName is markup, which a page must show as text.
const otherName = `<img src=x onerror=alert(1)>`

func must[T any](t *testing.T) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func newRig(t *testing.T, settings afterblow.Settings) *rig {
	r := &rig{t: t, game: arena.New(arena.Options{Harmless: true})}
	r.server = must[*server.Server](t)(server.New(server.Config{Game: r.game, Open: true, Logger: slog.New(slog.DiscardHandler)}))
	t.Cleanup(r.server.Close)
	t.Cleanup(func() {
		r.jobs.Wait()
		time.Sleep(20 * time.Millisecond) // a closed client's timer ends on its next beat
	})
	r.match = must[*server.Match](t)(r.server.StartMatch(server.MatchConfig{ID: "test", Settings: settings}))
	r.lab = Lab{Link: transport.Impair(transport.Link{}), Shots: NewCasebook(r.game), SetRewind: func(mode systems.RewindMode) {
		r.do(func(w *systems.World) { w.SetRewind(mode, 0) })
	}}
	r.do(r.lab.Shots.Watch)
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

func (r *rig) sit(config SeatConfig) {
	config.Client, config.Lab = client.Config{Game: r.game, Name: "You"}, r.lab
	r.seat = must[*Seat](r.t)(Join(r.t.Context(), config))
	r.jobs.Go(func() { _ = r.seat.Run(r.t.Context()) })
}

// other seats a player that gives the same input for ever.
func (r *rig) other(in ability.Input) {
	conn, _ := r.pipe(r.t.Context())
	c := must[*client.Client](r.t)(client.New(conn, client.Config{Game: r.game, Name: otherName}))
	if err := c.Wait(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
	r.jobs.Go(func() {
		defer c.Close()
		_ = bot.Run(r.t.Context(), c, 60, func(*client.Frame) ability.Input { return in })
	})
}

// with runs f on the server's copy of a player's character.
func (r *rig) with(name string, f func(*systems.Character)) {
	r.do(func(w *systems.World) {
		for p := range w.Players() {
			if p.Name() == name {
				f(p.Character())
			}
		}
	})
}

func (r *rig) place(name string, at geom.Vec3, yaw float32) {
	r.with(name, func(c *systems.Character) { c.Teleport(at, yaw) })
}

func (r *rig) position(name string) (at geom.Vec3) {
	r.with(name, func(c *systems.Character) { at = c.Position() })
	return at
}

func (p point) vec() geom.Vec3 { return geom.Vec3{X: p[0], Y: p[1], Z: p[2]} }
