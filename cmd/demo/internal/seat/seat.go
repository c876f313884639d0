// Package seat plays a match for a page: it runs the client, and tells the page what the
// client draws and how the server is doing.
package seat

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const (
	// A page that is slower than slowFrame, or absent, has frames run for it,
	// so that the server never runs out of commands.
	slowFrame = 25 * time.Millisecond
	// A page that has been silent for letGo, as a hidden tab is, holds no key.
	letGo = time.Second
)

// Config describes a seat.
type Config struct {
	Client client.Config
	// Dial is called again after a drop. Link is the impairment that it dials with.
	Dial func(context.Context) (transport.Conn, error)
	Link *transport.Impairment
	// Gone, if set, is asked while the server is silent. It returns true if it is sure that
	// the server has stopped, so that there is nothing to wait for.
	Gone func(context.Context) bool
	// Shots must watch the server too, if that is in this process.
	Shots *inspector.Log
	// Match is nil if the server is elsewhere.
	Match *server.Match
	// Monsters is how many a horde has, if the start screen chooses one.
	Monsters int
	// StandIn, if set, plays until a page first does. It needs Match.
	StandIn func(*client.Frame) ability.Input
}

// Seat is a client that a page plays through.
type Seat struct {
	config Config

	mu      sync.Mutex
	client  *client.Client
	witness *inspector.Witness
	frame   *client.Frame
	err     error // why the client has ended
	stepped time.Time
	// recent is what has just happened in the match, and replayed in a kill-cam.
	recent, replayed recent
	status           status

	input ability.Input
	seen  client.View
	// heard is when a page last gave input.
	heard time.Time
	// withheld are buttons that are down, but whose press would have been wasted.
	withheld ability.Button
}

// Join takes a seat. Call Run next.
func Join(ctx context.Context, config Config) (*Seat, error) {
	c, err := client.Join(ctx, config.Dial, config.Client)
	if err != nil {
		return nil, err
	}
	return Take(ctx, c, config)
}

// Take is Join for a client that is seated already.
func Take(ctx context.Context, c *client.Client, config Config) (*Seat, error) {
	s := &Seat{config: config}
	if err := s.use(ctx, c); err != nil {
		return nil, err
	}
	return s, nil
}

// use waits for a client's first frame, which for a spectator takes a moment.
func (s *Seat) use(ctx context.Context, c *client.Client) error {
	first, err := c.Frame(ability.Input{}, client.View{})
	for ; !first.Ready; first, err = c.Frame(ability.Input{}, client.View{}) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			c.Close()
			return err
		}
		time.Sleep(slowFrame)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.client, s.frame, s.err, s.seen = c, first, err, client.View{}
	s.note()
	return nil
}

// Run keeps the client playing, and resumes after a drop, until the context or
// the match ends. It leaves the match, and returns why.
func (s *Seat) Run(ctx context.Context) error {
	defer func() { s.client.Close() }()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	go s.watchServer(ctx, giveUp)
	ticker := time.NewTicker(slowFrame / 3)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
		}
		err := s.keepUp()
		if errors.Is(err, client.ErrTimedOut) {
			err = s.resume(ctx)
		}
		if err != nil {
			return err
		}
	}
}

func (s *Seat) keepUp() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.heard) > letGo && s.config.StandIn == nil {
		s.input, s.seen = ability.Input{Yaw: s.input.Yaw, Pitch: s.input.Pitch}, client.View{}
	}
	if time.Since(s.stepped) >= slowFrame {
		s.step()
	}
	return s.err
}

// step runs one frame of the client. The page may never see it, so the view
// that goes with the input stays the one that the page last drew.
func (s *Seat) step() {
	if s.err != nil {
		return
	}
	in := s.input
	if !arena.Fighting(s.frame.Phase) { // when nothing can be hit, nothing is spent
		const feet = arena.Jump | arena.Crouch | arena.LeanLeft | arena.LeanRight
		in.Held, in.Pressed = in.Held&feet, in.Pressed&feet
	}
	s.frame, s.err = s.client.Frame(in, s.seen)
	s.note()
}

func (s *Seat) note() {
	s.stepped, s.input.Pressed = time.Now(), 0
	if s.witness == nil {
		s.witness = s.config.Shots.OwnWitness(s.frame.Player)
	}
	if s.frame.Level != s.recent.level {
		s.config.Shots.Forget(0)
	}
	if !s.frame.Spectator {
		s.witness.See(s.frame)
	}
	if cam := s.frame.Cam; cam != nil {
		s.replayed.note(cam)
	} else {
		s.replayed = recent{}
	}
	s.recent.note(s.frame)
	s.status.note(s.frame, s.client.Stats(), s.err)
	for _, e := range s.frame.Events {
		if t, ok := e.(client.Teleport); ok && s.heard.IsZero() {
			s.input.Yaw = t.Yaw
		}
	}
	if s.config.StandIn != nil {
		s.input, s.seen = s.config.StandIn(s.frame), client.View{}
	}
}

