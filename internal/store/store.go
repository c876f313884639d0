// Package store keeps a world's entities in arche, under stable network IDs
// and with components addressed by their index in the game's declaration.
package store

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// MaxComponents is the width of Entity.Mask.
const MaxComponents = 64

// Entity is one live entity.
type Entity struct {
	ID     uint32
	Mask   uint64 // bit i: has component i
	handle arche.Entity
}

// World is the storage of one match, or of one client's copy of it.
type World struct {
	// Entities is sorted by ID, so that no outcome depends on arche's order.
	Entities []Entity
	// Watch selects the entities for which the callbacks run: those with any
	// of these components.
	Watch uint64
	// Despawning runs before a watched entity goes.
	Despawning func(id uint32)
	// Moved runs after a change that may have moved watched entities in memory.
	Moved func()

	arche   arche.World
	ids     []arche.ID
	index   map[reflect.Type]int
	scratch []arche.ID
	last    uint32
}

// New returns an empty world that can hold the given component types.
func New(types []reflect.Type) *World {
	w := &World{arche: arche.NewWorld(16), index: make(map[reflect.Type]int, len(types))}
	for i, t := range types {
		w.ids = append(w.ids, arche.TypeID(&w.arche, t))
		w.index[t] = i
	}
	return w
}

// Index returns the index of a component type, and panics on an undeclared one.
func (w *World) Index(t reflect.Type) int {
	i, ok := w.index[t]
	if !ok {
		panic(fmt.Sprintf("ecs: %v is not among the game's Components", t))
	}
	return i
}

// Search returns where id is, or would be, in Entities.
func (w *World) Search(id uint32) (int, bool) {
	lo, hi := 0, len(w.Entities)
	for lo < hi {
		if mid := (lo + hi) / 2; w.Entities[mid].ID < id {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo, lo < len(w.Entities) && w.Entities[lo].ID == id
}

// Find returns the entity, valid until the next spawn or despawn, or nil.
func (w *World) Find(id uint32) *Entity {
	if i, ok := w.Search(id); ok {
		return &w.Entities[i]
	}
	return nil
}

// Spawn makes an entity under a fresh ID, with zeroed components.
func (w *World) Spawn(mask uint64) uint32 {
	for w.last++; w.last == 0 || w.Find(w.last) != nil; {
		w.last++
	}
	w.SpawnAs(w.last, mask)
	return w.last
}

// SpawnAs makes an entity under an ID that is not in use.
func (w *World) SpawnAs(id uint32, mask uint64) {
	i, _ := w.Search(id)
	w.Entities = slices.Insert(w.Entities, i, Entity{id, mask, w.arche.NewEntity(w.list(mask)...)})
	w.moved(mask)
}

// Despawn removes the entity, if it exists.
func (w *World) Despawn(id uint32) {
	if e := w.Find(id); e != nil && e.Mask&w.Watch != 0 {
		w.Despawning(id)
	}
	i, ok := w.Search(id)
	if !ok {
		return
	}
	e := w.Entities[i]
	w.Entities = slices.Delete(w.Entities, i, i+1)
	w.arche.RemoveEntity(e.handle)
	w.moved(e.Mask)
}

// Reshape gives the entity exactly the components in mask.
func (w *World) Reshape(e *Entity, mask uint64) {
	old := e.Mask
	if add := mask &^ old; add != 0 {
		w.arche.Add(e.handle, w.list(add)...)
	}
	if remove := old &^ mask; remove != 0 {
		w.arche.Remove(e.handle, w.list(remove)...)
	}
	if e.Mask = mask; mask != old {
		w.moved(old | mask)
	}
}

// Get returns the address of a component, or nil if e is nil or lacks it.
func (w *World) Get(e *Entity, component int) unsafe.Pointer {
	if e == nil || e.Mask&(1<<component) == 0 {
		return nil
	}
	return w.arche.GetUnchecked(e.handle, w.ids[component])
}

// Pointers holds the address of each of an entity's components, by index.
type Pointers [MaxComponents]unsafe.Pointer

// Locate fills p for the components in mask, which e must have.
func (w *World) Locate(e *Entity, mask uint64, p *Pointers) {
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros64(mask)
		p[i] = w.arche.GetUnchecked(e.handle, w.ids[i])
	}
}

func (w *World) list(mask uint64) []arche.ID {
	w.scratch = w.scratch[:0]
	for ; mask != 0; mask &= mask - 1 {
		w.scratch = append(w.scratch, w.ids[bits.TrailingZeros64(mask)])
	}
	return w.scratch
}

func (w *World) moved(mask uint64) {
	if mask&w.Watch != 0 {
		w.Moved()
	}
}
