package store

import (
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// table mirrors what arche does not tell of one of its own.
type table struct {
	len int
	ids *cell // the first, which moves when the table grows
}

// Spawn makes an entity under a fresh ID, with zeroed components. Fill them,
// then call Announce.
func (w *World) Spawn(mask Mask) *Handle {
	for w.last++; w.last == 0 || w.Find(w.last) != nil; {
		w.last++
	}
	return w.SpawnAs(w.last, mask)
}

// Newest returns the ID that Spawn last gave out.
func (w *World) Newest() uint32 { return w.last }

// CountFrom has Spawn go on from an ID.
func (w *World) CountFrom(id uint32) { w.last = id }

// SpawnAs is Spawn under an ID that is not in use.
func (w *World) SpawnAs(id uint32, mask Mask) *Handle {
	w.suspendQueries()
	h := w.enlist(id)
	w.add = append(w.list(w.add, mask), w.idColumn)
	h.entity = w.arche.NewEntity(w.add...)
	*w.cell(h) = cell(id)
	w.disorder(nil, &mask)
	w.arrive(h, mask)
	return h
}

// Add gives the entity the components that it lacks, zeroed. Fill them, then
// call Announce. An entity that is being despawned takes none.
func (w *World) Add(h *Handle, mask Mask) {
	if !h.dying {
		w.move(h, h.Mask.Or(mask))
	}
}

// Remove takes components off the entity, once their observers have seen them.
func (w *World) Remove(h *Handle, mask Mask) {
	id := h.ID
	if mask = mask.And(h.Mask).Without(h.leaving); mask.Empty() {
		return
	}
	if w.farewell(h, mask); h.ID != id {
		return
	}
	if h.leaving = h.leaving.Without(mask); mask.Has(ParentComponent) {
		h.Orphan()
	}
	w.move(h, h.Mask.Without(mask))
}

// Despawn removes the entity, if it exists, after its children.
func (w *World) Despawn(id uint32) {
	h := w.Find(id)
	if h == nil || h.dying {
		return
	}
	h.dying = true
	for child := h.firstChild; child != nil; child = h.firstChild {
		child.Orphan()
		w.Despawn(child.ID)
	}
	w.farewell(h, h.Mask)
	if h.Mask.Low()&w.Watch != 0 {
		w.Despawning(id)
	}
	h.Orphan()
	w.disorder(&h.Mask, nil)
	w.depart(h, h.Mask)
	for h.rows != nil {
		h.rows.release()
	}
	w.arche.RemoveEntity(h.entity)
	w.delist(h)
}

func (w *World) move(h *Handle, mask Mask) {
	if mask == h.Mask {
		return
	}
	lost := h.Mask.Without(mask)
	w.disorder(&h.Mask, &mask)
	w.depart(h, lost)
	w.add, w.remove = w.list(w.add, mask.Without(h.Mask)), w.list(w.remove, lost)
	w.arche.Exchange(h.entity, w.add, w.remove)
	w.arrive(h, mask)
}

// depart runs before an entity leaves its table.
func (w *World) depart(h *Handle, lost Mask) {
	w.suspendQueries()
	for r := h.rows; r != nil; r = r.next {
		r.keep(lost)
	}
	for i := range lost.All() {
		w.drop(h, i)
	}
	h.table.len--
}

// arrive runs once an entity is the last in the table of a mask.
func (w *World) arrive(h *Handle, mask Mask) {
	gained := mask.Without(h.Mask)
	for i := range gained.All() {
		*(*unsafe.Pointer)(w.arche.GetUnchecked(h.entity, w.columns[i].id)) = w.box(h, i)
	}
	w.postpone(h, gained)
	t := w.tables[mask]
	if t == nil {
		t = new(table)
		w.tables[mask] = t
	}
	h.Mask, h.table, w.Entities[h.place].Mask = mask, t, mask.Low()
	t.ids = (*cell)(unsafe.Add(unsafe.Pointer(w.cell(h)), -t.len*int(unsafe.Sizeof(cell(0)))))
	t.len++
	h.rebind()
}

func (t *table) column() []cell { return unsafe.Slice(t.ids, t.len) }

func (w *World) cell(h *Handle) *cell { return (*cell)(w.arche.GetUnchecked(h.entity, w.idColumn)) }

func (w *World) list(ids []arche.ID, mask Mask) []arche.ID {
	ids = ids[:0]
	for i := range mask.All() {
		ids = append(ids, w.columns[i].id)
	}
	return ids
}
