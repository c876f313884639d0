// Package ecs holds a match's entities and components, on arche, and names the
// stages of a tick.
//
//   - Declare a component: [Predicted], [Interpolated] or [Replicated], with
//     [Component.To] for who may see it.
//   - Make and remove entities: [World.Spawn], [World.Despawn].
//   - Read and write components: [Get], [Set], [Remove], [Each].
//   - Place a system in the tick: [Stage].
//
// Only the server spawns, despawns, sets and removes. A client's world is a
// copy that replication keeps.
//
// Naming a component type that the game did not declare panics. Naming an
// entity that is gone never does.
package ecs

import (
	"iter"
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
type World store.World

// Spawn makes an entity with no components.
func (w *World) Spawn() ID { return ID((*store.World)(w).Spawn(0)) }

// Despawn removes an entity.
func (w *World) Despawn(id ID) { (*store.World)(w).Despawn(uint32(id)) }

// Exists reports whether the entity is in this world.
func (w *World) Exists(id ID) bool { return (*store.World)(w).Find(uint32(id)) != nil }

// Get returns the entity's component, or nil if it has none. The pointer is
// good until any entity is spawned or despawned, or gains or loses a component.
func Get[T any](w *World, id ID) *T {
	s := (*store.World)(w)
	return (*T)(s.Get(s.Find(uint32(id)), s.Index(reflect.TypeFor[T]())))
}

// Set gives the entity the component, or overwrites the one that it has.
func Set[T any](w *World, id ID, value T) {
	s := (*store.World)(w)
	i := s.Index(reflect.TypeFor[T]())
	if e := s.Find(uint32(id)); e != nil {
		s.Reshape(e, e.Mask|1<<i)
		*(*T)(s.Get(e, i)) = value
	}
}

// Remove takes the component off the entity. A character must keep its
// built-in and predicted components.
func Remove[T any](w *World, id ID) {
	s := (*store.World)(w)
	i := s.Index(reflect.TypeFor[T]())
	if e := s.Find(uint32(id)); e != nil {
		s.Reshape(e, e.Mask&^(1<<i))
	}
}

// Each visits the entities that have the component, in order of ID. The loop's
// body may spawn and despawn.
func Each[T any](w *World) iter.Seq2[ID, *T] {
	return func(yield func(ID, *T) bool) {
		s := (*store.World)(w)
		component := s.Index(reflect.TypeFor[T]())
		for i := 0; i < len(s.Entities); i++ {
			id := s.Entities[i].ID
			p := s.Get(&s.Entities[i], component)
			if p == nil {
				continue
			}
			if !yield(ID(id), (*T)(p)) {
				return
			}
			var alive bool
			if i, alive = s.Search(id); !alive {
				i--
			}
		}
	}
}
