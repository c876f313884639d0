package scene

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/spatial"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// trail is around wherever a view may have a body or a character: one stretch for this length of
// history, and one for the length before.
type trail struct {
	stretches [2]stretch
	since     uint32
	begun     bool
}

type stretch struct {
	box geom.Box
	// step is its longest in a tick.
	step float32
}

func (s stretch) join(o stretch) stretch {
	return stretch{collide.Union(s.box, o.box), max(s.step, o.step)}
}

func (t *trail) whole() stretch { return t.stretches[0].join(t.stretches[1]) }

// holdsLast reports whether the newer box has the last tick's record, and is to go on growing.
func (t *trail) holdsLast(w *World) bool {
	return t.begun && history.Since(w.core.Tick, t.since) < w.core.HistoryTicks
}

// extendTrail adds the newest record to a figure's trail.
func (f *Figure) extendTrail() {
	r := f.recorded
	now := stretch{collide.Around(r.Transform.Position, r.Transform.Position), f.came.Len()}
	if r.Base.Entity != 0 { // it is drawn wherever its base is seen
		now.box = collide.Grow(now.box, math.MaxFloat32)
	}
	f.trail.extend(f.w, now)
}

func (t *trail) extend(w *World, now stretch) {
	switch {
	case !t.begun:
		*t = trail{[2]stretch{now, now}, w.core.Tick, true}
	case history.Since(w.core.Tick, t.since) >= w.core.HistoryTicks:
		t.stretches, t.since = [2]stretch{now, t.stretches[0]}, w.core.Tick
	default:
		t.stretches[0] = t.stretches[0].join(now)
	}
}

// trails files the characters by theirs, and those who are gone while a view may still have them.
type trails struct {
	fresh bool
	grid  spatial.Grid
	// all is in order of ID.
	all, spare []filedTrail
	found      []int32
	near       []ecs.ID
	// ahead is the ticks of travel that the boxes allow for, and asked the most that was wanted since they were filed.
	ahead, asked float32
}

type filedTrail struct {
	stretch
	id ecs.ID
	// tick is the last at which its character was there.
	tick uint32
}

func (t *trails) file(w *World) {
	was, is := t.all, t.spare[:0]
	keep := func(gone filedTrail) {
		if history.Since(w.core.Tick, gone.tick) < 2*w.core.HistoryTicks {
			is = append(is, gone)
		}
	}
	for f := range w.figures.ByID() {
		for ; len(was) > 0 && was[0].id <= f.ID; was = was[1:] {
			if was[0].id != f.ID {
				keep(was[0])
			}
		}
		if f.trail.begun {
			is = append(is, filedTrail{f.trail.whole(), f.ID, w.core.Tick})
		}
	}
	for _, gone := range was {
		keep(gone)
	}
	t.all, t.spare, t.fresh = is, t.all, true
	t.grid.Reset()
	for _, each := range is {
		t.grid.Add(collide.Grow(each.box, each.step*t.ahead))
	}
}

// retainer is Records that may have a character drawn from before history, where its trail has ended.
type retainer interface {
	// Retained appends those.
	Retained(out []ecs.ID) []ecs.ID
}

// SeenNear appends, in order of ID, the others in a player's view whose feet may come within a box, if they go
// on for some ticks. It is for a server.
func (r *Rewind) SeenNear(f *Figure, v *engine.View, box geom.Box, ticks float32, out []engine.Drawn) []engine.Drawn {
	w, t := r.w, &r.w.trails
	if t.asked = max(t.asked, ticks); !t.fresh || ticks > t.ahead {
		t.ahead, t.asked = 1.25*t.asked, ticks
		t.file(w)
	}
	const slack = 1 // metres, for rounding, and for one who is drawn on past its last record
	t.found, t.near = t.grid.Search(collide.Grow(box, slack), t.found[:0]), slices.Grow(t.near[:0], len(t.all))
	for _, i := range t.found {
		t.near = append(t.near, t.all[i].id)
	}
	if old, ok := f.Records.(retainer); ok {
		if t.near = old.Retained(t.near); len(t.near) > len(t.found) {
			slices.Sort(t.near)
		}
	}
	for _, id := range slices.Compact(t.near) {
		if id != f.ID {
			if d, seen := r.Other(f, v, id); seen {
				out = append(out, d)
			}
		}
	}
	return out
}

// SeenBeside is SeenNear for those whose bodies may come within a level distance of its own feet.
func (r *Rewind) SeenBeside(f *Figure, v *engine.View, distance, ticks float32, out []engine.Drawn) []engine.Drawn {
	distance += r.w.widest
	return r.SeenNear(f, v, boxAround(f.Transform.Position, geom.Vec3{X: distance, Y: r.w.reach, Z: distance}), ticks, out)
}
