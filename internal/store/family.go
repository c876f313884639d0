package store

import "iter"

// ParentComponent is the index of the component that names an entity's parent.
const ParentComponent = 22

// family links an entity to its parent and its children, which are in order of
// ID. Arche's own relations would make a table for each parent.
type family struct {
	parent, firstChild, lastChild, before, after *Handle
}

// Adopt makes an entity the child of another, or of none. It refuses a loop, and
// a parent that is being despawned.
func (h *Handle) Adopt(child *Handle) bool {
	if child.parent == h {
		return true
	}
	for up := h; up != nil; up = up.parent {
		if up == child || h.dying {
			return false
		}
	}
	if child.Orphan(); h == nil {
		return true
	}
	child.parent, child.before = h, h.lastChild
	for child.before != nil && child.before.ID > child.ID {
		child.before, child.after = child.before.before, child.before
	}
	*child.fromBefore(), *child.fromAfter() = child, child
	return true
}

// Dying reports whether the entity is being despawned.
func (h *Handle) Dying() bool { return h.dying }

func (h *Handle) fromBefore() **Handle {
	if h.before == nil {
		return &h.parent.firstChild
	}
	return &h.before.after
}

func (h *Handle) fromAfter() **Handle {
	if h.after == nil {
		return &h.parent.lastChild
	}
	return &h.after.before
}

// Orphan takes the entity from its parent, if it has one.
func (h *Handle) Orphan() {
	if h.parent != nil {
		*h.fromBefore(), *h.fromAfter() = h.after, h.before
		h.parent, h.before, h.after = nil, nil, nil
	}
}

// Disown lets go of the entity's children, so that they outlast it.
func (h *Handle) Disown() {
	for h.firstChild != nil {
		h.firstChild.Orphan()
	}
}

// Children visits an entity's children. The loop's body may change anything.
func (w *World) Children(id uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		h := w.Find(id)
		if h == nil {
			return
		}
		for child := h.firstChild; child != nil; {
			visited := child.ID
			if !yield(visited) || h.ID != id {
				return
			}
			if child.ID != visited || child.parent != h {
				child = h.firstChild
			}
			for child != nil && child.ID <= visited {
				child = child.after
			}
		}
	}
}
