package abilities

import (
	"slices"
	"testing"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
)

func TestAPressLooksOnlyAtTheAbilitiesThatItCouldStart(t *testing.T) {
	r, own := new(rules.Rules), &components.Abilities{Granted: []uint64{^uint64(0), 1 << 6}}
	r.Abilities.All, r.SlotButtons.All, own.Equipped[0] = make([]rules.Ability, 100), []ability.Button{4}, 100
	r.Abilities.All[99].Index = 99
	for _, i := range []int{3, 70, 71} {
		r.ByButton[1].Add(i)
	}
	m := Machine{rules: r}
	m.Abilities = own
	if own, slot := m.reachable(2), m.reachable(4); !slices.Equal(slices.Collect(own.Below(100)), []int{3, 70}) || !slot.Has(99) {
		t.Errorf("a button reaches %x, and a slot's %x", own, slot)
	}
}

func TestACharactersEffectsAreListedWithoutThoseThatItLacks(t *testing.T) {
	r := new(rules.Rules)
	r.Effects.All = make([]rules.Effect, 1000)
	own := &components.Effects{Slots: []components.Effect{{Stacks: 1}, {}, {Stacks: 2}, {}}, Keys: []uint16{900, 7, 30, 0}}
	if got := Lasting(r, own, nil); !slices.Equal(got, []int{29, 899}) {
		t.Errorf("it has %v", got)
	}
}
