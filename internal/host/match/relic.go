package match

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
)

// relics holds the records that a client may still be drawing when history
// drops them, because every later one was deferred or lost.
type relics struct {
	kept, spare []relic // kept is sorted by entity
	// deferrals is the match's count as last seen, and wary for how many more
	// sends one of them could matter.
	deferrals uint64
	wary      int
}

type relic struct {
	id     ecs.ID
	tick   uint32
	record components.PoseRecord
}

// oldestSource is the age of the oldest snapshot whose records outlast a send.
func (m *Match) oldestSource() int {
	return min((m.core.HistoryTicks-1)/m.rules.SendEvery, windowSize-1)
}

// preserve runs once after each send.
func (s *seat) preserve() {
	m, r := s.m, &s.relics
	if r.deferrals != m.stats.EntitiesDeferred {
		r.deferrals, r.wary = m.stats.EntitiesDeferred, 2*windowSize
	}
	if r.wary == 0 {
		return
	}
	r.wary--
	oldest, is := m.oldestSource(), r.spare[:0]
	// A source among these is older than any view, and so replaces a relic.
	successors := window{0b1111, 0}.older(oldest - 4).and(s.applied)
	for _, l := range s.links {
		if l.past == nil || l.current.or(l.removed).and(successors) != (window{}) {
			continue
		}
		tick := m.rules.TickOf(m.number - uint32(oldest))
		if record := l.past.At(tick); record != nil && l.current.and(s.applied).has(oldest) {
			is = append(is, relic{l.id, tick, components.PoseRecord{Transform: record.Transform, Animation: record.Animation, Tags: record.Tags}})
		} else if old := r.find(l.id); old != nil && !l.removed.and(s.applied).has(oldest) {
			is = append(is, *old)
		}
	}
	r.kept, r.spare = is, r.kept
}

func (r *relics) find(id ecs.ID) *relic {
	if i, ok := slices.BinarySearchFunc(r.kept, id, func(k relic, id ecs.ID) int { return cmp.Compare(k.id, id) }); ok {
		return &r.kept[i]
	}
	return nil
}