// Board returns the score and the roster as the seat last saw them.
func (s *Seat) Board() screen.Board {
	s.mu.Lock()
	defer s.mu.Unlock()
	return screen.BoardOf(s.frame)
}

// Setup implements page.Show.
func (s *Seat) Setup() page.Setup {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recent.events, s.recent.turned = nil, 0
	out := page.Setup{Mode: "local", Hitboxes: screen.HitboxNames(s.frame.Game.Kinds[0].Rig), Link: s.link(), StandIn: s.config.StandIn != nil}
	for _, def := range s.frame.Game.Levels[min(1, len(s.frame.Game.Levels)):] {
		out.Level = def.Name
	}
	if s.frame.Spectator {
		out.Mode = "spectator"
	} else if s.config.Match == nil {
		out.Mode = "remote"
	}
	return out
}

// Inspector implements page.Show.
func (s *Seat) Inspector() *inspector.Inspector { return s.config.Shots.Inspector() }

// Answer implements page.Show.
func (s *Seat) Answer(r *page.Request) *screen.Frame {
	s.adjust(r)
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Buy != "" {
		_ = client.Send(s.client, arena.Buy{Perk: r.Buy}) // the next frame says if the connection has ended
	}
	if r.Skip {
		s.client.Skip()
	}
	if r.Draw {
		s.client.Follow(r.Follow)
	}
	if r.Input != nil {
		s.take(r.Input)
	}
	if s.step(); !r.Draw {
		return nil
	}
	f := screen.Of(s.frame)
	if r.Lacks(f.Level) {
		f.Solids = screen.Solids(level.In(s.frame.Game, f.Level).Solids()...)
	}
	f.Serial, f.Notice, f.Net = s.witness.Frames(), s.status.notice(), s.status.net()
	if s.recent.show(f); s.frame.Cam != nil && s.frame.Cam.Self != nil && f.Self != nil && s.config.StandIn == nil {
		s.showKillCam(f)
	}
	return f
}

// showKillCam puts the killer's view in place of the own. The gauges, the score, the feed and the countdown stay the player's.
func (s *Seat) showKillCam(f *screen.Frame) {
	past := screen.Of(s.frame.Cam)
	s.replayed.show(past)
	f.Self.ID, f.Self.Watched, f.Self.Eye, f.Self.Yaw, f.Self.Pitch = past.Self.ID, true, past.Self.Eye, past.Self.Yaw, past.Self.Pitch
	f.Characters, f.Movers, f.Props, f.Grenades, f.Medkits = past.Characters, past.Movers, past.Props, past.Grenades, past.Medkits
	steers := func(e screen.Event) bool { return e.Type == "teleport" || e.Type == "turn" }
	f.Events = append(slices.DeleteFunc(past.Events, steers), slices.DeleteFunc(f.Events, func(e screen.Event) bool { return !steers(e) })...)
}

// take makes the page's input the next frame's. It answers the presses that the game would
// pass over in silence.
func (s *Seat) take(in *page.Input) {
	if s.config.StandIn != nil {
		s.relieve()
	}
	s.withheld &= in.Held &^ in.Pressed
	if in.Pressed != 0 && s.frame.Self != nil {
		for _, g := range screen.Gauges(s.frame) {
			if in.Pressed&g.Button == 0 || g.Why == "" || g.Kept || !g.Quiet {
				continue
			}
			if s.recent.add(screen.Refusal(g.Name, g.Why)); g.Wasted {
				s.withheld |= g.Button
			}
		}
	}
	s.input = ability.Input{Forward: in.Forward, Strafe: in.Strafe, Yaw: in.Yaw, Pitch: in.Pitch, Held: in.Held &^ s.withheld, Pressed: in.Pressed &^ s.withheld}
	s.seen, s.heard = s.witness.View(in.Seen), time.Now()
}

// relieve sends the stand-in away, and its score and its shots with it.
func (s *Seat) relieve() {
	player := s.frame.Player
	s.config.StandIn = nil
	s.config.Shots.Forget(player)
	go s.do(func(w *systems.World) {
		if w.Player(player) != nil {
			ecs.Set(w.Entities(), player, arena.Tally{})
		}
	})
}

// Leave implements page.Show.
func (s *Seat) Leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard = time.Time{}
}
