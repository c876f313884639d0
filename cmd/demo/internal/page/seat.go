package page

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/transport"
)

const (
	// A page that is slower than slowFrame, or absent, has frames run for it,
	// so that the server never runs out of commands.
	slowFrame = 25 * time.Millisecond
	// A page that has been silent for letGo, as a hidden tab is, holds no key.
	letGo = time.Second
	// keptEvents bounds those that wait for the page.
	keptEvents = 256
	// resumeFor is a server's default grace period.
	resumeFor = 30 * time.Second
)

// SeatConfig describes the client that a page drives.
type SeatConfig struct {
	Client client.Config
	// Dial is called again after a drop.
	Dial func(context.Context) (transport.Conn, error)
	Lab  Lab
	// StandIn, if set, plays while no page does.
	StandIn func(*client.Frame) ability.Input
}

// Seat is a client that a page plays through.
type Seat struct {
	config SeatConfig

	mu      sync.Mutex
	client  *client.Client
	witness *Witness
	frame   *client.Frame
	err     error // why the client has ended
	stepped time.Time
	events  []event
	tuning  tuning
	// turned is how far its base has turned the character since the page last heard.
	turned float32

	input ability.Input
	seen  client.View
	// heard is when a page last gave input, and zero while none has the seat.
	heard time.Time
}

// Join takes a seat. Call Run next.
func Join(ctx context.Context, config SeatConfig) (*Seat, error) {
	s := &Seat{config: config, witness: config.Lab.Shots.witness(true)}
	return s, s.connect(ctx, "")
}

func (s *Seat) connect(ctx context.Context, resume string) error {
	conn, err := s.config.Dial(ctx)
	if err != nil {
		return err
	}
	config := s.config.Client
	config.Resume = resume
	c, err := client.New(conn, config)
	if err != nil {
		return err
	}
	if err := c.Wait(ctx); err != nil {
		c.Close()
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.client, s.err, s.seen = c, nil, client.View{}
	s.step()
	return nil
}

// Run keeps the client playing, and resumes after a drop, until the context or
// the match ends. It leaves the match, and returns why.
func (s *Seat) Run(ctx context.Context) error {
	defer func() { s.client.Close() }()
	ticker := time.NewTicker(slowFrame / 3)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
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

func (s *Seat) resume(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, resumeFor)
	defer cancel()
	for {
		err := s.connect(ctx, s.client.ResumeToken())
		if err == nil {
			return nil
		}
		if _, closed := errors.AsType[*transport.CloseError](err); closed && !errors.Is(err, client.ErrTimedOut) {
			return fmt.Errorf("resuming after a drop: %w", err)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("the connection dropped, and could not be resumed: %w", err)
		case <-time.After(time.Second):
		}
	}
}

func (s *Seat) keepUp() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.heard) > letGo && !s.standingIn() {
		s.input, s.seen = ability.Input{Yaw: s.input.Yaw, Pitch: s.input.Pitch}, client.View{}
	}
	if time.Since(s.stepped) >= slowFrame {
		s.step()
	}
	return s.err
}

func (s *Seat) standingIn() bool { return s.heard.IsZero() && s.config.StandIn != nil }

// step runs one frame of the client. The page may never see it, so the view
// that goes with the input stays the one that the page last drew.
func (s *Seat) step() {
	if s.err != nil {
		return
	}
	s.frame, s.err = s.client.Frame(s.input, s.seen)
	s.stepped, s.input.Pressed = time.Now(), 0
	s.turned += s.frame.Turned
	s.witness.See(s.frame)
	for _, e := range s.frame.Events {
		if shown, ok := eventOf(e); ok {
			shown.at = s.stepped
			s.events = append(s.events[max(len(s.events)+1-keptEvents, 0):], shown)
		}
		if r, ok := e.(client.Retune); ok {
			s.tuning.revision, s.tuning.retuned = r.Revision, s.stepped
		}
		if t, ok := e.(client.Teleport); ok && s.heard.IsZero() {
			s.input.Yaw = t.Yaw
		}
	}
	if s.standingIn() {
		s.input, s.seen = s.config.StandIn(s.frame), client.View{}
	}
}

// Board returns the score and the roster as the seat last saw them.
func (s *Seat) Board() Board {
	s.mu.Lock()
	defer s.mu.Unlock()
	return boardOf(s.frame)
}

func (s *Seat) setup() setup {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.events, s.turned = nil, 0
	mode := "local"
	if s.config.Lab.SetRewind == nil {
		mode = "remote"
	}
	out := newSetup(mode, level.Named(s.frame.Level), s.config.Lab.Shots.hitboxes)
	out.Link = s.config.Lab.link()
	return out
}

func (s *Seat) answer(r *request) *reply {
	lab := &s.config.Lab
	lab.adjust(r)
	switch {
	case r.List:
		return &reply{Shots: lab.Shots.list()}
	case r.Shot != 0:
		return &reply{Shot: lab.Shots.explain(r.Shot)}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Buy != "" {
		_ = client.Send(s.client, arena.Buy{Perk: r.Buy}) // the next frame says if the connection has ended
	}
	if in := r.Input; in != nil {
		s.input = ability.Input{Forward: in.Forward, Strafe: in.Strafe, Yaw: in.Yaw, Pitch: in.Pitch, Held: in.Held, Pressed: in.Pressed}
		s.seen, s.heard = s.witness.view(in.Seen), time.Now()
	}
	if s.step(); !r.Draw {
		return nil
	}
	f := frameOf(s.config.Client.Game, s.frame)
	f.Serial, f.Net = s.witness.frames, nettedOf(s.client.Stats())
	f.Events, s.events = s.events, nil
	for i := range f.Events {
		f.Events[i].Age = s.stepped.Sub(f.Events[i].at).Seconds()
	}
	if s.turned != 0 {
		f.Events, s.turned = append(f.Events, event{Type: "turn", Yaw: s.turned}), 0
	}
	f.Notice = s.notice()
	return &reply{Frame: f}
}

func (s *Seat) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard = time.Time{}
}
