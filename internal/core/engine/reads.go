package engine

import (
	"strings"
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// Reads is the predicted state that some commands have depended on, among the sorts
// that others often change. All other state counts as read by every command.
type Reads struct {
	// Components are those that the game's code has had in hand.
	Components store.Mask
	// attributes and effects are by place.
	attributes [(rules.MaxAttributes + 63) / 64]uint64
	effects    uint64
}

// Attribute notes one, and its limit.
func (r *Reads) Attribute(in *rules.Rules, i int) {
	for ; i >= 0; i = in.Attributes.All[i].Limit {
		place := in.Attributes.All[i].Place
		r.attributes[place/64] |= 1 << (place % 64)
	}
}

// Effect notes the end and the source of the one in a place.
func (r *Reads) Effect(place int) { r.effects |= 1 << place }

// Add takes in those of another command.
func (r *Reads) Add(other *Reads) {
	r.Components, r.effects = r.Components.Or(other.Components), r.effects|other.effects
	for i, word := range other.attributes {
		r.attributes[i] |= word
	}
}

// Blind reports whether the commands, up to the one numbered last, would have done the
// same had a column held another value.
func (r *Reads) Blind(column *wire.Column, held, other int32, last uint32) bool {
	const page, effect = unsafe.Sizeof(components.Attributes{}), unsafe.Sizeof(components.Effect{})
	offset := column.Offset
	switch {
	case r.Components.Has(column.Component):
		return false
	case column.Component == rules.Effects:
		runsOn := history.Since(uint32(held), last) > 0 && history.Since(uint32(other), last) > 0
		return r.effects&(1<<(offset/effect)) == 0 && (column.Ref || offset%effect == unsafe.Offsetof(components.Effect{}.Ends) && runsOn)
	case column.Component == rules.Overflow && strings.HasPrefix(column.Name, "Attributes"):
		offset += page - unsafe.Offsetof(components.Overflow{}.Attributes)
	case column.Component != rules.Attributes:
		return column.Component > rules.Parent
	}
	place := offset/page*components.MaxAttributes + offset/4%components.MaxAttributes
	return r.attributes[place/64]&(1<<(place%64)) == 0
}
