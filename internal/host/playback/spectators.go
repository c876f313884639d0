package playback

import (
	"slices"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// spectators is a match's spectators. All of them are sent the same bytes: one playback that has
// everything, after the delay. Each chooses its own point of view.
type spectators struct {
	all     []spectator
	showing Showing
	// held is the messages that wait out the delay, from index oldest on, and free their spent buffers.
	held   []held
	oldest int
	free   [][]byte
}

type spectator struct {
	conn transport.Conn
	// started is false until it has had a key sample.
	started bool
}

type held struct {
	data []byte
	made uint32 // the send
	key  bool
}

// standBy is a playback with nothing in it, which tells a spectator that the server is there.
var standBy = slices.Clone(wire.Encode(new(wire.Encoder), &wire.Playback{}))

// open reports whether the playback is wanted. With a delay, it is for those who come later.
func (g *spectators) open(s *afterblow.Settings) bool {
	return len(g.all) > 0 || s.MaxSpectators > 0 && s.SpectatorDelay > 0
}

// Spectate adds a spectator, who has been welcomed.
func (a *Archive) Spectate(conn transport.Conn) {
	a.spectators.all = append(a.spectators.all, spectator{conn: conn})
}

// Spectators returns how many there are.
func (a *Archive) Spectators() int { return len(a.spectators.all) }

// EachSpectator visits their connections.
func (a *Archive) EachSpectator(each func(transport.Conn)) {
	for _, s := range a.spectators.all {
		each(s.conn)
	}
}

// Broadcast writes the latest sample for the spectators, with the game's messages among its
// send's events, and lets go of what has waited long enough.
func (a *Archive) Broadcast(events []engine.Event) {
	g, t := &a.spectators, a.latest
	if !g.open(a.settings) {
		g.showing.told = g.showing.told[:0]
		return
	}
	if g.showing.a == nil {
		g.showing.a, g.showing.send = a, func(message []byte, key bool) { g.hold(message, a.latest.Number, key) }
	}
	key := a.keyDue(a.latest.Number)
	g.showing.write(t, key, events)
	delay := (a.rules.Ticks(a.settings.SpectatorDelay) + a.rules.SendEvery - 1) / a.rules.SendEvery
	for ; g.oldest < len(g.held) && history.Since(a.latest.Number, g.held[g.oldest].made) >= delay; g.oldest++ {
		g.release(&g.held[g.oldest])
	}
	if key {
		g.all = slices.DeleteFunc(g.all, spectator.gone)
	}
}

// gone reports whether it has left, or has had to be sent away.
func (s spectator) gone() bool {
	if _, spoke := s.conn.Receive(); spoke {
		s.conn.Close(wire.CodeInvalid, "a spectator sends nothing")
		return true
	}
	if !s.started {
		s.conn.Send(transport.Ordered, standBy)
	}
	return s.conn.Err() != nil
}

func (g *spectators) hold(message []byte, number uint32, key bool) {
	var buffer []byte
	if n := len(g.free); n > 0 {
		buffer, g.free = g.free[n-1], g.free[:n-1]
	}
	if g.oldest > len(g.held)/2 {
		g.held, g.oldest = slices.Delete(g.held, 0, g.oldest), 0
	}
	g.held = append(g.held, held{append(room(buffer, len(message)), message...), number, key})
}

func (g *spectators) release(m *held) {
	for i := range g.all {
		s := &g.all[i]
		if s.started = s.started || m.key; s.started {
			s.conn.Send(transport.Ordered, m.data)
		}
	}
	g.free = append(g.free, m.data)
}

// Dismiss ends the spectators' connections. The match being over, it first sends what they
// have yet to see, or as much of the end of that as a connection can queue.
func (a *Archive) Dismiss(code transport.Code, reason string) {
	g := &a.spectators
	if len(g.all) == 0 {
		return
	}
	if g.showing.a != nil {
		g.showing.flush()
	}
	first, size := len(g.held), 0
	for ; first > g.oldest && size < wire.MaxBacklog; first-- {
		size += len(g.held[first-1].data)
	}
	// From here on the client is to play at its own pace, and after a gap to start afresh.
	message := wire.Encode(&a.encoder, &wire.Playback{Past: true, Afresh: first > g.oldest})
	for i := range g.all {
		s := &g.all[i]
		s.conn.Send(transport.Ordered, message)
		s.started = s.started && first == g.oldest
	}
	for i := first; i < len(g.held); i++ {
		g.release(&g.held[i])
	}
	for _, s := range g.all {
		s.conn.Close(code, reason)
	}
	g.all = nil
}
