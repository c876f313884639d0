package motion

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

// A character on a base keeps its place in the base's frame, and Transform.Position
// follows from that: during a command, by the base as its player saw it, and for the
// rest of the tick by the base as it is.

// Held reports whether the controller is off: the character is attached, frozen, or waits for
// its player to see its level or its base.
func (m *Mover) Held() bool {
	return m.Base.Attached || m.Motion.HitStop > 0 || m.Motion.LevelAt != 0 || m.Base.Entity != 0 && !m.anchored
}

// takeBase follows a move. On the ground the base is what is underfoot, and in the air
// it stays for as long as the character is above it. The two trade their velocities.
func (m *Mover) takeBase(t *scene.Terrain) {
	const stands, jumps = 0.05, 64 // metres above a base
	body, feet, mo := m.Body(), m.Transform.Position, m.Motion
	var next ecs.ID
	if mo.Grounded && t != nil {
		if o := t.Underfoot(body, feet, stands, m.Base.Entity); o != nil {
			next = o.ID
		}
	}
	if next == m.Base.Entity {
		return
	}
	if old, ok := m.w.Body(&m.now, m.Base.Entity); ok {
		solid := &m.w.solid
		if *solid = old.Solid(m.w.rules); !mo.Grounded && old.ID != m.crushedBy {
			if _, above := walk.Below(solid, body, feet, jumps); above {
				return
			}
		}
		mo.Velocity = mo.Velocity.Add(old.Velocity(m.w.rules, solid.ToLocal(feet)))
	}
	*m.Base = components.Base{Entity: next}
	if taken, ok := m.w.Body(&m.now, next); ok {
		m.anchor, m.anchored = taken.Pose(), true
		mo.Velocity = mo.Velocity.Sub(taken.Velocity(m.w.rules, m.anchor.ToLocal(feet)))
	}
	if mo.Grounded {
		mo.Velocity.Y = 0
	}
}

// followWrites follows what a game's server code has written to a rider's position.
func (m *Mover) followWrites() {
	if by := m.Transform.Position.Sub(m.placed); m.Base.Entity != 0 && m.w.core.Server && by.Len() > walk.Rest {
		m.Base.Position, m.placed, m.displaced = m.Base.Position.Add(m.anchor.Unturn(by)), m.Transform.Position, true
	}
}

// findBase makes the body under a character that the server has put somewhere its base.
// Its player sees that body elsewhere, and would miss it.
func (m *Mover) findBase() {
	const within = 2 // metres
	w := m.w
	body, feet, t := m.Body(), m.Transform.Position, &w.terrain
	t.StillOnly, t.Except = false, 0
	t.Open(w.World, w.Present(), w.Level().Static, level.Walking, m.Identity.Team).Search(collide.Grow(m.BoxAt(feet), within), nil)
	if o := t.Underfoot(body, feet, within, 0); o != nil {
		m.anchor, m.placed, m.displaced = o.Pose, feet, true
		*m.Base = components.Base{Entity: o.ID, Position: o.ToLocal(feet)}
	}
}

// BodyUnder returns the body that it stands on or is attached to, in the frame in which its
// command's view has that.
func (m *Mover) BodyUnder() (geom.Pose, bool) {
	_, onBody := m.w.Body(&m.now, m.Base.Entity)
	return m.anchor, m.anchored && onBody
}
