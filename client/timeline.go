package client

import (
	"time"

	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// timeline decides which moment is drawn. Its times are in ticks: the client's
// own, or the server's counted from the first snapshot.
type timeline struct {
	rules   *rules.Rules
	clock   *clock
	replica *replica
	// maxDelay is the furthest behind the newest snapshot that the server lets it draw.
	maxDelay float64

	newest, shown float64 // the server's
	delay         float64 // between those two, in the last frame
	// lateness is how far the client's clock is ahead of a snapshot as it arrives,
	// and staleness how far ahead of the one before, which losses add to.
	lateness, staleness peak
	losses              losses
	seen                engine.Seen
	// cut is true from a jump to the newest snapshot until the delay has been made up again.
	cut bool
	// frameWait is the ticks between frames, and drawWait those from a snapshot's arrival until it is drawn.
	frameWait, drawWait mean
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

// arrived times a snapshot that is the newest, before the replica takes its header.
func (t *timeline) arrived(number uint32, now float64, first bool) {
	every := float64(t.rules.SendEvery)
	if first {
		t.lateness.reset(now+every, every, t.clock.quarter(now))
		t.staleness.reset(now+2*every, every, t.clock.quarter(now))
		t.seen, t.clock.lastFrame = engine.See(number, number, number, 0), now
		return
	}
	t.staleness.add(t.clock.arrival-t.newest, t.clock.quarter(now))
	sends := history.Since(number, t.replica.header.Number)
	if sends-1 <= longestGap {
		t.losses.add(sends-1, t.clock.quarter(now))
	}
	t.newest += float64(sends) * every
	t.lateness.add(t.clock.arrival-t.newest, t.clock.quarter(now))
}

// wanted returns the moment that is as recent as the link allows.
func (t *timeline) wanted() float64 {
	every, sends := float64(t.rules.SendEvery), 1.0
	if t.losses.total.missing > 0 {
		sends += crawl + t.losses.doubles()/2
	}
	return t.clock.lastFrame - max(t.lateness.value()+sends*every, t.staleness.value()-(1-crawl)*every)
}

// advance moves the drawn moment on. It never runs backwards, and holds
// at the newest snapshot.
func (t *timeline) advance(elapsed float64, ended bool) {
	wanted, every := t.wanted(), float64(t.rules.SendEvery)
	hurry := min(max((wanted-t.shown-elapsed)/float64(t.rules.TickRate)/catchUpSeconds, slew), mostSlew)
	step := min(max(wanted-t.shown, elapsed*(1-slew)), elapsed*(1+hurry))
	if overdue := t.clock.lastFrame-t.newest > t.lateness.value()+every; overdue && t.newest-t.shown-step < crawl*every {
		step = elapsed * crawl
	}
	if t.cut = t.cut && t.shown > wanted; t.cut {
		step = elapsed / 2
	}
	if wanted-t.shown > t.maxDelay+elapsed {
		step = wanted - t.shown
	}
	// One tick of the limit is left for the rounding of the fraction.
	t.shown = min(max(t.shown+step, t.newest-t.maxDelay+1), t.newest)
	if ended {
		t.shown = t.newest
	}

	timeOf := func(number uint32) float64 {
		return t.newest - float64(history.Since(t.replica.header.Number, number))*every
	}
	i := len(t.replica.applied) - 1
	for i > 0 && timeOf(t.replica.applied[i]) > t.shown {
		i--
	}
	if i+1 < len(t.replica.applied) && (history.Since(t.replica.applied[i+1], t.replica.applied[i]) > ackSpan || timeOf(t.replica.applied[i]) > t.shown) {
		// After an outage, cut to where the snapshots resume.
		if timeOf(t.replica.applied[i]) <= t.shown {
			i++
		}
		t.shown = timeOf(t.replica.applied[i])
	}
	from, to, share := t.replica.applied[i], t.replica.applied[i], 0.0
	if i+1 < len(t.replica.applied) {
		to = t.replica.applied[i+1]
		share = (t.shown - timeOf(from)) / (timeOf(to) - timeOf(from))
	}
	t.seen = engine.See(from, to, t.replica.header.Number, share)
	t.delay = t.newest - t.shown
	t.frameWait.add(elapsed)
	t.drawWait.add(t.newest - t.shown + every/2)
}

// overtaken counts a late snapshot as not lost, unless it took long enough to be resent.
func (t *timeline) overtaken(sends int, rtt time.Duration, now float64) {
	if t.rules.Duration(sends*t.rules.SendEvery) < rtt*9/10 {
		t.losses.add(-1, t.clock.quarter(now))
	}
}

// jump goes to the newest snapshot at once.
func (t *timeline) jump() { t.shown, t.cut = t.newest, true }
