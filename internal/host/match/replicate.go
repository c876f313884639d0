package match

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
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
	unplaced, inRange     []*tracked // parts of worldly
	near                  []ecs.ID
	feeds                 feedPool
	freeLinks             []*link
	serial                uint64

	pointers store.Pointers
	deltas   wire.Array // of every feed, for this send
	entries  []entry    // of one seat
	queue    []*entry
	snapshot wire.Array
	ints     []int64
	row      []int32
	herald
	encoder wire.Encoder
}

// reserve makes room for a busy send in a small match, which would otherwise
// allocate now and then for minutes.
func (r *replicator) reserve() {
	const entities, events = 64, 32
	r.tracked, r.spareTracked, r.worldly = make([]tracked, 0, entities), make([]tracked, 0, entities), make([]*tracked, 0, entities)
	r.unplaced, r.inRange, r.near = make([]*tracked, 0, entities), make([]*tracked, 0, entities), make([]ecs.ID, 0, entities)
	r.entries, r.queue, r.ints = make([]entry, 0, entities), make([]*entry, 0, entities), make([]int64, 0, 256)
	for _, s := range []*selection{&r.wanted, &r.encoded} {
		s.picks, s.needs = make([]pick, 0, events), make([]ecs.ID, 0, events)
	}
	r.batch.Events = make([]wire.Event, 0, events)
}

// replicateAll is the replication stage.
func (m *Match) replicateAll() {
	if m.sinceSend++; m.sinceSend < m.rules.SendEvery {
		return
	}
	m.number, m.sinceSend = m.number+1, 0
	m.deltas.Reset()
	if len(m.seats) > 0 {
		if m.entries == nil {
			m.reserve()
		}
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
	m.snapshot.Reset()
	m.choose(min(budget, m.config.Settings.SnapshotBytes)-m.snapshot.Append(m.ints...).Size()-arrayHead, h.Baseline)
	m.write(h.Baseline)

	how, data := transport.Latest, m.snapshot.Bytes()
	if m.config.Settings.Datagrams {
		how = transport.Datagram
	}
	s.conn.Send(how, data)
	s.sent.low |= 1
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
		return head + 6 + e.delta.Size()
	case e.age != baseline:
		return head + 2 + e.delta.Size()
	}
	return head + e.delta.Size()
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

// write appends the chosen entries to m.snapshot.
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
			m.snapshot.Append(wire.Head(l.id, previous, wire.Removed))
		case e.age == 0:
			m.ints = e.feed.layout.AppendShape(append(m.ints[:0], wire.Head(l.id, previous, wire.Whole)))
			m.snapshot.Append(m.ints...)
		case e.age != baseline:
			m.snapshot.Append(wire.Head(l.id, previous, wire.OlderDelta), int64(e.age))
		default:
			m.snapshot.Append(wire.Head(l.id, previous, wire.Delta))
		}
		if previous = l.id; e.feed == nil {
			l.removed.low |= 1
			continue
		}
		m.snapshot.Copy(&m.deltas, e.delta)
		l.current.low |= 1
		l.told, l.priority, l.waited = true, 0, 0
	}
}
