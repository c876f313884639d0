package systems

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

// Seen returns another entity's component as a character's player saw it, at its latest command.
// A monster sees the present. It gives the same answer on both sides, so predicted code may act on
// it. The component must be declared with ecs.Component.Rewound.
//
// It returns false if the player did not see the entity with that component.
func Seen[T any](by ability.Character, id ecs.ID) (value T, ok bool) {
	c := by.(*Character)
	w, f := c.w, c.figure
	index := w.core.Store.Index(reflect.TypeFor[T]())
	switch {
	case !w.rules.Rewound.Has(index):
		w.caller.Mistake("it asked how a %v was seen, and that component is not declared as Rewound", reflect.TypeFor[T]())
		return value, false
	case f.Records == nil || id == c.id:
		if now := ecs.Get[T](w.Entities(), id); now != nil {
			return *now, true
		}
		return value, false
	}
	// The two ends of the view are put through the layout that they were sent in.
	ends, p := ecs.Resource[seenEnds[T]](w.Entities()), &w.scratch.pointers
	fraction, ok := f.Records.Values(&f.View, id, index, unsafe.Pointer(&ends.values[0]), unsafe.Pointer(&ends.values[1]))
	if !ok || f.View.Blind {
		return value, false
	}
	layout := w.core.Layouts.Get(store.MaskOf(index), ecs.Everyone)
	for _, i := range [...]int{1, 0} {
		ends.rows[i] = slices.Grow(ends.rows[i][:0], len(layout.Columns))[:len(layout.Columns)]
		p[index] = unsafe.Pointer(&ends.values[i])
		layout.Pack(p, ends.rows[i])
	}
	layout.Unpack(p, ends.rows[0], 0)
	layout.Blend(p, ends.rows[0], ends.rows[1], fraction)
	return ends.values[0], true
}

type seenEnds[T any] struct {
	values [2]T
	rows   [2][]int32
}
