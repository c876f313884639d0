package client

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/spatial"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// bodyIndex is the entities of a replica that have been a body, filed by the ground that their records cover.
type bodyIndex struct {
	all    []indexedBody // in order of ID
	grid   spatial.Grid
	filed  bool
	found  []int32
	prunes uint32
}

type indexedBody struct {
	*entity
	covered geom.Box
	// drawn is how it looks from the snapshot drawnFrom on, if settled is true.
	drawn     Body
	drawnFrom uint32
	settled   bool
}

// box is around a body's record, however that is turned.
func (rec *record) box(r *rules.Rules) geom.Box {
	return r.BoxOf(&rec.body.Body, rec.body.Transform.Position)
}

// note takes account of an entity's new record.
func (x *bodyIndex) note(r *rules.Rules, e *entity, rec *record) {
	if rec.body == nil && !e.indexed {
		return
	}
	at, _ := slices.BinarySearchFunc(x.all, e.id, func(b indexedBody, id ecs.ID) int { return cmp.Compare(b.id, id) })
	if !e.indexed {
		x.all, e.indexed = slices.Insert(x.all, at, indexedBody{entity: e, covered: rec.box(r)}), true
	}
	if x.all[at].settled = false; rec.body != nil {
		x.all[at].covered, x.filed = collide.Union(x.all[at].covered, rec.box(r)), false
	}
}

// refits is over how many prunes each body's cover is shrunk once. That reads all of its records.
const refits = 8

// prune follows the replica's.
func (x *bodyIndex) prune(r *rules.Rules) {
	before := len(x.all)
	x.all = slices.DeleteFunc(x.all, func(b indexedBody) bool { return !b.indexed })
	x.filed = x.filed && len(x.all) == before
	x.prunes++
	for i := range x.all {
		b, first := &x.all[i], true
		if uint32(b.id)%refits != x.prunes%refits {
			continue
		}
		for _, rec := range b.records {
			if rec.body != nil && first {
				b.covered, first = rec.box(r), false
			} else if rec.body != nil {
				b.covered = collide.Union(b.covered, rec.box(r))
			}
		}
	}
}

// Any implements engine.BodyIndex.
func (x *bodyIndex) Any() bool { return len(x.all) > 0 }

// Near implements engine.BodyIndex.
func (x *bodyIndex) Near(box geom.Box, out []ecs.ID) []ecs.ID {
	if !x.filed {
		x.grid.Reset()
		for i := range x.all {
			x.grid.Add(x.all[i].covered)
		}
		x.filed = true
	}
	x.found = x.grid.Search(box, x.found[:0])
	for _, i := range x.found {
		out = append(out, x.all[i].id)
	}
	return out
}
