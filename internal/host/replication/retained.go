package replication

import (
	"sort"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
)

// retainedPoses holds the records that a client may still be drawing when history
// drops them, because every later one was deferred or lost.
type retainedPoses struct {
	poses, spare []retainedPose // poses is sorted by entity
	// deferrals is the match's count as last seen, and sendsLeft for how many more
	// sends one of them could matter.
	deferrals uint64
	sendsLeft int
}

type retainedPose struct {
	id     ecs.ID
	tick   uint32
	record components.PoseRecord
}

func retainedAt(id ecs.ID, tick uint32, record *components.PoseRecord) retainedPose {
	kept := retainedPose{id: id, tick: tick, record: *record}
	kept.record.Hitboxes = nil
	return kept
}

// oldestSource is the age of the oldest snapshot whose records outlast a send.
func (r *Replicator) oldestSource() int {
	return min((r.core.HistoryTicks-1)/r.rules.SendEvery, Remembered-1)
}

// retain copies the records that history will drop before the next send, if the client may still draw them.
func (peer *Peer) retain() {
	r, held := peer.r, &peer.retained
	if held.deferrals != r.stats.EntitiesDeferred || r.crowded() || peer.thronged {
		held.deferrals, held.sendsLeft = r.stats.EntitiesDeferred, 2*Remembered
	}
	if held.sendsLeft == 0 {
		return
	}
	held.sendsLeft--
	oldest, is := r.oldestSource(), held.spare[:0]
	// A source among these is older than any view, and so replaces a retained one.
	successors := window{0b1111, 0}.older(oldest - 4).and(peer.applied)
	was, tick := held.poses, r.rules.TickOf(r.number-uint32(oldest))
	for _, l := range peer.links {
		if l.past == nil || l.current.or(l.removed).and(successors) != (window{}) {
			continue
		}
		for len(was) > 0 && was[0].id < l.id {
			was = was[1:]
		}
		if l.current.and(peer.applied).has(oldest) && l.past.At(tick) != nil {
			is = append(is, retainedAt(l.id, tick, l.past.At(tick)))
		} else if len(was) > 0 && was[0].id == l.id && !l.removed.and(peer.applied).has(oldest) {
			is = append(is, was[0])
		}
	}
	held.poses, held.spare = is, held.poses
}

func (held *retainedPoses) find(id ecs.ID) *retainedPose {
	// By index, since slices.BinarySearchFunc would copy each record that it compares.
	if i := sort.Search(len(held.poses), func(i int) bool { return held.poses[i].id >= id }); i < len(held.poses) && held.poses[i].id == id {
		return &held.poses[i]
	}
	return nil
}
