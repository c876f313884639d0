// Package session is a client as another language sees it: one that connects by itself,
// never panics, and flattens each frame into one buffer.
package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/bindings/internal/layout"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/lobby/queue"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/fallback"
)

// Loader makes a game from whatever bytes its host hands over.
type Loader func(data []byte) (*afterblow.Game, error)

// Options says what to join.
type Options struct {
	// Lobby, if it has a URL, takes the place of Server and Ticket.
	Lobby                queue.Request
	Server               fallback.Config
	Name, Ticket, Resume string
	Data                 []byte
	Spectate             bool
}

// patience bounds connecting, but not a wait in a lobby.
const patience = 30 * time.Second

// ErrPanicked is a panic in the game's code.
var ErrPanicked = errors.New("the game's code panicked")

// Session is one client. Its methods are safe from any goroutine.
type Session struct {
	game   *compile.Game
	cancel context.CancelFunc

	mu     sync.Mutex
	client *client.Client // nil while it connects
	route  fallback.Route
	err    error
	number uint32
	views  [16]client.View
	drawn  *client.Frame // the last
	flat   *flattener
}

// guard turns a panic into an error.
func guard(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v\n%s", ErrPanicked, cause, debug.Stack())
	}
}

// Join starts to connect, and returns at once.
func Join(load Loader, o Options) (_ *Session, err error) {
	defer guard(&err)
	if o.Lobby.URL != "" && o.Spectate {
		return nil, errors.New("a lobby seats only players: to watch, give a server's address")
	}
	declared, err := load(o.Data)
	if err != nil {
		return nil, err
	}
	g, err := compile.New(declared)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &Session{game: g, cancel: cancel, flat: newFlattener(g.Rules)}
	go func() {
		defer cancel()
		c, route, err := connect(ctx, o, client.Config{Game: declared, Name: o.Name, Ticket: o.Ticket, Resume: o.Resume, Spectate: o.Spectate})
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.err == nil {
			s.client, s.route, s.err = c, route, err
		} else if c != nil {
			go c.Close()
		}
	}()
	return s, nil
}

func connect(ctx context.Context, o Options, config client.Config) (c *client.Client, route fallback.Route, err error) {
	if o.Lobby.URL != "" {
		defer guard(&err)
		seat, err := queue.Join(ctx, o.Lobby, config)
		return seat.Client, seat.Route, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, route, err := fallback.Dial(ctx, o.Server)
	if err != nil {
		return nil, fallback.Route{}, err
	}
	defer func() {
		if err != nil {
			conn.Close(transport.Closed, "")
		}
	}()
	defer guard(&err)
	c, err = client.New(conn, config)
	return c, route, err
}

// Frame runs the client, and returns a buffer that starts with a layout.Frame. That is
// good until the next call. However the client has ended, the frame says so.
func (s *Session) Frame(in *layout.Input) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.number++
	head := s.flat.begin()
	if s.client != nil && s.err == nil {
		if s.err = s.play(in, head); errors.Is(s.err, ErrPanicked) {
			head = s.flat.begin()
			go s.client.Close()
		}
	}
	if s.client != nil {
		head.Resume = s.flat.text(s.client.ResumeToken())
	}
	if head.Number, head.Transport = s.number, transports[s.route.Transport]; s.route.Why != nil {
		head.Fallback = s.flat.text(s.route.Why.Error())
	}
	if s.err != nil {
		head.State, head.Ending, head.Reason = layout.StateEnded, ending(s.err), s.flat.text(s.err.Error())
	}
	return s.flat.end()
}

func (s *Session) play(in *layout.Input, head *layout.Frame) (err error) {
	defer guard(&err)
	var seen client.View
	if in.Seen != 0 && s.number-in.Seen <= uint32(len(s.views)) && in.Seen != s.number {
		seen = s.views[in.Seen%uint32(len(s.views))]
	}
	if s.client.Follow(ecs.ID(in.Follow)); in.Skip != 0 {
		s.client.Skip()
	}
	input := ability.Input{
		Forward: in.Forward, Strafe: in.Strafe, Yaw: in.Yaw, Pitch: in.Pitch, Target: geom.Vec3(in.Target),
		Held: ability.Button(in.Held), Pressed: ability.Button(in.Pressed), Axes: in.Axes,
	}
	if boom, ok := thirdPerson(in); ok {
		input = boom.Aim(s.drawn, input)
	}
	f, err := s.client.Frame(input, seen)
	if s.drawn, s.views[s.number%uint32(len(s.views))] = f, f.View; f.Ready {
		s.flat.frame(f, in)
		head.State, head.Stats = layout.StatePlaying, stats(s.client.Stats())
	}
	return err
}

var transports = map[string]layout.Transport{"quic": layout.TransportQuic, "webtransport": layout.TransportWebTransport, "websocket": layout.TransportWebSocket}

var endings = [...]error{
	layout.EndingClosed: client.ErrClosed, layout.EndingFull: client.ErrFull, layout.EndingTicket: client.ErrTicket,
	layout.EndingProtocol: client.ErrProtocol, layout.EndingRules: client.ErrRules, layout.EndingNoMatch: client.ErrNoMatch,
	layout.EndingKicked: client.ErrKicked, layout.EndingShuttingDown: client.ErrShuttingDown, layout.EndingMatchEnded: client.ErrMatchEnded,
	layout.EndingMatchCrashed: client.ErrMatchCrashed, layout.EndingReplaced: client.ErrReplaced, layout.EndingTimedOut: client.ErrTimedOut,
	layout.EndingViolation: client.ErrViolation, layout.EndingPanicked: ErrPanicked, layout.EndingRefused: queue.ErrRefused,
}

func ending(err error) layout.Ending {
	return layout.Ending(max(slices.IndexFunc(endings[:], func(kind error) bool { return errors.Is(err, kind) }), int(layout.EndingUnreachable)))
}

// Send sends one of the game's ToServer messages, given as JSON.
func (s *Session) Send(name, message string) (err error) {
	defer guard(&err)
	i := slices.Index(s.game.MessageNames, name)
	if i < 0 || !s.game.Messages[i].ToServer {
		return fmt.Errorf("the game declares no message %q that goes to the server%s", name, spell.Hint(name, s.game.MessageNames))
	}
	value, decoder := reflect.New(s.game.Messages[i].Type), json.NewDecoder(strings.NewReader(message))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value.Interface()); err != nil {
		return fmt.Errorf("the message %q: %w", name, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client == nil || s.err != nil {
		return cmp.Or(s.err, errors.New("the client has yet to connect"))
	}
	return client.Send(s.client, value.Elem().Interface())
}

// Close leaves the match for good, as client.Client.Close does.
func (s *Session) Close() {
	s.cancel()
	s.mu.Lock()
	c := s.client
	s.err = cmp.Or(s.err, client.ErrClosed)
	s.mu.Unlock()
	if c != nil {
		c.Close()
	}
}
