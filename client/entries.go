package client

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// readEntries reads the rest of a snapshot or a sample from r.reader.
func (r *replica) readEntries(h *wire.SnapshotHeader) {
	for id := ecs.ID(0); r.reader.More(); {
		var form wire.Form
		var late bool
		id, form, late = wire.ReadHead(&r.reader, id)
		r.readEntry(id, form, late, h)
	}
}

func (r *replica) readEntry(id ecs.ID, form wire.Form, late bool, h *wire.SnapshotHeader) {
	in := &r.reader
	var layout *wire.Layout
	var base *record
	switch form {
	case wire.Whole:
		layout = r.layouts.ReadShape(in)
	case wire.Delta, wire.OlderDelta:
		age := h.Baseline
		if form == wire.OlderDelta {
			age = wire.ReadAge(in)
		}
		if base = r.find(id).at(h.Number - uint32(age)); base == nil {
			in.Fail("a delta has no baseline")
			return
		}
		layout = base.layout
	}
	if in.Err != nil {
		return
	}
	rec := r.newRecord(h.Number, layout)
	if rec.late = late; layout != nil {
		if base != nil {
			copy(rec.row, base.row)
		}
		layout.ReadDelta(in, rec.row)
		if !r.describe(rec) {
			in.Fail("a character is of an unknown kind")
		}
	}
	if in.Err == nil {
		r.insert(id, rec)
	}
}
