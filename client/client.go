// Package client plays a match: it predicts its own character, corrects it,
// and interpolates everything else. It is a call inside the game's own render
// loop, and builds for js/wasm.
//
//   - Join: dial with package transport/quic or transport/webtransport, then
//     [New], and [Client.Wait] to block until it is seated. [Join] does all three.
//   - Play: [Client.Frame] takes input and returns a [Frame] to draw.
//   - Aim and draw from behind the character: [ThirdPerson].
//   - React: [Frame.Events]; see [Event].
//   - Talk to the game's server systems: [Send].
//   - Watch: [Config.Spectate] and [Client.Follow]; for a player, [Frame.Cam].
//   - Come back after a drop: [Client.Resume], or [Client.ResumeToken] and [Config.Resume].
//   - Tell why it ended: [ErrFull] and the others, with errors.Is.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"runtime"
	"sync"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/transport"
)

// Config describes a client. Only Game is required.
type Config struct {
	Game *afterblow.Game
	// Name is up to 32 bytes of printable UTF-8. A name in the ticket overrides it.
	Name string
	// Ticket is what a server that is not open asks for.
	Ticket string
	// Resume is an earlier client's ResumeToken, and takes the ticket's place.
	Resume string
	// Spectate asks an open server to watch, not to play. Elsewhere the ticket says which.
	Spectate bool
	// RunTwice runs each new command a second time from the same state, and
	// reports any difference as a Misprediction. It is for development.
	RunTwice bool
	// Logger is told of the first of each sort of mistake that the game's code makes on this
	// client. The default is slog.Default. It must not call the Client.
	Logger *slog.Logger
}

// Inside, a Client keeps the connection and routes its messages. A mirror is its copy of a match:
// a replica of the snapshots, an inbox of events, and a drawer that makes a frame of both. A player
// (player.go) moves a mirror on by the live clock and predicts in it. A playback (playback.go) moves
// one through the samples of a spectator, a kill-cam or a replay.

// Client is one player's connection to a match. Frame belongs to one
// goroutine; the other methods, and Send, are safe from any. A timer of the
// client's own sends and receives between frames.
type Client struct {
	config Config
	rules  *rules.Rules
	conn   transport.Conn
	// seated is closed, by seat, once there is a frame to draw, or an error.
	seated chan struct{}
	seat   func()

	mu        sync.Mutex
	err       error
	clock     clock
	heard     float64 // when the server last spoke
	welcome   wire.Welcome
	revisions revisions
	encoder   wire.Encoder
	// overtook counts the snapshots that came before the welcome.
	overtook int

	// match is what Frame draws. The welcome makes it a player's or a spectator's.
	match     *mirror
	player    *player
	spectator *playback
	followed  ecs.ID
	// cam is a player's kill-cam, or the teammate that it follows.
	cam *playback
}

// virtual is a connection that lives in simulated time, and brings its clock.
type virtual interface {
	Now() time.Time
	Every(time.Duration, func() bool)
}

// New starts to join over a connection, which the client then owns, and which
// it closes if it returns an error.
func New(conn transport.Conn, config Config) (*Client, error) {
	g, err := compile.New(config.Game)
	if err == nil {
		err = wire.CheckName(config.Name)
	}
	if err != nil {
		conn.Close(transport.Closed, "")
		return nil, err
	}
	c := &Client{config: config, rules: g.Rules, conn: conn, seated: make(chan struct{}), revisions: revisions{game: g}}
	if c.seat = sync.OnceFunc(func() { close(c.seated) }); g.Tunable {
		c.rules = new(*g.Rules)
	}
	c.match = newMirror(c.rules)
	c.match.drawer.frame.Game = config.Game
	c.match.start(g, c.logMistake)
	conn.Send(transport.Ordered, wire.Encode(&c.encoder, &wire.Hello{
		Protocol: wire.Protocol, Rules: g.Hash[:], Name: config.Name, Ticket: config.Ticket, Resume: config.Resume, Spectate: config.Spectate,
	}))
	now, every := time.Now, realEvery
	if v, ok := conn.(virtual); ok {
		now, every = v.Now, v.Every
	}
	c.clock = clock{now: now, began: now(), rate: float64(g.TickRate)}
	every(g.Duration(g.SendEvery), c.pump)
	return c, nil
}

func (c *Client) logMistake(system, cause string) {
	cmp.Or(c.config.Logger, slog.Default()).Error("a mistake in the game's code", "system", system, "cause", cause)
}

func realEvery(d time.Duration, f func() bool) {
	go func() {
		ticker := time.NewTicker(d)
		defer ticker.Stop()
		for <-ticker.C; f(); <-ticker.C {
		}
	}()
}

// pump is the timer's work.
func (c *Client) pump() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.receive(); c.err == nil && c.player != nil {
		c.player.sender.sendIfIdle()
	}
	return c.err == nil
}

