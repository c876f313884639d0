package store

import (
	"reflect"
	"unsafe"
)

// Row keeps a query's struct pointing at one entity's components, as they come and
// go. For one that the entity loses, it points at a last copy, so that
// it never reaches another entity's.
type Row struct {
	query  *Query
	at     unsafe.Pointer
	handle *Handle
	next   *Row             // of the same entity
	copies []unsafe.Pointer // by field, made when first needed
}

// Follow binds a struct of the query's type to an entity, for as long as that lives.
func (q *Query) Follow(r *Row, at unsafe.Pointer, h *Handle) {
	r.query, r.at = q, at
	q.fill(at, h)
	r.attach(h)
}

// Pin is Follow for a struct that the world has a query for.
func Pin[T any](w *World, r *Row, at *T, h *Handle) {
	w.queries[reflect.TypeFor[T]()].Follow(r, unsafe.Pointer(at), h)
}

// Handle returns the entity, or nil once it is gone.
func (r *Row) Handle() *Handle { return r.handle }

func (r *Row) attach(h *Handle) { r.handle, r.next, h.rows = h, h.rows, r }

func (r *Row) release() {
	if r.handle == nil {
		return
	}
	link := &r.handle.rows
	for *link != r {
		link = &(*link).next
	}
	*link, r.handle, r.next = r.next, nil, nil
}

func (h *Handle) rebind() {
	for r := h.rows; r != nil; r = r.next {
		for i := range r.query.fields {
			if f := &r.query.fields[i]; h.Mask.Has(f.component) {
				*f.in(r.at) = r.query.world.at(h, &f.column)
			}
		}
	}
}

// keep copies the components that the entity is about to lose. A collected one
// stays where it is.
func (r *Row) keep(lost Mask) {
	for i := range r.query.fields {
		f := &r.query.fields[i]
		if f.collected || !lost.Has(f.component) {
			continue
		}
		if r.copies == nil {
			r.copies = make([]unsafe.Pointer, len(r.query.fields))
		}
		if r.copies[i] == nil {
			r.copies[i] = reflect.New(f.typ).UnsafePointer()
		}
		copy(unsafe.Slice((*byte)(r.copies[i]), f.size), unsafe.Slice((*byte)(r.query.world.at(r.handle, &f.column)), f.size))
		*f.in(r.at) = f.link(r.copies[i])
	}
}
