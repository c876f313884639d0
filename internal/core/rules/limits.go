package rules

import (
	"iter"
	"math/bits"

	"github.com/afterblow/afterblow/components"
)

// The most that a game may declare, built-in ones and parents included.
const (
	MaxAbilities  = components.MaxAbilities + 64*len(components.Overflow{}.Granted)
	MaxAttributes = components.MaxAttributes * (1 + len(components.Overflow{}.Attributes))
	MaxEffects    = 1024
	MaxModifiers  = 2048
	MaxTags       = components.MaxTags + 64*len(components.Overflow{}.Tags)
)

// A game that has more than Direct timers, effects or abilities gives each character
// Keyed places for them, which components.Overflow has the keys of.
const (
	Direct = 64
	Keyed  = len(components.Overflow{}.TimerKeys)
)

// Places returns how many places a character has for a game's timers, effects or abilities.
func Places(declared int) int {
	if declared > Direct {
		return Keyed
	}
	return declared
}

// AbilitySet is a set of abilities, one bit each.
type AbilitySet [MaxAbilities / 64]uint64

// Add puts an ability in the set.
func (s *AbilitySet) Add(i int) { s[i/64] |= 1 << (i % 64) }

// Has reports whether an ability is in the set.
func (s *AbilitySet) Has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

// Below visits the abilities whose index is under a limit, in order.
func (s *AbilitySet) Below(limit int) iter.Seq[int] { return members(s[:], limit) }

func members(words []uint64, limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at, word := range words[:(limit+63)/64] {
			for ; word != 0; word &= word - 1 {
				if i := at*64 + bits.TrailingZeros64(word); i >= limit || !yield(i) {
					return
				}
			}
		}
	}
}
