package match

import (
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// tracked is an entity as replication knows it, brought up to date once a send.
type tracked struct {
	id       ecs.ID
	identity components.Identity
	position geom.Vec3
	// placed is true if it has a position, and vital for the match and the players.
	placed, vital bool
	// version is a vital entity's. It is new whenever any audience's row is, and
	// no two entities have had the same.
	version uint64
	// feeds is by audience, and nil for one that is sent nothing. Audiences
	// that are sent the same columns share one.
	feeds  [ecs.ServerOnly]*feed
	mask   store.Mask
	entity *store.Handle
	past   *history.Ring[components.PoseRecord] // nil unless it is a character
}

// feed is the recent rows of one entity for one audience.
type feed struct {
	layout *wire.Layout
	trail  *wire.Trail // nil until someone is sent it
	// serial differs between any two uses of a feed.
	serial uint64
	// captured is the snapshot of the newest row, and changed that of the
	// newest that differed from the one before.
	captured, changed uint32
	fresh             bool

	// cached holds deltas of this send, by their age modulo its length. Clients
	// with similar round trips ask for the same one.
	cached [8]span
}

// span is a run of replicator.deltas, for a baseline of some age.
type span struct {
	wire.Run
	age int32
}

// track lines the tracked entities up with the world's.
func (m *Match) track() {
	was, is := m.tracked, m.spareTracked[:0]
	for e := range m.core.Store.All() {
		for ; len(was) > 0 && was[0].id < ecs.ID(e.ID); was = was[1:] {
			m.release(&was[0])
		}
		if len(was) > 0 && was[0].id == ecs.ID(e.ID) {
			is, was = append(is, was[0]), was[1:]
		} else {
			is = append(is, tracked{id: ecs.ID(e.ID), vital: e.Permanent})
		}
		m.refresh(&is[len(is)-1], e)
	}
	for i := range was {
		m.release(&was[i])
	}
	m.tracked, m.spareTracked, m.vital, m.worldly, m.unplaced = is, m.tracked, m.vital[:0], m.worldly[:0], m.unplaced[:0]
	for i := range is {
		if t := &is[i]; t.vital {
			m.revise(t)
			m.vital = append(m.vital, t)
		} else if m.worldly = append(m.worldly, t); !t.placed {
			m.unplaced = append(m.unplaced, t)
		}
	}
}

func (m *Match) refresh(t *tracked, e *store.Handle) {
	if e.Mask != t.mask {
		m.reshape(t, e.Mask)
	}
	w := m.core.Store
	t.entity, t.mask, t.identity = e, e.Mask, components.Identity{}
	if p := (*components.Identity)(w.Get(e, rules.Identity)); p != nil {
		t.identity = *p
	}
	transform := (*components.Transform)(w.Get(e, rules.Transform))
	if t.placed = transform != nil; t.placed {
		t.position = transform.Position
	}
	if p := (*components.PoseHistory)(w.Get(e, rules.PoseHistory)); p != nil {
		t.past = p.Records
	}
}

// reshape gives an entity the feeds of its components.
func (m *Match) reshape(t *tracked, mask store.Mask) {
	m.release(t)
	for audience := range ecs.ServerOnly {
		switch layout := m.core.Layouts.Get(mask, audience); {
		case layout.Mask.Empty():
		case layout.Audience != audience:
			t.feeds[audience] = t.feeds[layout.Audience]
		default:
			f := m.feeds.get(layout)
			m.serial++
			*f = feed{layout: layout, trail: f.trail, serial: m.serial, fresh: true}
			t.feeds[audience] = f
		}
	}
}

func (m *Match) release(t *tracked) {
	for audience, f := range t.feeds {
		if f != nil && f.layout.Audience == ecs.Visibility(audience) {
			m.feeds.put(f)
		}
	}
	t.feeds = [ecs.ServerOnly]*feed{}
}

// capture reads an entity into a feed, the first time that a send needs it.
func (m *Match) capture(t *tracked, f *feed) {
	if f.trail == nil {
		f.trail = wire.NewTrail(f.layout)
	}
	p := &m.pointers
	m.core.Store.Locate(t.entity, f.layout.Mask, p)
	if t.past != nil && f.layout.Audience != ecs.Owner {
		// What others draw is what history holds, whatever has changed since.
		record := t.past.At(m.core.Tick)
		p[rules.Transform], p[rules.Animation] = unsafe.Pointer(&record.Transform), unsafe.Pointer(&record.Animation)
	}
	m.row = slices.Grow(m.row[:0], len(f.layout.Columns))[:len(f.layout.Columns)]
	f.layout.Pack(p, m.row)
	if f.trail.Put(m.number, m.row) || f.fresh {
		f.changed = m.number
	}
	f.captured, f.fresh, f.cached = m.number, false, [len(f.cached)]span{}
}

// delta returns a feed's newest row against the one of some sends ago, or for
// age zero against nothing.
func (m *Match) delta(f *feed, age int) wire.Run {
	d := &f.cached[age%len(f.cached)]
	if d.Size() == 0 || int(d.age) != age {
		m.ints = f.trail.AppendDelta(m.ints[:0], age)
		*d = span{m.deltas.Append(m.ints...), int32(age)}
	}
	return d.Run
}

// feedPool keeps the feeds of entities that have gone, by layout.
type feedPool map[*wire.Layout][]*feed

func (p feedPool) get(l *wire.Layout) *feed {
	free, transient := p[l]
	if !transient {
		return new(feed)
	}
	// Entities of this kind come and go, so a few more will be wanted.
	if len(free) == 0 {
		for range 8 {
			free = append(free, &feed{trail: wire.NewTrail(l)})
		}
		free = slices.Grow(free, cap(free))
	}
	p[l] = free[:len(free)-1]
	return free[len(free)-1]
}

func (p *feedPool) put(f *feed) {
	if *p == nil {
		*p = feedPool{}
	}
	(*p)[f.layout] = append((*p)[f.layout], f)
}
