package systems

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// A command sweeps each body in a straight line from the last command's view to its own.
// After a stall, a hitch or a run of lost snapshots, a body may have gone another way:
// down and up again, or round the character. The server then takes the character through
// its history, a tick at a time.

const (
	// longestBlend is the most seconds between two snapshots over which a body is taken to
	// have gone straight.
	longestBlend = 0.1
	// skipTolerance is how far, in metres, the two ways may part before the player is corrected.
	skipTolerance = 2 * crushDepth
)

// tick returns the one at which an outlook meets the bodies, rounded down.
func (o *outlook) tick(r *rules.Rules) uint32 {
	if !o.capped {
		return o.view.Claimed.Tick
	}
	if tick := o.view.Moment(r).Tick; history.Since(tick, o.oldest) > 0 {
		return tick
	}
	return o.oldest
}

// bridges reports whether an outlook's bodies are blended across a long gap.
func (o *outlook) bridges(r *rules.Rules) bool {
	return o.view.Sends() > 2 && float32(o.view.Sends()*r.SendEvery)*r.Seconds > longestBlend
}

// sweepSkipped returns where a character ends whom the straight sweep has taken from one
// place to another. That sweep's crushes are those from mark on, and it replaces them.
func (c *Character) sweepSkipped(from, straight geom.Vec3, mark int) geom.Vec3 {
	w, earlier, now, crushedBy := c.w, c.earlier, c.outlook, c.crushedBy
	tick, last := earlier.tick(w.rules), now.tick(w.rules)
	start, end := earlier, now
	if earlier.bridges(w.rules) {
		start = w.outlookAt(tick)
	}
	if now.bridges(w.rules) {
		end = w.outlookAt(last)
	}
	if start == earlier && end == now && history.Since(last, tick) <= w.rules.SendEvery {
		return straight
	}
	if oldest := w.core.Tick - uint32(w.core.HistoryTicks-1); history.Since(tick, oldest) < 0 {
		tick = oldest
	}
	w.bodies.crushes = w.bodies.crushes[:mark]
	c.outlook = start
	at := c.onBase(from)
	for done := false; !done; {
		tick++
		if c.earlier, c.outlook, done = c.outlook, w.outlookAt(tick), history.Since(tick, last) >= 0; done {
			c.outlook = end
		}
		c.crushedBy = 0
		at = c.pushed(at, c.onBase(at), true)
	}
	c.earlier, c.outlook = end, now
	carried := c.onBase(at)
	if c.earlier = earlier; end != now {
		at = c.shifted(at, carried)
	}
	if at.Sub(straight).Len() > skipTolerance {
		return at
	}
	c.crushedBy = crushedBy
	return straight
}

// onBase returns where the character's base takes a point between its two outlooks. It
// takes no others, since one that is handed to a Sight would be moved to the heap.
func (c *Character) onBase(p geom.Vec3) geom.Vec3 {
	if c.base.Entity == 0 {
		return p
	}
	was, had := c.w.body(&c.earlier, c.base.Entity)
	is, has := c.w.body(&c.outlook, c.base.Entity)
	if !had || !has {
		return p
	}
	return is.Pose().ToWorld(was.Pose().ToLocal(p))
}
