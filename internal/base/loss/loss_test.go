package loss

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestBurstsKeepTheShareOfLossAndHaveTheirLength(t *testing.T) {
	for spell, want := range map[time.Duration]float64{0: 1.11, 50 * time.Millisecond: 50.5} {
		var c Channel
		random, now := rand.New(rand.NewPCG(1, 1)), time.Unix(0, 0)
		const packets = 1_000_000
		var lost, runs float64
		for range packets {
			now = now.Add(time.Millisecond)
			if was := c.down; c.Lost(now, 0.1, spell, random.Float64()) {
				if lost++; !was {
					runs++
				}
			}
		}
		if math.Abs(lost/packets-0.1) > 0.01 || math.Abs(lost/runs/want-1) > 0.1 {
			t.Errorf("spells of %v: %.3f lost, %.1f in a row; want 0.1, and %v", spell, lost/packets, lost/runs, want)
		}
	}
}
