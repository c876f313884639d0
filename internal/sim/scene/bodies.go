package scene

import (
	"math"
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

// Bodies is the recent past of a match's bodies, in which commands and attacks meet them.
type Bodies struct {
	w       *World
	Live    *ecs.Query[LiveBody]
	present present
	// tracks is in order of ID, and keeps a body for as long as history does.
	tracks, spare []track
	// ids is those of the tracks, which are too large to search.
	ids  []ecs.ID
	free []*history.Ring[engine.BodyRecord]
	// Recorded is the newest tick that is.
	Recorded uint32
	// anyTime files each track under all the ground that it has covered, and lately under that of its
	// newest two records. Each is filled when a search first needs it.
	anyTime, lately struct {
		spatial.Grid
		filed bool
	}
	found []int32
	// rounded is what clients are sent of one.
	rounded *wire.Layout
}

// LiveBody is a body as it is now.
type LiveBody struct {
	ID        ecs.ID
	Body      *components.Body
	Transform *components.Transform
	Identity  *components.Identity `ecs:"optional"`
	_         ecs.Without[Figure]
}

func (e *LiveBody) read(r *engine.BodyRecord) {
	if r.Transform, r.Body, r.Team = *e.Transform, *e.Body, 0; e.Identity != nil {
		r.Team = e.Identity.Team
	}
}

type track struct {
	id    ecs.ID
	last  uint32 // its newest record's tick
	past  *history.Ring[engine.BodyRecord]
	trail trail
	// newest is around its last record, and the one before. If those two are alike, still is true, and
	// it hugs the body: a long wall's reach takes in many who are nowhere near it.
	newest [2]geom.Box
	still  bool
}

// cover takes account of a new record, and returns a box that holds it however it turns. was may be nil.
func (t *track) cover(r *rules.Rules, was, is *engine.BodyRecord) geom.Box {
	box, still := collide.Grow(r.BoxOf(&is.Body, is.Transform.Position), walk.Rest), was != nil && *was == *is
	if !still {
		t.newest = [2]geom.Box{box, t.newest[0]}
		if t.still && was != nil {
			t.newest[1] = collide.Grow(r.BoxOf(&was.Body, was.Transform.Position), walk.Rest)
		}
	} else if !t.still {
		solid := collide.Solid{Pose: is.Pose(), Shape: r.Shape(&is.Body)}
		tight := collide.Grow(solid.Bounds(), walk.Rest)
		t.newest = [2]geom.Box{tight, tight}
	}
	t.still = still
	return box
}

func (b *Bodies) start(w *World) {
	b.w, b.present.w, b.Live, b.Recorded = w, w, ecs.NewQuery[LiveBody](w.core.Entities()), w.core.Tick
	b.rounded = w.core.Layouts.Get(store.MaskOf(rules.Transform, rules.Body), ecs.Everyone)
}

// AnyBodies reports whether a view could hold a body.
func (b *Bodies) AnyBodies() bool {
	return len(b.tracks) > 0 || b.w.Predicting.Bodies != nil && b.w.Predicting.Bodies.Any()
}

func (b *Bodies) find(id ecs.ID) *track {
	if i, ok := slices.BinarySearch(b.ids, id); ok {
		return &b.tracks[i]
	}
	return nil
}

// BodyAt returns a body as it was recorded at a tick.
func (b *Bodies) BodyAt(id ecs.ID, tick uint32) (body engine.Body, ok bool) {
	if t := b.find(id); t != nil && t.past.At(tick) != nil {
		body, ok = engine.NewBody(id, t.past.At(tick), t.past.At(tick-1), 0, -1), true
		body.At.Tick = tick
	}
	return body, ok
}

// Teleporting reports whether a body has been teleported since it was last recorded.
func (b *Bodies) Teleporting(id ecs.ID) bool {
	was, had := b.BodyAt(id, b.Recorded)
	is, has := b.Live.Get(id)
	return had && has && was.From.Transform.Teleports != is.Transform.Teleports
}

// BodyPast returns the history of a server's body, or nil.
func (b *Bodies) BodyPast(id ecs.ID) *history.Ring[engine.BodyRecord] {
	if t := b.find(id); t != nil {
		return t.past
	}
	return nil
}

// PastBodies appends, in order, those that have one.
func (b *Bodies) PastBodies(out []ecs.ID) []ecs.ID { return append(out, b.ids...) }

// candidates appends, in order, the bodies that a view may have within a box, or an earlier one if that is not nil.
func (b *Bodies) candidates(view, earlier *View, box geom.Box, out []ecs.ID) []ecs.ID {
	from := view.Records
	switch {
	case from == engine.Records(&b.present):
		for e := range b.Live.ByID() {
			if b.w.rules.BoxOf(e.Body, e.Transform.Position).Overlaps(box) {
				out = append(out, e.ID)
			}
		}
	case !b.AnyBodies():
	case !b.w.core.Server:
		out = b.w.Predicting.Bodies.Near(box, out)
	default:
		recent := b.recent(view) && (earlier == nil || b.recent(earlier))
		b.found = b.file(recent).Search(box, b.found[:0])
		for _, i := range b.found {
			out = append(out, b.ids[i])
		}
	}
	return out
}

// recent reports whether a view is the server's own of the newest tick, or of the one before.
func (b *Bodies) recent(v *View) bool {
	return v.Records == engine.Records(recorded{b.w}) && b.Recorded-v.Claimed.Tick <= 1
}

// file returns the grid for recent views, or that for any.
func (b *Bodies) file(recent bool) *spatial.Grid {
	g := &b.anyTime
	if recent {
		g = &b.lately
	}
	if !g.filed {
		g.Reset()
		for i := range b.tracks {
			if t := &b.tracks[i]; recent {
				g.Add(collide.Union(t.newest[0], t.newest[1]))
			} else {
				g.Add(t.trail.whole().box)
			}
		}
		g.filed = true
	}
	return &g.Grid
}

// RecordBodies writes each body that is not there yet into this tick's history, exactly as
// clients are sent it. Replication reads it from there.
func (b *Bodies) RecordBodies() {
	core := b.w.core
	if b.Recorded = core.Tick; len(b.tracks) == 0 && b.Live.Count() == 0 {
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
	for e := range b.Live.ByID() {
		for ; len(was) > 0 && was[0].id < e.ID; was = was[1:] {
			keep(&was[0])
		}
		if len(was) > 0 && was[0].id == e.ID {
			is, was = append(is, was[0]), was[1:]
		} else {
			at := collide.Around(e.Transform.Position, e.Transform.Position)
			is = append(is, track{id: e.ID, last: core.Tick - 1, past: b.ring(), newest: [2]geom.Box{at, at}})
		}
		if t := &is[len(is)-1]; t.last != core.Tick {
			b.write(t, e)
		}
	}
	for i := range was {
		keep(&was[i])
	}
	b.tracks, b.spare, b.ids, b.anyTime.filed, b.lately.filed = is, b.tracks, b.ids[:0], false, false
	for i := range is {
		b.ids = append(b.ids, is[i].id)
	}
}

func (b *Bodies) ring() (r *history.Ring[engine.BodyRecord]) {
	if n := len(b.free); n > 0 {
		r, b.free = b.free[n-1], b.free[:n-1]
		return r
	}
	return history.NewRing[engine.BodyRecord](b.w.core.HistoryTicks)
}

func (b *Bodies) write(t *track, e *LiveBody) {
	r, p := t.past.Put(b.Recorded), &b.w.pointers
	if e.Body.Zone != 0 {
		if t := engine.Component[components.Trigger](b.w.core, e.ID, rules.Trigger); t != nil {
			shapeZone(e.Body, t, e.Transform.Yaw)
		}
	}
	e.read(r)
	p[rules.Transform], p[rules.Body] = unsafe.Pointer(&r.Transform), unsafe.Pointer(&r.Body)
	b.rounded.Round(p)
	r.Orient()
	t.last = b.Recorded
	t.trail.extend(b.w, stretch{box: t.cover(b.w.rules, t.past.At(b.Recorded-1), r)})
}

// GoneFor returns for how many ticks a body has not been recorded.
func (b *Bodies) GoneFor(id ecs.ID) int {
	if t := b.find(id); t != nil {
		return history.Since(b.w.core.Tick, t.last)
	}
	return math.MaxInt
}

// Breakable returns a body that can be hurt.
func (b *Bodies) Breakable(id ecs.ID) (LiveBody, bool) {
	e, ok := b.Live.Get(id)
	return e, ok && e.Body.Health > 0 && !e.Body.Off
}
