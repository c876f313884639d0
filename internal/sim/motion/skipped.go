package motion

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
)

// A command sweeps each body in a straight line from the last command's view to its own.
// After a stall, a hitch or a run of lost snapshots, a body may have gone another way:
// down and up again, or round the character. The server then takes the character through
// its history, a tick at a time.

// skipTolerance is how far, in metres, the two ways may part before the player is corrected.
const skipTolerance = 2 * crushDepth

// sweepSkipped returns where a character ends whom the straight sweep has taken from one
// place to another. That sweep's crushes are those from mark on, and it replaces them.
func (m *Mover) sweepSkipped(from, straight geom.Vec3, mark int) geom.Vec3 {
	w, earlier, now, crushedBy := m.w, m.earlier, m.now, m.crushedBy
	tick, last := earlier.Tick(w.rules), now.Tick(w.rules)
	start, end := earlier, now
	if earlier.Bridges(w.rules) {
		start = w.ViewAt(tick)
	}
	if now.Bridges(w.rules) {
		end = w.ViewAt(last)
	}
	if start == earlier && end == now && history.Since(last, tick) <= w.rules.SendEvery {
		return straight
	}
	if oldest := w.core.Tick - uint32(w.core.HistoryTicks-1); history.Since(tick, oldest) < 0 {
		tick = oldest
	}
	w.Crushes = w.Crushes[:mark]
	m.now = start
	at := m.onBase(from)
	for done := false; !done; {
		tick++
		if m.earlier, m.now, done = m.now, w.ViewAt(tick), history.Since(tick, last) >= 0; done {
			m.now = end
		}
		m.crushedBy = 0
		at = m.pushed(at, m.onBase(at), true)
	}
	m.earlier, m.now = end, now
	carried := m.onBase(at)
	if m.earlier = earlier; end != now {
		at = m.shifted(at, carried)
	}
	if at.Sub(straight).Len() > skipTolerance {
		return at
	}
	m.crushedBy = crushedBy
	return straight
}

// onBase returns where the character's base takes a point between its two views. It
// takes no others, since one that is handed to the Records would be moved to the heap.
func (m *Mover) onBase(p geom.Vec3) geom.Vec3 {
	if m.Base.Entity == 0 {
		return p
	}
	was, had := m.w.Body(&m.earlier, m.Base.Entity)
	is, has := m.w.Body(&m.now, m.Base.Entity)
	if !had || !has {
		return p
	}
	return is.Pose().ToWorld(was.Pose().ToLocal(p))
}
