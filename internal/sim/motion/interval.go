package motion

import "github.com/afterblow/afterblow/geom"

// Detail says how often monsters run a command. One that no player is near runs one for several ticks.
type Detail struct {
	// Viewpoints are the players', which its owner keeps up to date.
	Viewpoints []geom.Vec3
	// near is the square of the distance within which a monster runs in every tick.
	near float32
	// middle and far are the intervals, in ticks, within twice that distance and beyond.
	middle, far int
}

// NewDetail returns a match's. Its intervals are whole sends, so that each snapshot finds a monster as
// far on from the last.
func NewDetail(distance float32, tickRate, sendEvery int) Detail {
	interval := func(perSecond int) int {
		if ticks := max(tickRate/perSecond, 1); ticks < sendEvery {
			return 1
		}
		ticks := sendEvery
		for 2*ticks <= tickRate/perSecond {
			ticks *= 2
		}
		return ticks
	}
	return Detail{near: distance * distance, middle: interval(30), far: interval(15)}
}

// Rest reports whether a monster sits a tick out. A calm one may, which is one with nothing to do but
// walk or stand. If it does not, its Span is set to the ticks that its command stands for.
func (m *Mover) Rest(calm bool) bool {
	if calm = calm && m.Motion.Grounded && m.Motion.PushFor == 0 && m.Base.Entity == 0 && !m.nearBodies && !m.Kind.Still && m.Animation.State.Montage == 0; !calm {
		m.Span, m.rested = 1, 0
		return false
	}
	if m.rested++; m.rested < m.Interval && (m.w.core.Tick+uint32(m.ID))%uint32(m.Interval) != 0 {
		return true
	}
	m.Span, m.rested = m.rested, 0
	return false
}

// ChooseInterval sets a monster's by how far it is from the nearest player. With no players it is one.
func (m *Mover) ChooseInterval(d *Detail) {
	m.Interval = 1
	for i, at := range d.Viewpoints {
		apart := at.Sub(m.Transform.Position)
		if squared := apart.Dot(apart); squared < d.near {
			m.Interval = 1
			return
		} else if squared < 4*d.near {
			m.Interval = d.middle
		} else if i == 0 {
			m.Interval = d.far
		}
	}
}
