package server

import (
	"iter"
	"slices"
	"time"
)

const us, ms = time.Microsecond, time.Millisecond

var bounds = [...]time.Duration{
	25 * us, 50 * us, 100 * us, 250 * us, 500 * us, ms, 2500 * us, 5 * ms, 10 * ms, 25 * ms, 50 * ms, 100 * ms, 150 * ms, 250 * ms, 500 * ms, time.Second,
}

// Histogram counts durations by size.
type Histogram struct {
	Count uint64
	Sum   time.Duration

	buckets [len(bounds)]uint64
}

// Buckets yields ascending bounds, each with how many durations were within it.
func (h Histogram) Buckets() iter.Seq2[time.Duration, uint64] {
	return func(yield func(time.Duration, uint64) bool) {
		var within uint64
		for i, bound := range bounds {
			if within += h.buckets[i]; !yield(bound, within) {
				return
			}
		}
	}
}

func (h *Histogram) observe(d time.Duration) {
	h.Count, h.Sum = h.Count+1, h.Sum+d
	if i, _ := slices.BinarySearch(bounds[:], d); i < len(bounds) {
		h.buckets[i]++
	}
}

func (h *Histogram) add(o *Histogram) {
	h.Count, h.Sum = h.Count+o.Count, h.Sum+o.Sum
	addEach(h.buckets[:], o.buckets[:])
}

func addEach[T uint64 | time.Duration](to, from []T) {
	for i, v := range from {
		to[i] += v
	}
}
