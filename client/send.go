package client

import (
	"math"

	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

const (
	// repeats is how many messages carry each command. At 5% loss, three in a
	// row are lost every two minutes, and a retransmission then comes too late
	// for the stall limit; six in a row, every twelve days.
	repeats = 6
	// A short budget cuts them to safeRepeats. Then commands wait for more budget,
	// up to longestWait sends, and after that go with as few as leastRepeats.
	safeRepeats, longestWait, leastRepeats = 4, 4, 2
	// messageBytes caps a message, so that it fits in a packet.
	messageBytes = 900
)

// sender sends commands, with their repeats, and acknowledgements.
type sender struct {
	rules    *rules.Rules
	clock    *clock
	replica  *replica
	commands *commands
	conn     transport.Conn
	how      transport.Delivery
	writer   wire.Writer
	// sendWait is the ticks from a command to its first send.
	sendWait mean
	// framed is when a frame last sent, and repaired when a hole in the server's
	// buffer was last filled.
	framed, repaired float64
}

// sendIfDue ends a frame's commands. A message starts with one that the server
// runs on the tick of a snapshot, so that if it is lost, and the next makes up for
// it, that snapshot lacks one command only.
func (s *sender) sendIfDue() {
	every := s.rules.SendEvery
	past := (history.Since(s.commands.next, s.replica.header.Ran+uint32(s.replica.header.Lag))%every + every) % every
	if history.Since(s.commands.next-uint32(past), s.commands.unsent) > 0 {
		s.framed = s.clock.lastFrame
		s.sendCommands()
	}
}

// sendIfIdle is the timer's turn, which keeps repeats and acknowledgements going
// between slow frames. Two frames that send can be more than a send apart.
func (s *sender) sendIfIdle() {
	if s.clock.ticks()-s.framed > 1.5*float64(s.rules.SendEvery) {
		s.sendCommands()
	}
}

// sendCommands sends those that have not had all of their repeats, and on its
// own any run that the server says is missing.
func (s *sender) sendCommands() {
	h := &s.replica.header
	if !s.commands.started {
		s.writeRun(s.commands.next, s.commands.next)
		s.post(s.commands.next, s.commands.next)
		return
	}
	arrived := h.Ran + uint32(h.Buffered)
	budget := s.conn.Budget(s.rules.Duration(s.rules.SendEvery))
	if budget <= 0 {
		return
	}
	if hole := s.commands.made.At(arrived + 1); h.Hole > 0 && hole != nil && hole.sends >= repeats && s.replica.headerAt > s.repaired {
		s.repaired = s.replica.headerAt
		s.post(arrived+1, s.writeRun(arrived+1, arrived+1+uint32(h.Hole)))
	}
	// A packet costs as much as a dozen commands, so a short budget is better spent
	// on fewer messages than on fewer repeats.
	urgent := history.Since(s.commands.next, s.commands.unsent) >= longestWait*s.rules.SendEvery
	var first, end uint32
	for sends := repeats; ; sends-- {
		first = s.oldestWithUnder(sends, arrived)
		if end = s.writeRun(first, s.commands.next); s.writer.Size() <= budget || sends == leastRepeats {
			break
		}
		if sends == safeRepeats && !urgent {
			return
		}
	}
	// More than one message holds, as after a resync, goes in a few.
	s.post(first, end)
	for i := 0; i < 3 && end != s.commands.next; i++ {
		first, end = end, s.writeRun(end, s.commands.next)
		s.post(first, end)
	}
	s.commands.unsent = end
}

// oldestWithUnder returns where the newest commands start that have not arrived,
// and have had fewer than so many sends.
func (s *sender) oldestWithUnder(sends int, arrived uint32) uint32 {
	first := s.commands.next
	for ; history.Since(first-1, arrived) > 0; first-- {
		if cmd := s.commands.made.At(first - 1); cmd == nil || cmd.sends >= sends {
			break
		}
	}
	return first
}

// writeRun makes a message of an acknowledgement, and as many of some commands
// as fit. It returns the number of the first that it left.
func (s *sender) writeRun(first, end uint32) uint32 {
	h := wire.CommandHeader{Ack: s.replica.header.Number, Missed: math.MaxUint32, First: first}
	for i := len(s.replica.applied) - 1; i >= 0 && h.Ack-s.replica.applied[i] < ackSpan; i-- {
		h.Missed &^= 1 << (h.Ack - s.replica.applied[i])
	}
	count := 0
	for ; count < min(int(end-first), wire.MaxCommands); count++ {
		if cmd := s.commands.made.At(first + uint32(count)); cmd == nil {
			break
		} else if cmd.sends > 0 {
			h.Repeated = count + 1
		}
	}
	coder, n := h.Write(&s.writer), first
	for ; n != first+uint32(count) && s.writer.Size() < messageBytes; n++ {
		coder.Write(&s.writer, &s.commands.made.At(n).Command)
	}
	return n
}

// post sends the message that writeRun has made.
func (s *sender) post(first, end uint32) {
	for n := first; n != end; n++ {
		cmd := s.commands.made.At(n)
		if cmd.sends++; cmd.sends == 1 && cmd.leads {
			s.sendWait.add(s.clock.looked - cmd.at)
			cmd.at = s.clock.looked
		}
	}
	s.conn.Send(s.how, s.writer.Bytes())
}
