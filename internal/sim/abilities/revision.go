package abilities

import "github.com/afterblow/afterblow/internal/core/rules"

// A character's numbers change between two of its commands, the same two on both sides,
// since each command names its revision. So a retune corrects nobody.

// Rules returns the numbers that the character's commands run under.
func (m *Machine) Rules() (*rules.Rules, *rules.Kind) { return m.rules, m.kind }

// useRevision points the machine at the numbers that the Clock names.
func (m *Machine) useRevision() {
	m.rules = m.match.Rules.At(m.clock.Revision)
	m.kind = &m.rules.Kinds.All[m.kindIndex]
}

// Retune takes up the revision of a new command, after a correction may have changed the Clock.
func (m *Machine) Retune(next uint32) {
	m.useRevision()
	was := m.kind.Initial
	if next <= m.clock.Revision {
		return
	}
	m.clock.Revision = next
	m.useRevision()
	for _, i := range m.kind.Attributes {
		a, at := m.attribute(i)
		// What nothing has moved, such as a speed or a full magazine, follows its Initial.
		if a.Base[at] == WholeSteps(float64(was[at])) || a.Base[at] == was[at] {
			a.Base[at] = WholeSteps(float64(m.kind.Initial[at]))
		}
		a.Base[at] = max(a.Base[at], m.rules.Attributes.All[i].Min)
	}
	for at, e := range m.lasting() {
		m.effects.Slots[at].Stacks = min(m.effects.Slots[at].Stacks, uint8(e.MaxStacks))
	}
	m.derive()
}
