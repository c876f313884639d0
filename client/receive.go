package client

import (
	"errors"

	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// silenceSeconds is how long a client waits for a word from the server.
const silenceSeconds = 15

func (c *Client) receive() {
	now := c.clock.ticks()
	// What waited while the client was not looking says nothing of the link.
	latest := c.clock.looked + float64(2*c.rules.SendEvery)
	c.clock.looked = now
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
		c.heard, c.clock.arrival = now, min(now-m.Waited.Seconds()*float64(c.rules.TickRate), latest)
		c.check(c.route(m, now))
		if len(c.match.replica.applied) > 0 {
			c.seat()
		}
	}
}

// route hands a message to whatever reads it.
func (c *Client) route(m transport.Message, now float64) error {
	switch {
	case !m.Ordered && c.player != nil:
		return c.player.readSnapshot(m.Data, now)
	case !m.Ordered: // a snapshot may overtake the welcome
		c.overtook++
		return nil
	case wire.IsTuning(m.Data):
		return c.revisions.read(m.Data)
	case c.player == nil && c.spectator == nil:
		return c.readWelcome(m.Data)
	case wire.IsPlayback(m.Data):
		return c.readPlayback(m.Data)
	case c.player != nil:
		return c.player.readBatch(m.Data)
	}
	_, err := c.match.inbox.read(m.Data)
	return err
}

func (c *Client) readWelcome(data []byte) error {
	if err := wire.Decode(data, &c.welcome); err != nil {
		return err
	}
	if c.welcome.Spectator {
		c.spectator = &playback{mirror: c.match, rules: c.rules}
	} else {
		c.player = newPlayer(c.match, c.conn, &c.clock, &c.welcome, c.overtook, c.config.RunTwice)
	}
	return nil
}

func (c *Client) readPlayback(data []byte) error {
	var m wire.Playback
	if err := wire.Decode(data, &m); err != nil {
		return err
	}
	if c.spectator != nil {
		return c.spectator.queue(&m)
	}
	if c.cam == nil || c.cam.number != m.Number {
		last := c.cam
		c.cam = &playback{mirror: newMirror(c.rules), rules: c.rules, number: m.Number, followed: m.Subject, skipped: m.Subject == 0}
		if last != nil {
			c.cam.replica.free = last.replica.free
		}
	}
	return c.cam.queue(&m)
}
