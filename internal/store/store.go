// Package store keeps a world's entities in arche, under stable network IDs
// and with components addressed by their index in the game's declaration.
//
// Arche forbids a structural change during a query, and lets one move any
// component. Here a change takes effect at once, whatever is running: a query
// goes on from a list of what it had left, and no component ever moves.
package store

import (
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/afterblow/afterblow/internal/base/hook"
)

// MaxComponents is how many types a world can hold. Arche takes 240, and one of
// those is the column of IDs.
const MaxComponents = 239

// World is the storage of one match, or of one client's copy of it.
type World struct {
	// reshapings counts the entities that have come, gone or changed their components.
	reshapings uint64
	// Asked is the components that have been looked up by type, and Queried those that
	// some query points at. They tell whether the game may have written an Identity.
	Asked, Queried Mask

	// Entities is sorted by ID. One that is despawned stays, with no mask, until Compact.
	Entities []Entity
	// Despawning runs before an entity goes that has any of the first 64
	// components in Watch.
	Watch      uint64
	Despawning func(id uint32)

	opaque *Opaque
	index
	boxes
	arche       arche.World
	idColumn    arche.ID
	columns     []column
	byType      map[reflect.Type]int
	sealed      Mask
	replicated  Mask
	checks      map[int]func(id uint32)
	tables      map[Mask]*table
	add, remove []arche.ID

	queries map[reflect.Type]*Query
	sorted  []*Query // those that keep their order
	// walking holds the cursors that are inside an arche query.
	walking []*Cursor

	caller    hook.Caller
	observers observers
	resources map[reflect.Type]unsafe.Pointer
}

// Opaque is a World that shows no field or method. It is the underlying type of ecs.World.
type Opaque struct{ world World }

// Opaque returns the world as a game sees it.
func (w *World) Opaque() *Opaque { return w.opaque }

// Open undoes [World.Opaque].
func (o *Opaque) Open() *World { return &o.world }

// column is one type of component.
type column struct {
	id   arche.ID
	typ  reflect.Type
	size uintptr
	// collected is true for a type that holds pointers, whose boxes are the collector's.
	collected bool
	// links are those of a Sized type.
	links []link
}

// cell is an entity's ID, as a component.
type cell uint32

// New returns an empty world that can hold the given component types.
func New(types []reflect.Type) *World {
	o := new(Opaque)
	w := o.Open()
	*w = World{
		opaque: o, arche: arche.NewWorld(16), byType: make(map[reflect.Type]int, len(types)), tables: map[Mask]*table{},
		queries: map[reflect.Type]*Query{}, resources: map[reflect.Type]unsafe.Pointer{}, checks: map[int]func(uint32){},
	}
	w.buckets, w.pools = make([]*Handle, 64), make([]pool, len(types))
	w.dropped, w.wiped = make([]box, 0, 64), make([]box, 0, 64)
	w.idColumn = arche.ComponentID[cell](&w.arche)
	for i, t := range types {
		id := arche.TypeID(&w.arche, reflect.PointerTo(t))
		component, links := unbox(t)
		w.columns, w.byType[component] = append(w.columns, column{id, t, t.Size(), links == nil && holdsPointers(t), links}), i
	}
	return w
}

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsPointers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if holdsPointers(f.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}

// Caller returns what calls the game's code in this world.
func (w *World) Caller() *hook.Caller { return &w.caller }

// Index returns the index of a component type, and panics on an undeclared one.
func (w *World) Index(t reflect.Type) int {
	i, ok := w.byType[t]
	if !ok {
		panic(fmt.Sprintf("ecs: %v is not among the game's Components", t))
	}
	w.Asked = w.Asked.With(i)
	return i
}

// Holds reports whether a type is a component.
func (w *World) Holds(t reflect.Type) bool {
	_, ok := w.byType[t]
	return ok
}

// Seal marks components that a game may read and not set.
func (w *World) Seal(mask Mask) { w.sealed = mask }

// Sealed reports whether Seal has marked a component.
func (w *World) Sealed(component int) bool { return w.sealed.Has(component) }

// Replicate marks the world as a client's, and the components that a server sends it.
func (w *World) Replicate(sent Mask) { w.replicated = sent }

// Replica reports whether the world is a client's.
func (w *World) Replica() bool { return !w.replicated.Empty() }

// Replicated reports whether Replicate has marked a component.
func (w *World) Replicated(component int) bool { return w.replicated.Has(component) }

// Check adds what runs after a game has set a component, and may correct it.
func (w *World) Check(component int, check func(id uint32)) { w.checks[component] = check }

// Written follows an assignment to a component, and runs its check if it has one.
func (w *World) Written(h *Handle, component int) {
	w.columns[component].adopt(w.Get(h, component))
	if check := w.checks[component]; check != nil {
		check(h.ID)
	}
}

// Get returns the address of a component, or nil if h is nil or lacks it.
func (w *World) Get(h *Handle, component int) unsafe.Pointer {
	if h == nil || !h.Mask.Has(component) {
		return nil
	}
	return w.at(h, &w.columns[component])
}

func (w *World) at(h *Handle, c *column) unsafe.Pointer {
	return *(*unsafe.Pointer)(w.arche.GetUnchecked(h.entity, c.id))
}

// Pointers holds the address of each of an entity's components, by index.
type Pointers [256]unsafe.Pointer

// Locate fills p for the components in mask, which h must have.
func (w *World) Locate(h *Handle, mask Mask, p *Pointers) {
	for i := range mask.All() {
		p[uint8(i)] = w.at(h, &w.columns[i])
	}
}

// Resource returns the address of the world's one value of a type.
func (w *World) Resource(t reflect.Type) unsafe.Pointer {
	p := w.resources[t]
	if p == nil {
		p = reflect.New(t).UnsafePointer()
		w.resources[t] = p
	}
	return p
}
