package client

import (
	"math"

	"github.com/afterblow/afterblow/history"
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

// sending is what the client has sent of its commands.
type sending struct {
	// unsent is the first that has had no send.
	unsent uint32
	// framed is when a frame last sent, and repaired when a hole in the server's
	// buffer was last filled.
	framed, repaired float64
}

// sendIfDue ends a frame's commands. A message starts with one that the server
// runs on the tick of a snapshot, so that if it is lost, and the next makes up for
// it, that snapshot lacks one command only.
func (c *Client) sendIfDue() {
	every := c.rules.SendEvery
	past := (history.Since(c.next, c.header.Ran+uint32(c.header.Lag))%every + every) % every
	if history.Since(c.next-uint32(past), c.unsent) > 0 {
		c.framed = c.lastFrame
		c.sendCommands()
	}
}

// sendIfIdle is the timer's turn, which keeps repeats and acknowledgements going
// between slow frames. Two frames that send can be more than a send apart.
func (c *Client) sendIfIdle() {
	if c.ticks()-c.framed > 1.5*float64(c.rules.SendEvery) {
		c.sendCommands()
	}
}

// sendCommands sends those that have not had all of their repeats, and on its
// own any run that the server says is missing.
func (c *Client) sendCommands() {
	h := &c.header
	if !c.started {
		c.writeRun(c.next, c.next)
		c.post(c.next, c.next)
		return
	}
	arrived := h.Ran + uint32(h.Buffered)
	budget := c.conn.Budget(c.rules.Duration(c.rules.SendEvery))
	if budget <= 0 {
		return
	}
	if hole := c.made.At(arrived + 1); h.Hole > 0 && hole != nil && hole.sends >= repeats && c.headerAt > c.repaired {
		c.repaired = c.headerAt
		c.post(arrived+1, c.writeRun(arrived+1, arrived+1+uint32(h.Hole)))
	}
	// A packet costs as much as a dozen commands, so a short budget is better spent
	// on fewer messages than on fewer repeats.
	urgent := history.Since(c.next, c.unsent) >= longestWait*c.rules.SendEvery
	var first, end uint32
	for sends := repeats; ; sends-- {
		first = c.oldestWithUnder(sends, arrived)
		if end = c.writeRun(first, c.next); c.writer.Size() <= budget || sends == leastRepeats {
			break
		}
		if sends == safeRepeats && !urgent {
			return
		}
	}
	// More than one message holds, as after a resync, goes in a few.
	c.post(first, end)
	for i := 0; i < 3 && end != c.next; i++ {
		first, end = end, c.writeRun(end, c.next)
		c.post(first, end)
	}
	c.unsent = end
}

// oldestWithUnder returns where the newest commands start that have not arrived,
// and have had fewer than so many sends.
func (c *Client) oldestWithUnder(sends int, arrived uint32) uint32 {
	first := c.next
	for ; history.Since(first-1, arrived) > 0; first-- {
		if cmd := c.made.At(first - 1); cmd == nil || cmd.sends >= sends {
			break
		}
	}
	return first
}

// writeRun makes a message of an acknowledgement, and as many of some commands
// as fit. It returns the number of the first that it left.
func (c *Client) writeRun(first, end uint32) uint32 {
	h := wire.CommandHeader{Ack: c.header.Number, Missed: math.MaxUint32, First: first}
	for i := len(c.applied) - 1; i >= 0 && h.Ack-c.applied[i] < ackSpan; i-- {
		h.Missed &^= 1 << (h.Ack - c.applied[i])
	}
	count := 0
	for ; count < min(int(end-first), wire.MaxCommands); count++ {
		if cmd := c.made.At(first + uint32(count)); cmd == nil {
			break
		} else if cmd.sends > 0 {
			h.Repeated = count + 1
		}
	}
	coder, n := h.Write(&c.writer), first
	for ; n != first+uint32(count) && c.writer.Size() < messageBytes; n++ {
		coder.Write(&c.writer, &c.made.At(n).Command)
	}
	return n
}

// post sends the message that writeRun has made.
func (c *Client) post(first, end uint32) {
	for n := first; n != end; n++ {
		cmd := c.made.At(n)
		if cmd.sends++; cmd.sends == 1 && cmd.leads {
			c.waits.send.add(c.looked - cmd.at)
			cmd.at = c.looked
		}
	}
	how := transport.Unordered
	if c.welcome.Datagrams {
		how = transport.Datagram
	}
	c.conn.Send(how, c.writer.Bytes())
}
