package abilities

import (
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/store"
)

// sized are the components that have slices.
var sized = [...]int{rules.Attributes, rules.Tags, rules.Abilities, rules.Cooldowns, rules.Effects}

var sizedMask = store.MaskOf(sized[:]...)

// Checked returns the machine, once it has taken in any component that the game has assigned
// whole through a pointer. Call it wherever the game's code may have run since.
func (m *Machine) Checked() *Machine {
	if m.exposed() {
		m.adopt()
	}
	return m
}

// exposed reports whether the game has ever had one of them in hand.
func (m *Machine) exposed() bool {
	s := m.match.store
	return (s.Asked.Low()|s.Queried.Low())&sizedMask.Low() != 0
}

func (m *Machine) adopt() {
	s, assigned := m.match.store, false
	for i, at := range [len(sized)]unsafe.Pointer{
		unsafe.Pointer(m.Attributes), unsafe.Pointer(m.Tags), unsafe.Pointer(m.Abilities), unsafe.Pointer(m.cooldowns), unsafe.Pointer(m.effects),
	} {
		if (s.Asked.Low()|s.Queried.Low())>>sized[i]&1 != 0 && s.Adopt(sized[i], at) {
			assigned = true
		}
	}
	if assigned {
		m.derive()
	}
}

// Watch has tags, modifiers and bonuses follow a component that the game sets.
func (match *Match) Watch(machine func(ecs.ID) *Machine) {
	for _, component := range append(sized[:], rules.Modifiers) {
		match.store.Check(component, func(id uint32) {
			if m := machine(ecs.ID(id)); m != nil {
				m.Checked().derive()
			}
		})
	}
}
