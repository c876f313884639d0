package match

import (
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/rules"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/internal/wire"
)

// feedDepth is how many rows a feed keeps: the newest, and every baseline.
const feedDepth = wire.MaxBaselineAge + 1

// tracked is an entity as replication knows it, brought up to date once a send.
type tracked struct {
	id       ecs.ID
	identity components.Identity
	position geom.Vec3
	// placed is true if it has a position, and vital for the match and the players.
	placed, vital bool
	// feeds is by audience, and nil for one that is sent nothing. Audiences
	// that are sent the same columns share one.
	feeds  [ecs.ServerOnly]*feed
	entity store.Entity
	past   *history.Ring[components.PoseRecord] // nil unless it is a character
}

// feed is the recent rows of one entity for one audience.
type feed struct {
	layout *wire.Layout
	rows   []int32
	// serial differs between any two uses of a feed.
	serial uint64
	// captured is the snapshot of the newest row, and changed that of the
	// newest that differed from the one before.
	captured, changed uint32
	fresh             bool

	// The last delta that was asked for in this send. Clients with similar
	// round trips ask for the same one.
	cachedAge int
	cached    span
}

// span is a run of replicator.deltas.
type span struct{ start, end, bytes int }

func (f *feed) row(number uint32) []int32 {
	width := len(f.layout.Columns)
	at := int(number%feedDepth) * width
	return f.rows[at : at+width]
}

// track lines the tracked entities up with the world's.
func (m *Match) track() {
	was, is := m.tracked, m.spareTracked[:0]
	for _, e := range m.core.Store.Entities {
		for ; len(was) > 0 && was[0].id < ecs.ID(e.ID); was = was[1:] {
			m.release(&was[0])
		}
		if len(was) > 0 && was[0].id == ecs.ID(e.ID) {
			is, was = append(is, was[0]), was[1:]
		} else {
			is = append(is, tracked{id: ecs.ID(e.ID)})
		}
		m.refresh(&is[len(is)-1], e)
	}
	for i := range was {
		m.release(&was[i])
	}
	m.tracked, m.spareTracked = is, m.tracked
}

func (m *Match) refresh(t *tracked, e store.Entity) {
	if e.Mask != t.entity.Mask {
		m.reshape(t, e.Mask)
	}
	w := m.core.Store
	t.entity, t.identity, t.vital = e, components.Identity{}, e.Mask&(1<<rules.PlayerState|1<<rules.MatchState) != 0
	if p := (*components.Identity)(w.Get(&e, rules.Identity)); p != nil {
		t.identity = *p
	}
	transform := (*components.Transform)(w.Get(&e, rules.Transform))
	if t.placed = transform != nil; t.placed {
		t.position = transform.Position
	}
	if p := (*components.PoseHistory)(w.Get(&e, rules.PoseHistory)); p != nil {
		t.past = p.Records
	}
}

// reshape gives an entity the feeds of its components.
func (m *Match) reshape(t *tracked, mask uint64) {
	m.release(t)
	for audience := range ecs.ServerOnly {
		switch layout := m.core.Layouts.Get(mask, audience); {
		case layout.Mask == 0:
		case layout.Audience != audience:
			t.feeds[audience] = t.feeds[layout.Audience]
		default:
			f := &feed{}
			if free := m.freeFeeds[layout]; len(free) > 0 {
				f, m.freeFeeds[layout] = free[len(free)-1], free[:len(free)-1]
			}
			m.serial++
			*f = feed{layout: layout, rows: f.rows, serial: m.serial, fresh: true}
			t.feeds[audience] = f
		}
	}
}

func (m *Match) release(t *tracked) {
	for audience, f := range t.feeds {
		if f != nil && f.layout.Audience == ecs.Visibility(audience) {
			if m.freeFeeds == nil {
				m.freeFeeds = map[*wire.Layout][]*feed{}
			}
			m.freeFeeds[f.layout] = append(m.freeFeeds[f.layout], f)
		}
	}
	t.feeds = [ecs.ServerOnly]*feed{}
}

// capture reads an entity into a feed, the first time that a send needs it.
func (m *Match) capture(t *tracked, f *feed) {
	if f.rows == nil {
		f.rows = make([]int32, feedDepth*len(f.layout.Columns))
	}
	p := &m.pointers
	m.core.Store.Locate(&t.entity, f.layout.Mask, p)
	if t.past != nil && f.layout.Audience != ecs.Owner {
		// What others draw is what history holds, whatever has changed since.
		record := t.past.At(m.core.Tick)
		p[rules.Transform], p[rules.Animation] = unsafe.Pointer(&record.Transform), unsafe.Pointer(&record.Animation)
	}
	row := f.row(m.number)
	f.layout.Pack(p, row)
	if f.fresh || m.number-f.captured >= feedDepth || !slices.Equal(row, f.row(f.captured)) {
		f.changed = m.number
	}
	f.captured, f.fresh, f.cachedAge = m.number, false, -1
}

// delta returns a feed's newest row against the one of some sends ago, or for
// age zero against nothing.
func (m *Match) delta(f *feed, age int) span {
	if f.cachedAge != age {
		var base []int32
		if age > 0 {
			base = f.row(m.number - uint32(age))
		}
		start := len(m.deltas)
		m.deltas = f.layout.AppendDelta(m.deltas, base, f.row(m.number))
		f.cachedAge, f.cached = age, span{start, len(m.deltas), wire.Size(m.deltas[start:])}
	}
	return f.cached
}
