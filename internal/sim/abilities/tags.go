package abilities

import (
	"iter"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// modifierUnits is the precision of components.Modifiers.
const modifierUnits = 65536

// TagSet returns the tags that the character has.
func (m *Machine) TagSet() components.TagSet {
	// On a server derive writes the bits, and the game may. A client's come with a correction too.
	if !m.match.Server || m.exposed() {
		m.tagSet = m.match.tagSets.Of(m.Checked().Tags.Bits, m.tagSet)
	}
	return m.tagSet
}

// TagCount returns how many running abilities and stacks of effects give the
// character the tag, or one under it.
func (m *Machine) TagCount(tag string) (n int) {
	r := m.rules
	i, known := m.match.lookUp(&r.Tags, tag)
	if !known {
		return 0
	}
	if m.life.Dead && r.Dead.Has(i) {
		n++
	}
	for slot := range r.Slots {
		if a := m.runningIn(slot); a != nil && a.Owned.Has(i) {
			n++
		}
	}
	for at, e := range m.lasting() {
		if e.Granted.Has(i) {
			n += int(m.effects.Slots[at].Stacks)
		}
	}
	for _, a := range m.inHand() {
		if a.Held.Has(i) {
			n++
		}
	}
	return n
}

// Modifier returns the product of the factors at and under a category.
func (m *Machine) Modifier(category string) float32 {
	i, ok := m.match.lookUp(&m.rules.Modifiers, category)
	if ok && m.rules.Products[i] >= 0 {
		return m.Modifiers.Products[m.rules.Products[i]]
	}
	product := float32(1)
	for f := range m.factors() {
		if ok && slices.Contains(f.Keys, i) {
			product = min(product*f.Value, 1e12)
		}
	}
	return roundProduct(product)
}

func roundProduct(v float32) float32 {
	return float32(wire.Quantise(min(v, 1000)*modifierUnits)) / modifierUnits
}

// factors visits those of the running abilities, and of each stack of an effect.
func (m *Machine) factors() iter.Seq[rules.Factor] {
	return func(yield func(rules.Factor) bool) {
		all := func(factors []rules.Factor, times uint8, extra float32) bool {
			for i := range int(times) * len(factors) {
				f := factors[i%len(factors)]
				if f.Value = max(f.Value+float32((f.Value-1)*extra), 0); !yield(f) {
					return false
				}
			}
			return true
		}
		for slot := range m.rules.Slots {
			if a := m.runningIn(slot); a != nil && !all(a.Factors, 1, 0) {
				return
			}
		}
		for at, e := range m.lasting() {
			if !all(e.Factors, m.effects.Slots[at].Stacks, m.effects.Slots[at].Extra) {
				return
			}
		}
	}
}

// tagsWithout returns the tags that there would be without one activation.
func (m *Machine) tagsWithout(skipped int) components.TagSet {
	m.gatherTags(m.match.bits, skipped)
	return m.match.tagSets.Of(m.match.bits, m.tagSet)
}

func (m *Machine) gatherTags(bits []uint64, skipped int) {
	if clear(bits); m.life.Dead {
		m.rules.Dead.AddTo(bits)
	}
	for slot := range m.rules.Slots {
		if a := m.runningIn(slot); a != nil && slot != skipped {
			a.Owned.AddTo(bits)
		}
	}
	for _, e := range m.lasting() {
		e.Granted.AddTo(bits)
	}
	for _, a := range m.inHand() {
		a.Held.AddTo(bits)
	}
}

// derive rebuilds tags, modifiers and bonuses from the activations and
// effects, after any change to those. Nothing is ever added to or taken from
// them, so no end, however late, can disturb another's.
func (m *Machine) derive() {
	r := m.rules
	tags := m.tagsWithout(-1)
	for slot := range r.Slots {
		if a := m.runningIn(slot); a != nil && a.Interrupting.AnyIn(tags) {
			m.vacate(slot, true)
		}
	}
	m.gatherTags(m.Tags.Bits, -1)
	m.tagSet = m.match.tagSets.Of(m.Tags.Bits, m.tagSet)
	m.setBonuses()

	var products [components.MaxModifiers]float32
	for i := range r.Stored {
		products[i] = 1
	}
	for f := range m.factors() {
		for _, key := range f.Keys {
			if at := r.Products[key]; at >= 0 {
				products[at] = min(products[at]*f.Value, 1e12)
			}
		}
	}
	for i := range r.Stored {
		products[i] = roundProduct(products[i])
	}
	for timer := range m.timerSlots().len() {
		if rate := m.timerAt(timer).Rate; products[rate] != m.Modifiers.Products[rate] {
			m.bank(timer)
		}
	}
	m.Modifiers.Products = products
}
