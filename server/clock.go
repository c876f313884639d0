package server

import (
	"runtime"
	"time"

	"github.com/afterblow/afterblow/internal/core/wire"
)

const (
	// maxCatchUp is how far behind a match may fall and still run every tick.
	maxCatchUp = 250 * time.Millisecond
	// callsPerTick keeps a crowd at the door from delaying a tick.
	callsPerTick = 8
	stuckAfter   = 3 * time.Second

	// The server is overloaded while overloadShare of the ticks in each match's
	// last loadWindow were late.
	overloadShare = 0.1
	loadWindow    = 2 * time.Second
)

// window counts the ticks of a stretch of time.
type window struct{ ticks, late int }

func (s *Server) age() time.Duration { return time.Since(s.epoch) }

// deadline returns the server's age at which its nth tick is due.
func (s *Server) deadline(n int64) time.Duration {
	rate := int64(s.game.TickRate)
	return time.Duration(n/rate)*time.Second + s.game.Duration(int(n%rate))
}

// nextTick returns the first tick that is due after an age.
func (s *Server) nextTick(age time.Duration) int64 {
	rate := int64(s.game.TickRate)
	return int64(age/time.Second)*rate + int64(age%time.Second)*rate/int64(time.Second) + 1
}

func (m *Match) stuck() bool {
	since := time.Duration(m.busy.Load())
	return since != 0 && m.server.age()-since > stuckAfter
}

// attended reports whether time should run. Spectators do not hold up a drain.
func (m *Match) attended() bool {
	return m.inner.Seats() > 0 || m.inner.Spectators() > 0 && !m.draining.Load()
}

// park serves calls while nobody is seated, and returns false if the match is over.
func (m *Match) park() bool {
	var timeout <-chan time.Time
	if m.config.EmptyTimeout > 0 {
		timeout = time.After(m.config.EmptyTimeout)
	}
	for !m.attended() && !m.over() {
		if m.draining.Load() {
			m.end(wire.CodeShutdown)
			break
		}
		m.busy.Store(0)
		select {
		case f := <-m.calls:
			m.busy.Store(int64(m.server.age()) + 1)
			f()
		case <-timeout:
			m.abandoned = true
			m.End()
		case <-m.wake:
		}
	}
	return !m.over()
}

// play ticks on absolute deadlines until the match is over or empty.
func (m *Match) play() {
	s, c := m.server, &m.counted
	phase := s.phases.join(burstMatches * runtime.GOMAXPROCS(0))
	defer s.phases[phase].Add(-1)
	period, offset, now := s.game.Duration(1), s.offset(phase), s.age()
	current, windowEnd, linksDue := window{}, now+loadWindow, now
	for n := m.inStep(s.nextTick(now - offset)); m.attended(); n++ {
		due := s.deadline(n) + offset
		time.Sleep(due - now)
		began := s.age()
		m.busy.Store(int64(began) + 1)
		if m.serveCalls(); m.over() {
			return
		}
		m.inner.Retune(s.tuning.Load())
		m.inner.Tick()
		now = s.age()
		c.TickTime.observe(now - began)
		c.Lateness.observe(began - due)
		if current.ticks++; began-due > period {
			current.late++
			c.LateTicks++
		}
		if now-due > maxCatchUp {
			skipped := m.inStep(s.nextTick(now-offset)) - n - 1
			n, c.SkippedTicks = n+skipped, c.SkippedTicks+uint64(skipped)
			current.ticks, current.late = current.ticks+int(skipped), current.late+int(skipped)
		}
		if now >= windowEnd {
			c.recent, current, windowEnd = current, window{}, now+loadWindow
		}
		if now >= linksDue {
			m.readLinks()
			linksDue = now + time.Second
		}
		m.publish()
	}
	m.readLinks()
	c.recent = window{}
	for !m.publish() {
		time.Sleep(time.Millisecond)
	}
}

func (m *Match) serveCalls() {
	for range callsPerTick {
		select {
		case f := <-m.calls:
			f()
		default:
			return
		}
	}
}
