package systems

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/spatial"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// bodies is the recent past of a match's bodies, in which commands and attacks meet them.
type bodies struct {
	w       *World
	live    *ecs.Query[liveBody]
	carried *ecs.Query[carriedEntity]
	present present
	// tracks is in order of ID, and keeps a body for as long as history does.
	tracks, spare []track
	free          []*history.Ring[engine.BodyRecord]
	// tick is the newest that is recorded.
	tick uint32
	// levelAt is the first tick of the present level, or zero for the match's first.
	levelAt uint32
	// grid files each track under all the ground that it has covered. It is filled when
	// a search first needs it.
	grid    spatial.Grid
	indexed bool
	found   []int32
	// rounded is what clients are sent of one.
	rounded *wire.Layout
	crushes []crush
	// ridden is true if any character may have a base.
	ridden bool
}

type liveBody struct {
	id        ecs.ID
	body      *components.Body
	transform *components.Transform
	identity  *components.Identity `ecs:"optional"`
	_         ecs.Without[Character]
}

func (e *liveBody) read(r *engine.BodyRecord) {
	if r.Transform, r.Body, r.Team = *e.transform, *e.body, 0; e.identity != nil {
		r.Team = e.identity.Team
	}
}

type track struct {
	id   ecs.ID
	last uint32 // its newest record's tick
	past *history.Ring[engine.BodyRecord]
	// covered is around it over this stretch of ticks, and over the one before.
	covered [2]geom.Box
}

type crush struct {
	victim Ref
	body   ecs.ID
}

func (b *bodies) start(w *World) {
	b.w, b.present.w, b.live, b.tick = w, w, ecs.NewQuery[liveBody](w.Entities()), w.core.Tick
	b.carried = ecs.NewQuery[carriedEntity](w.Entities())
	b.rounded = w.core.Layouts.Get(store.MaskOf(rules.Transform, rules.Body), ecs.Everyone)
}

// any reports whether a view could hold a body.
func (b *bodies) any() bool { return len(b.tracks)+len(b.w.core.BodyIDs) > 0 }

func (b *bodies) find(id ecs.ID) *track {
	if i, ok := slices.BinarySearchFunc(b.tracks, id, func(t track, id ecs.ID) int { return cmp.Compare(t.id, id) }); ok {
		return &b.tracks[i]
	}
	return nil
}

// at returns a body as it was recorded at a tick.
func (b *bodies) at(id ecs.ID, tick uint32) (body engine.Body, ok bool) {
	if t := b.find(id); t != nil && t.past.At(tick) != nil {
		body, ok = engine.NewBody(id, t.past.At(tick), t.past.At(tick-1), 0, -1), true
		body.At.Tick = tick
	}
	return body, ok
}

// teleporting reports whether a body has been teleported since it was last recorded.
func (b *bodies) teleporting(id ecs.ID) bool {
	was, had := b.at(id, b.tick)
	is, has := b.live.Get(id)
	return had && has && was.From.Transform.Teleports != is.transform.Teleports
}

// BodyPast implements engine.Simulation.
func (s *simulation) BodyPast(id ecs.ID) *history.Ring[engine.BodyRecord] {
	if t := s.bodies.find(id); t != nil {
		return t.past
	}
	return nil
}

// PastBodies implements engine.Simulation.
func (s *simulation) PastBodies(out []ecs.ID) []ecs.ID {
	for i := range s.bodies.tracks {
		out = append(out, s.bodies.tracks[i].id)
	}
	return out
}

// candidates appends, in order, the bodies that a sight may have within a box.
func (b *bodies) candidates(sight engine.Sight, box geom.Box, out []ecs.ID) []ecs.ID {
	switch {
	case sight == engine.Sight(&b.present):
		for e := range b.live.ByID() {
			at, shape := e.transform.Position, b.w.rules.Shape(e.body)
			if collide.Grow(geom.Box{Min: at, Max: at}, shape.Reach()).Overlaps(box) {
				out = append(out, e.id)
			}
		}
	case !b.w.core.Server:
		out = append(out, b.w.core.BodyIDs...)
	case len(b.tracks) > 0:
		if !b.indexed {
			b.grid.Reset()
			for i := range b.tracks {
				b.grid.Add(collide.Union(b.tracks[i].covered[0], b.tracks[i].covered[1]))
			}
			b.indexed = true
		}
		b.found = b.grid.Search(box, b.found[:0])
		for _, i := range b.found {
			out = append(out, b.tracks[i].id)
		}
	}
	return out
}

// record writes each body that is not there yet into this tick's history, exactly as
// clients are sent it. Replication reads it from there.
func (b *bodies) record() {
	core := b.w.core
	turned := core.Tick != b.tick && core.Tick%uint32(core.HistoryTicks) == 0
	if b.tick = core.Tick; len(b.tracks) == 0 && b.live.Count() == 0 {
		return
	}
	was, is := b.tracks, b.spare[:0]
	keep := func(t *track) {
		if history.Since(core.Tick, t.last) < core.HistoryTicks {
			is = append(is, *t)
		} else {
			b.free = append(b.free, t.past)
		}
	}
	for e := range b.live.ByID() {
		for ; len(was) > 0 && was[0].id < e.id; was = was[1:] {
			keep(&was[0])
		}
		if len(was) > 0 && was[0].id == e.id {
			is, was = append(is, was[0]), was[1:]
		} else {
			at := collide.Around(e.transform.Position, e.transform.Position)
			is = append(is, track{id: e.id, last: core.Tick - 1, past: b.ring(), covered: [2]geom.Box{at, at}})
		}
		if t := &is[len(is)-1]; t.last != core.Tick {
			b.write(t, e, turned)
		}
	}
	for i := range was {
		keep(&was[i])
	}
	b.tracks, b.spare, b.indexed = is, b.tracks, false
}

func (b *bodies) ring() (r *history.Ring[engine.BodyRecord]) {
	if n := len(b.free); n > 0 {
		r, b.free = b.free[n-1], b.free[:n-1]
		return r
	}
	return history.NewRing[engine.BodyRecord](b.w.core.HistoryTicks)
}

func (b *bodies) write(t *track, e *liveBody, turned bool) {
	r, p := t.past.Put(b.tick), &b.w.rounding.pointers
	e.read(r)
	p[rules.Transform], p[rules.Body] = unsafe.Pointer(&r.Transform), unsafe.Pointer(&r.Body)
	b.rounded.Round(p)
	r.Orient()
	shape := b.w.rules.Shape(&r.Body)
	box := collide.Grow(geom.Box{Min: r.Transform.Position, Max: r.Transform.Position}, shape.Reach()+walk.Rest)
	if t.last = b.tick; turned {
		t.covered = [2]geom.Box{box, t.covered[0]}
	} else {
		t.covered[0] = collide.Union(t.covered[0], box)
	}
}
