package motion

import (
	"math"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Detail says how often the monsters of a crowd run a command. One that no player is near runs one for several ticks.
type Detail struct {
	// Viewpoints are the players', which its owner keeps up to date.
	Viewpoints []geom.Vec3
	rules      *rules.Rules
	// near and far are the intervals within DetailDistance, and beyond.
	near, far int
}

// NewDetail returns a match's.
func NewDetail(r *rules.Rules) Detail {
	// Whole sends, so that each update finds a monster as far on from the last.
	interval := func(perSecond int) int {
		if ticks := r.SendEvery * r.SendsIn(perSecond); ticks*perSecond <= r.TickRate {
			return ticks
		}
		return 1
	}
	return Detail{rules: r, near: interval(2 * rules.FarRate), far: interval(rules.FarRate)}
}

// closeBy is the metres from a player within which a monster runs in every tick.
const closeBy = 3

// MayRest reports whether this tick is one that a calm monster sits out.
func (m *Mover) MayRest() bool {
	return m.rested+1 < m.Interval && (m.w.core.Tick+uint32(m.ID))%uint32(m.Interval) != 0
}

// Rest reports whether a monster sits a tick out. A calm one may, which is one with nothing to do but
// walk or stand. If it does not, its Span is set to the ticks that its command stands for.
func (m *Mover) Rest(calm bool) bool {
	if calm = calm && m.Motion.Grounded && m.Motion.PushFor == 0 && m.Base.Entity == 0 && !m.nearBodies && !m.Kind.Still && m.Animation.State.Montage == 0; !calm {
		m.Span, m.rested = 1, 0
		return false
	}
	if m.MayRest() {
		m.rested++
		return true
	}
	m.Span, m.rested = m.rested+1, 0
	return false
}

// ChooseInterval sets a monster's by how far it is from the nearest player. Outside a crowd, or with
// no players, it is one.
func (m *Mover) ChooseInterval(d *Detail) {
	if m.Interval = 1; !m.w.Crowded || len(d.Viewpoints) == 0 {
		return
	}
	nearest, far := float32(math.MaxFloat32), d.rules.DetailDistance*d.rules.DetailDistance
	for _, at := range d.Viewpoints {
		if apart := at.Sub(m.Transform.Position); apart.Dot(apart) < nearest {
			nearest = apart.Dot(apart)
		}
	}
	if nearest > far {
		m.Interval = d.far
	} else if nearest > closeBy*closeBy {
		m.Interval = d.near
	}
}
