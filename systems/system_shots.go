package systems

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// shotSystem judges the rays and bursts that have been queued. A client runs it too, on
// what it drew, for its hit markers and for what follows from its hits.
func shotSystem(w *World) func() {
	q, r := w.queues, &w.judging.rewind
	var a, last attack
	return func() {
		// When two kill each other in one tick, the earlier press comes first.
		slices.SortStableFunc(q.attacks, func(a, b attack) int { return cmp.Compare(a.subTick, b.subTick) })
		last.by = nil
		for i := 0; i < len(q.attacks); i++ {
			if a = q.attacks[i]; a.given {
				w.land(&a, a.hit, a.query.Origin)
				continue
			}
			// Pellets share their poses.
			if a.by == nil || a.by != last.by || a.kind != ShotAttack || last.kind != ShotAttack || a.view != last.view || sphereOf(&a.query) != sphereOf(&last.query) {
				r.face(&a, true)
				last = a
			}
			w.judge(&a, r.find(&a.query, &a.source))
		}
		clear(q.attacks)
		q.attacks = q.attacks[:0]
	}
}

func (w *World) judge(a *attack, hits []Hit) {
	if a.kind == ShotAttack {
		w.core.Shots++
		w.core.RewindTicks += float64(history.Moment{Tick: w.core.Tick}.Since(w.moment(a.by, &a.view)))
		if a.view.Clamp != engine.Unclamped {
			w.core.ShotsClamped++
		}
	}
	struck := false
	for i, h := range hits {
		w.land(a, h, a.query.Origin)
		// A ray's end is explained only if it struck nobody on the way.
		if struck = struck || h.Target != 0; h.Target != 0 || a.kind != ShotAttack || !struck && i == len(hits)-1 {
			w.explain(a, h, h.Target != 0 || h.Body != 0 || h.normal != geom.Vec3{})
		}
	}
	if len(hits) == 0 {
		w.explain(a, Hit{Point: a.query.Origin}, false)
	}
	for i := 0; a.then != nil && i < len(hits) && !a.by.gone() && a.by.ref() == a.source.Ref; i++ {
		if x := a.by.enter(a.ability, a.act, ""); x != nil {
			x.after, x.depth = hits[i].public(), a.depth+1
			x.random.Seed(x.random.Uint64(), uint64(a.index)<<16^uint64(i))
			x.do(a.then)
			a.by.round()
		}
	}
}
