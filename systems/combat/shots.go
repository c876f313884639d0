// Package combat holds the built-in systems that judge attacks and deal their blows. They use
// only what a game can use. To change one, copy the package and name the original in
// systems.System.Replaces. To wrap one, call its constructor from your own. Keep its sort:
// [Projectiles] is a Server system, and the rest are Shared.
package combat

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/systems"
)

// Shots is afterblow.shots, a Shared system. It judges the rays and bursts that have been queued.
// A client runs it on what it drew, for its hit markers and for what follows from its hits.
func Shots(w *systems.World) func() {
	queue := &w.Queues().Attacks
	return func() {
		// When two kill each other in one tick, the earlier press comes first.
		slices.SortStableFunc(queue.Waiting, func(a, b systems.Attack) int { return cmp.Compare(a.SubTick, b.SubTick) })
		// A hit may set off more attacks.
		for attacks := queue.Take(); len(attacks) > 0; attacks = queue.Take() {
			for i := range attacks {
				judge(&attacks[i])
			}
		}
	}
}

func judge(a *systems.Attack) {
	if a.Given {
		a.Land(a.Hit, a.Query.Origin)
		return
	}
	view := a.Rewind()
	hits, struck := a.Offer(view.Find(a.Query)), false
	for i, h := range hits {
		a.Land(h, a.Query.Origin)
		// A ray's end is explained only if it struck nobody on the way.
		if struck = struck || h.Target != 0; h.Target != 0 || a.Kind != systems.ShotAttack || !struck && i == len(hits)-1 {
			view.Explain(a, h)
		}
	}
	if len(hits) == 0 {
		view.Explain(a, ability.Hit{Point: a.Query.Origin})
	}
	a.FollowUp(hits)
}
