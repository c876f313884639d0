package store

import (
	"reflect"
	"slices"
	"unsafe"
)

// A table holds only the address of each component, which lies in a box. Arche moves its
// rows about, and without the collector's write barrier; a box never moves. So a pointer
// that a game holds stays with its entity.

// restTicks is the least that a lent box rests, once its component has gone, before it is used again.
const restTicks = 256

// pool makes the boxes of one component that points at nothing outside its box.
type pool struct {
	// slabs keeps them alive, and made counts them.
	slabs, free []unsafe.Pointer
	made        int
}

// boxes is the pools, by component, and the boxes that are resting.
type boxes struct {
	pools []pool
	// dropped still hold their last values. wiped were zeroed when rested was last zero.
	dropped, wiped []box
	rested         int
}

type box struct {
	at        unsafe.Pointer
	component int
}

// box returns a zeroed one for an entity's new component.
func (w *World) box(h *Handle, component int) unsafe.Pointer {
	c, p := &w.columns[component], &w.pools[component]
	if c.collected {
		h.collected = append(h.collected, reflect.New(c.typ).UnsafePointer())
		return h.collected[len(h.collected)-1]
	}
	if len(p.free) == 0 {
		// A small one's batch is larger, since those that were lent rest before they return.
		n := max(p.made/2, 16, min(4096/int(max(c.size, 1)), 32))
		slab := reflect.MakeSlice(reflect.SliceOf(c.typ), n, n).UnsafePointer()
		p.slabs, p.made, p.free = append(p.slabs, slab), p.made+n, slices.Grow(p.free, p.made+n)
		for i := n - 1; i >= 0; i-- {
			p.free = append(p.free, unsafe.Add(slab, uintptr(i)*c.size))
		}
	}
	at := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return c.link(at)
}

// drop lets go of the box of a component that an entity is losing.
func (w *World) drop(h *Handle, component int) {
	c := &w.columns[component]
	if at := w.at(h, c); c.collected {
		i := slices.Index(h.collected, at)
		h.collected = slices.Delete(h.collected, i, i+1)
	} else if h.lent.Has(component) {
		w.dropped, h.lent = append(w.dropped, box{at, component}), h.lent.Without(MaskOf(component))
	} else {
		clear(w.bytes(box{at, component}))
		w.pools[component].free = append(w.pools[component].free, at)
	}
}

// Lend is Get for a pointer that the game may still hold when the component has gone.
func (w *World) Lend(h *Handle, component int) unsafe.Pointer {
	at := w.Get(h, component)
	if at != nil {
		h.lent = h.lent.With(component)
	}
	return at
}

// EndTick compacts Entities, and frees the boxes that have rested. One that was written as
// it rested is still in some game's hands, and is never used again.
func (w *World) EndTick() {
	w.Compact()
	if w.rested++; w.rested < restTicks {
		return
	}
	for _, b := range w.wiped {
		if p := &w.pools[b.component]; !slices.ContainsFunc(w.bytes(b), func(v byte) bool { return v != 0 }) {
			p.free = append(p.free, b.at)
		}
	}
	for _, b := range w.dropped {
		clear(w.bytes(b))
	}
	w.dropped, w.wiped, w.rested = w.wiped[:0], w.dropped, 0
}

func (w *World) bytes(b box) []byte { return unsafe.Slice((*byte)(b.at), w.columns[b.component].size) }
