package client

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// readEntries reads the rest of a snapshot or a sample from r.reader.
func (r *replica) readEntries(h *wire.SnapshotHeader) {
	for id := ecs.ID(0); r.reader.More(); {
		var head wire.Form
		var late bool
		id, head, late = wire.ReadHead(&r.reader, id)
		form := head &^ wire.Slowing
		r.readEntry(id, form, late != (form == wire.Delta && h.Span > 0), head != form, h)
	}
}

func (r *replica) readEntry(id ecs.ID, form wire.Form, late, slowing bool, h *wire.SnapshotHeader) {
	in, e := &r.reader, r.find(id)
	var layout *wire.Layout
	var base *record
	age, span := h.Baseline, h.Span
	switch form {
	case wire.Whole:
		layout = r.layouts.ReadShape(in)
	case wire.Delta, wire.OlderDelta:
		if form == wire.OlderDelta {
			age = wire.ReadAge(in)
		}
		if base = e.at(h.Number - uint32(age)); base == nil {
			in.Fail("a delta has no baseline")
			return
		}
		if layout = base.layout; form == wire.OlderDelta && h.Span > 0 && layout.HasRough() {
			span = wire.ReadSpan(in)
		}
	}
	if in.Err != nil {
		return
	}
	rec := r.newRecord(h.Number, layout)
	if rec.late, rec.slowing = late, slowing; layout != nil {
		if base != nil {
			copy(rec.row, base.row)
		}
		if base != nil && h.Span > 0 && layout.HasRough() {
			var row []int32
			if second := e.at(h.Number - uint32(age+span)); second != nil && second.layout == layout {
				row = second.row
			}
			layout.ReadRough(in, rec.row, row, span, age)
		} else {
			layout.ReadDelta(in, rec.row)
		}
		if !r.describe(rec) {
			in.Fail("a character is of an unknown kind")
		}
	}
	if in.Err == nil {
		r.insert(id, rec)
	}
}
