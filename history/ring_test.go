package history_test

import (
	"fmt"
	"testing"

	"github.com/afterblow/afterblow/history"
)

func TestRingForgetsAndFindsAcrossTheWrap(t *testing.T) {
	r := history.NewRing[int](8)
	start := uint32(1<<32 - 9)
	for i := range 12 {
		*r.Put(start + uint32(i)) = i
	}
	if r.At(start+3) != nil || r.At(start+12) != nil || *r.At(start + 4) != 4 || *r.At(start + 11) != 11 {
		t.Error("the ring does not hold exactly the last eight ticks")
	}
	third := func(v *int) bool { return *v%3 == 1 }
	if before, after, ok := r.Around(history.Between(start+7, start+11, 0.125), 3, third); !ok || before != start+7 || after != start+10 {
		t.Errorf("around 7.5: %d, %d, %v", before-start, after-start, ok)
	}
	if _, _, ok := r.Around(history.Moment{Tick: start + 10, Fraction: 0.5}, 3, third); ok {
		t.Error("found a value past the newest")
	}
}

func Example() {
	heights := history.NewRing[float32](64)
	*heights.Put(100), *heights.Put(104) = 1, 3

	at := history.Moment{Tick: 101}
	before, after, _ := heights.Around(at, 4, func(*float32) bool { return true })
	t := at.Since(history.Moment{Tick: before}) / float32(history.Since(after, before))
	fmt.Println(*heights.At(before)*(1-t) + *heights.At(after)*t)
	// Output: 1.5
}
