package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/spatial"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// space is the spatial index of every entity that has a Transform. It is filled
// when a system first asks, since any system may move anything.
type space struct {
	placed *ecs.Query[placed]
	grid   spatial.Grid
	// entries is by the grid's numbers, and so in order of ID.
	entries []located
	found   []int32
	// fresh is true once the running system has filled it. Between steps, where
	// stepping is false, it is filled for each search.
	fresh, stepping bool
	// reach is how far from its feet any character can be hit or bumped, and
	// widest is the largest radius of a body.
	reach, widest float32
}

type placed struct {
	ID        ecs.ID
	Transform *components.Transform
	Character *Character `ecs:"optional"`
}

type located struct {
	id        ecs.ID
	character *Character
}

func (s *space) start(w *World) {
	s.placed = ecs.NewQuery[placed](w.Entities())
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
func (s *space) search(box geom.Box) []int32 {
	if !s.fresh {
		s.grid.Reset()
		s.entries, s.fresh = s.entries[:0], s.stepping
		for e := range s.placed.ByID() {
			b := geom.Box{Min: e.Transform.Position, Max: e.Transform.Position}
			if c := e.Character; c != nil {
				if b = c.sweptBox(); c.history != nil {
					record := c.newest()
					at := record.Transform.Position
					b = collide.Union(b, collide.Around(at, at.Sub(stepTo(record, c.history.Records, c.w.core.Tick))))
				}
			}
			s.grid.Add(b)
			s.entries = append(s.entries, located{e.ID, e.Character})
		}
	}
	s.found = s.grid.Search(box, s.found[:0])
	return s.found
}

func boxAround(center, half geom.Vec3) geom.Box {
	return geom.Box{Min: center.Sub(half), Max: center.Add(half)}
}

// boxAt returns the box around the character's body, with its feet at a point.
func (c *Character) boxAt(feet geom.Vec3) geom.Box {
	b := c.kind.Body(c.transform.Stance)
	return geom.Box{Min: feet.Sub(geom.Vec3{X: b.Radius, Z: b.Radius}), Max: feet.Add(geom.Vec3{X: b.Radius, Y: b.Height, Z: b.Radius})}
}

// sweptBox is around the character's body and this tick's steps.
func (c *Character) sweptBox() geom.Box {
	box := c.boxAt(c.transform.Position)
	for _, s := range c.steps() {
		box = collide.Union(box, collide.Union(c.boxAt(s.from), c.boxAt(s.to)))
	}
	return box
}

// Near appends, in order of ID, the entities whose Transform lies in a box, and
// the characters whose bodies reach into it. It is for server systems. A system's
// first call in a tick indexes every entity, and later ones cost only what they
// find; they may miss one that the system has spawned or moved since.
func (w *World) Near(box geom.Box, out []ecs.ID) []ecs.ID {
	for _, i := range w.space.search(box) {
		e := w.space.entries[i]
		if c := e.character; c != nil {
			if !c.gone() && c.boxAt(c.transform.Position).Overlaps(box) {
				out = append(out, e.id)
			}
		} else if t := engine.Component[components.Transform](w.core, e.id, rules.Transform); t != nil && box.Overlaps(geom.Box{Min: t.Position, Max: t.Position}) {
			out = append(out, e.id)
		}
	}
	return out
}
