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

// Foresight is the most, in seconds, by which a solid character carries on the path of another.
const Foresight = 0.5

// trail is around wherever a player may see a solid character, or foresee it: one box for this
// stretch of history's length, and one for the stretch before.
type trail struct {
	boxes [2]geom.Box
	since uint32
	begun bool
}

// holdsLast reports whether the newer box has the last tick's record, and is to go on growing.
func (t *trail) holdsLast(w *World) bool {
	return t.begun && history.Since(w.core.Tick, t.since) < w.core.HistoryTicks
}

// extendTrail adds the newest record to a figure's trail.
func (f *Figure) extendTrail() {
	t, r, w := &f.trail, f.recorded, f.w
	box := collide.Around(r.Transform.Position, r.Transform.Position)
	if box = collide.Grow(box, f.came.Len()*Foresight*float32(w.rules.TickRate)); r.Base.Entity != 0 { // it is drawn wherever its base is seen
		box = collide.Grow(box, math.MaxFloat32)
	}
	switch {
	case !t.begun:
		*t = trail{[2]geom.Box{box, box}, w.core.Tick, true}
	case history.Since(w.core.Tick, t.since) >= w.core.HistoryTicks:
		t.boxes, t.since = [2]geom.Box{box, t.boxes[0]}, w.core.Tick
	default:
		t.boxes[0] = collide.Union(t.boxes[0], box)
	}
}

// trails files the solid characters by theirs.
type trails struct {
	fresh bool
	grid  spatial.Grid
	all   []ecs.ID
	found []int32
	// lingering counts down the fillings for which one that is gone may still be in a view.
	lingering int
}

// SeenBeside appends, in order of ID, the solid others in a player's view who may come within some distance of its
// feet. It is for a server.
func (r *Rewind) SeenBeside(f *Figure, v *engine.View, distance float32, out []engine.Drawn) []engine.Drawn {
	w, t := r.w, &r.w.trails
	if !t.fresh {
		if t.lingering = max(t.lingering-1, 0); slices.ContainsFunc(t.all, func(id ecs.ID) bool { return w.Figure(id) == nil }) {
			t.lingering = 2 * w.core.HistoryTicks
		}
		t.grid.Reset()
		t.all, t.fresh = t.all[:0], true
		for other := range w.figures.ByID() {
			if other.trail.begun {
				t.all = append(t.all, other.ID)
				t.grid.Add(collide.Union(other.trail.boxes[0], other.trail.boxes[1]))
			}
		}
	}
	if t.lingering > 0 {
		return append(out, r.Others(f, v, geom.Sphere{})...)
	}
	distance += w.widest + 1 // for rounding, and for one who is drawn on past its last record
	t.found = t.grid.Search(boxAround(f.Transform.Position, geom.Vec3{X: distance, Y: w.reach, Z: distance}), t.found[:0])
	for _, i := range t.found {
		if id := t.all[i]; id != f.ID {
			if d, seen := r.Other(f, v, id); seen {
				out = append(out, d)
			}
		}
	}
	return out
}
