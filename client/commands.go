package client

import (
	"math"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

const (
	// repeats is how many messages carry each command. At 5% loss, three in a
	// row are lost every two minutes, and a retransmission then comes too late
	// for the stall limit; six in a row, every twelve days.
	repeats = 6
	// messageBytes caps a message, so that it fits in a packet.
	messageBytes = 900
	// pace is by how much the command clock may run fast or slow.
	pace = 0.04
	// backlogSeconds is how far the client runs on with no word from the server.
	backlogSeconds = 3
)

// commands is the client's command clock, and those that the server has not run.
type commands struct {
	made    *history.Ring[command]
	started bool
	// halted is true once it has run as far ahead as it may, until the next resync.
	halted bool
	// next is the number of the next command, and first that of the first
	// since the last resync.
	next, first uint32
	// due is the time towards the next command, in ticks.
	due float64
	// shift is how many ticks pacing has gained since the last resync, and
	// need how many would have kept the server's buffer from running dry.
	shift float64
	need  peak
	// repaired is when a hole in the server's buffer was last filled.
	repaired float64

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
	// row is the predicted state after it, if predicted is true.
	row       []int32
	predicted bool
}

func (c *Client) startCommands() {
	c.made = history.NewRing[command]((backlogSeconds + 1) * c.rules.TickRate)
}

// latch keeps each press, with the aim and the view of its moment, until a
// command takes it.
func (c *Client) latch(in ability.Input, seen View) {
	if !seen.drawn {
		seen = c.view
	}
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
func (c *Client) lostSince(number uint32) bool {
	h := &c.header
	return h.Lost > 0 && history.Since(h.Ran-uint32(h.Lost)+1, number) >= 0
}

func (c *Client) makeCommands(elapsed float64) {
	h := &c.header
	froze := elapsed > float64(c.welcome.StallLimit)
	if !c.started || froze || history.Since(h.Ran, c.next) >= 0 || c.lostSince(c.first) {
		if froze {
			c.pending.Pressed, elapsed = 0, 0 // it was meant for a moment long gone
		}
		c.resync(elapsed)
		return
	}
	gain := min(max(c.need.value()-c.shift, -pace*elapsed), pace*elapsed)
	c.shift += gain
	for c.due += elapsed + gain; c.due >= 1; c.due-- {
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
		cmd[wire.CmdViewFrom], cmd[wire.CmdViewSpan] = int32(seen.from), int32(seen.to-seen.from)
		cmd[wire.CmdViewFraction], cmd[wire.CmdSubTick] = int32(seen.fraction), int32(seen.subTick)
		cmd[wire.CmdViewNewest] = int32(min(seen.newest-seen.from, kept))
		c.issue(cmd, seen)
	}
}

// resync numbers the next command so that it reaches the server just before it
// is due, and fills the gap with the neutral commands that the server runs too.
func (c *Client) resync(frame float64) {
	h, r := &c.header, c.rules
	if c.started {
		c.stats.Resyncs++
	}
	if !c.started || history.Since(c.next, h.Ran) <= 0 {
		c.next = h.Ran + 1
	}
	trip := c.conn.Stats().RTT.Seconds()*float64(r.TickRate) + c.lastFrame - c.headerAt
	lead := int(min(math.Ceil(trip+frame), float64(2*r.TickRate))) + min(h.Lag, r.TickRate) + 2*r.SendEvery
	for history.Since(c.next, h.Ran) < min(lead, backlogSeconds*r.TickRate) {
		c.issue(wire.Neutral, View{})
	}
	c.started, c.halted, c.first, c.due, c.shift = true, false, c.next, 0, 0
	c.need.reset(0, c.quarter(c.lastFrame))
}

// catchUp brings a prediction that halted in an outage up to the newest
// snapshot's command, so that the two can be compared.
func (c *Client) catchUp() {
	for c.halted && c.header.Ran-c.next < uint32(silenceSeconds*c.rules.TickRate) {
		c.issue(wire.Neutral, View{})
	}
}

func (c *Client) issue(cmd wire.Command, seen View) {
	slot := c.made.Put(c.next)
	*slot = command{Command: cmd, view: seen, shift: c.shift, row: slot.row}
	c.predict(c.next, slot)
	c.next++
}

// acknowledged learns from the newest snapshot's header how early commands
// arrive. The shift at which each was made is taken out, so that pacing does
// not chase its own effect.
func (c *Client) acknowledged(now float64) {
	h := &c.header
	if ran := c.made.At(h.Ran); ran != nil && c.started && history.Since(h.Ran, c.first) >= 0 {
		// A header shows one tick in each send, and the others may be drier.
		c.need.add(ran.shift+float64(h.Lag-h.Buffered+c.rules.SendEvery), c.quarter(now))
	}
}

// sendCommands sends those that have not had all of their repeats, and on its
// own any run that the server says is missing.
func (c *Client) sendCommands() {
	h := &c.header
	first := c.next
	if c.started {
		arrived := h.Ran + uint32(h.Buffered)
		budget := c.conn.Budget(c.rules.Duration(c.rules.SendEvery))
		if budget <= 0 {
			return
		}
		if hole := c.made.At(arrived + 1); h.Hole > 0 && hole != nil && hole.sends >= repeats && c.headerAt > c.repaired {
			c.repaired = c.headerAt
			c.sendRun(arrived+1, arrived+1+uint32(h.Hole))
		}
		first = c.oldestToSend(arrived, budget)
	}
	// More than one message holds, as after a resync, goes in a few.
	for range 4 {
		if first = c.sendRun(first, c.next); first == c.next {
			break
		}
	}
}

// oldestToSend returns where a message that ends with the newest command
// starts. A short budget costs repeats, but never a command's first two sends.
func (c *Client) oldestToSend(arrived uint32, budget int) uint32 {
	const arrayHead = 3
	size := func(cmd, previous *wire.Command) int {
		c.ints = cmd.Append(c.ints[:0], previous)
		return wire.Size(c.ints)
	}
	c.ints = c.commandHeader(c.next).Append(c.ints[:0])
	budget -= arrayHead + wire.Size(c.ints)
	first := c.next
	for ; history.Since(first-1, arrived) > 0; first-- {
		cmd := c.made.At(first - 1)
		if cmd == nil || cmd.sends >= repeats {
			break
		}
		// The one that was first is now coded against this one, and this against zeros.
		if first != c.next {
			budget -= size(&c.made.At(first).Command, &cmd.Command)
		}
		if cmd.sends > 1 && size(&cmd.Command, &wire.Command{}) > budget {
			break
		}
	}
	return first
}

func (c *Client) commandHeader(first uint32) wire.CommandHeader {
	h := wire.CommandHeader{Ack: c.header.Number, Missed: math.MaxUint32, First: first}
	for i := len(c.applied) - 1; i >= 0 && h.Ack-c.applied[i] < ackSpan; i-- {
		h.Missed &^= 1 << (h.Ack - c.applied[i])
	}
	return h
}

// sendRun sends an acknowledgement, and as many of some commands as fit. It
// returns the number of the first that it left.
func (c *Client) sendRun(first, end uint32) uint32 {
	c.ints = c.commandHeader(first).Append(c.ints[:0])
	previous, size, n := &wire.Command{}, 0, first
	for ; n != end && n-first < wire.MaxCommands && size < messageBytes; n++ {
		cmd := c.made.At(n)
		if cmd == nil {
			break
		}
		at := len(c.ints)
		c.ints, previous = cmd.Append(c.ints, previous), &cmd.Command
		size += wire.Size(c.ints[at:])
		cmd.sends++
	}
	how, data := transport.Unordered, wire.Encode(&c.encoder, &c.ints)
	if c.welcome.Datagrams {
		how = transport.Datagram
	}
	c.conn.Send(how, data)
	return n
}
