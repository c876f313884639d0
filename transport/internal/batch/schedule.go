package batch

import (
	"sync/atomic"
	"time"
)

// lead is how long before a tick the socket is read, so that QUIC has time to
// hand over what came.
const lead = time.Millisecond

// Schedule says when a socket is read. It is safe from any goroutine.
type Schedule struct {
	// Period is the longest time between two reads.
	Period time.Duration
	ticks  atomic.Pointer[func(time.Time) time.Time]
}

// Follow makes a read fall just before each tick. next returns the first tick
// after a time.
func (s *Schedule) Follow(next func(time.Time) time.Time) { s.ticks.Store(&next) }

// wait returns how long it is until the next read. Those between two ticks are
// evenly spread.
func (s *Schedule) wait(now time.Time) time.Duration {
	next := s.ticks.Load()
	if next == nil {
		return s.Period
	}
	left := max((*next)(now.Add(lead)).Sub(now)-lead, 1)
	return left / ((left-1)/s.Period + 1)
}
