package engine

import (
	"math"
	"math/bits"

	"github.com/afterblow/afterblow/history"
)

// MaxEntityDelay is the most sends by which one entity is drawn behind the rest.
const MaxEntityDelay = 16

// The delay that a late update called for is kept in full for some sends, and then
// fades, so that the entity catches up gently.
const delayHeld, delayOver = 24, 63 - MaxEntityDelay

// Updates is the snapshots, of those that a client applied, that had an entry for
// one entity. Bit i is the one i sends before a view's second. Late are those
// whose entry had waited its turn ever since the entity's last.
type Updates struct{ Carried, Late uint64 }

// Delay returns the view in which to draw an entity that is not sent each time.
// That lies as far back as its recent gaps are long, so that there is an update on
// either side. Both ends call this, and so the entity is hit as it was drawn.
func (u Updates) Delay(v *View) (delayed View, ok bool) {
	age := float32(float32(history.Since(v.To, v.From)) * (1 - v.Fraction))
	var delay float32
	for late, longest := u.Late, 0; late != 0; late &= late - 1 {
		i := bits.TrailingZeros64(late)
		gap := min(bits.TrailingZeros64(u.Carried>>i>>1), MaxEntityDelay)
		delay = max(delay, float32(float32(gap)*min((delayOver-float32(i)+age)/(delayOver-delayHeld), 1)))
		// An older update counts for no more, so only a longer gap can matter.
		for ; longest <= gap; longest++ {
			late &^= u.Carried >> (longest + 1) &^ (1 << i)
		}
	}
	if delay == 0 {
		return delayed, false
	}
	age += delay
	older := int(math.Ceil(float64(age)))
	delayed.From = v.To - uint32(older)
	delayed.To = delayed.From
	if newer := bits.Len64(u.Carried&(1<<older-1)) - 1; newer >= 0 {
		start := min(older+bits.TrailingZeros64(u.Carried>>older), newer+MaxEntityDelay+1)
		delayed.To, delayed.Fraction = v.To-uint32(newer), max(float32(start)-age, 0)/float32(start-newer)
		delayed.gap = start - newer
	}
	return delayed, true
}
