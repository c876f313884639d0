package replication

import (
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// mostOthers bounds the cues and impacts of other characters in one batch.
const mostOthers = 1024

// eventCache keeps the last batch of events that was encoded, since players who
// see the same fight are sent the same bytes.
type eventCache struct {
	wanted, encoded selection
	batch           wire.Batch
	batchEncoder    wire.Encoder
	batchBytes      []byte
	optional        []optional // of wanted
}

// selection is what one player is told of a send's events.
type selection struct {
	picks []pick
	needs []ecs.ID
}

// pick is an index into the output's events, and what is left in of that event.
type pick struct {
	event int32
	needs int32 // where its part of the selection's ends
	disclosure
}

// Flush sends a peer the game's last messages, ahead of a close.
func (r *Replicator) Flush(peer *Peer) {
	r.sendEvents(peer, r.number+1, true)
	for b := &peer.backlog; len(b.waiting) > 0; {
		b.unreceipted = 0
		r.sendBacklog(peer, r.number+1)
	}
}

// sendEvents sends a player the events that it may know of, and returns their
// size. A congested link is spared what other characters do to each other.
func (r *Replicator) sendEvents(peer *Peer, number uint32, congested bool) int {
	w := &r.wanted
	if r.selectEvents(peer, congested, w); len(w.picks) == 0 {
		return 0
	}
	if r.batch.Snapshot != number || !slices.Equal(w.picks, r.encoded.picks) || !slices.Equal(w.needs, r.encoded.needs) {
		r.encodeEvents(w, number)
		r.wanted, r.encoded = r.encoded, r.wanted
	}
	peer.conn.Send(transport.Ordered, r.batchBytes)
	peer.lastBatch = number
	return len(r.batchBytes)
}

func (r *Replicator) selectEvents(peer *Peer, congested bool, out *selection) {
	out.picks, out.needs, r.optional = out.picks[:0], out.needs[:0], r.optional[:0]
	b, room := &peer.backlog, mostOthers
	if b.reserved = 0; congested {
		room = 0
	}
	if len(r.out.Events) == 0 {
		return
	}
	var v viewer
	if r.world.Player(peer.player) != nil {
		v = r.viewer(peer)
	}
	own := v.character
	for i := range r.out.Events {
		e := &r.out.Events[i]
		others := e.Kind != wire.EventMessage && e.Source != own
		if e.To != 0 && e.To != peer.player || others && e.Kind == wire.EventRefusal {
			continue
		}
		if e.Kind == wire.EventMessage && (len(b.waiting) > 0 || !b.open()) {
			r.hold(b, i)
			continue
		}
		p := pick{event: int32(i)}
		if e.Kind != wire.EventMessage && !r.disclose(&p.disclosure, e, own, peer) && (!v.positioned || !r.overhear(&p.disclosure, e, v.from)) {
			continue
		}
		if others && (own == 0 || e.Target != own) {
			if room--; room < 0 {
				r.stats.EventsShed++
				continue
			} else if peer.eventBudget.short {
				r.optional = append(r.optional, optional{len(out.picks), max(peer.weight(e.Source), peer.weight(e.Target))})
			}
		} else if e.Kind == wire.EventMessage {
			at := len(out.needs)
			for _, id := range e.Needs {
				if peer.sees(id) {
					out.needs = append(out.needs, id)
				}
			}
			sent := wire.Event{Body: e.Body, Needs: out.needs[at:]}
			b.unreceipted += sent.Cost()
		}
		p.needs = int32(len(out.needs))
		out.picks = append(out.picks, p)
	}
	if len(r.optional) > 0 {
		r.thin(peer, out)
	}
}

func (r *Replicator) encodeEvents(selected *selection, number uint32) {
	r.batch.Snapshot, r.batch.Events = number, r.batch.Events[:0]
	var needs int32
	for _, p := range selected.picks {
		queued := &r.out.Events[p.event]
		e := r.censor(queued, p.disclosure)
		e.Age = uint32(history.Since(r.rules.TickOf(number), queued.Tick))
		e.Needs, needs = selected.needs[needs:p.needs], p.needs
		r.batch.Events = append(r.batch.Events, e)
	}
	r.batchBytes = wire.Encode(&r.batchEncoder, &r.batch)
}
