package server

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// Stats counts what a server has done since New.
type Stats struct {
	// Stats is summed over all matches, ended ones included.
	afterblow.Stats
	// Matches is how many are running.
	Matches                                        int
	MatchesStarted, MatchesRefused, MatchesCrashed uint64
	// MatchesEnded counts results.
	MatchesEnded map[Reason]uint64
	// Overloaded is true while Server.Ready gives ErrOverloaded.
	Overloaded bool

	// LateTicks began more than a tick after their deadline. SkippedTicks never
	// ran, because their match had fallen more than 250 ms behind.
	LateTicks, SkippedTicks uint64
	// TickTime is how long ticks took, and Lateness how long after their
	// deadlines they began. RTT has one reading a second from each player.
	TickTime, Lateness, RTT Histogram

	// These are of seated players' connections, and are read once a second.
	PacketsSent, PacketsLost, BytesSent, BytesReceived uint64
	// Closes counts the connections that ended or were refused, by a fixed set
	// of names that docs/hosting.md lists.
	Closes map[string]uint64
}

// tally is Stats in a form that a tick can copy.
type tally struct {
	counts
	closes [len(closeNames)]uint64
	recent window
	// systemTime stands for the SystemTime, which takes memory to make.
	systemTime []time.Duration
}

// counts is embedded under another name, so that Stats means a match's.
type counts = Stats

var (
	closeCodes = [...]transport.Code{
		transport.Closed, transport.TimedOut, transport.Broken, transport.MessageTooLarge, transport.TooFast, transport.TooManyStreams,
		transport.TooSlow, wire.CodeProtocol, wire.CodeRules, wire.CodeTicket, wire.CodeFull, wire.CodeKicked, wire.CodeShutdown,
		wire.CodeEnded, wire.CodeCrashed, wire.CodeReplaced, wire.CodeInvalid, wire.CodeNoMatch,
	}
	closeNames = [len(closeCodes) + 1]string{
		"left", "timed_out", "broken", "message_too_large", "too_fast", "too_many_streams",
		"too_slow", "protocol", "rules", "ticket", "full", "kicked", "shutdown",
		"match_ended", "match_crashed", "replaced", "invalid", "no_match", "client_error",
	}
)

// closeIndex does not take a client's word for more than a goodbye or a failed link.
func closeIndex(why *transport.CloseError) int {
	if i := slices.Index(closeCodes[:], why.Code); i >= 0 && (!why.Remote || why.Code <= transport.Broken) {
		return i
	}
	return len(closeCodes)
}

func (t *tally) closed(why *transport.CloseError) { t.closes[closeIndex(why)]++ }

func (t *tally) add(o *tally) {
	for _, pair := range [...][2]*uint64{
		{&t.Ticks, &o.Ticks}, {&t.Stalls, &o.Stalls}, {&t.Retunes, &o.Retunes}, {&t.Activations, &o.Activations}, {&t.ComboSteps, &o.ComboSteps},
		{&t.Shots, &o.Shots}, {&t.ShotsClamped, &o.ShotsClamped}, {&t.PoseEvaluations, &o.PoseEvaluations},
		{&t.Snapshots, &o.Snapshots}, {&t.SnapshotBytes, &o.SnapshotBytes}, {&t.SnapshotsSkipped, &o.SnapshotsSkipped},
		{&t.CommandMessages, &o.CommandMessages}, {&t.CommandBytes, &o.CommandBytes},
		{&t.EntitiesDeferred, &o.EntitiesDeferred}, {&t.EventsShed, &o.EventsShed}, {&t.MatchesCrashed, &o.MatchesCrashed}, {&t.Mistakes, &o.Mistakes},
		{&t.LateTicks, &o.LateTicks}, {&t.SkippedTicks, &o.SkippedTicks}, {&t.PacketsSent, &o.PacketsSent},
		{&t.PacketsLost, &o.PacketsLost}, {&t.BytesSent, &o.BytesSent}, {&t.BytesReceived, &o.BytesReceived},
	} {
		*pair[0] += *pair[1]
	}
	t.Players, t.Dropped, t.RewindTime = t.Players+o.Players, t.Dropped+o.Dropped, t.RewindTime+o.RewindTime
	t.Spectators += o.Spectators
	addEach(t.StageTime[:], o.StageTime[:])
	// A new slice, since a copy of t may share the old.
	sum := make([]time.Duration, max(len(t.systemTime), len(o.systemTime)))
	copy(sum, t.systemTime)
	t.systemTime = sum
	addEach(sum[:len(o.systemTime)], o.systemTime)
	addEach(t.Refusals[:], o.Refusals[:])
	addEach(t.closes[:], o.closes[:])
	t.TickTime.add(&o.TickTime)
	t.Lateness.add(&o.Lateness)
	t.RTT.add(&o.RTT)
}

// Stats returns the counts as of each match's last tick. It never waits for one.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	sum := s.past
	for _, m := range s.matches {
		sum.add(new(m.read()))
	}
	sum.Matches, sum.Closes = len(s.matches), map[string]uint64{}
	sum.MatchesEnded, sum.Overloaded = maps.Clone(s.ended), errors.Is(s.vacancy(""), ErrOverloaded)
	for i, name := range closeNames {
		sum.Closes[name] = sum.closes[i]
	}
	sum.SystemTime = s.game.SystemTimes(sum.systemTime)
	return sum.counts
}

func (s *Server) count(f func(*tally)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f(&s.past)
}

func (m *Match) read() tally {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.shown
	t.systemTime = slices.Clone(t.systemTime)
	return t
}

// publish gives up if a reader is in the way.
func (m *Match) publish() bool {
	m.full.Store(m.fullAt > 0 && m.inner.Seats() >= m.fullAt)
	if !m.mu.TryLock() {
		return false
	}
	defer m.mu.Unlock()
	m.show()
	return true
}

// show needs the lock.
func (m *Match) show() {
	m.counted.Stats = m.inner.Counts()
	m.counted.systemTime = append(m.shown.systemTime[:0], m.inner.State().SystemTime...)
	m.shown = m.counted
}

// link is a connection, and how much of its traffic has been counted.
type link struct {
	conn    transport.Conn
	counted transport.Stats
}

func (m *Match) readLinks() {
	c, open := &m.counted, m.links[:0]
	for _, l := range m.links {
		ended, now := l.conn.Err() != nil, l.conn.Stats()
		// QUIC takes back a loss that turns out to be a late packet.
		now.PacketsLost = max(now.PacketsLost, l.counted.PacketsLost)
		c.PacketsSent += now.PacketsSent - l.counted.PacketsSent
		c.PacketsLost += now.PacketsLost - l.counted.PacketsLost
		c.BytesSent += now.BytesSent - l.counted.BytesSent
		c.BytesReceived += now.BytesReceived - l.counted.BytesReceived
		if !ended {
			c.RTT.observe(now.RTT)
			open = append(open, link{l.conn, now})
		}
	}
	clear(m.links[len(open):])
	m.links = open
}
