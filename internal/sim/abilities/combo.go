package abilities

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// ComboStep returns the step of the running combo.
func (m *Machine) ComboStep() (ability.ComboStep, bool) {
	_, link := m.Link()
	if link == nil {
		return ability.ComboStep{}, false
	}
	a, length := m.ComboAbility(), float32(max(link.Length, 1))
	s := ability.ComboStep{
		Ability: a.Name, Section: a.Combo.Steps[m.Combo.Step].Section, Length: int(m.Combo.Length),
		Progress: float32(m.animation.State.MontageTime) / length, Opens: 1, Closes: 1,
		Buffered: m.Combo.Buffered != 0, Hit: m.Combo.Hit,
	}
	if len(link.Next) > 0 && !m.atMaxLength(a) {
		s.Opens, s.Closes = float32(link.Open)/length, float32(link.Close)/length
	}
	return s, true
}

// ComboAbility returns the running combo, or nil.
func (m *Machine) ComboAbility() *rules.Ability {
	if slot := m.slotOf(m.Combo.Generation); slot >= 0 {
		return m.runningIn(slot)
	}
	return nil
}

// Link returns the running combo and its present step, or nils.
func (m *Machine) Link() (*rules.Chain, *rules.Link) {
	if m.Combo.Generation == 0 {
		return nil, nil
	}
	a := m.ComboAbility()
	if a == nil || !m.playing(a) {
		return nil, nil
	}
	chain := m.kind.Chains[a.Index]
	if chain == nil || int(m.Combo.Step) >= len(chain.Links) {
		return nil, nil
	}
	return chain, &chain.Links[m.Combo.Step]
}

func (m *Machine) comboYieldsTo(a *rules.Ability) bool {
	_, link := m.Link()
	return link != nil && slices.Contains(link.CancelledBy, a.Index) && m.animation.State.MontageTime >= link.Cancel
}

func (m *Machine) atMaxLength(a *rules.Ability) bool {
	return a.Combo.MaxLength > 0 && int(m.Combo.Length) >= a.Combo.MaxLength
}

func (m *Machine) beginStep(slot int, a *rules.Ability, step int) {
	m.match.Counters.ComboSteps++
	*m.Combo = components.Combo{Generation: m.Combo.Generation, Step: uint8(step), Length: m.Combo.Length + 1}
	m.kind.Rig.Play(&m.animation.State, m.kind.Montages[a.Index], m.kind.Chains[a.Index].Links[step].Section)
	m.Abilities.Running[slot].Pulses++
	m.host.Run(a.Do, a, m.Abilities.Running[slot], a.Trigger)
}

// advanceCombo keeps a press, then takes the kept press if the window is open.
// So whichever of the two comes first, the combo advances exactly once.
func (m *Machine) advanceCombo(slot int, a *rules.Ability) {
	_, link := m.Link()
	if link == nil { // another montage has replaced this one
		m.end(slot, true)
		return
	}
	if m.sustainStep(slot, a, link) {
		return
	}
	own := m.buttons(a)
	now, landed := m.animation.State.MontageTime, m.Combo.Hit
	pressed := m.input.Pressed
	if pressed != 0 && !m.within(link.Listen, link.Close) {
		pressed = 0
	}
	// A click is held for a while too, so a held button counts only in the window itself.
	if a.Repeat && m.Combo.Buffered == 0 && m.input.Held&own != 0 && m.within(link.Open, link.Close) {
		pressed |= m.input.Held & own
	}
	for i := len(link.Next) - 1; i >= 0 && !m.atMaxLength(a); i-- {
		b := &link.Next[i]
		if button := cmp.Or(b.Button, own); (landed || !b.NeedsHit || now < link.HitEnd) && now <= link.Close {
			if m.branching |= button &^ m.input.Pressed; pressed&button != 0 {
				m.Combo.Buffered, m.branching = uint8(i+1), m.branching|button
			}
		}
	}
	// The first command in or past the window takes a kept press, so no rate can skip it.
	if kept := int(m.Combo.Buffered) - 1; kept >= 0 && kept < len(link.Next) && now >= link.Open {
		// Of the branches on the kept button, the first that is open is taken.
		for _, b := range link.Next[kept:] {
			if cmp.Or(b.Button, own) == cmp.Or(link.Next[kept].Button, own) && (landed || !b.NeedsHit) {
				m.beginStep(slot, a, b.Link)
				return
			}
		}
		if now >= link.Close {
			m.Combo.Buffered = 0
		}
	}
	if now >= link.Length {
		m.end(slot, false)
	}
}

// within reports whether this command lies in a part of the playing section, or will pass
// over the whole of that.
func (m *Machine) within(from, to anim.Time) bool {
	ahead := m.animation.State
	return ahead.MontageTime <= to && (ahead.MontageTime >= from || m.kind.Rig.Advance(&ahead, 0, m.rules.Tick).To > to)
}
