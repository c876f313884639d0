package client

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// awake is the entities that a frame must look at. The rest, such as a level's thousand still
// crates, are in the world as their last record has them, and cost nothing until the next comes.
type awake struct {
	all []*entity // sorted by ID
	// from is the earliest view in which the rest are still so, if any is true.
	from uint32
	any  bool
}

func (a *awake) add(e *entity) {
	if !e.awake {
		at, _ := slices.BinarySearchFunc(a.all, e, func(x, y *entity) int { return cmp.Compare(x.id, y.id) })
		a.all, e.awake = slices.Insert(a.all, at, e), true
	}
}

// sift drops those whose flag has been cleared.
func (a *awake) sift() { a.all = slices.DeleteFunc(a.all, func(e *entity) bool { return !e.awake }) }

// in returns the list for a view. One that has gone back wakes them all.
func (a *awake) in(v *engine.View, entities []*entity) []*entity {
	if a.any && history.Since(v.From, a.from) < 0 {
		a.all, a.any = append(a.all[:0], entities...), false
		for _, e := range entities {
			e.awake = true
		}
	}
	return a.all
}

// rests reports whether an entity's components hold all that a view would give them. One that names
// another entity then leaves them as they are, but stays awake in case that comes or goes.
func (a *awake) rests(e *entity, v *engine.View) bool {
	last := e.records[len(e.records)-1]
	if !e.still || e.source != last.number || e.unpacked != last.layout || last.kind != nil || e.delayed || !e.settledIn(v) || last.layout.Mask.Has(rules.Projectile) {
		return false
	}
	if !last.layout.Refers(last.row) {
		e.awake, a.from, a.any = false, v.From, true
	}
	return true
}

// settledIn reports whether an entity's last record is so old that no delay draws an earlier one.
func (e *entity) settledIn(v *engine.View) bool {
	return history.Since(v.From, e.records[len(e.records)-1].number) >= engine.DeepestDelay
}
