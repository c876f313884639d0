package ecs

import (
	"reflect"
	"unsafe"
)

// OnAdd adds a hook for each entity that gains the component from now on, by
// its spawn or later. Overwriting one does not count. On a server it runs as
// soon as the component has its value, and may change the world. On a client it
// runs inside Frame, when the drawn moment brings the component; it must not
// call the Client.
func OnAdd[T any](w *World, f func(ID, *T)) { observe(w, true, f) }

// OnRemove is [OnAdd] for an entity that loses the component or is despawned,
// or leaves a client's view. It runs just before, while the entity is whole.
func OnRemove[T any](w *World, f func(ID, *T)) { observe(w, false, f) }

func observe[T any](w *World, added bool, f func(ID, *T)) {
	s := w.store()
	s.Observe(s.Index(reflect.TypeFor[T]()), added, func(id uint32, p unsafe.Pointer) { f(ID(id), (*T)(p)) })
}
