package abilities

import (
	"iter"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// An item's attributes are in Abilities.Stowed while it is in a holster. While it is in hand they
// are the character's own, so that costs, reloads and gauges know nothing of items.

// inHand visits the items in the slots that have a button.
func (m *Machine) inHand() iter.Seq2[int, *rules.Ability] {
	return func(yield func(int, *rules.Ability) bool) {
		for slot := 0; m.rules.Items != 0 && slot < len(m.rules.SlotButtons.All); slot++ {
			if a := m.inSlot(slot); a != nil && a.Item != nil && m.rules.SlotButtons.All[slot] != 0 && !yield(slot, a) {
				return
			}
		}
	}
}

// stow comes before any change to the slots, and draw after it.
func (m *Machine) stow() {
	for slot, a := range m.inHand() {
		for i, carried := range a.Carries {
			if all, at := m.attribute(carried.Attribute); m.kind.Has[carried.Attribute] {
				m.Abilities.Stowed[slot].Of[i], all.Base[at], all.Carry[at] = all.Base[at], m.kind.Initial[at], 0
			}
		}
	}
}

func (m *Machine) draw() {
	var taken [rules.MaxAttributes]bool
	for slot, a := range m.inHand() {
		for i, carried := range a.Carries {
			if taken[carried.Attribute] {
				m.match.Caller.Mistake("it put %q in hand beside another item that carries %q", a.Name, m.rules.Attributes.Names[carried.Attribute])
			}
			if all, at := m.attribute(carried.Attribute); m.kind.Has[carried.Attribute] {
				taken[carried.Attribute], all.Base[at] = true, m.Abilities.Stowed[slot].Of[i]
			}
		}
	}
	if m.endUnusable(); m.rules.Items != 0 {
		m.derive()
	}
}

// renewItems makes each as it is when new, for a life whose attributes have just been set.
func (m *Machine) renewItems() {
	for slot := range m.equipped() {
		if a := m.inSlot(slot); a != nil {
			m.Abilities.Stowed[slot] = a.NewItem().Values
		}
	}
	m.draw()
}

// Item returns the one in a slot, and its ability, or else nil.
func (m *Machine) Item(slot int) (components.Item, *rules.Ability) {
	a := m.inSlot(slot)
	if a == nil || a.Item == nil {
		return components.Item{}, nil
	}
	item := components.Item{Ability: uint16(a.Index), Values: m.Abilities.Stowed[slot]}
	for i, carried := range a.Carries {
		if m.rules.SlotButtons.All[slot] != 0 && m.kind.Has[carried.Attribute] {
			item.Values.Of[i] = m.baseOf(carried.Attribute)
		}
	}
	return item, a
}

// Put fills a slot with an ability and its state, or for nil empties the slot.
func (m *Machine) Put(slot int, a *rules.Ability, values components.ItemValues) {
	m.stow()
	if m.Abilities.Equipped[slot], m.Abilities.Stowed[slot] = 0, values; a != nil {
		m.Abilities.Equipped[slot] = uint16(a.Index + 1)
	}
	m.draw()
}
