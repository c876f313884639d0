package client

import (
	"math"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// backlogSeconds is how far the client runs on with no word from the server.
const backlogSeconds = 3

// commands is the client's command clock, and those that the server has not run.
type commands struct {
	rules   *rules.Rules
	clock   *clock
	replica *replica
	// stallLimit is the ticks that the server waits for a command.
	stallLimit float64

	made    *history.Ring[command]
	started bool
	// halted is true once it has run as far ahead as it may, until the next resync.
	halted bool
	// next is the number of the next command, and first that of the first
	// since the last resync.
	next, first uint32
	// unrun is the first that has not been predicted, and unsent the first that has had no send.
	unrun, unsent uint32
	resyncs       uint64
	// due is the time towards the next command, in ticks.
	due    float64
	pacing pacing

	// input and seen are the latest, and pending a press that waits for a command.
	input, pending    ability.Input
	seen, pendingSeen View
	aim               wire.Command
}

type command struct {
	wire.Command
	view  View
	shift float64
	sends int
	// at is when it was made, and then when it was first sent.
	at float64
	// leads is true for a frame's first, which is the one that takes a press.
	leads bool
	// row is the predicted state after it, if predicted is true.
	row       []int32
	predicted bool
}

// latch keeps each press, with the aim and the view of its moment, until a
// command takes it.
func (c *commands) latch(in ability.Input, seen View) {
	in.Pressed |= in.Held &^ c.input.Held
	if c.pending.Pressed == 0 {
		c.pending, c.pendingSeen = in, seen
	}
	c.pending.Pressed |= in.Pressed
	in.Pressed = 0
	c.input, c.seen = in, seen
}

// lostSince reports whether the server has had to stand in for a command, or
// for a later one.
func (c *commands) lostSince(number uint32) bool {
	h := &c.replica.header
	return h.Lost > 0 && history.Since(h.Ran-uint32(h.Lost)+1, number) >= 0
}

// make adds the commands of a frame. lead is the ticks that lost messages ask them to be early by.
func (c *commands) make(elapsed, lead float64, conn transport.Conn) {
	h := &c.replica.header
	froze := elapsed > c.stallLimit
	if !c.started || froze || history.Since(h.Ran, c.next) >= 0 || c.lostSince(c.first) {
		if froze {
			c.pending.Pressed, elapsed = 0, 0 // it was meant for a moment long gone
		}
		c.resync(elapsed, conn.Stats().RTT)
		return
	}
	leader := c.next
	for c.due += elapsed + c.pacing.gain(elapsed, lead); c.due >= 1; c.due-- {
		if history.Since(c.next, h.Ran) > backlogSeconds*c.rules.TickRate {
			c.pending.Pressed, c.halted = 0, true
			continue
		}
		in, seen := c.input, c.seen
		if c.pending.Pressed != 0 {
			in, seen, c.pending.Pressed = c.pending, c.pendingSeen, 0
			in.Held = c.input.Held
		}
		c.rules.Quantise(&in, &c.aim)
		cmd := c.aim
		engine.Seen(seen).Claim(&cmd, kept)
		cmd[wire.CmdRevision] = int32(c.rules.Revision)
		c.issue(cmd, seen)
		c.made.At(c.next - 1).leads = c.next-1 == leader
	}
}

// resync numbers the next command so that it reaches the server just before it
// is due, and fills the gap with the neutral commands that the server runs too.
func (c *commands) resync(frame float64, rtt time.Duration) {
	h, r := &c.replica.header, c.rules
	if c.started {
		c.resyncs++
	}
	if !c.started || history.Since(c.next, h.Ran) <= 0 {
		c.next, c.unrun = h.Ran+1, h.Ran+1
	}
	trip := rtt.Seconds()*float64(r.TickRate) + c.clock.lastFrame - c.replica.headerAt
	lead := int(min(math.Ceil(trip+frame), float64(2*r.TickRate))) + min(h.Lag, r.TickRate) + 2*r.SendEvery
	for history.Since(c.next, h.Ran) < min(lead, backlogSeconds*r.TickRate) {
		c.issue(wire.Neutral, View{})
	}
	c.started, c.halted, c.first, c.unsent, c.due = true, false, c.next, h.Ran, 0
	c.pacing.restart(r.SendEvery, c.clock.quarter(c.clock.lastFrame))
}

// catchUp adds a neutral command, if they halted in an outage and have yet to reach the newest
// snapshot's. The prediction can then be compared with that.
func (c *commands) catchUp() bool {
	behind := c.halted && c.replica.header.Ran-c.next < uint32(silenceSeconds*c.rules.TickRate)
	if behind {
		c.issue(wire.Neutral, View{})
	}
	return behind
}

func (c *commands) issue(cmd wire.Command, seen View) {
	slot := c.made.Put(c.next)
	*slot = command{Command: cmd, view: seen, shift: c.pacing.shift, at: c.clock.lastFrame, row: slot.row}
	c.next++
}
