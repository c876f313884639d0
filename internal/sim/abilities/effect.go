package abilities

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Apply puts an effect on the character, in the name of an entity, and makes the changes to
// attributes of one that has no period. It returns the effect's slot, or -1 if it does not last.
func (m *Machine) Apply(i int, entity ecs.ID, dose wire.Dose) (at int, ok bool) {
	at, e := -1, &m.rules.Effects.All[i]
	if m.gone() || e.Blocking.AnyIn(m.TagSet()) || m.life.Dead && !e.SurvivesDeath {
		return -1, false
	}
	m.dispel(e.Dispelled)
	if e.Duration != 0 {
		if at = m.claimEffect(i); at < 0 {
			m.match.Caller.Mistake("it applied %q to a character that has %d other lasting effects, which is the limit", e.Name, rules.MaxHeld)
			return -1, false
		}
		slot := &m.effects.Slots[at]
		if slot.Stacks == 0 {
			slot.Began = m.clock.Command
		}
		ends, extra := m.clock.Command+cmp.Or(dose.Ticks, uint32(e.Ticks)), dose.Times()-1
		if (slot.Stacks == 0 || !e.KeepTimer && history.Since(ends, slot.Ends) > 0) && e.Duration != ability.Endless {
			slot.Ends = ends
		}
		if slot.Stacks == 0 || extra > slot.Extra {
			slot.Extra = extra
		}
		// With no room for another stack, this one takes the place of a zone's.
		slot.Zoned = slot.Zoned && int(slot.Stacks) < e.MaxStacks
		slot.Stacks, slot.Source = uint8(min(int(slot.Stacks)+1, e.MaxStacks)), entity
	}
	m.derive()
	if e.Period == 0 {
		m.pulse(e, dose.Times())
	}
	return at, true
}

// claimEffect returns an effect's slot in components.Effects, or -1 if there is no room.
func (m *Machine) claimEffect(i int) int {
	effects := m.effectSlots()
	at := effects.find(i)
	if at < 0 {
		at = slices.IndexFunc(m.effects.Slots, func(e components.Effect) bool { return e.Stacks == 0 })
	}
	if at >= 0 {
		effects.take(at, i)
	}
	return at
}

// lasting visits the effects that the character has, with their slots.
func (m *Machine) lasting() iter.Seq2[int, *rules.Effect] {
	return func(yield func(int, *rules.Effect) bool) {
		effects := m.effectSlots()
		for at := range effects.len() {
			if m.effects.Slots[at].Stacks > 0 && !yield(at, &m.rules.Effects.All[effects.holder(at)]) {
				return
			}
		}
	}
}

// Lasting appends the indices of the effects that a character has, in rising order.
func Lasting(r *rules.Rules, own *components.Effects, out []int) []int {
	m, first := Machine{rules: r}, len(out)
	m.effects = own
	for at := range m.lasting() {
		out = append(out, m.effectSlots().holder(at))
	}
	slices.Sort(out[first:])
	return out
}

// Dispel ends the effects that grant a tag, or one under it.
func (m *Machine) Dispel(tag string) {
	if i, ok := m.match.lookUp(&m.rules.Tags, tag); ok {
		m.dispel(rules.TagList{i})
		m.derive()
	}
}

// RemoveEffect ends an effect, with all of its stacks.
func (m *Machine) RemoveEffect(effect string) {
	if at := m.effectSlots().find(m.rules.Effects.Must(effect)); at >= 0 {
		m.effects.Slots[at] = components.Effect{}
		m.derive()
	}
}

// EnterZone notes that the one stack of an effect is a zone's, if the effect is endless.
func (m *Machine) EnterZone(i int) {
	if at := m.effectSlots().find(i); at >= 0 && m.effects.Slots[at].Stacks > 0 {
		m.effects.Slots[at].Zoned = m.rules.Effects.All[i].Duration == ability.Endless
	}
}

// LeaveZone takes away the stack of an effect that a zone gave, if there is one.
func (m *Machine) LeaveZone(i int) {
	if at := m.effectSlots().find(i); at >= 0 && m.effects.Slots[at].Zoned {
		slot := &m.effects.Slots[at]
		if slot.Stacks, slot.Zoned = slot.Stacks-1, false; slot.Stacks == 0 {
			*slot = components.Effect{}
		}
		m.derive()
	}
}

// Strength returns that of an effect, or zero if the character lacks it.
func (m *Machine) Strength(i int) float32 {
	if at := m.effectSlots().find(i); at >= 0 && m.effects.Slots[at].Stacks > 0 {
		return 1 + m.effects.Slots[at].Extra
	}
	return 0
}

// Effect returns how many stacks of an effect the character has, and the time
// that they have left, which may be ability.Endless.
func (m *Machine) Effect(effect string) (stacks int, left time.Duration) {
	i := m.rules.Effects.Must(effect)
	var slot components.Effect
	if at := m.effectSlots().find(i); at >= 0 {
		slot = m.effects.Slots[at]
	}
	switch {
	case slot.Stacks == 0:
		return 0, 0
	case m.rules.Effects.All[i].Duration == ability.Endless:
		return int(slot.Stacks), ability.Endless
	}
	return int(slot.Stacks), m.rules.Duration(history.Since(slot.Ends, m.clock.Command))
}

func (m *Machine) dispel(tags rules.TagList) {
	for at, e := range m.lasting() {
		if e.Granted.Any(tags) {
			m.effects.Slots[at] = components.Effect{}
		}
	}
}

// periods returns how many whole periods fit in some ticks.
func (m *Machine) periods(ticks uint32, period anim.Time) int {
	return int(int64(ticks) * int64(m.rules.Tick) / int64(period))
}

func (m *Machine) pulse(e *rules.Effect, times float32) {
	for _, a := range e.Adds {
		m.Add(a.Attribute, float32(a.Value*times))
	}
}

func (m *Machine) describe(at int, e *rules.Effect) ability.LastingEffect {
	slot := &m.effects.Slots[at]
	now := ability.LastingEffect{Name: e.Name, Over: e.Duration != ability.Endless && history.Since(m.clock.Command, slot.Ends) >= 0}
	if age := m.clock.Command - slot.Began; e.Period > 0 && age > 0 {
		now.Pulses = m.periods(age, e.PeriodTime) - m.periods(age-1, e.PeriodTime)
	}
	return now
}

// Effects visits the lasting ones.
func (m *Machine) Effects(yield func(ability.LastingEffect) bool) {
	for at, e := range m.lasting() {
		if !yield(m.describe(at, e)) {
			return
		}
	}
}

// Pulse does one period's work of an effect, if the character has it.
func (m *Machine) Pulse(effect string) {
	i := m.rules.Effects.Must(effect)
	if at := m.effectSlots().find(i); at >= 0 && m.effects.Slots[at].Stacks > 0 {
		e, slot := &m.rules.Effects.All[i], &m.effects.Slots[at]
		times := float32(float32(slot.Stacks) * (1 + slot.Extra))
		m.pulse(e, times)
		m.host.Pulse(e, times, at)
	}
}

// EndEffects ends those for which a function returns true.
func (m *Machine) EndEffects(ends func(ability.LastingEffect) bool) {
	for at, e := range m.lasting() {
		if ends(m.describe(at, e)) {
			m.effects.Slots[at] = components.Effect{}
		}
	}
	m.derive()
}
