package replication

import (
	"cmp"
	"math"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

const (
	// SmallestSnapshot is the budget, in bytes, below which a send is skipped.
	SmallestSnapshot = 120
	// patience is how many sends the first entity in line waits before it goes
	// whether it fits or not.
	patience = 8
	// leastEntry is the bits of room below which no more entries are tried.
	leastEntry = 16
)

// Send sends a peer the events and the snapshot that are due. The
// caller fills in what the header says of commands, and gives the last one's view.
func (r *Replicator) Send(peer *Peer, h wire.SnapshotHeader, viewed history.Moment) {
	defer peer.retain() // while its links are in the cache
	peer.sent, peer.applied = peer.sent.aged(), peer.applied.aged()
	v := r.viewer(peer)
	h.Baseline, h.Span = r.baselines(peer)
	r.baseline, r.span = h.Baseline, h.Span
	r.noteBlows(peer, &v)
	r.survey(peer, &v)
	peer.noteSpawn(&v)
	budget := peer.conn.Budget(r.rules.Duration(r.rules.SendEvery))
	congested := budget < SmallestSnapshot
	peer.eventBudget.refill(budget)
	behind := max(history.Moment{Tick: r.core.Tick}.Since(viewed), 0)
	peer.viewpoint = wire.Viewpoint{Player: peer.player, Character: v.character, Ran: h.Ran, Behind: uint32(behind*wire.BehindUnits + 0.5)}
	peer.team, peer.congested, r.served = v.team, congested, append(r.served, peer)
	budget -= r.sendEvents(peer, r.number, congested)
	if congested {
		r.stats.SnapshotsSkipped++
		return
	}
	if b := &peer.backlog; len(b.waiting) > 0 && b.open() {
		budget -= r.sendBacklog(peer, r.number)
	}
	h.Number, h.Quiet, h.Self = r.number, r.number-peer.lastBatch, v.character
	r.listIncoming(peer)
	h.Incoming = len(r.incoming)
	h.Write(&r.snapshot)
	r.writeIncoming(peer)
	deferred := r.stats.EntitiesDeferred
	room := min(budget, r.settings.SnapshotBytes)
	r.choose(8*(room-r.snapshot.Size()), 8*r.credit(peer, room))
	peer.eventBudget.short = budget < r.settings.SnapshotBytes && r.stats.EntitiesDeferred > deferred
	r.write()

	how, data := transport.Latest, r.snapshot.Bytes()
	if r.settings.Datagrams {
		how = transport.Datagram
	}
	peer.conn.Send(how, data)
	peer.borrowed = min(max(peer.borrowed+len(data)-budget, 0), mostBorrowed)
	peer.sent.low |= 1
	r.stats.Snapshots++
	r.stats.SnapshotBytes += uint64(len(data))
}

// bits estimates an entry's size: its head depends on which others are chosen.
func (e *entry) bits() int {
	const head = 12
	switch {
	case e.projection == nil:
		return head
	case e.age == 0:
		return head + 40 + e.delta.Len()
	case e.near && !e.older: // these follow one another closely
		return 4 + e.delta.Len()
	case e.older:
		return head + 8 + e.delta.Len()
	}
	return head + e.delta.Len()
}

// choose marks the entries that fit in a budget of bits, those that have waited with
// the most weight first. Those that are near may draw on a credit too.
func (r *Replicator) choose(budget, credit int) {
	r.queue = r.queue[:0]
	wanted := 0
	for i := range r.entries {
		if e := &r.entries[i]; e.needed {
			r.encode(e)
			e.chosen, budget = true, budget-e.bits()
		} else {
			// These sort by falling priority, and then by ID.
			r.queue, wanted = append(r.queue, uint64(^math.Float32bits(e.link.priority))<<32|uint64(i)), wanted+e.bits()
		}
	}
	if wanted <= budget && !r.crowded() {
		for i := range r.entries {
			r.entries[i].chosen = true
		}
		return
	}
	r.sortQueue()
	for i, place := range r.queue {
		e := &r.entries[uint32(place)]
		if e.chosen {
			continue
		}
		if i > 0 && budget < leastEntry && (!e.near || budget+credit < leastEntry) {
			r.stats.EntitiesDeferred++
			continue
		}
		r.encode(e)
		size, owner := e.bits(), r.unknownOwner(e)
		if owner != nil {
			r.encode(owner)
			size += owner.bits()
		}
		if size <= budget || e.near && size <= budget+credit || i == 0 && e.link.waited > patience {
			if e.chosen, budget = true, budget-size; owner != nil {
				owner.chosen = true
			}
		} else {
			r.stats.EntitiesDeferred++
		}
	}
}

// sortQueue puts the queue, which is in order of ID, in order of priority. A crowd's is sorted a byte at a time.
func (r *Replicator) sortQueue() {
	if len(r.queue) < 128 {
		slices.Sort(r.queue)
		return
	}
	var starts [4][256]int32
	for _, place := range r.queue {
		for i := range starts {
			starts[i][uint8(place>>(32+8*i))]++
		}
	}
	from, to := r.queue, slices.Grow(r.spareQueue[:0], cap(r.queue))[:len(r.queue)]
	for i := range starts {
		next, sum := &starts[i], int32(0)
		for digit, count := range next {
			next[digit], sum = sum, sum+count
		}
		for _, place := range from {
			at := &next[uint8(place>>(32+8*i))]
			to[*at] = place
			*at++
		}
		from, to = to, from
	}
	r.spareQueue = to
}

// unknownOwner returns the entry of the player that another names, if the client
// may lack it and it has not been chosen. The two then go together.
func (r *Replicator) unknownOwner(e *entry) *entry {
	if !r.strangers || e.owner == 0 || e.owner == e.link.id {
		return nil
	}
	i, ok := slices.BinarySearchFunc(r.entries, e.owner, func(e entry, id ecs.ID) int { return cmp.Compare(e.link.id, id) })
	if !ok || r.entries[i].link.known || r.entries[i].chosen {
		return nil
	}
	return &r.entries[i]
}

// write appends the chosen entries to r.snapshot.
func (r *Replicator) write() {
	w, previous := &r.snapshot, ecs.ID(0)
	for i := range r.entries {
		e := &r.entries[i]
		if !e.chosen {
			continue
		}
		l := e.link
		// Every send since its last entry found it waiting.
		// One that has a period may also have stood between two of its moves.
		// One that is needed has missed only the sends that all did, and a delay would take it past BodyCap.
		gap := l.carried.newest()
		late := e.projection != nil && !e.needed && gap > 1 && gap < Remembered && gap >= l.waited && gap-l.waited < max(l.period, 1)
		var slowing wire.Form
		if e.projection != nil && r.warn(l, gap) {
			slowing = wire.Slowing
		}
		switch {
		case e.projection == nil:
			wire.WriteHead(w, l.id, previous, wire.Removed, false)
		case e.age == 0:
			wire.WriteHead(w, l.id, previous, wire.Whole|slowing, late)
			e.projection.layout.WriteShape(w)
		case e.older:
			wire.WriteHead(w, l.id, previous, wire.OlderDelta|slowing, late)
			if wire.WriteAge(w, e.age); r.span > 0 && e.projection.layout.HasRough() {
				wire.WriteSpan(w, e.span)
			}
		default:
			wire.WriteHead(w, l.id, previous, wire.Delta|slowing, late != (r.span > 0))
		}
		if previous = l.id; e.projection == nil {
			l.removed.low |= 1
			continue
		}
		w.Copy(&r.deltas, e.delta)
		l.current.low |= 1
		if l.carried.low |= 1; late {
			l.late.low |= 1
		}
		l.told, l.priority, l.waited = true, 0, 0
	}
}
