package client

import (
	"math"
	"slices"
	"time"

	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// View names exactly what one frame showed. Hand it back with the input that
// the player gave while looking at that frame. Views can be compared with ==.
type View struct {
	from, to, newest  uint32 // snapshots
	fraction, subTick uint8
	drawn             bool
}

func (v View) blend() float32 { return float32(float32(v.fraction) / wire.FractionUnits) }

// peak follows the high end of a noisy figure: the third highest of the maxima
// of the last 16 quarters of a second. It covers what happens often, such as
// jitter and single losses, and ignores one spike.
type peak struct {
	maxima  [16]float64
	quarter int
}

func (p *peak) reset(v float64, quarter int) {
	for i := range p.maxima {
		p.maxima[i] = v
	}
	p.quarter = quarter
}

func (p *peak) add(v float64, quarter int) {
	// A quarter with no sample takes no place, so a gap erases nothing.
	if quarter != p.quarter {
		copy(p.maxima[1:], p.maxima[:])
		p.maxima[0], p.quarter = v, quarter
	}
	p.maxima[0] = max(p.maxima[0], v)
}

func (p *peak) value() float64 {
	sorted := p.maxima
	slices.Sort(sorted[:])
	return sorted[len(sorted)-3]
}

func (c *Client) quarter(now float64) int { return int(now * 4 / float64(c.rules.TickRate)) }

// timeline decides which moment is drawn. Its times are in ticks: the client's
// own, or the server's counted from the first snapshot.
type timeline struct {
	newest, shown float64 // the server's
	lastFrame     float64 // the client's
	// looked is when the connection was last read, and arrival when what was
	// then found is taken to have come.
	looked, arrival float64
	// staleness is how far the client's clock gets ahead of the newest
	// snapshot before the next arrives. Drawing that far behind never runs dry.
	staleness peak
	view      View
}

// slew is by how much the drawn time may run fast or slow.
const slew = 0.08

func (c *Client) timeArrival(number uint32, now float64, first bool) {
	every := float64(c.rules.SendEvery)
	if first {
		c.staleness.reset(now+2*every, c.quarter(now))
		c.view, c.lastFrame = View{from: number, to: number, newest: number}, now
		return
	}
	c.staleness.add(c.arrival-c.newest, c.quarter(now))
	c.newest += float64(history.Since(number, c.header.Number)) * every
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
	const margin = 0.5
	wanted := c.lastFrame - c.staleness.value() - margin
	step := min(max(wanted-c.shown, elapsed*(1-slew)), elapsed*(1+slew))
	if limit := float64(c.welcome.MaxDelay); wanted-c.shown > limit+elapsed {
		step = wanted - c.shown
	}
	// One tick of the limit is left for the rounding of the fraction.
	c.shown = min(max(c.shown+step, c.newest-float64(c.welcome.MaxDelay)+1), c.newest)
	if c.err != nil {
		c.shown = c.newest
	}

	every := float64(c.rules.SendEvery)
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
	v := View{from: c.applied[i], to: c.applied[i], newest: c.header.Number, drawn: true}
	if i+1 < len(c.applied) {
		v.to = c.applied[i+1]
		share := (c.shown - timeOf(v.from)) / (timeOf(v.to) - timeOf(v.from))
		v.fraction = uint8(min(math.Floor(share*wire.FractionUnits), wire.FractionUnits-1))
	}
	c.view = v
	c.stats.Delay = time.Duration((c.newest - c.shown) * float64(c.rules.Duration(1)))
}
