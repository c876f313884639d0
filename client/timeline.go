package client

import (
	"time"

	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// timeline decides which moment is drawn. Its times are in ticks: the client's
// own, or the server's counted from the first snapshot.
type timeline struct {
	newest, shown float64 // the server's
	lastFrame     float64 // the client's
	// looked is when the connection was last read, and arrival when what was
	// then found is taken to have come.
	looked, arrival float64
	// lateness is how far the client's clock is ahead of a snapshot as it arrives,
	// and staleness how far ahead of the one before, which losses add to.
	lateness, staleness peak
	losses              losses
	seen                engine.Seen
	view                engine.View
	// cut is true from a jump to the newest snapshot until the delay has been made up again.
	cut bool
}

const (
	// slew is by how much the drawn time may run fast or slow.
	// Far behind, as after an outage, it aims to be back in catchUpSeconds.
	slew, mostSlew, catchUpSeconds = 0.08, 0.25, 0.4
	// crawl is its speed while a snapshot is overdue and it is about to run dry.
	// That share of a send therefore bridges a lost one.
	crawl = 2.0 / 3
	// longestGap is the most snapshots in a row that are a loss, and no outage.
	longestGap = 4
)

func (c *Client) timeArrival(number uint32, now float64, first bool) {
	every := float64(c.rules.SendEvery)
	if first {
		c.lateness.reset(now+every, every, c.quarter(now))
		c.staleness.reset(now+2*every, every, c.quarter(now))
		c.see(engine.See(number, number, number, 0))
		c.lastFrame = now
		return
	}
	c.staleness.add(c.arrival-c.newest, c.quarter(now))
	sends := history.Since(number, c.header.Number)
	if sends-1 <= longestGap {
		c.losses.add(sends-1, c.quarter(now))
	}
	c.newest += float64(sends) * every
	c.lateness.add(c.arrival-c.newest, c.quarter(now))
}

// wanted returns the moment that is as recent as the link allows.
func (c *Client) wanted() float64 {
	every, sends := float64(c.rules.SendEvery), 1.0
	if c.losses.total.missing > 0 {
		sends += crawl + c.losses.doubles()/2
	}
	return c.lastFrame - max(c.lateness.value()+sends*every, c.staleness.value()-(1-crawl)*every)
}

// advanceClock returns the ticks since the last frame.
func (c *Client) advanceClock() float64 {
	now := c.ticks()
	elapsed := now - c.lastFrame
	c.lastFrame = now
	return elapsed
}

// advanceView moves the drawn moment on. It never runs backwards, and holds
// at the newest snapshot.
func (c *Client) advanceView(elapsed float64) {
	wanted, every := c.wanted(), float64(c.rules.SendEvery)
	hurry := min(max((wanted-c.shown-elapsed)/float64(c.rules.TickRate)/catchUpSeconds, slew), mostSlew)
	step := min(max(wanted-c.shown, elapsed*(1-slew)), elapsed*(1+hurry))
	if overdue := c.lastFrame-c.newest > c.lateness.value()+every; overdue && c.newest-c.shown-step < crawl*every {
		step = elapsed * crawl
	}
	if c.cut = c.cut && c.shown > wanted; c.cut {
		step = elapsed / 2
	}
	if limit := float64(c.welcome.MaxDelay); wanted-c.shown > limit+elapsed {
		step = wanted - c.shown
	}
	// One tick of the limit is left for the rounding of the fraction.
	c.shown = min(max(c.shown+step, c.newest-float64(c.welcome.MaxDelay)+1), c.newest)
	if c.err != nil {
		c.shown = c.newest
	}

	timeOf := func(number uint32) float64 { return c.newest - float64(history.Since(c.header.Number, number))*every }
	i := len(c.applied) - 1
	for i > 0 && timeOf(c.applied[i]) > c.shown {
		i--
	}
	if i+1 < len(c.applied) && (history.Since(c.applied[i+1], c.applied[i]) > ackSpan || timeOf(c.applied[i]) > c.shown) {
		// After an outage, cut to where the snapshots resume.
		if timeOf(c.applied[i]) <= c.shown {
			i++
		}
		c.shown = timeOf(c.applied[i])
	}
	from, to, share := c.applied[i], c.applied[i], 0.0
	if i+1 < len(c.applied) {
		to = c.applied[i+1]
		share = (c.shown - timeOf(from)) / (timeOf(to) - timeOf(from))
	}
	c.see(engine.See(from, to, c.header.Number, share))
	c.waits.frame.add(elapsed)
	c.waits.draw.add(c.newest - c.shown + every/2)
	c.stats.Delay = time.Duration((c.newest - c.shown) * float64(c.rules.Duration(1)))
}

func (t *timeline) see(s engine.Seen) { t.seen, t.view = s, s.View() }
