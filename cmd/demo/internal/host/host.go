// Package host runs the match that `demo` plays: a server in this process, and bots in the
// seats that no person has.
package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

// TeamSize is how many play on each side, and Defenders how many against a horde.
const TeamSize, Defenders = 5, 4

// Config describes a match to host.
type Config struct {
	// Game has arena.Options.Sight, so that it can be switched. Sight is whether it starts on.
	Game     *afterblow.Game
	Sight    bool
	Settings afterblow.Settings
	// Listen is the server's UDP address.
	Listen string
	Logger *slog.Logger
}

// Host is an open server with one match.
type Host struct {
	Server   *server.Server
	Match    *server.Match
	Listener *quic.Listener
	// Link spoils each connection that Dial makes.
	Link *transport.Impairment
	// Shots has the server's verdicts, and what the bots drew.
	Shots *inspector.Log

	game *afterblow.Game
	key  []byte // signs the bots' tickets, which tell them from people
}

// Start begins an empty match.
func Start(ctx context.Context, config Config) (h *Host, err error) {
	h = &Host{Link: transport.Impair(transport.Link{}), Shots: inspector.NewLog(config.Game), game: config.Game, key: []byte(rand.Text() + rand.Text())}
	if h.Server, err = server.New(server.Config{Game: config.Game, Open: true, TicketKey: h.key, Logger: config.Logger}); err != nil {
		return nil, err
	}
	if h.Listener, err = quic.Listen(config.Listen, quic.Config{Logger: config.Logger}); err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	if h.Match, err = h.Server.StartMatch(server.MatchConfig{ID: "arena", Settings: config.Settings}); err == nil {
		err = h.Match.Do(ctx, func(w *systems.World) {
			h.Shots.Watch(w)
			SwitchSight(w, config.Sight)
		})
	}
	if err != nil {
		h.Close()
		return nil, err
	}
	go h.Server.Serve(h.Listener) //nolint:errcheck // if it ends, so do the clients, and they say why
	return h, nil
}

// SwitchSight reveals everyone for as long as the match's arena.Sight is Off.
func SwitchSight(w *systems.World, on bool) {
	ecs.Set(w.Entities(), w.Match(), arena.Sight{Off: !on})
	w.OnSight(func(*systems.Player, ecs.ID) systems.Sighting {
		if ecs.Get[arena.Sight](w.Entities(), w.Match()).Off {
			return systems.Revealed
		}
		return systems.IfInSight
	})
}

// Close tells the guests that the server is shutting down.
func (h *Host) Close() {
	h.Server.Close()
	h.Listener.Close()
}

// Dial returns what connects a client of this process. One that has a net graph measures its loss.
func (h *Host) Dial(graph bool) func(context.Context) (transport.Conn, error) {
	return func(ctx context.Context) (transport.Conn, error) {
		return quic.Dial(ctx, h.Listener.Addr().String(), quic.DialConfig{Pin: h.Listener.Pin(), Impairment: h.Link, MeasureLoss: graph})
	}
}

// Fill keeps both teams full of bots, which make way for guests, until the context ends.
func (h *Host) Fill(ctx context.Context) error {
	var bots sync.WaitGroup
	defer bots.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for first := true; ; first = false {
		var wanted []string
		if err := h.Match.Do(ctx, func(w *systems.World) { wanted = balance(w) }); err != nil {
			return cmp.Or(h.Match.Err(), err)
		}
		var joining errgroup.Group
		for _, name := range wanted {
			joining.Go(func() error { return h.addBot(ctx, name, &bots) })
		}
		if err := joining.Wait(); err != nil && first { // later, the lab's link may be the cause
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// balance sends away the bots that a team has no room for, and names those that are lacking.
func balance(w *systems.World) (wanted []string) {
	var size [256]int
	var bots []*systems.Player
	each, all := TeamSize, 2*TeamSize
	if ecs.Get[arena.Horde](w.Entities(), w.Match()) != nil {
		each, all = Defenders, Defenders
	}
	for c := range w.Characters() {
		if c.Player() == nil {
			continue
		}
		if size[c.Team()]++; arena.IsBot(c.Player()) {
			bots = append(bots, c.Player())
		}
	}
	for _, p := range slices.Backward(bots) {
		if size[p.Team()] > each || !p.Active() {
			p.Kick("the seat is needed")
			size[p.Team()]--
		}
	}
	for n := 0; len(wanted) < all-size[1]-size[2]; n++ {
		if !slices.ContainsFunc(bots, func(p *systems.Player) bool { return p.Name() == bot.Name(n) }) {
			wanted = append(wanted, bot.Name(n))
		}
	}
	return wanted
}

func (h *Host) addBot(ctx context.Context, name string, bots *sync.WaitGroup) error {
	ticket, err := bot.Ticket(h.Match.ID(), "").Sign(h.key)
	if err != nil {
		return err
	}
	c, err := client.Join(ctx, h.Dial(false), client.Config{Game: h.game, Name: name, Ticket: ticket})
	if err != nil {
		return err
	}
	mind, witness := bot.New(mathrand.Uint64()), h.Shots.Witness()
	bots.Go(func() {
		_ = bot.Run(ctx, c, 60, func(f *client.Frame) ability.Input { // one that is lost is replaced
			witness.See(f)
			return mind.Play(f)
		})
	})
	return nil
}
