package store

import (
	"unsafe"

	"github.com/afterblow/afterblow/internal/base/hook"
)

// Observer is told of a component, which it may read and write.
type Observer func(id uint32, component unsafe.Pointer)

type observers struct {
	added, removed map[int]hook.List[Observer]
	watched        Mask
	// pending are the entities that may have unannounced components, from next on.
	pending []uint32
	next    int
	// telling is the news in progress, outermost first.
	telling []news
}

// news is a component's arrival or removal, and the observers that have yet to hear of it.
type news struct {
	id        uint32
	component int
	left      hook.List[Observer]
}

// Observe adds an observer of a component's arrival, or of its removal.
func (w *World) Observe(component int, added bool, f Observer) {
	o := &w.observers
	if o.added == nil {
		o.added, o.removed = map[int]hook.List[Observer]{}, map[int]hook.List[Observer]{}
	}
	lists := o.removed
	if added {
		lists = o.added
	}
	list := lists[component]
	list.Add(&w.caller, f)
	lists[component], o.watched = list, o.watched.With(component)
}

// postpone keeps new components from their observers until they hold values.
func (w *World) postpone(h *Handle, gained Mask) {
	if gained = gained.And(w.observers.watched); !gained.Empty() {
		h.unannounced, w.observers.pending = h.unannounced.Or(gained), append(w.observers.pending, h.ID)
	}
}

// Announce tells observers of the components added since it last ran.
func (w *World) Announce() {
	o := &w.observers
	for o.next < len(o.pending) {
		id := o.pending[o.next]
		o.next++
		if h := w.Find(id); h != nil {
			for i := range h.unannounced.All() {
				if h.ID == id && h.unannounced.Has(i) {
					h.unannounced = h.unannounced.Without(MaskOf(i))
					w.tell(o.added[i], h, i)
				}
			}
		}
	}
	o.pending, o.next = o.pending[:0], 0
}

// farewell tells observers of components that are about to go. Each hears of a
// removal once, and never of one whose arrival was not announced.
func (w *World) farewell(h *Handle, mask Mask) {
	id, known := h.ID, mask.And(w.observers.watched).Without(h.unannounced)
	h.unannounced = h.unannounced.Without(mask)
	for i := range known.All() {
		switch {
		case h.ID != id || !h.Mask.Has(i):
		case h.leaving.Has(i):
			w.tell(nil, h, i)
		default:
			h.leaving = h.leaving.With(i)
			w.tell(w.observers.removed[i], h, i)
		}
	}
}

// tell first finishes any older news of the same component, which an observer
// has interrupted by removing it. So every observer hears all of it, in order.
func (w *World) tell(list hook.List[Observer], h *Handle, component int) {
	o, id := &w.observers, h.ID
	o.telling = append(o.telling, news{id, component, list})
	for at := range len(o.telling) {
		for n := o.telling[at]; n.id == id && n.component == component && len(n.left) > 0; n = o.telling[at] {
			o.telling[at].left = n.left[1:]
			n.left[:1].Call(&w.caller, func(f Observer) { f(id, w.Lend(h, component)) })
		}
	}
	o.telling = o.telling[:len(o.telling)-1]
}
