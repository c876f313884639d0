package gametest

import (
	"errors"
	"log/slog"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/internal/test/simlink"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// Player is a real client, and the hands on its keyboard.
type Player struct {
	// Input is given to each frame. Its Pressed is cleared once it has been.
	Input ability.Input
	// OnFrame, if set, sees each frame that is Ready, and may set Input for
	// the next. It takes the frame's events: Events then keeps only
	// mispredictions, and only the first 1,000.
	OnFrame func(*client.Frame)

	m           *Match
	name        string
	spectates   bool
	link        transport.Link
	near, far   *simlink.Conn // the client's end, and the server's
	client      *client.Client
	frame       *client.Frame
	err         error
	events      []client.Event
	frozenUntil time.Duration
}

// Join connects a player, and runs the match until the player's commands are
// flowing. An error is the client's, such as client.ErrFull.
func (m *Match) Join(name string) (*Player, error) { return m.add(&Player{name: name}) }

// Spectate connects a spectator, and runs the match until that has a frame. The Settings
// must allow for one.
func (m *Match) Spectate() (*Player, error) { return m.add(&Player{spectates: true}) }

func (m *Match) add(p *Player) (*Player, error) {
	p.m, p.link = m, m.config.Link
	if err := p.connect(""); err != nil {
		return nil, err
	}
	m.players = append(m.players, p)
	return p, nil
}

// timed is the client's end of a link, whose timer stops while it is frozen.
type timed struct {
	*simlink.Conn
	p *Player
}

func (t timed) Every(d time.Duration, f func() bool) {
	t.Conn.Every(d, func() bool { return t.p.frozen() || f() })
}

func (p *Player) frozen() bool { return p.m.Elapsed() < p.frozenUntil }

func (p *Player) connect(resume string) error {
	m := p.m
	m.links++
	p.near, p.far = simlink.Pair(m.clock, m.config.Seed<<20^m.links, p.link)
	if !m.config.NoCongestion {
		p.near.UseWindow(true)
		p.far.UseWindow(false)
	}
	c, err := client.New(timed{p.near, p}, client.Config{
		Game: m.config.Game, Name: p.name, Resume: resume, RunTwice: m.config.RunTwice, Spectate: p.spectates, Logger: slog.New(clientLog{m}),
	})
	if err != nil {
		return err
	}
	p.client, p.frame, p.err = c, &client.Frame{}, nil
	m.greeting = append(m.greeting, p.far)
	m.clock.Every(time.Second/time.Duration(m.config.FPS), func() bool { return p.client == c && p.draw() })
	if !m.RunUntil(time.Minute+m.config.Settings.SpectatorDelay, func() bool { return p.err != nil || p.frame.Ready }) {
		return errors.New("gametest: the player was not seated within a minute")
	}
	// The first commands take a round trip, and then spend the lag of the wait.
	m.RunUntil(p.link.RTT+time.Second, func() bool { return p.err != nil || c.Stats().Lag == 0 })
	return p.err
}

func (p *Player) draw() bool {
	if p.frozen() {
		return true
	}
	p.frame, p.err = p.client.Frame(p.Input, p.frame.View)
	p.Input.Pressed = 0
	for _, e := range p.frame.Events {
		if _, wrong := e.(client.Misprediction); p.OnFrame == nil || wrong && len(p.events) < 1000 {
			p.events = append(p.events, e)
		}
	}
	if p.OnFrame != nil && p.frame.Ready {
		p.OnFrame(p.frame)
	}
	return p.err == nil
}

// Press taps buttons in the next frame.
func (p *Player) Press(b ability.Button) { p.Input.Pressed |= b }

// Frame returns the latest frame, which is good until the match runs again.
func (p *Player) Frame() *client.Frame { return p.frame }

// Client returns the player's client, for its Stats, for client.Send, and to
// Close it and so leave. Do not call its Frame.
func (p *Player) Client() *client.Client { return p.client }

// Err returns why the connection ended, or nil.
func (p *Player) Err() error { return p.err }

// Character returns the server's copy of the player's character, or nil.
func (p *Player) Character() *systems.Character {
	if seat := p.m.World().Player(p.frame.Player); seat != nil {
		return seat.Character()
	}
	return nil
}

// Events returns the events of one type that the player has had, in order.
func Events[T client.Event](p *Player) (of []T) {
	for _, e := range p.events {
		if t, ok := e.(T); ok {
			of = append(of, t)
		}
	}
	return of
}

// SetLink changes the player's link from now on. A Loss of 1 is an outage.
func (p *Player) SetLink(link transport.Link) {
	p.link = link
	p.near.SetLink(link)
}

// Freeze stops the client for a time, as a debugger or a suspended laptop does.
func (p *Player) Freeze(d time.Duration) { p.frozenUntil = p.m.Elapsed() + d }

// Drop cuts the player's connection, with no goodbye. The server finds out
// when the silence has lasted long enough.
func (p *Player) Drop() { p.near.SetLink(transport.Link{Loss: 1}) }

// Resume takes the player's seat again with a new client on a new connection,
// and runs the match as Join does.
func (p *Player) Resume() error {
	old := p.client
	p.Drop()
	defer old.Close()
	return p.connect(old.ResumeToken())
}
