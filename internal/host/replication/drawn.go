package replication

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// Drawn implements engine.Sight. For each of the view's two snapshots, a
// character's source is the newest one up to then that the client applied and
// that said anything of it.
func (peer *Peer) Drawn(v *engine.View, out []engine.Drawn) []engine.Drawn {
	r := peer.r
	fromAge, toAge := history.Since(r.number, v.From), history.Since(r.number, v.To)
	has := peer.applied.or(only(fromAge)).or(only(toAge))
	if v.Clamp != engine.Unclamped {
		has = peer.sent
	}
	upToFrom, upToTo := has.and(from(fromAge)), has.and(from(toAge))
	for _, l := range peer.links {
		if l.past == nil {
			continue
		}
		first, firstTick := peer.source(l, upToFrom)
		if first == nil {
			continue
		}
		second, secondTick := peer.source(l, upToTo)
		fraction, delayed := v.Fraction, false
		if l.late != (window{}) {
			updates := engine.Updates{Carried: l.carried.and(has).since(toAge), Late: l.late.and(has).since(toAge)}
			if own, ok := updates.Delay(v); ok {
				if record, tick := peer.source(l, has.and(from(history.Since(r.number, own.From)))); record != nil {
					first, firstTick, fraction, delayed = record, tick, own.Fraction, true
					second, secondTick = peer.source(l, has.and(from(history.Since(r.number, own.To))))
				}
			}
		}
		d := engine.NewDrawn(l.id, l.kind, first, second, fraction)
		d.Delayed = delayed
		d.At, d.Past = history.Between(firstTick, secondTick, d.Fraction), l.past
		out = append(out, d)
	}
	return out
}

func (peer *Peer) source(l *link, has window) (*components.PoseRecord, uint32) {
	age := l.current.or(l.removed).and(has).newest()
	if l.removed.has(age) {
		return nil, 0
	}
	tick := peer.r.rules.TickOf(peer.r.number - uint32(age))
	if record := l.past.At(tick); record != nil && age < Remembered {
		return record, tick
	}
	if old := peer.retained.find(l.id); old != nil {
		return &old.record, old.tick
	}
	return nil, 0
}
