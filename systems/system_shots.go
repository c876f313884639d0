package systems

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// shotSystem judges the rays and bursts that abilities have queued. A client
// runs it too, on what it drew, for its hit markers.
func shotSystem(w *World) func() {
	q := w.queues
	return func() {
		// When two kill each other in one tick, the earlier press comes first.
		slices.SortStableFunc(q.attacks, func(a, b attack) int { return cmp.Compare(a.subTick, b.subTick) })
		// What hooks queue waits for the next tick.
		n := len(q.attacks)
		for i := range n {
			a := &q.attacks[i]
			if !a.sameView {
				w.judging.rewind.aim(a.by, &a.view, geom.Sphere{Center: a.ray.Origin, Radius: a.reach + a.radius})
			}
			if a.kind == ShotAttack {
				w.judgeShot(a)
			} else {
				w.judgeBurst(a)
			}
		}
		q.attacks = slices.Delete(q.attacks, 0, n)
	}
}

func (w *World) judgeShot(a *attack) {
	w.core.Shots++
	w.core.RewindTicks += float64(history.Moment{Tick: w.core.Tick}.Since(w.moment(a.by, &a.view)))
	if a.view.Clamp != engine.Unclamped {
		w.core.ShotsClamped++
	}
	h, stopped := w.judging.rewind.Sweep(a.ray, a.radius, a.reach)
	w.land(a, wire.EventShot, h, a.ray.Origin)
	w.explain(a, h, stopped)
}

func (w *World) judgeBurst(a *attack) {
	center := a.ray.Origin
	hits := w.judging.rewind.exposed(geom.Capsule{A: center, B: center, Radius: a.radius}, a.vantage)
	for _, h := range hits {
		w.land(a, wire.EventBurst, h, center)
		w.explain(a, h, true)
	}
	if len(hits) == 0 {
		w.explain(a, Hit{Point: center}, false)
	}
}
