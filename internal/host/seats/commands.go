package seats

import (
	"math/bits"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// commands is a seat's command clock and its jitter buffer.
type commands struct {
	buffer *history.Ring[buffered]
	// axes has the rest of each command, in a game that has any.
	axes *history.Ring[[components.MaxAxes]int32]
	// span is how many commands those hold. It is as small as the client allows.
	span int
	ran  uint32
	// ahead is how far past ran the highest buffered command is.
	ahead int
	// lag is the ticks elapsed less the commands run. Between ticks it lies
	// from zero to the stall limit.
	lag int
	// lost is as in a snapshot's header.
	lost    int
	stalled bool
	// early, timed and beyond are as in the next header.
	early, beyond int
	timed         bool
}

type buffered struct {
	fields [wire.CmdAxes]int32
	// ack is the newest snapshot that the client admitted to when it sent this.
	ack uint32
	// early is by how many wire.EarlyUnits it beat its tick.
	early int32
}

// window is how far ahead of the last command run another may be numbered.
func (t *Table) window() int {
	return min(1<<bits.Len(uint(t.stallLimit+t.rules.TickRate-1)), wire.CommandWindow)
}

// forget empties the buffer for a new connection, whose silence is no stall.
func (s *seat) forget() {
	s.ahead, s.stalled = 0, true
	s.resize(s.t.stallLimit + 1) // as many as a client sends on joining
}

// resize makes room for so many commands, and keeps those that wait.
func (s *seat) resize(ahead int) {
	s.span = 1 << bits.Len(uint(ahead-1))
	s.buffer = resized(s.buffer, &s.commands)
	if len(s.t.rules.Axes) > 0 {
		s.axes = resized(s.axes, &s.commands)
	}
}

func resized[T any](old *history.Ring[T], c *commands) *history.Ring[T] {
	ring := history.NewRing[T](c.span)
	for i := range uint32(c.ahead) {
		if v := old.At(c.ran + 1 + i); v != nil {
			*ring.Put(c.ran + 1 + i) = *v
		}
	}
	return ring
}

func (s *seat) readCommands(message transport.Message) error {
	s.t.stats.CommandMessages++
	s.t.stats.CommandBytes += uint64(len(message.Data))
	r := &s.t.reader
	r.Reset(message.Data)
	h, coder := wire.ReadCommandHeader(r)
	if r.Err == nil {
		s.Acknowledge(h.Ack, h.Missed)
	}
	// However long it has waited, it missed the last tick.
	tick := s.t.rules.Duration(1)
	waited := int(min(max(message.Waited, 0), tick-1) * wire.EarlyUnits / tick)
	for i, limit := 0, s.t.window(); r.More(); i++ {
		if i == wire.MaxCommands {
			r.Fail("too many commands in one message")
		}
		cmd := coder.Read(r, &s.t.rules.Limits)
		number := h.First + uint32(i)
		ahead := history.Since(number, s.ran)
		early := (ahead-s.lag)*wire.EarlyUnits + waited
		// Late, repeated and far-future commands are dropped: each number runs once.
		if r.Err == nil && ahead > 0 && ahead <= limit && s.buffer.At(number) == nil {
			if ahead > s.span {
				s.resize(ahead)
			}
			*s.buffer.Put(number), s.ahead = buffered{[wire.CmdAxes]int32(cmd[:]), h.Ack, int32(early)}, max(s.ahead, ahead)
			if s.axes != nil {
				copy(s.axes.Put(number)[:], cmd[wire.CmdAxes:])
			}
		}
		if i == h.Repeated {
			s.time(s.buffer.At(number), early)
		}
	}
	return r.Err
}

// time notes how early a command was, now that its first send has come. If a
// repeat overtook that, the repeat counts. If it was lost and resent, neither does.
func (s *seat) time(cmd *buffered, early int) {
	if cmd == nil {
		return
	}
	if since := int(cmd.early) - early; since > 0 && s.t.rules.Duration(since)/wire.EarlyUnits > s.conn.Stats().RTT/2 {
		return
	}
	if early = min(max(int(cmd.early), -wire.MaxEarly), wire.MaxEarly); !s.timed || early < s.early {
		s.early, s.timed = early, true
	}
}

// Ran implements engine.Seat.
func (s *seat) Ran() uint32 { return s.ran }

// Due implements engine.Seat.
func (s *seat) Due() uint32 { return s.ran + uint32(s.lag) }

// Next implements engine.Seat.
func (s *seat) Next(cmd *wire.Command, view *engine.View) bool {
	next := s.buffer.At(s.ran + 1)
	if s.lag == 0 || next == nil && s.lag <= s.t.stallLimit {
		return false
	}
	s.ran, s.lag, s.ahead = s.ran+1, s.lag-1, max(s.ahead-1, 0)
	if s.lost > 0 {
		s.lost = (s.lost + 1) % wire.CommandWindow
	}
	var ack uint32
	if next != nil {
		*cmd, ack = wire.Command{}, next.ack
		if copy(cmd[:], next.fields[:]); s.axes != nil {
			copy(cmd[wire.CmdAxes:], s.axes.At(s.ran)[:])
		}
		s.stalled = s.stalled && cmd[wire.CmdNeutral] != 0
	} else {
		if !s.stalled {
			s.t.stats.Stalls++
		}
		*cmd, s.lost, s.stalled = wire.Neutral, 1, true
	}
	s.takeRevision(cmd[wire.CmdRevision])
	*view = engine.ViewOf(s.t.rules, cmd)
	if s.check(view, ack); !view.Blind {
		s.Drew(view.Newest)
	}
	return true
}

// header returns what a snapshot says of the commands: among the rest, how many
// wait in unbroken order, and how many are then missing before a later one.
func (c *commands) header() wire.SnapshotHeader {
	var waiting, hole int
	for waiting < c.ahead && c.buffer.At(c.ran+1+uint32(waiting)) != nil {
		waiting++
	}
	for waiting+hole < c.ahead && c.buffer.At(c.ran+1+uint32(waiting+hole)) == nil {
		hole++
	}
	h := wire.SnapshotHeader{Ran: c.ran, Lag: c.lag, Lost: c.lost, Buffered: waiting, Hole: hole, Early: c.early, Timed: c.timed, Beyond: c.beyond}
	c.early, c.timed, c.beyond = 0, false, 0
	return h
}
