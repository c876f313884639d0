package ecs

import (
	"reflect"

	"github.com/afterblow/afterblow/internal/store"
)

// ID names an entity on the server and on every client. Zero names none.
//
// An ID in a component or a message is a reference: a client reads it as zero
// for as long as it does not have the entity.
type ID uint32

// World is the entities of one match. It belongs to the goroutine that runs
// the match, or on a client to the one that calls Frame.
type World store.Opaque

func (w *World) store() *store.World { return (*store.Opaque)(w).Open() }

// serversJob starts the mistake of changing what replication keeps.
const serversJob = "on a client, where only replication may do so, it "

// Spawn makes an entity with no components. On a client it returns zero.
func (w *World) Spawn() ID {
	s := w.store()
	if s.Replica() {
		s.Caller().Mistake(serversJob + "spawned an entity")
		return 0
	}
	return ID(s.Spawn(store.Mask{}).ID)
}

// Despawn removes an entity, after its children. The match's entity and a
// player's are not the game's to remove.
func (w *World) Despawn(id ID) {
	s := w.store()
	switch h := s.Find(uint32(id)); {
	case h == nil:
	case s.Replica():
		s.Caller().Mistake(serversJob+"despawned entity %d", id)
	case h.Permanent:
		s.Caller().Mistake("it despawned entity %d, which is the match or a player: use World.End or Player.Kick", id)
	default:
		s.Despawn(uint32(id))
	}
}

// Exists reports whether the entity is in this world.
func (w *World) Exists(id ID) bool { return w.store().Find(uint32(id)) != nil }

// Get returns the entity's component, or nil if it has none. The pointer is
// good for as long as the entity has the component. After that it leads to a copy
// that no entity has, for the time that docs/internals/limits.md gives.
func Get[T any](w *World, id ID) *T {
	s := w.store()
	return (*T)(s.Lend(s.Find(uint32(id)), s.Index(reflect.TypeFor[T]())))
}

// Set gives the entity the component, or overwrites the one that it has.
func Set[T any](w *World, id ID, value T) {
	s := w.store()
	i, h := s.Index(reflect.TypeFor[T]()), s.Find(uint32(id))
	if h == nil {
		return
	}
	if s.Replicated(i) && (!h.Mask.Has(i) || i == store.ParentComponent) {
		s.Caller().Mistake(serversJob+"gave entity %d a %v", id, reflect.TypeFor[T]())
		return
	}
	if parent, ok := any(&value).(*Parent); ok && !w.adopt(h, parent.ID) {
		return
	}
	if s.Sealed(i) {
		s.Caller().Mistake("it set a %v, which only the framework makes", reflect.TypeFor[T]())
		return
	}
	s.Add(h, store.MaskOf(i))
	if p := (*T)(s.Get(h, i)); p != nil {
		*p = value
		s.Written(h, i)
	}
	s.Announce()
}

// Remove takes the component off the entity. A character keeps its built-in
// components and its kind's predicted ones.
func Remove[T any](w *World, id ID) {
	s := w.store()
	switch i, h := s.Index(reflect.TypeFor[T]()), s.Find(uint32(id)); {
	case h == nil:
	case s.Replicated(i) && h.Mask.Has(i):
		s.Caller().Mistake(serversJob+"removed the %v of entity %d", reflect.TypeFor[T](), id)
	case h.Required.Has(i):
		s.Caller().Mistake("it removed the %v of entity %d, which cannot do without it", reflect.TypeFor[T](), id)
	default:
		s.Remove(h, store.MaskOf(i))
	}
}

// Resource returns the world's one value of a type, which starts as its zero
// value and needs no declaration. The pointer is good for the life of the world.
// A resource is never sent: what clients should see belongs on the match's entity.
func Resource[T any](w *World) *T { return (*T)(w.store().Resource(reflect.TypeFor[T]())) }
