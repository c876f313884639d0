package client

import (
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
)

const (
	// pace is by how much the command clock may run fast or slow.
	pace = 0.04
	// guard is how many ticks early a command should arrive.
	guard = 0.125
)

// pacing steers the command clock, so that commands reach the server just in time.
type pacing struct {
	// shift is how many ticks pacing has gained since the last resync. timely is
	// how many would have brought each command in time on its first send, and
	// moving how many would have moved the character in every snapshot.
	shift          float64
	timely, moving peak
	usual          mean // of what timely is given
	// answerWait is the ticks from a command's send until a snapshot shows it.
	answerWait mean
	// held is true during a parry, whose window must last exactly as long as it says.
	held bool
}

func (p *pacing) restart(every, quarter int) {
	*p = pacing{answerWait: p.answerWait}
	p.timely.reset(0, float64(every), quarter)
	p.moving = p.timely
}

// gain returns how many ticks to add to those that have elapsed.
func (p *pacing) gain(elapsed, lead float64) float64 {
	if p.held {
		return 0
	}
	// A peak is passed about once in a hundred, and by more where it is far from the mean.
	timely := p.timely.value()
	tail := min(max(timely-float64(p.usual)-2, 0), 2)
	need := max(timely+tail+lead, p.moving.value())
	gain := min(max(need-p.shift, -pace*elapsed), pace*elapsed)
	p.shift += gain
	return gain
}

// lossCover returns how many ticks earlier still commands should arrive, for the
// sake of those whose first send is lost. The link is taken to lose as much in
// this direction as in the other.
func (t *timeline) lossCover() float64 {
	if t.losses.total.missing <= 0 {
		return 0
	}
	// One loss only slows the character for a snapshot (see sendIfDue), unless frames
	// are longer than ticks, or a snapshot has just one command to show.
	every := float64(t.rules.SendEvery)
	single := min(max(float64(t.frameWait), 1)+1-every, 2*every)
	return max(single, 0) + 1.25*t.losses.doubles()*every
}

// acknowledged learns from the newest snapshot's header how early commands
// arrive. The shift at which each was made is taken out, so that pacing does
// not chase its own effect.
func (c *commands) acknowledged(now float64) {
	h, every := &c.replica.header, float64(c.rules.SendEvery)
	ran := c.made.At(h.Ran)
	if ran == nil || !c.started || history.Since(h.Ran, c.first) < 0 {
		return
	}
	// With a lag of a whole send, this snapshot may show no command at all.
	c.pacing.moving.add(ran.shift+float64(h.Lag-h.Buffered)-every+0.5, c.clock.quarter(now))
	if early := float64(h.Early) / wire.EarlyUnits; h.Timed {
		// A server that reads just before its tick finds little to spare in whatever
		// came since its last read. Asking for more would cost all of that time.
		if early >= 0 && early <= 2*guard {
			early = guard
		}
		c.pacing.timely.add(ran.shift+guard-early, c.clock.quarter(now))
		c.pacing.usual.add(ran.shift + guard - early)
	}
	for i := range uint32(every) {
		if cmd := c.made.At(h.Ran - i); cmd != nil && cmd.leads && cmd.sends > 0 {
			c.pacing.answerWait.add(c.clock.arrival - cmd.at)
		}
	}
}
