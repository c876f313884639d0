package client

import (
	"math"
	"slices"
	"time"
)

// Both buffers are sized by what the link did in each recent quarter of a second.

// clock is the client's own. Its times are in ticks since the client was made.
type clock struct {
	now   func() time.Time
	began time.Time
	rate  float64
	// lastFrame is when the last frame began, looked when the connection was last read, and
	// arrival when what was then found is taken to have come.
	lastFrame, looked, arrival float64
}

func (c *clock) ticks() float64 { return c.now().Sub(c.began).Seconds() * c.rate }

func (c *clock) quarter(now float64) int { return int(now * 4 / c.rate) }

// advance begins a frame, and returns the ticks since the last.
func (c *clock) advance() float64 {
	now := c.ticks()
	elapsed := now - c.lastFrame
	c.lastFrame = now
	return elapsed
}

// peak follows the high end of a noisy figure: the third highest of the maxima
// of the last 16 quarters. It covers what happens often, such as jitter, and
// ignores one spike.
type peak struct {
	maxima  [16]float64 // newest first
	quarter int
	// slack is the most by which it stays above all of the last second and a half,
	// so that a spike too long to ignore is soon forgotten.
	slack float64
}

func (p *peak) reset(v, slack float64, quarter int) {
	for i := range p.maxima {
		p.maxima[i] = v
	}
	p.slack, p.quarter = slack, quarter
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
	first, second, third := p.maxima[0], math.Inf(-1), math.Inf(-1)
	for _, v := range p.maxima[1:] {
		first, second, third = max(first, v), max(second, min(first, v)), max(third, min(second, v))
	}
	return min(third, slices.Max(p.maxima[:6])+p.slack)
}

// losses counts the snapshots of the last 32 quarters, and those that never came.
type losses struct {
	quarters [32]tally // newest first
	total    tally
	quarter  int
}

type tally struct{ snapshots, missing int }

// add counts a snapshot, and how many it shows to be missing: -1 if it was one.
func (l *losses) add(missing, quarter int) {
	if quarter != l.quarter {
		oldest := l.quarters[len(l.quarters)-1]
		l.total = tally{l.total.snapshots - oldest.snapshots, l.total.missing - oldest.missing}
		copy(l.quarters[1:], l.quarters[:])
		l.quarters[0], l.quarter = tally{}, quarter
	}
	for _, t := range [...]*tally{&l.quarters[0], &l.total} {
		t.snapshots, t.missing = t.snapshots+1, t.missing+missing
	}
}

// doubles is how common two losses in a row are. It reaches 1 at 6% loss, where
// they come every few seconds.
func (l *losses) doubles() float64 {
	share := min(float64(max(l.total.missing, 0))/float64(max(l.total.snapshots+l.total.missing, 64))/0.06, 1)
	return share * share
}

// mean is an average of about the last 32 values.
type mean float64

func (m *mean) add(v float64) { *m += (mean(v) - *m) / 32 }
