package scene

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

// Seen returns a rewound component of an entity as a figure's latest view has it.
func Seen[T any](f *Figure, id ecs.ID) (value T, ok bool) {
	w := f.w
	index := w.core.Store.Index(reflect.TypeFor[T]())
	switch {
	case !w.rules.Rewound.Has(index):
		w.core.Caller().Mistake("it asked how a %v was seen, and that component is not declared as Rewound", reflect.TypeFor[T]())
		return value, false
	case f.Records == nil || id == f.ID && w.rules.Predicted.Has(index):
		if now := ecs.Get[T](w.core.Entities(), id); now != nil {
			return *now, true
		}
		return value, false
	}
	// The two ends of the view are put through the layout that they were sent in.
	ends, p := ecs.Resource[seenEnds[T]](w.core.Entities()), &w.pointers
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
