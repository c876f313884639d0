package motion

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Attach is systems.Character.Attach, on the server.
func (m *Mover) Attach(to ecs.ID, socket string, offset geom.Vec3) bool {
	w, base := m.w, components.Base{Entity: to, Position: offset, Attached: true}
	carrier := w.Figure(to)
	if _, isBody := w.Live.Get(to); !w.Lasts(w.Ref(to)) || w.overloaded(to) || w.carries(m.ID, to) {
		return false
	} else if carrier == nil && !isBody {
		w.core.Caller().Mistake("it attached a character to entity %d, which is neither a body nor a character", to)
		return false
	}
	if socket != "" {
		var names []string
		if carrier != nil && carrier.Kind.Rig != nil {
			for i, s := range carrier.Kind.Rig.Sockets() {
				if names = append(names, s.Name); s.Name == socket {
					base.Socket = uint8(i + 1)
				}
			}
		}
		if base.Socket == 0 {
			w.core.Caller().Mistake("it attached a character to the socket %q, which its carrier lacks%s", socket, spell.Hint(socket, names))
			return false
		}
	}
	if !m.Base.Attached {
		m.clear = m.Transform.Position
	}
	base.Teleports, m.carrier, w.ridden = w.teleportsOf(to), w.Ref(to), true
	m.seat(base)
	return true
}

func (m *Mover) seat(on components.Base) {
	m.stop()
	*m.Base, m.Motion.Grounded = on, true
}

// Grab has a character or a body carry it for some commands, on both sides. It stays in a seat
// that the game has given it.
func (m *Mover) Grab(by ecs.ID, offset geom.Vec3, commands uint16) {
	w, frozen := m.w, m.Motion.HitStop
	place := engine.Component[components.Transform](w.core, by, rules.Transform)
	if _, isBody := w.Live.Get(by); place == nil || by == m.ID || m.Base.Attached && m.Motion.GrabbedFor == 0 {
		return
	} else if !w.core.Server {
		m.seat(components.Base{Entity: by, Position: offset, Attached: true})
	} else if w.Figure(by) == nil && !isBody || !m.Attach(by, "", offset) {
		return
	}
	m.Motion.GrabbedFor, m.Motion.HitStop, m.anchored = commands, frozen, false
	m.Base.Teleports = place.Teleports
}

// hold counts a command of a grab, and lets go in the last, or in the first that sees the
// attacker fallen. A wall shortens the grip.
func (m *Mover) hold(fallen bool) {
	if m.anchored {
		if at := m.shifted(m.anchor.Position, m.Transform.Position); at.Sub(m.Transform.Position).Len() > scrape {
			m.Transform.Position, m.Base.Position = at, m.anchor.ToLocal(at)
		}
	}
	if m.Motion.GrabbedFor--; m.Motion.GrabbedFor == 0 || fallen {
		*m.Base, m.Motion.GrabbedFor, m.Motion.Grounded, m.anchored = components.Base{}, 0, false, false
	}
}

// awaitsFall reports whether it is a player in the grip of one whose death it has yet to see.
func (m *Mover) awaitsFall() bool {
	carrier := m.w.Figure(m.carrier.Entity)
	return m.Records != nil && m.Motion.GrabbedFor > 0 && carrier != nil && carrier.Lives == m.carrier.Life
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
		n += m.baseTeleports()
	}
	return n
}

// baseTeleports returns the count for its Base. A grab's is the attacker's own, so that the
// victim is not corrected as the attacker is picked up or set down.
func (m *Mover) baseTeleports() uint8 {
	if m.Motion.GrabbedFor > 0 {
		return engine.Component[components.Transform](m.w.core, m.Base.Entity, rules.Transform).Teleports
	}
	return m.w.teleportsOf(m.Base.Entity)
}

// carries reports whether an entity is another or lies under it, or the stack is full.
func (w *World) carries(under, id ecs.ID) bool {
	for range engine.MaxStack {
		base := engine.Component[components.Base](w.core, id, rules.Base)
		if id == under || base == nil || base.Entity == 0 {
			return id == under
		}
		id = base.Entity
	}
	return true
}

// overloaded reports, as a mistake too, whether a base has no room for what rides on it.
func (w *World) overloaded(base ecs.ID) bool {
	full := base != 0 && w.carries(0, base)
	if full {
		w.core.Caller().Mistake("it stacked over %d bases on each other, or made a loop of them, at entity %d", engine.MaxStack, base)
	}
	return full
}
