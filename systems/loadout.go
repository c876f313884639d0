package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// A character has an ability that is granted, on that ability's own button, and one
// that is in a slot, on the slot's. Cooldowns belong to the ability, wherever it is.

// Grant lets the character use an ability, until it is revoked.
func (c *Character) Grant(ability string) {
	a := c.suitable(ability)
	*c.grantedWord(a.Index) |= 1 << (a.Index % 64)
}

// Revoke takes an ability away, out of any slot too, and interrupts it if it is running.
func (c *Character) Revoke(ability string) {
	a := c.named(ability)
	*c.grantedWord(a.Index) &^= 1 << (a.Index % 64)
	for slot, key := range c.equipped() {
		if int(key) == a.Index+1 {
			c.abilities.Equipped[slot] = 0
		}
	}
	c.endUnusable()
}

// Equip puts an ability in a slot, or for "" empties it. An ability that this leaves
// with nothing to start it is interrupted, and its cooldown runs on.
func (c *Character) Equip(slot, ability string) {
	key := 0
	if ability != "" {
		key = c.suitable(ability).Index + 1
	}
	c.abilities.Equipped[c.rules.SlotButtons.Must(slot)] = uint16(key)
	c.endUnusable()
}

// Swap exchanges what is in two slots, by the rules of Equip.
func (c *Character) Swap(a, b string) {
	e, i, j := &c.abilities.Equipped, c.rules.SlotButtons.Must(a), c.rules.SlotButtons.Must(b)
	e[i], e[j] = e[j], e[i]
	c.endUnusable()
}

// Equipped returns the name of the ability in a slot, or "".
func (c *Character) Equipped(slot string) string {
	if a := c.inSlot(c.rules.SlotButtons.Must(slot)); a != nil {
		return a.Name
	}
	return ""
}

// outfit gives a new character what its kind spawns with.
func (c *Character) outfit() {
	if c.abilities.Granted, c.abilities.Equipped = c.kind.Granted[0], c.kind.Equipped; c.overflow != nil {
		copy(c.overflow.Granted[:], c.kind.Granted[1:])
	}
}

// suitable is named, for an ability that the character is about to be given.
func (c *Character) suitable(ability string) *rules.Ability {
	a := c.named(ability)
	if c.kind.Montages[a.Index] < 0 && (a.Combo != nil || a.Montage != "") {
		c.w.caller.Mistake("it granted %q to a character of kind %q, which has no Rig with that ability's montage", a.Name, c.Kind())
	}
	return a
}

func (c *Character) grantedWord(ability int) *uint64 {
	if ability < 64 {
		return &c.abilities.Granted
	}
	return &c.overflow.Granted[ability/64-1]
}

func (c *Character) granted(a *rules.Ability) bool {
	return *c.grantedWord(a.Index)&(1<<(a.Index%64)) != 0
}

func (c *Character) equipped() []uint16 { return c.abilities.Equipped[:len(c.rules.SlotButtons.All)] }

// inSlot returns the ability in a slot, or nil.
func (c *Character) inSlot(slot int) *rules.Ability {
	// On a client the index comes from the server.
	if i := int(c.abilities.Equipped[slot]) - 1; i >= 0 && i < len(c.rules.Abilities.All) {
		return &c.rules.Abilities.All[i]
	}
	return nil
}

// had returns the abilities that are granted or in a slot.
func (c *Character) had() (set rules.AbilitySet) {
	if set[0] = c.abilities.Granted; c.overflow != nil {
		copy(set[1:], c.overflow.Granted[:])
	}
	for slot := range c.equipped() {
		if a := c.inSlot(slot); a != nil {
			set.Add(a.Index)
		}
	}
	return set
}

// buttons returns those that start an ability now.
func (c *Character) buttons(a *rules.Ability) (b ability.Button) {
	if c.granted(a) {
		b = a.Button
	}
	for slot, key := range c.equipped() {
		if int(key) == a.Index+1 {
			b |= c.rules.SlotButtons.All[slot]
		}
	}
	return b
}

// usable reports whether a button or an event could start an ability.
func (c *Character) usable(a *rules.Ability) bool {
	return c.buttons(a) != 0 || a.Trigger != "" && (c.granted(a) || slices.Contains(c.equipped(), uint16(a.Index+1)))
}

func (c *Character) endUnusable() {
	for slot := range c.rules.Slots {
		if a := c.runningIn(slot); a != nil && !c.usable(a) {
			c.end(slot, true)
		}
	}
}