// Wait blocks until the client has its first snapshot, or has been refused.
func (c *Client) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-c.seated:
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Frame turns the time since its last call into commands, runs them, and
// returns what to draw, which is good until the next call. It never waits for
// the network.
//
// seen is the View of the frame that the player was looking at when it gave
// the input, which its shots are judged against. The zero View means the last
// frame returned.
//
// The frame is never nil. It is not Ready until the first snapshot. Once the
// connection has ended the error says why, and the first such frame carries
// the last events.
func (c *Client) Frame(in ability.Input, seen View) (*Frame, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := &c.match.drawer.frame
	f.Events = f.Events[:0]
	if c.receive(); len(c.match.replica.applied) == 0 {
		return f, c.err
	}
	c.check(c.revisions.retune(&c.match.drawer))
	elapsed := c.clock.advance()
	if s := c.spectator; s != nil {
		f.Spectator, s.followed = true, c.followed
		more, err := s.play(elapsed, c.err != nil)
		if c.check(err); more {
			return f, nil
		}
		return f, c.err
	}
	if c.err == nil {
		c.player.step(in, seen, elapsed)
	}
	c.player.draw(elapsed, c.err != nil)
	f.Cam = c.playCam(elapsed)
	c.player.sendReceipts()
	return f, c.err
}

// playCam returns the cam's frame, or nil.
func (c *Client) playCam(elapsed float64) *Frame {
	cam := c.cam
	if cam != nil && cam.skipped { // its last frame is no longer in use
		cam.replica.recycle()
	}
	if cam == nil || cam.skipped || len(cam.replica.applied) == 0 || c.err != nil {
		return nil
	}
	if cam.sim.world == nil {
		cam.mirror.start(c.revisions.game, c.logMistake)
	}
	f := &cam.drawer.frame
	f.Game, f.Events = c.match.drawer.frame.Game, f.Events[:0]
	more, err := cam.play(elapsed, false)
	if c.check(err); !more || !f.Ready || f.Watched == 0 {
		f = nil
	}
	cam.skipped = !more
	return f
}

// Follow has a spectator watch a player, or a character, from the next frame. Zero flies
// free. It does nothing for a client that plays.
func (c *Client) Follow(subject ecs.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.followed = subject
}

// Skip ends the frame's Cam, until the server shows another.
func (c *Client) Skip() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cam != nil {
		c.cam.skipped = true
	}
}

// Send sends one of the game's ToServer messages, once and in order. Its CBOR
// may take up to 2 kB. A server closes a client that sends more than 20 a
// second, after a burst of 64.
func Send[T any](c *Client, message T) error {
	index := c.revisions.game.MessageIndex(reflect.TypeOf(message), true)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return c.err
	}
	if c.spectator != nil || c.config.Spectate {
		return errors.New("client: a spectator cannot send messages")
	}
	body := wire.Encode(new(wire.Encoder), &message)
	if len(body) > wire.MaxMessageBytes {
		return fmt.Errorf("client: the message takes %d bytes, and the limit is %d", len(body), wire.MaxMessageBytes)
	}
	if err := wire.Decode(body, reflect.New(reflect.TypeOf(message)).Interface()); err != nil {
		return fmt.Errorf("client: the server would refuse the message: %w", err)
	}
	c.conn.Send(transport.Ordered, wire.Encode(&c.encoder, &wire.Request{Type: uint16(index), Body: body}))
	return nil
}

// ResumeToken returns the secret that lets a new client take this one's seat,
// within the server's grace period. It is empty until the server has answered.
func (c *Client) ResumeToken() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.welcome.Resume
}

// Close leaves the match for good. It waits up to a second for the server to
// hear, so a program may exit straight after it. In a browser it returns at
// once, and so is safe in a callback.
func (c *Client) Close() {
	c.mu.Lock()
	if c.fail(transport.Closed, ""); c.spectator != nil {
		c.spectator.skipped = true
	}
	c.mu.Unlock()
	// A page's callback that waits stops the event loop, which is what sends.
	if conn, ok := c.conn.(interface{ Done() <-chan struct{} }); ok && runtime.GOOS != "js" {
		select {
		case <-conn.Done():
		case <-time.After(time.Second):
		}
	}
}

// Stats describes the link and the prediction, for a net graph.
type Stats struct {
	transport.Stats
	// Buffered is how many commands last waited on the server, and Lag how
	// many ticks the character was behind for want of them.
	Buffered, Lag int
	// Delay is how far behind the newest snapshot the last frame drew.
	Delay time.Duration
	// These three say where the time goes, beyond the round trip, between one
	// player's press and another's screen. SendWait is from the press until it is
	// sent, ServerWait from its arrival until a snapshot shows it, and DrawWait from
	// a snapshot's arrival until a frame does. Each is a recent mean.
	SendWait, ServerWait, DrawWait time.Duration
	// BeyondCap is by how much the player's view is older than the server will rewind, as the
	// server has said in the last second. While it is above zero, attacks are judged that much
	// later than they were seen and miss what moves, so tell the player.
	BeyondCap time.Duration
	// Newest is the tick of the newest snapshot.
	Newest uint32
	// Snapshots counts those applied, and Corrections those that differed from
	// the prediction. Resyncs counts renumberings after a stall.
	Snapshots, Corrections, Resyncs uint64
	// EventsShed counts the cues and impacts that arrived and were in no frame: those between
	// other characters that were 2 s late, and any for which there was no room.
	EventsShed uint64
}

// Stats returns the present figures.
func (c *Client) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := &c.match.replica
	s := Stats{Stats: c.conn.Stats(), Buffered: r.header.Buffered, Lag: r.header.Lag, Newest: c.rules.TickOf(r.header.Number), Snapshots: r.snapshots}
	if s.EventsShed = c.match.inbox.dropped; c.player != nil {
		c.player.describe(&s)
	} else if c.spectator != nil {
		s.Delay, s.EventsShed = time.Duration(c.spectator.delay*float64(c.rules.Duration(1))), c.spectator.inbox.dropped
	}
	return s
}
