package abilities

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Defence is what a character's guard makes of a blow.
type Defence struct {
	// By is the ability whose guard it met, or nil.
	By              *rules.Ability
	Parries, Breaks bool
}

// Defend returns what the first guard that covers a blow makes of it, and changes nothing. The
// blow goes in a direction, which is in the character's own frame.
func (m *Machine) Defend(kind ability.Attacks, direction geom.Vec3, damage float32) Defence {
	for slot := range m.rules.Slots {
		a, up := m.guardIn(slot)
		if from := direction.Flat().Unit(); a != nil && (a.Guard.Stops == 0 || a.Guard.Stops&kind != 0) && (from == geom.Vec3{} || -from.Z >= a.Defence.Cos) {
			parries := up < a.Defence.ParryTicks
			return Defence{a, parries, !parries && !m.bears(a, damage)}
		}
	}
	return Defence{}
}

// guardIn returns the ability in a slot if its guard is up, and for how many commands that has been so.
func (m *Machine) guardIn(slot int) (a *rules.Ability, up int) {
	a, act := m.runningIn(slot), &m.Abilities.Running[slot]
	if a == nil || a.Guard == nil {
		return nil, 0
	}
	if up = int(m.clock.Command - act.Started); !act.Committed {
		up -= a.CastTicks
	}
	if up < 0 || !act.Committed && a.Channel > 0 {
		return nil, 0
	}
	return a, up
}

// Parrying reports whether a parry's window is open.
func (m *Machine) Parrying() bool {
	for slot := range m.rules.Slots {
		if a, up := m.guardIn(slot); a != nil && up < a.Defence.ParryTicks {
			return true
		}
	}
	return false
}

func (m *Machine) bears(a *rules.Ability, damage float32) bool {
	return a.Defence.Stamina < 0 || m.affords(rules.Amount{Attribute: a.Defence.Stamina, Value: float32(damage * a.Defence.Cost)})
}

// Strain has an ability's guard pay for some damage. If that breaks the guard, it ends the
// ability, and returns the effects that come of it.
func (m *Machine) Strain(index int, damage float32) (broken []uint16) {
	a := &m.rules.Abilities.All[index]
	if a.Guard == nil || a.Defence.Stamina < 0 {
		return nil
	}
	holds := m.bears(a, damage)
	m.Add(a.Defence.Stamina, -float32(damage*a.Defence.Cost))
	for slot := range m.rules.Slots {
		if !holds && m.runningIn(slot) == a {
			m.end(slot, true)
			return a.Defence.Broken
		}
	}
	return nil
}

// Withstands takes an amount from the character's poise, and reports whether any is left.
// Poise that has run out is restored.
func (m *Machine) Withstands(amount float32) bool {
	i, declared := m.rules.Attributes.Index[ability.Poise]
	if !declared || !m.kind.Has[i] {
		return false
	}
	holds := m.Value(i)-amount > m.rules.Attributes.All[i].Min
	if m.Add(i, -amount); !holds {
		m.Add(i, m.kind.Initial[m.rules.Attributes.All[i].Place]-m.baseOf(i))
	}
	return holds
}
