package match

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/internal/wire"
	"github.com/afterblow/afterblow/transport"
)

const (
	// smallestSnapshot is the budget, in bytes, below which a send is skipped.
	smallestSnapshot = 120
	// patience is how many sends the first entity in line waits before it goes
	// whether it fits or not.
	patience = 8
)

// replicator is the state of the replication stage, and its reused buffers.
type replicator struct {
	tracked, spareTracked []tracked  // sorted by ID
	vital, worldly        []*tracked // the two parts of tracked
	feeds                 feedPool
	freeLinks             []*link
	serial                uint64

	pointers store.Pointers
	deltas   []int64 // of every feed, for this send
	entries  []entry // of one seat
	queue    []*entry
	ints     []int64
	row      []int32
	herald
	encoder wire.Encoder
}

// replicateAll is the replication stage.
func (m *Match) replicateAll() {
	if m.sinceSend++; m.sinceSend < m.rules.SendEvery {
		return
	}
	m.number, m.sinceSend, m.deltas = m.number+1, 0, m.deltas[:0]
	if len(m.seats) > 0 {
		m.track()
	}
	for _, s := range m.seats {
		if s.conn != nil {
			m.send(s)
		}
	}
	c := &m.core
	c.Events, c.Bodies, c.Refs = c.Events[:0], c.Bodies[:0], c.Refs[:0]
}

func (m *Match) send(s *seat) {
	s.sent, s.applied = s.sent.aged(), s.applied.aged()
	v := m.viewer(s)
	m.survey(s, &v)
	budget := s.conn.Budget(m.rules.Duration(m.rules.SendEvery))
	congested := budget < smallestSnapshot
	budget -= m.sendEvents(s, m.number, congested)
	if congested {
		m.stats.SnapshotsSkipped++
		return
	}
	h := wire.SnapshotHeader{Number: m.number, Ran: s.ran, Lag: s.lag, Lost: s.lost, Quiet: m.number - s.lastBatch, Self: v.character}
	h.Buffered, h.Hole = s.depth()
	if age := s.applied.newest(); age <= wire.MaxBaselineAge {
		h.Baseline = age
	}
	m.ints = h.Append(m.ints[:0])
	const arrayHead = 3
	m.choose(min(budget, m.config.Settings.SnapshotBytes)-wire.Size(m.ints)-arrayHead, h.Baseline)
	m.write(h.Baseline)

	how, data := transport.Latest, wire.Encode(&m.encoder, &m.ints)
	if m.config.Settings.Datagrams {
		how = transport.Datagram
	}
	s.conn.Send(how, data)
	s.sent[0] |= 1
	m.stats.Snapshots++
	m.stats.SnapshotBytes += uint64(len(data))
}

// bytes estimates an entry's size: its head depends on which others are chosen.
func (e *entry) bytes(baseline int) int {
	const head = 2
	switch {
	case e.feed == nil:
		return head
	case e.age == 0:
		return head + 6 + int(e.delta.bytes)
	case e.age != baseline:
		return head + 2 + int(e.delta.bytes)
	}
	return head + int(e.delta.bytes)
}

// choose marks the entries that fit in a budget, those that have waited with
// the most weight first.
func (m *Match) choose(budget, baseline int) {
	m.queue = m.queue[:0]
	wanted := 0
	for i := range m.entries {
		if e := &m.entries[i]; e.needed {
			e.chosen, budget = true, budget-e.bytes(baseline)
		} else {
			m.queue, wanted = append(m.queue, e), wanted+e.bytes(baseline)
		}
	}
	if wanted > budget {
		slices.SortFunc(m.queue, func(a, b *entry) int {
			return cmp.Or(cmp.Compare(b.link.priority, a.link.priority), cmp.Compare(a.link.id, b.link.id))
		})
	}
	for i, e := range m.queue {
		if size := e.bytes(baseline); size <= budget || i == 0 && e.link.waited > patience {
			e.chosen, budget = true, budget-size
		} else {
			m.stats.EntitiesDeferred++
		}
	}
}

// write appends the chosen entries to m.ints.
func (m *Match) write(baseline int) {
	var previous ecs.ID
	for i := range m.entries {
		e := &m.entries[i]
		if !e.chosen {
			continue
		}
		l := e.link
		switch {
		case e.feed == nil:
			m.ints = append(m.ints, wire.Head(l.id, previous, wire.Removed))
		case e.age == 0:
			m.ints = append(m.ints, wire.Head(l.id, previous, wire.Whole), int64(e.feed.layout.Audience), int64(e.feed.layout.Mask))
		case e.age != baseline:
			m.ints = append(m.ints, wire.Head(l.id, previous, wire.OlderDelta), int64(e.age))
		default:
			m.ints = append(m.ints, wire.Head(l.id, previous, wire.Delta))
		}
		if previous = l.id; e.feed == nil {
			l.removed[0] |= 1
			continue
		}
		m.ints = append(m.ints, m.deltas[e.delta.start:e.delta.end]...)
		l.current[0] |= 1
		l.told, l.priority, l.waited = true, 0, 0
	}
}
