package batch

import (
	"testing"
	"time"
)

func TestSocketIsReadJustBeforeEachTickAndWithinThePeriod(t *testing.T) {
	for rate, wanted := range map[int]int{30: 7, 128: 2, 256: 1} {
		epoch, tick := time.Now(), time.Second/time.Duration(rate)
		s := Schedule{Period: 5 * time.Millisecond}
		s.Follow(func(at time.Time) time.Time { return epoch.Add((at.Sub(epoch)/tick + 1) * tick) })
		const late = 100 * time.Microsecond // of a timer
		reads, before := 0, 0
		for now := epoch; now.Sub(epoch) < time.Second-lead; reads++ {
			wait := s.wait(now)
			if wait <= 0 || wait > s.Period {
				t.Fatalf("at %d Hz it waits %v", rate, wait)
			}
			if now = now.Add(wait + late); tick-now.Sub(epoch)%tick == lead-late {
				before++
			}
		}
		if before != rate || reads != wanted*rate {
			t.Errorf("at %d Hz, %d of %d reads came just before a tick", rate, before, reads)
		}
	}
}
