package rules

import (
	"iter"
	"math/bits"
	"reflect"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// The most that a game may declare, built-in ones and parents included.
const (
	MaxAbilities  = 1024
	MaxAttributes = 160
	MaxEffects    = 1024
	MaxModifiers  = 2048
	MaxTags       = 2048
)

// MaxHeld is how many timers, effects or refundable abilities a character holds at once. In a
// game that declares more they take turns, so that no character is stepped and sent for them all.
const MaxHeld = 64

// Counts is how much a game has of what sizes a character's components. Places are those of attributes.
type Counts struct{ Tags, Places, Abilities, Timers, Effects int }

// Sized returns the type of the memory that a built-in component takes in such a game.
func (n Counts) Sized(index int, component reflect.Type) reflect.Type {
	declared := map[int]int{Tags: n.Tags, Abilities: n.Abilities, Cooldowns: n.Timers, Effects: n.Effects}[index]
	return store.Sized(component, func(f reflect.StructField) int {
		switch role := wire.Role(f.Tag.Get("role")); {
		case index == Attributes:
			return n.Places
		case role == wire.RoleBits:
			return (declared + 63) / 64
		case role == wire.RoleKeys && declared <= MaxHeld:
			return 0
		}
		return min(declared, MaxHeld)
	})
}

// AbilitySet is a set of abilities, one bit each.
type AbilitySet [MaxAbilities / 64]uint64

// Add puts an ability in the set.
func (s *AbilitySet) Add(i int) { s[i/64] |= 1 << (i % 64) }

// Has reports whether an ability is in the set.
func (s *AbilitySet) Has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

// And returns the abilities that are in both sets.
func (s AbilitySet) And(other *AbilitySet) AbilitySet {
	for at := range s {
		s[at] &= other[at]
	}
	return s
}

// OnButtons returns the abilities whose own Button is among some.
func (r *Rules) OnButtons(buttons ability.Button) (set AbilitySet) {
	for ; buttons != 0; buttons &= buttons - 1 {
		for at, word := range &r.ByButton[bits.TrailingZeros32(uint32(buttons))] {
			set[at] |= word
		}
	}
	return set
}

// Below visits the abilities whose index is under a limit, in order.
func (s *AbilitySet) Below(limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at, word := range s[:(limit+63)/64] {
			for ; word != 0; word &= word - 1 {
				if i := at*64 + bits.TrailingZeros64(word); i >= limit || !yield(i) {
					return
				}
			}
		}
	}
}
