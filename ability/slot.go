package ability

// Slot declares a place for one ability, such as the weapon in hand. A character
// has the ability in each of its slots, whether or not that is granted.
type Slot struct {
	Name string
	// Button starts the ability in the slot. A slot with none is a holster.
	Button Button
}

// Equip puts an ability in one of the character's own slots, in place of any other. An [Item]
// that it replaces is dropped.
type Equip struct {
	Slot string `names:"slot"`
	// Ability is left out to empty the slot.
	Ability string `names:"ability,optional"`
}

// Do fills the slot.
func (e Equip) Do(c Context) {
	if e.Ability != "" {
		c.Drop(e.Slot)
	}
	c.Self().Equip(e.Slot, e.Ability)
}

// Swap exchanges what is in two of the character's own slots.
type Swap struct {
	Slot, With string `names:"slot"`
}

// Do exchanges the abilities.
func (s Swap) Do(c Context) { c.Self().Swap(s.Slot, s.With) }

// Grant gives the character itself the named ability, on that ability's own Button.
type Grant string

// Do grants the ability.
func (g Grant) Do(c Context) { c.Self().Grant(string(g)) }

// Revoke takes the named ability from the character itself, and out of its slots.
type Revoke string

// Do revokes the ability.
func (r Revoke) Do(c Context) { c.Self().Revoke(string(r)) }
