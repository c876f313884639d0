package scene

import (
	"iter"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/spatial"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// index is the spatial index of every entity that has a Transform. It is filled
// when a system first asks, since any system may move anything.
type index struct {
	w      *World
	placed *ecs.Query[placed]
	grid   spatial.Grid
	// entries is by the grid's numbers, and so in order of ID.
	entries []located
	found   []int32
	// fresh is true once the running system has filled it. Unless keeps is true, it is filled for each search.
	fresh, keeps bool
	solids       solids
	// reach is how far from its feet any character can be hit or bumped, and
	// widest is the largest radius of a body.
	reach, widest float32
}

type placed struct {
	ID        ecs.ID
	Transform *components.Transform
	Figure    *Figure `ecs:"optional"`
}

type located struct {
	id     ecs.ID
	figure *Figure
}

func (s *index) start(w *World) {
	s.w, s.placed = w, ecs.NewQuery[placed](w.core.Entities())
	s.entries, s.found = make([]located, 0, 64), make([]int32, 0, 64)
	s.grid.Reserve(64)
	for i := range w.rules.Kinds.All {
		k := &w.rules.Kinds.All[i]
		s.reach, s.widest = max(s.reach, reachOf(k)), max(s.widest, k.Standing.Radius, k.Crouching.Radius)
	}
}

// reachOf has a metre to spare, for a step and for rounding.
func reachOf(k *rules.Kind) float32 {
	return max(k.Bounds.Center.Len()+k.Bounds.Radius, k.Standing.Height, 2*k.Standing.Radius) + 1
}

// search returns the numbers of the entries that may lie in a box, which are
// good until the next search. A character is filed under its body, this tick's
// steps, and its newest record in history with the way there.
func (s *index) search(box geom.Box) []int32 {
	if !s.fresh {
		s.grid.Reset()
		s.entries, s.fresh = s.entries[:0], s.keeps
		for e := range s.placed.ByID() {
			b := geom.Box{Min: e.Transform.Position, Max: e.Transform.Position}
			if f := e.Figure; f != nil {
				b = f.BoxAt(b.Min)
				for _, s := range f.steps() {
					b = collide.Union(b, collide.Union(f.BoxAt(s.from), f.BoxAt(s.to)))
				}
				if r := f.recorded; r != nil {
					b = collide.Union(b, collide.Around(r.Transform.Position, r.Transform.Position.Sub(f.came)))
				}
			}
			s.grid.Add(b)
			s.entries = append(s.entries, located{e.ID, e.Figure})
		}
	}
	s.found = s.grid.Search(box, s.found[:0])
	return s.found
}

func boxAround(center, half geom.Vec3) geom.Box {
	return geom.Box{Min: center.Sub(half), Max: center.Add(half)}
}

// Reindex says that anything may have moved. With keep, the next search's index serves those
// that follow too.
func (s *index) Reindex(keep bool) { s.fresh, s.keeps = false, keep }

// Moved says that the running system has moved or spawned a character.
func (s *index) Moved() { s.fresh, s.solids.fresh = false, false }

// figuresIn visits the characters that may lie in a box.
func (s *index) figuresIn(box geom.Box) iter.Seq[*Figure] {
	return func(yield func(*Figure) bool) {
		for _, i := range s.search(box) {
			if e := s.entries[i]; e.figure != nil && e.figure.Handle() != nil && !yield(e.figure) {
				return
			}
		}
	}
}

// Near is systems.World.Near.
func (s *index) Near(box geom.Box, out []ecs.ID) []ecs.ID {
	for _, i := range s.search(box) {
		e := s.entries[i]
		if t := engine.Component[components.Transform](s.w.core, e.id, rules.Transform); t == nil {
			continue
		} else if e.figure != nil && e.figure.BoxAt(t.Position).Overlaps(box) || box.Overlaps(geom.Box{Min: t.Position, Max: t.Position}) {
			out = append(out, e.id)
		}
	}
	return out
}
