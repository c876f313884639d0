package ecs

import (
	"iter"

	"github.com/afterblow/afterblow/internal/store"
)

// Parent is a built-in component that makes its entity the child of another:
// despawning the parent despawns the child first. It does not move the child.
// Everyone who is sent the child is sent it.
//
// Change it with [Set] and [Remove] only, never through a pointer. Setting a
// parent that is gone despawns the child at once, and setting zero frees it.
type Parent struct{ ID ID }

// Children visits an entity's children, in order of ID. The loop's body may
// change the world.
func Children(w *World, parent ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for id := range w.store().Children(uint32(parent)) {
			if !yield(ID(id)) {
				return
			}
		}
	}
}

// adopt reports whether the child now has the parent.
func (w *World) adopt(child *store.Handle, id ID) bool {
	s := w.store()
	switch parent := s.Find(uint32(id)); {
	case child.Permanent:
		s.Caller().Mistake("it gave a Parent to entity %d, which is the match or a player", child.ID)
	case id == 0:
		s.Remove(child, store.MaskOf(store.ParentComponent))
	case parent == nil || parent.Dying():
		s.Despawn(child.ID)
	case !parent.Adopt(child):
		s.Caller().Mistake("it made entity %d its own ancestor", child.ID)
	default:
		return true
	}
	return false
}
