package store

import (
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// Terms is what a struct asks for.
type Terms struct {
	// ID is the offset of the field that takes the entity's ID, or -1.
	ID            int
	Fields        []Term
	With, Without Mask
}

// Term is a field that points at a component.
type Term struct {
	Offset    uintptr
	Component int
}

// Query finds the entities that fit a struct, and points its fields at them.
type Query struct {
	world         *World
	typ           reflect.Type
	id            int
	fields        []field
	with, without Mask
	pointed       Mask // the components of fields
	filter        arche.CachedFilter
	// idle holds the cursors that no loop is using. There are several after
	// loops have nested.
	idle *Cursor
	// ids is the entities in order, if ordered is true. It is made for the first
	// sorted loop, and again after one has come or gone.
	ids     []uint32
	ordered bool
	// boxes has, for each of ids, its fields' addresses, if the query is fixed: one whose
	// fields are all collected and required, and so need no Row. listings counts the sorts.
	boxes    []unsafe.Pointer
	fixed    bool
	listings int
	// count is how many entities fitted when the world's reshapings was countedAt.
	count     int
	countedAt uint64
}

type field struct {
	column
	offset    uintptr
	component int
}

func (f *field) in(row unsafe.Pointer) *unsafe.Pointer {
	return (*unsafe.Pointer)(unsafe.Add(row, f.offset))
}

// Query returns the world's one query for a struct. It asks for the terms the
// first time.
func (w *World) Query(t reflect.Type, terms func(*World, reflect.Type) Terms) *Query {
	if q := w.queries[t]; q != nil {
		return q
	}
	asked := terms(w, t)
	q := &Query{world: w, typ: t, id: asked.ID, with: asked.With, without: asked.Without, fixed: true}
	for _, term := range asked.Fields {
		q.fields = append(q.fields, field{w.columns[term.Component], term.Offset, term.Component})
		q.fixed = q.fixed && w.columns[term.Component].collected && q.with.Has(term.Component)
		q.pointed, w.Queried = q.pointed.With(term.Component), w.Queried.With(term.Component)
	}
	filter := arche.All(w.list(nil, q.with)...).Without(w.list(nil, q.without)...)
	q.filter, w.queries[t] = w.arche.Cache().Register(&filter), q
	return q
}

// Match returns an entity if it fits the query, or else nil.
func (q *Query) Match(id uint32) *Handle {
	if h := q.world.Find(id); h != nil && q.fits(&h.Mask) {
		return h
	}
	return nil
}

func (q *Query) fits(m *Mask) bool { return m.Covers(q.with) && m.And(q.without).Empty() }

// disorder is told of an entity's masks before and after a change. Nil is no entity.
func (w *World) disorder(was, is *Mask) {
	w.reshapings++
	for _, q := range w.sorted {
		q.ordered = q.ordered && (was != nil && q.fits(was)) == (is != nil && q.fits(is))
	}
}

// Lend is World.Lend for each field of a struct.
func (q *Query) Lend(row unsafe.Pointer, h *Handle) {
	q.fill(row, h)
	h.lent = h.lent.Or(q.pointed.And(h.Mask))
}

func (q *Query) fill(row unsafe.Pointer, h *Handle) {
	if q.id >= 0 {
		*(*uint32)(unsafe.Add(row, q.id)) = h.ID
	}
	for i := range q.fields {
		f := &q.fields[i]
		if *f.in(row) = nil; h.Mask.Has(f.component) {
			*f.in(row) = q.world.at(h, &f.column)
		}
	}
}

// Count returns how many entities fit.
func (q *Query) Count() int {
	if w := q.world; q.countedAt != w.reshapings {
		tables := w.arche.Query(&q.filter)
		q.count, q.countedAt = tables.Count(), w.reshapings
		tables.Close()
	}
	return q.count
}

// StillEmpty lets an idle system's loop end without touching a table. A query that has had
// entities is not counted again for this.
func (q *Query) StillEmpty() bool { return q.count == 0 && q.Count() == 0 }

// list notes the entities in order.
func (q *Query) list(ids []uint32) {
	q.ids, q.boxes, q.ordered = append(q.ids[:0], ids...), q.boxes[:0], true
	q.listings++
	for i := 0; q.fixed && i < len(ids); i++ {
		for f := range q.fields {
			q.boxes = append(q.boxes, q.world.at(q.world.Find(ids[i]), &q.fields[f].column))
		}
	}
}
