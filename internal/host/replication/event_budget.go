package replication

import (
	"cmp"
	"slices"
)

const (
	// eventShare of a full link may go to what other characters do to each other.
	eventShare = 1.0 / 4
	// eventBytes is about the size of a cue or an impact.
	eventBytes = 16
	// mostSaved is how many events a budget holds, so that one volley goes whole.
	mostSaved = 64
)

// eventBudget limits other characters' cues and impacts while a link is too narrow for
// its snapshots. They go first, and would otherwise leave those no room.
type eventBudget struct {
	// short is true if the link's budget made a change wait in the last snapshot.
	short bool
	spent float32 // events, of mostSaved
}

// optional is a pick that the budget applies to.
type optional struct {
	pick   int
	weight float32
}

// refill adds one send's share of a budget in bytes.
func (r *eventBudget) refill(budget int) {
	r.spent = max(r.spent-float32(max(budget, 0))*eventShare/eventBytes, 0)
}

// thin leaves out the optional picks that a peer's budget does not cover, those
// of the least weight first.
func (r *Replicator) thin(peer *Peer, out *selection) {
	room := min(int(mostSaved-peer.eventBudget.spent), len(r.optional))
	peer.eventBudget.spent += float32(room)
	r.stats.EventsShed += uint64(len(r.optional) - room)
	slices.SortFunc(r.optional, func(a, b optional) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.pick, b.pick))
	})
	for _, o := range r.optional[room:] {
		out.picks[o.pick].event = -1
	}
	out.picks = slices.DeleteFunc(out.picks, func(p pick) bool { return p.event < 0 })
}
