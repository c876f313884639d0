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
	// characters has only those, so that what looks for one is not slowed by a swarm of other things.
	everything, characters filing
	found                  []int32
	// Unless keeps is true, a filing is made for each search.
	keeps bool
	// solids has those who are solid, and targets everyone.
	solids, targets standing
	trails          trails
	// reach is how far from its feet any character can be hit or bumped, and
	// widest is the largest radius of a body.
	reach, widest float32
}

type filing struct {
	grid spatial.Grid
	// entries is by the grid's numbers, and so in order of ID.
	entries []located
	// fresh is true once the running system has filled it.
	fresh bool
}

// add files a character under its body, this tick's steps, and its newest record in history with the way there.
func (g *filing) add(id ecs.ID, at geom.Vec3, f *Figure) {
	b := geom.Box{Min: at, Max: at}
	if f != nil {
		b = f.BoxAt(at)
		for _, s := range f.steps() {
			b = collide.Union(b, collide.Union(f.BoxAt(s.from), f.BoxAt(s.to)))
		}
		if f.recorded != nil {
			b = collide.Union(b, collide.Around(f.recordedAt, f.recordedAt.Sub(f.came)))
		}
	}
	g.grid.Add(b)
	g.entries = append(g.entries, located{id, f})
}

// empty reports whether the filing is out of date, and if so leaves it to be filled.
func (g *filing) empty(keep bool) bool {
	if g.fresh {
		return false
	}
	g.grid.Reset()
	g.entries, g.fresh = g.entries[:0], keep
	return true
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
	s.characters.entries, s.found = make([]located, 0, 64), make([]int32, 0, 64)
	s.characters.grid.Reserve(64)
	for i := range w.rules.Kinds.All {
		k := &w.rules.Kinds.All[i]
		s.reach, s.widest = max(s.reach, reachOf(k)), max(s.widest, k.Standing.Radius, k.Crouching.Radius)
	}
}

// reachOf has a metre to spare, for a step and for rounding.
func reachOf(k *rules.Kind) float32 {
	return max(k.Bounds.Center.Len()+k.Bounds.Radius, k.Standing.Height, 2*k.Standing.Radius) + 1
}

func boxAround(center, half geom.Vec3) geom.Box {
	return geom.Box{Min: center.Sub(half), Max: center.Add(half)}
}

// Reindex says that anything may have moved. With keep, the next search's index serves those
// that follow too.
func (s *index) Reindex(keep bool) {
	s.everything.fresh, s.characters.fresh, s.keeps = false, false, keep
}

// Moved says that the running system has moved or spawned a character.
func (s *index) Moved() { s.everything.fresh, s.characters.fresh = false, false }

// figuresIn visits the characters that may lie in a box.
func (s *index) figuresIn(box geom.Box) iter.Seq[*Figure] {
	return func(yield func(*Figure) bool) {
		if s.characters.empty(s.keeps) {
			for f := range s.w.figures.ByID() {
				s.characters.add(f.ID, f.Transform.Position, f.Figure)
			}
		}
		s.found = s.characters.grid.Search(box, s.found[:0])
		for _, i := range s.found {
			if f := s.characters.entries[i].figure; f.Handle() != nil && !yield(f) {
				return
			}
		}
	}
}

// Near is systems.World.Near.
func (s *index) Near(box geom.Box, out []ecs.ID) []ecs.ID {
	if s.everything.empty(s.keeps) {
		for e := range s.placed.ByID() {
			s.everything.add(e.ID, e.Transform.Position, e.Figure)
		}
	}
	s.found = s.everything.grid.Search(box, s.found[:0])
	for _, i := range s.found {
		e := s.everything.entries[i]
		if t := engine.Component[components.Transform](s.w.core, e.id, rules.Transform); t == nil {
			continue
		} else if e.figure != nil && e.figure.BoxAt(t.Position).Overlaps(box) || box.Overlaps(geom.Box{Min: t.Position, Max: t.Position}) {
			out = append(out, e.id)
		}
	}
	return out
}
