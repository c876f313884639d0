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

// catchUp is the sends of a character's delay that go in each send, once its updates come more often.
const catchUp = 1

// SlowingGaps is over how many of a character's present gaps its delay grows to what twice those call for. It is
// drawn a quarter slower meanwhile.
const SlowingGaps = 4

// DeepestDelay is the snapshots that Updates reach back.
const DeepestDelay = 64

// Updates is the snapshots, of those that a client applied, that had an entry for
// one entity. Bit i is the one i sends before a view's second. Late are those
// whose entry had waited its turn ever since the entity's last, and Slowing those that said its gaps would double.
type Updates struct {
	Carried, Late, Slowing uint64
	// Applied is all that the client applied. It is given for a character, and is zero for anything else.
	Applied uint64
}

// Delay returns the view in which to draw an entity that is not sent each time.
// That lies as far back as its recent gaps are long, so that there is an update on
// either side. Both ends call this, and so the entity is hit as it was drawn.
func (u Updates) Delay(v *View) (delayed View, ok bool) {
	age, delay := float32(float32(history.Since(v.To, v.From))*(1-v.Fraction)), float32(0)
	if u.Applied != 0 {
		delay = max(u.characterDelay(age), u.slowingDelay(age))
	} else {
		delay = u.heldDelay(age)
	}
	if delay == 0 {
		return delayed, false
	}
	age += delay
	older := int(math.Ceil(float64(age)))
	delayed.From = v.To - uint32(older)
	delayed.To = delayed.From
	last := older + bits.TrailingZeros64(u.Carried>>older)
	if newer := bits.Len64(u.Carried&(1<<older-1)) - 1; newer >= 0 {
		start := min(last, newer+MaxEntityDelay+1)
		delayed.To, delayed.Fraction = v.To-uint32(newer), max(float32(start)-age, 0)/float32(start-newer)
		delayed.gap = start - newer
	} else if gap := 1 + bits.TrailingZeros64(u.Carried>>last>>1); u.Applied != 0 && gap <= MaxEntityDelay && last <= 4+2*gap && ^u.Applied&(1<<last-1) != 0 {
		// A snapshot that may have had its next update is missing. It goes on as it went.
		delayed.From, delayed.To, delayed.Fraction = v.To-uint32(last+gap), v.To-uint32(last), 1
		delayed.Beyond = min((float32(last)-age)/float32(gap), 2)
	} else {
		delayed.Held = float32(older) - age
	}
	return delayed, true
}

func (u Updates) heldDelay(age float32) (delay float32) {
	for late, longest := u.Late, 0; late != 0; late &= late - 1 {
		i := bits.TrailingZeros64(late)
		gap := min(bits.TrailingZeros64(u.Carried>>i>>1), MaxEntityDelay)
		delay = max(delay, float32(float32(gap)*min((delayOver-float32(i)+age)/(delayOver-delayHeld), 1)))
		// An older update counts for no more, so only a longer gap can matter.
		for ; longest <= gap; longest++ {
			late &^= u.Carried >> (longest + 1) &^ (1 << i)
		}
	}
	return delay
}

// periodAt returns the sends from the update before one of a character's, which may have been lost. A steady
// period is a power of two, so within one of those only a snapshot at the very middle can have had an update.
func (u Updates) periodAt(i int) int {
	lost, period := ^u.Applied>>i, bits.TrailingZeros64(u.Carried>>i>>1)+1
	if period&(period-1) != 0 {
		return min(bits.TrailingZeros64(lost>>1)+1, period)
	}
	for period > 1 && lost>>(period/2)&1 != 0 {
		period /= 2
	}
	return period
}

// characterDelay leaves lost snapshots out of a gap, and holds each only until the next but one
// would have come, or until the next comes much sooner. So a monster that has come near is soon drawn on time.
func (u Updates) characterDelay(age float32) (delay float32) {
	// Of the gaps of one send, which a near monster has dozens of, only the newest matters.
	late := u.Late & (1<<delayOver - 1)
	short := late &^ ((u.Carried | ^u.Applied) >> 1) & (u.Carried >> 2)
	for late &^= short & (short - 1); late != 0; late &= late - 1 {
		i := bits.TrailingZeros64(late)
		if gap := float32(min(u.periodAt(i)-1, MaxEntityDelay)); gap > delay {
			held := 2*gap + 3
			if next := float32(i + 1 - bits.Len64(u.Carried&(1<<i-1))); next <= float32(i) && 2*next <= gap+1 && gap > 1 {
				held = next
			}
			delay = max(delay, gap-float32(max(float32(i)-age-held, 0)*catchUp))
		}
	}
	return delay
}

// slowingDelay grows before the gaps do, so that the character never runs out of updates and halts. From the
// first update that no longer says so, which is the one after a long gap unless the rate has risen again, it fades.
func (u Updates) slowingDelay(age float32) (delay float32) {
	for slowing := u.Slowing & (1<<delayOver - 1); slowing != 0; slowing &= slowing - 1 {
		i := bits.TrailingZeros64(slowing)
		period := float32(min(u.periodAt(i), MaxEntityDelay/2))
		faded := max(float32(bits.Len64(u.Carried&^u.Slowing&(1<<i-1))-1)-age, 0)
		grown := min(max(float32(i)-age-faded, 0)/SlowingGaps, period)
		delay = max(delay, period-1+grown-float32(faded*catchUp))
	}
	return delay
}
