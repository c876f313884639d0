package nettest

import (
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/internal/host/seats"
	"github.com/afterblow/afterblow/internal/test/simlink"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// rig is a match on simulated links. Unlike gametest, it leaves both ends of
// each link, and the clients' timers, in the test's hands.
type rig struct {
	*match.Match
	*simlink.Clock
	t     testing.TB
	game  *afterblow.Game
	rules *compile.Game
	began time.Time
	fps   int
	links uint64
	// closed is what the match has counted.
	closed []transport.Code
	// afterTick may change the world, as a server system would.
	afterTick func()
	// choked leaves the server no budget on any link.
	choked bool
}

type chokable struct {
	*simlink.Conn
	r *rig
}

func (c chokable) Budget(d time.Duration) int {
	if c.r.choked {
		return 0
	}
	return c.Conn.Budget(d)
}

func inEachMode(t *testing.T, test func(t *testing.T, config match.Config)) {
	t.Run("streams", func(t *testing.T) { test(t, match.Config{}) })
	t.Run("datagrams", func(t *testing.T) { test(t, match.Config{Settings: afterblow.Settings{Datagrams: true}}) })
}

func newRig(t testing.TB, g *afterblow.Game, config match.Config) *rig {
	r := &rig{t: t, game: g, rules: must(compile.New(g)), Clock: simlink.NewClock(), fps: g.TickRate}
	config.Closed = func(why *transport.CloseError) { r.closed = append(r.closed, why.Code) }
	r.Match, r.began = must(match.New(r.rules, config)), r.Now()
	r.Every(r.rules.Duration(1), func() bool {
		if r.Tick(); r.afterTick != nil {
			r.afterTick()
		}
		return true
	})
	return r
}

// seat answers a connection's hello, if it has come.
func seat(m *match.Match, rules *compile.Game, conn transport.Conn) bool {
	first, ok := conn.Receive()
	if ok {
		hello, refusal := seats.Greet(rules.Rules, first)
		if refusal == nil {
			refusal = m.Admit(conn, match.Arrival{Name: hello.Name, Resume: hello.Resume, Spectator: hello.Spectate})
		}
		if refusal != nil {
			conn.Close(refusal.Code, refusal.Reason)
		}
	}
	return ok
}

func (r *rig) dial(link transport.Link) (near, far *simlink.Conn) {
	r.links++
	near, far = simlink.Pair(r.Clock, r.links, link)
	r.Every(r.rules.Duration(1), func() bool { return !seat(r.Match, r.rules, chokable{far, r}) && far.Err() == nil })
	return near, far
}

func (r *rig) seconds() float32     { return float32(r.Now().Sub(r.began).Seconds()) }
func (r *rig) entities() *ecs.World { return r.World().Entities() }
func (r *rig) ticks(n int)          { r.Advance(time.Duration(n) * r.rules.Duration(1)) }

// until fails the test unless done comes true in time.
func (r *rig) until(what string, limit time.Duration, done func() bool) {
	r.t.Helper()
	for end := r.Now().Add(limit); !done(); r.ticks(1) {
		if r.Now().After(end) {
			r.t.Fatalf("not within %v: %s", limit, what)
		}
	}
}

// prop spawns an entity with a place and a score.
func (r *rig) prop(at geom.Vec3, score int32) ecs.ID {
	id := r.entities().Spawn()
	ecs.Set(r.entities(), id, components.Transform{Position: at})
	ecs.Set(r.entities(), id, Score{score})
	return id
}

// player is an honest client.
type player struct {
	*client.Client
	r         *rig
	near, far *simlink.Conn
	in        ability.Input
	frame     *client.Frame
	err       error
	// events are kept unless there is an onFrame.
	events  []client.Event
	onFrame func(*client.Frame)
	// hidden stops frames, and lets the timer run only once in a throttle.
	hidden   bool
	throttle time.Duration
	brawling bool
}

type throttled struct {
	*simlink.Conn
	p *player
}

func (c throttled) Every(d time.Duration, f func() bool) {
	last := c.Now()
	c.Conn.Every(d, func() bool {
		if c.p.hidden && c.Now().Sub(last) < c.p.throttle {
			return true
		}
		last = c.Now()
		return f()
	})
}

// connect starts a client, and lets no time pass.
func (r *rig) connect(link transport.Link, config client.Config) *player {
	p := &player{r: r, frame: &client.Frame{}}
	p.near, p.far = r.dial(link)
	config.Game = r.game
	p.Client = must(client.New(throttled{p.near, p}, config))
	r.Every(time.Second/time.Duration(r.fps), func() bool { return p.hidden || p.draw() })
	return p
}

func (p *player) draw() bool {
	if p.brawling {
		brawl(p.r.seconds()+float32(p.frame.Player), &p.in)
	}
	p.frame, p.err = p.Frame(p.in, client.View{})
	if p.in.Pressed = 0; p.onFrame == nil {
		p.events = append(p.events, p.frame.Events...)
	} else if p.frame.Ready {
		p.onFrame(p.frame)
	}
	return p.err == nil
}

// join returns once the player's commands are flowing.
func (r *rig) join(name string, link transport.Link) *player {
	r.t.Helper()
	p := r.connect(link, client.Config{Name: name})
	r.until(name+" is seated", 5*time.Second, func() bool { return p.frame.Ready })
	r.Advance(link.RTT + 500*ms)
	return p
}

func (p *player) seat() *systems.Player         { return p.r.World().Player(p.frame.Player) }
func (p *player) character() *systems.Character { return p.seat().Character() }

// undisturbed fails unless the player is connected and was never corrected.
func (p *player) undisturbed() {
	p.r.t.Helper()
	if s := p.Stats(); p.err != nil || s.Corrections+s.Resyncs > 0 {
		p.r.t.Errorf("%d corrections, %d resyncs, error %v; %.1v", s.Corrections, s.Resyncs, p.err, first(eventsOf[client.Misprediction](p)))
	}
}

func first[T any](all []T) []T { return all[:min(len(all), 1)] }

func eventsOf[T client.Event](p *player) (of []T) {
	for _, e := range p.events {
		if is, ok := e.(T); ok {
			of = append(of, is)
		}
	}
	return of
}

// packed is a snapshot, or a message of commands, as package cbor sees it.
type packed struct {
	_             struct{} `cbor:",toarray"`
	First, Second uint32
	Bits          []byte
}

func unpack(data []byte) (p packed) {
	if err := wire.Decode(data, &p); err != nil {
		panic(err)
	}
	return p
}

func encode[T any](v T) []byte { return wire.Encode(new(wire.Encoder), &v) }

// onSnapshot shows f each snapshot that is sent on a link. True loses it.
func onSnapshot(far *simlink.Conn, f func(h wire.SnapshotHeader, data []byte) bool) {
	var reader wire.Reader
	far.Filter = func(how transport.Delivery, data []byte) bool {
		if how == transport.Ordered {
			return false
		}
		reader.Reset(data)
		return f(wire.ReadSnapshotHeader(&reader), data)
	}
}

func want[T comparable](t testing.TB, what string, got T, oneOf ...T) {
	t.Helper()
	if !slices.Contains(oneOf, got) {
		t.Errorf("%s: got %v, want %v", what, got, oneOf)
	}
}

func between[T int | uint64 | float32 | float64 | time.Duration](t testing.TB, what string, got, low, high T) {
	t.Helper()
	if within := got >= low && got <= high; !within { // NaN is not
		t.Errorf("%s: got %v, want from %v to %v", what, got, low, high)
	}
}
