package lobby

import (
	"maps"
	"time"

	"github.com/afterblow/afterblow/server"
)

// Stats counts what a lobby has done since New.
type Stats struct {
	// Queues has every mode.
	Queues map[string]Queue
	// Matches is how many are running.
	Matches int
	// Matched counts the players who were given a match, and WaitTime is their time in a queue.
	Matched  uint64
	WaitTime time.Duration
	// Refused counts requests, StartsFailed groups, and ResultsFailed the errors of OnResult.
	Refused, StartsFailed, ResultsFailed uint64
	// Results counts those that OnResult has taken.
	Results map[server.Reason]uint64
}

// Queue is the players who wait for one mode.
type Queue struct {
	Players int
	Longest time.Duration
}

// Stats returns the counts so far.
func (l *Lobby) Stats() Stats {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.stats
	s.Queues, s.Matches, s.Results = map[string]Queue{}, len(l.matches), maps.Clone(s.Results)
	for name := range l.modes {
		s.Queues[name] = Queue{}
	}
	for _, e := range l.waiting {
		q := s.Queues[e.Mode]
		s.Queues[e.Mode] = Queue{q.Players + 1, max(q.Longest, time.Since(e.since))}
	}
	return s
}
