package abilities

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Sustained returns the time past which the playing section may not go in this command, and what
// holds it there. With nothing, the time is anim.Forever.
func (m *Machine) Sustained() (anim.Time, *ability.Sustain) {
	state := &m.animation.State
	for slot := 0; m.rules.Sustains && slot < m.rules.Slots; slot++ {
		a := m.runningIn(slot)
		if a == nil || !m.sustains(a) {
			continue
		}
		limit := m.kind.Sustained[a.Index].At
		if _, link := m.Link(); state.MontageTime <= limit && (a.Combo == nil || link != nil && m.input.Held&link.Held(m.buttons(a)) != 0) {
			return limit, a.Sustain
		}
	}
	return anim.Forever, nil
}

// sustains reports whether the section that is playing is the one that an ability sustains.
func (m *Machine) sustains(a *rules.Ability) bool {
	return a.Sustain != nil && m.playing(a) && int(m.animation.State.Section) == m.kind.Sustained[a.Index].Section
}

// sustainStep keeps a combo in a step that is held, and reports whether it has done so. One that
// was held at its end and has been let go takes its first branch.
func (m *Machine) sustainStep(slot int, a *rules.Ability, link *rules.Link) bool {
	if !m.sustains(a) || m.animation.State.MontageTime != m.kind.Sustained[a.Index].At {
		return false
	}
	_, held := m.Sustained()
	switch {
	case held != nil && !held.Loop:
		return true
	case m.atMaxLength(a):
	case held != nil:
		m.beginStep(slot, a, int(m.Combo.Step))
		return true
	case m.animation.State.MontageTime == link.Length && m.Combo.Buffered == 0 && len(link.Next) > 0:
		m.beginStep(slot, a, link.Next[0].Link)
		return true
	}
	return false
}
