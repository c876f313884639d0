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
	// teleports is as in its newest record. A teleport is no step.
	teleports uint8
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
			is = append(is, filedTrail{f.trail.whole(), f.ID, w.core.Tick, f.recorded.Transform.Teleports})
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

// lister is a server's Records of a player.
type lister interface {
	// Among is Drawn for some characters, in order of ID, and for any that may be drawn from before
	// history, where its trail has ended. It may change the list.
	Among(v *engine.View, ids []ecs.ID, out []engine.Drawn) []engine.Drawn
}

// SeenNear appends, in order of ID, the others in a player's view whose feet may come within a box, if they go
// on for some ticks. It is for a server.
func (r *Rewind) SeenNear(f *Figure, v *engine.View, box geom.Box, ticks float32, out []engine.Drawn) []engine.Drawn {
	records, lists := f.Records.(lister)
	if v.Blind || !lists {
		return append(out, r.Others(f, v, geom.Sphere{})...)
	} else if f.lastSeen == nil {
		f.lastSeen = new(lastSeen)
	}
	w, t := r.w, &r.w.trails
	if t.asked = max(t.asked, ticks); !t.fresh || ticks > t.ahead {
		t.ahead, t.asked = 1.25*t.asked, ticks
		t.file(w)
	}
	const slack = 1 // metres, for rounding, and for one who is drawn on past its last record
	t.found, t.near = t.grid.Search(collide.Grow(box, slack), t.found[:0]), slices.Grow(t.near[:0], 2*len(t.all))
	for _, i := range t.found {
		// The grid allows for the oldest of all the players' views, and its boxes have corners.
		each := &t.all[i]
		if each.id != f.ID && !beyond(&each.box, &box, slack+each.step*ticks) && !f.lastSeen.clears(w, each, v, &box, ticks) {
			t.near = append(t.near, each.id)
		}
	}
	first := len(out)
	out, r.riders.Records = records.Among(v, t.near, out), nil
	for i := first; i < len(out); i++ {
		r.place(f, v, &out[i])
		f.lastSeen.note(&out[i], v)
	}
	return out
}

// beyond reports whether two boxes are more than some metres apart, as seen from above.
func beyond(a, b *geom.Box, metres float32) bool {
	gap := func(one, other float32) float32 {
		if one > 0 {
			return one
		} else if other > 0 {
			return other
		}
		return 0
	}
	dx, dz := gap(a.Min.X-b.Max.X, b.Min.X-a.Max.X), gap(a.Min.Z-b.Max.Z, b.Min.Z-a.Max.Z)
	return dx*dx+dz*dz > metres*metres
}

// lastSeen has where a player's views last had a few of its neighbours. A trail is as long as history, so
// most of those whose trails are near are not, and to find where one is drawn misses the cache several times.
type lastSeen struct {
	ids       [8]ecs.ID
	sightings [8]sighting
	next      uint8
}

type sighting struct {
	at geom.Vec3
	// tick is that of the first record that it was drawn from, and from the view's first snapshot.
	tick, from uint32
	teleports  uint8
}

func (s *lastSeen) note(d *engine.Drawn, v *engine.View) {
	if v.Clamp != engine.Unclamped { // it may have records that the next view has not
		return
	}
	i := slices.Index(s.ids[:], d.ID)
	if i < 0 {
		i, s.next = int(s.next)%len(s.ids), s.next+1
	}
	s.ids[i], s.sightings[i] = d.ID, sighting{d.Position(), d.From.Tick, v.From, d.From.Transform.Teleports}
}

// clears reports whether a character is too far from a box to have come there since, and gone on for some ticks.
func (s *lastSeen) clears(w *World, c *filedTrail, v *engine.View, box *geom.Box, ticks float32) bool {
	i := slices.Index(s.ids[:], c.id)
	if i < 0 {
		return false
	}
	// One that is sent less often falls behind the view, which may take it back a little.
	seen, back := &s.sightings[i], 2*w.rules.SendEvery
	if seen.teleports != c.teleports || c.box.Max.X >= math.MaxFloat32 || history.Since(v.From, seen.from) < 0 || history.Since(w.core.Tick, seen.tick)+back >= w.core.HistoryTicks {
		return false
	}
	return beyond(&geom.Box{Min: seen.at, Max: seen.at}, box, margin+c.step*(ticks+float32(history.Since(w.rules.TickOf(v.To), seen.tick)+back)))
}

// SeenBeside is SeenNear for those whose bodies may come within a level distance of its own feet.
func (r *Rewind) SeenBeside(f *Figure, v *engine.View, distance, ticks float32, out []engine.Drawn) []engine.Drawn {
	distance += r.w.widest
	return r.SeenNear(f, v, boxAround(f.Transform.Position, geom.Vec3{X: distance, Y: r.w.reach, Z: distance}), ticks, out)
}
