package client

import (
	"errors"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// silenceSeconds is how long a client waits for a word from the server.
const silenceSeconds = 15

func (c *Client) receive() {
	now := c.ticks()
	// What waited while the client was not looking says nothing of the link.
	latest := c.looked + float64(2*c.rules.SendEvery)
	c.looked = now
	for c.err == nil {
		// Read first: what came before a close is then sure to be received.
		ended := c.conn.Err()
		m, ok := c.conn.Receive()
		if !ok {
			if why, ok := errors.AsType[*transport.CloseError](ended); ok {
				c.end(why)
			} else if now-c.heard > float64(silenceSeconds*c.rules.TickRate) {
				c.fail(transport.TimedOut, "the server fell silent")
			}
			return
		}
		c.heard, c.arrival = now, min(now-m.Waited.Seconds()*float64(c.rules.TickRate), latest)
		var err error
		switch {
		case m.Ordered && wire.IsTuning(m.Data):
			err = c.readTuning(m.Data)
		case m.Ordered && c.welcome == nil:
			c.welcome = new(wire.Welcome)
			err = wire.Decode(m.Data, c.welcome)
			if c.inbox.delivered = c.welcome.Snapshot; c.welcome.Spectator {
				c.playback = new(playback)
			}
		case m.Ordered && wire.IsPlayback(m.Data):
			err = c.readPlayback(m.Data)
		case m.Ordered:
			err = c.readBatch(m.Data)
		case c.welcome != nil && c.playback == nil: // a snapshot may overtake the welcome
			err = c.readSnapshot(m.Data, now)
		}
		if err != nil {
			c.fail(wire.CodeInvalid, err.Error())
		}
	}
}

func (c *Client) readSnapshot(data []byte, now float64) error {
	r := &c.reader
	r.Reset(data)
	h := wire.ReadSnapshotHeader(r)
	if r.Err != nil {
		return r.Err
	}
	first := len(c.applied) == 0
	ahead := history.Since(h.Number, c.header.Number)
	at, duplicate := slices.BinarySearchFunc(c.applied, h.Number, history.Since)
	// One that was overtaken was not lost, unless it took long enough to be resent.
	if !first && !duplicate && ahead < 0 && ahead > -ackSpan && c.rules.Duration(-ahead*c.rules.SendEvery) < c.conn.Stats().RTT*9/10 {
		c.losses.add(-1, c.quarter(now))
	}
	// A late snapshot is still of use, unless it would change what has been
	// drawn, or is too old to acknowledge.
	if !first && (duplicate || ahead <= -ackSpan || history.Since(h.Number, c.view.To) <= 0) {
		return nil
	}
	c.readEntries(&h)
	if r.Err == nil && h.Self != 0 && !c.playable(c.find(h.Self).at(h.Number)) {
		r.Fail("a snapshot names a character that it does not describe")
	}
	if r.Err != nil {
		return r.Err
	}
	c.stats.Snapshots++
	c.applied = slices.Insert(c.applied, at, h.Number)
	if first {
		close(c.seated)
	}
	if first || ahead > 0 {
		c.timeArrival(h.Number, now, first)
		c.header, c.headerAt, c.unreconciled = h, now, true
		if h.Beyond > 0 {
			c.beyond.ticks, c.beyond.at = h.Beyond, now
		}
		c.acknowledged(now)
		c.prune()
	}
	return nil
}

func (c *Client) readEntries(h *wire.SnapshotHeader) {
	for id := ecs.ID(0); c.reader.More(); {
		var form wire.Form
		var late bool
		id, form, late = wire.ReadHead(&c.reader, id)
		c.readEntry(id, form, late, h)
	}
}

func (c *Client) readEntry(id ecs.ID, form wire.Form, late bool, h *wire.SnapshotHeader) {
	r := &c.reader
	var layout *wire.Layout
	var base *record
	switch form {
	case wire.Whole:
		layout = c.layouts.ReadShape(r)
	case wire.Delta, wire.OlderDelta:
		age := h.Baseline
		if form == wire.OlderDelta {
			age = wire.ReadAge(r)
		}
		if base = c.find(id).at(h.Number - uint32(age)); base == nil {
			r.Fail("a delta has no baseline")
			return
		}
		layout = base.layout
	}
	if r.Err != nil {
		return
	}
	rec := c.newRecord(h.Number, layout)
	if rec.late = late; layout != nil {
		if base != nil {
			copy(rec.row, base.row)
		}
		layout.ReadDelta(r, rec.row)
		if !c.describe(rec) {
			r.Fail("a character is of an unknown kind")
		}
	}
	if r.Err == nil {
		c.insert(id, rec)
	}
}
