package server

import (
	"sync/atomic"
	"time"
)

// burstMatches is how many matches tick and send together on each core before more take another phase. Those
// of one phase share a wake-up, and find their code in the cache, but the last of them waits for all the others.
const burstMatches = 10

// phaseQuarters is each phase's distance into the time between two sends, in the order in which they fill.
var phaseQuarters = [...]time.Duration{0, 2, 1, 3}

// phases counts the matches that are playing in each.
type phases [len(phaseQuarters)]atomic.Int32

// join returns the first phase that has fewer than so many matches, or else the emptiest.
func (p *phases) join(room int) int {
	for {
		best, least := 0, p[0].Load()
		for i := 1; i < len(p) && int(least) >= room; i++ {
			if n := p[i].Load(); n < least {
				best, least = i, n
			}
		}
		if p[best].CompareAndSwap(least, least+1) {
			return best
		}
	}
}

func (s *Server) offset(phase int) time.Duration {
	return s.game.Duration(s.game.SendEvery) * phaseQuarters[phase] / 4
}

// inStep returns the first of the server's ticks, from the nth on, at which the match's next tick would
// have it send when the others of its phase do.
func (m *Match) inStep(n int64) int64 {
	every := int64(m.server.game.SendEvery)
	return n + ((int64(m.inner.Counts().Ticks)-n)%every+every)%every
}

// tickAfter returns the first deadline of any match after a time.
func (s *Server) tickAfter(t time.Time) time.Time {
	age := t.Sub(s.epoch)
	first := s.deadline(s.nextTick(age))
	for phase := 1; phase < len(s.phases); phase++ {
		if offset := s.offset(phase); s.phases[phase].Load() > 0 {
			first = min(first, s.deadline(s.nextTick(age-offset))+offset)
		}
	}
	return s.epoch.Add(first)
}
