package store

import (
	"iter"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// Handle is one live entity. It is reused once that is despawned.
type Handle struct {
	ID   uint32
	Mask Mask
	// Required is what a game may not take off it, and Permanent says that a game
	// may not despawn it.
	Required  Mask
	Permanent bool

	entity arche.Entity
	table  *table
	rows   *Row
	place  int     // in World.Entities
	chain  *Handle // the next in its bucket, or in the free list
	dying  bool
	// collected keeps alive the boxes that no pool does.
	collected []unsafe.Pointer
	// lent are the components whose addresses the game has had.
	lent Mask
	// unannounced are the components that observers have yet to hear of, and
	// leaving those whose removal they are hearing of.
	unannounced, leaving Mask
	family
}

// Entity is a line of World.Entities. Mask has the first 64 components.
type Entity struct {
	ID     uint32
	Mask   uint64
	handle *Handle
}

// index finds handles by ID.
type index struct {
	// buckets is addressed by an ID's low bits. IDs are counted up, so they
	// spread evenly, and unlike a map it never allocates as they come and go.
	buckets []*Handle
	free    *Handle
	last    uint32
	// vacant counts the despawned in Entities, and firstVacant is the place of the first.
	vacant, firstVacant int
}

func (x *index) bucket(id uint32) **Handle { return &x.buckets[id&uint32(len(x.buckets)-1)] }

// Find returns the entity, or nil.
func (w *World) Find(id uint32) *Handle {
	h := *w.bucket(id)
	for h != nil && h.ID != id {
		h = h.chain
	}
	return h
}

// search returns where id is, or would be, in Entities.
func (w *World) search(id uint32) int {
	lo, hi := 0, len(w.Entities)
	if hi == 0 || w.Entities[hi-1].ID < id {
		return hi
	}
	for lo < hi {
		if mid := (lo + hi) / 2; w.Entities[mid].ID < id {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// All visits the entities in order of ID. The loop's body may spawn and despawn.
func (w *World) All() iter.Seq[*Handle] {
	return func(yield func(*Handle) bool) {
		for i := 0; i < len(w.Entities); i++ {
			e := w.Entities[i]
			if e.handle != nil && !yield(e.handle) {
				return
			}
			if i >= len(w.Entities) || w.Entities[i].ID != e.ID {
				if i = w.search(e.ID); i == len(w.Entities) || w.Entities[i].ID != e.ID {
					i--
				}
			}
		}
	}
}

// Having visits, in order of ID, the entities with any of some built-in components. The loop's body must not spawn or despawn.
func (w *World) Having(some Mask) iter.Seq[*Handle] {
	return func(yield func(*Handle) bool) {
		for _, e := range w.Entities {
			if e.Mask&some.Low() != 0 && e.handle != nil && !yield(e.handle) {
				return
			}
		}
	}
}

// enlist returns a blank handle under an ID that is not in use.
func (w *World) enlist(id uint32) *Handle {
	if w.free == nil {
		batch := make([]Handle, 16)
		for i := range batch {
			batch[i].chain, w.free = w.free, &batch[i]
		}
	}
	h := w.free
	w.free, h.ID, h.place = h.chain, id, w.search(id)
	if h.place < len(w.Entities) {
		w.Compact()
		h.place = w.search(id)
	}
	w.Entities = slices.Insert(w.Entities, h.place, Entity{ID: id, handle: h})
	for _, later := range w.Entities[h.place+1:] {
		later.handle.place++
	}
	if len(w.Entities)-w.vacant <= len(w.buckets) {
		h.chain, *w.bucket(id) = *w.bucket(id), h
		return h
	}
	w.buckets = make([]*Handle, 4*len(w.buckets))
	for each := range w.All() {
		each.chain, *w.bucket(each.ID) = *w.bucket(each.ID), each
	}
	return h
}

func (w *World) delist(h *Handle) {
	link := w.bucket(h.ID)
	for *link != h {
		link = &(*link).chain
	}
	*link = h.chain
	w.Entities[h.place] = Entity{ID: h.ID}
	if w.vacant++; w.vacant == 1 || h.place < w.firstVacant {
		w.firstVacant = h.place
	}
	clear(h.collected)
	*h = Handle{collected: h.collected[:0], chain: w.free}
	if w.free = h; w.vacant > len(w.Entities)/2 {
		w.Compact()
	}
}

// Compact drops the despawned from Entities. Closing each gap at once would
// make a despawn cost more in a larger world.
func (w *World) Compact() {
	if w.vacant == 0 {
		return
	}
	kept := w.Entities[:w.firstVacant]
	for _, e := range w.Entities[w.firstVacant:] {
		if e.handle != nil {
			e.handle.place, kept = len(kept), append(kept, e)
		}
	}
	w.Entities, w.vacant = kept, 0
}
