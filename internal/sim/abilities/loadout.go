package abilities

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// A character has an ability that is granted, on that ability's own button, and one
// that is in a slot, on the slot's. Cooldowns belong to the ability, wherever it is.

// Grant lets the character use an ability, until it is revoked.
func (m *Machine) Grant(ability string) {
	a := m.suitable(ability)
	m.Abilities.Granted[a.Index/64] |= 1 << (a.Index % 64)
}

// Revoke takes an ability away, out of any slot too, and interrupts it if it is running.
func (m *Machine) Revoke(ability string) {
	a := m.named(ability)
	m.Abilities.Granted[a.Index/64] &^= 1 << (a.Index % 64)
	m.stow()
	for slot, key := range m.equipped() {
		if int(key) == a.Index+1 {
			m.Abilities.Equipped[slot] = 0
		}
	}
	m.draw()
}

// Equip puts an ability in a slot, or for "" empties it. An ability that this leaves
// with nothing to start it is interrupted, and its cooldown runs on.
func (m *Machine) Equip(slot, ability string) {
	if i := m.rules.SlotButtons.Must(slot); ability == "" {
		m.Put(i, nil, components.ItemValues{})
	} else {
		a := m.suitable(ability)
		m.Put(i, a, a.NewItem().Values)
	}
}

// Swap exchanges what is in two slots, by the rules of Equip.
func (m *Machine) Swap(a, b string) {
	e, s, i, j := &m.Abilities.Equipped, &m.Abilities.Stowed, m.rules.SlotButtons.Must(a), m.rules.SlotButtons.Must(b)
	m.stow()
	e[i], e[j], s[i], s[j] = e[j], e[i], s[j], s[i]
	m.draw()
}

// Equipped returns the name of the ability in a slot, or "".
func (m *Machine) Equipped(slot string) string {
	if a := m.inSlot(m.rules.SlotButtons.Must(slot)); a != nil {
		return a.Name
	}
	return ""
}

// Outfit gives a new character what its kind spawns with.
func (m *Machine) Outfit() {
	copy(m.Abilities.Granted, m.kind.Granted[:])
	m.Abilities.Equipped = m.kind.Equipped
}

// suitable is named, for an ability that the character is about to be given.
func (m *Machine) suitable(ability string) *rules.Ability {
	a := m.named(ability)
	if m.kind.Montages[a.Index] < 0 && (a.Combo != nil || a.Montage != "") {
		m.match.Caller.Mistake("it granted %q to a character of kind %q, which has no Rig with that ability's montage", a.Name, m.rules.Kinds.Names[m.kindIndex])
	}
	return a
}

func (m *Machine) granted(a *rules.Ability) bool {
	return m.Abilities.Granted[a.Index/64]&(1<<(a.Index%64)) != 0
}

func (m *Machine) equipped() []uint16 { return m.Abilities.Equipped[:len(m.rules.SlotButtons.All)] }

// inSlot returns the ability in a slot, or nil.
func (m *Machine) inSlot(slot int) *rules.Ability { return inSlot(m.rules, m.Abilities, slot) }

func inSlot(r *rules.Rules, own *components.Abilities, slot int) *rules.Ability {
	// On a client the index comes from the server.
	if i := int(own.Equipped[slot]) - 1; i >= 0 && i < len(r.Abilities.All) {
		return &r.Abilities.All[i]
	}
	return nil
}

// Had returns the abilities that are granted or in a slot.
func Had(r *rules.Rules, own *components.Abilities) (set rules.AbilitySet) {
	copy(set[:], own.Granted)
	for slot := range r.SlotButtons.All {
		if a := inSlot(r, own, slot); a != nil {
			set.Add(a.Index)
		}
	}
	return set
}

// reachable returns those that the character has and that some buttons might start. A slot's button
// might start any, since an earlier press may fill the slot.
func (m *Machine) reachable(down ability.Button) rules.AbilitySet {
	had := Had(m.rules, m.Abilities)
	if slices.ContainsFunc(m.rules.SlotButtons.All, func(b ability.Button) bool { return b&down != 0 }) {
		return had
	}
	on := m.rules.OnButtons(down)
	return had.And(&on)
}

// buttons returns those that start an ability now.
func (m *Machine) buttons(a *rules.Ability) (b ability.Button) {
	if m.granted(a) {
		b = a.Button
	}
	for slot, key := range m.equipped() {
		if int(key) == a.Index+1 {
			b |= m.rules.SlotButtons.All[slot]
		}
	}
	return b
}

// Usable reports whether a button or an event could start an ability.
func (m *Machine) Usable(a *rules.Ability) bool {
	return m.buttons(a) != 0 || a.Trigger != "" && (m.granted(a) || slices.Contains(m.equipped(), uint16(a.Index+1)))
}

func (m *Machine) endUnusable() {
	for slot := range m.rules.Slots {
		if a := m.runningIn(slot); a != nil && !m.Usable(a) {
			m.end(slot, true)
		}
	}
}
