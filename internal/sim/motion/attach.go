package motion

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Attach seats the character on a base that has been checked.
func (m *Mover) Attach(base components.Base) {
	if !m.Base.Attached {
		m.clear = m.Transform.Position
	}
	base.Teleports = m.w.teleportsOf(base.Entity)
	*m.Base, m.carrier, m.w.ridden = base, m.w.Ref(base.Entity), true
	m.stop()
	m.Motion.Grounded = true
}

// Detach is systems.Character.Detach, for one that is attached.
func (m *Mover) Detach() {
	under, at := m.Base.Entity, m.clear
	m.stop()
	for range engine.MaxStack {
		if carrier := m.w.mover(under); carrier != nil && !carrier.Life.Dead {
			m.Motion.Velocity, under = m.Motion.Velocity.Add(carrier.Motion.Velocity), carrier.Base.Entity
		}
	}
	*m.Base, m.Transform.Position, m.placed = components.Base{}, at, at
	if body, ok := m.w.BodyAt(under, m.w.Recorded); ok {
		m.anchor, m.displaced = body.Pose(), true
		*m.Base = components.Base{Entity: under, Position: m.anchor.ToLocal(at)}
	}
}

// Drop lets go of what the game has based on a life that is ending, such as a flag. A
// components.Base has no room for a Ref, and the game may write one at any time. A child of
// the character belongs to all of its lives, and stays.
func (m *Mover) Drop() {
	if !m.w.core.Server {
		return
	}
	for e := range m.w.carried.All() {
		if e.base.Entity == m.ID && (e.parent == nil || e.parent.ID != m.ID) {
			*e.base = components.Base{}
		}
	}
}

// teleportsOf returns the count of a carrier, plus those of all that it is attached to.
func (w *World) teleportsOf(carrier ecs.ID) uint8 {
	n := engine.Component[components.Transform](w.core, carrier, rules.Transform).Teleports
	if m := w.mover(carrier); m != nil && m.Base.Attached && w.Lasts(m.carrier) {
		n += w.teleportsOf(m.Base.Entity)
	}
	return n
}

// Carries reports whether an entity is another or lies under it, or the stack is full.
func (w *World) Carries(under, id ecs.ID) bool {
	for range engine.MaxStack {
		base := engine.Component[components.Base](w.core, id, rules.Base)
		if id == under || base == nil || base.Entity == 0 {
			return id == under
		}
		id = base.Entity
	}
	return true
}

// Overloaded reports, as a mistake too, whether a base has no room for what rides on it.
func (w *World) Overloaded(base ecs.ID) bool {
	full := base != 0 && w.Carries(0, base)
	if full {
		w.core.Caller().Mistake("it stacked over %d bases on each other, or made a loop of them, at entity %d", engine.MaxStack, base)
	}
	return full
}
