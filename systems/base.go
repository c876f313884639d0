package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/walk"
)

// A character on a base keeps its place in the base's frame, and Transform.Position
// follows from that: during a command, by the base as its player saw it, and for the
// rest of the tick by the base as it is.

// Base returns what the character stands on or is attached to, or zero.
func (c *Character) Base() ecs.ID { return c.base.Entity }

// held reports whether the controller is off: the character is attached, or waits for
// its player to see its level or its base.
func (c *Character) held() bool {
	return c.base.Attached || c.motion.LevelAt != 0 || c.base.Entity != 0 && !c.anchored
}

// takeBase follows a move. On the ground the base is what is underfoot, and in the air
// it stays for as long as the character is above it. The two trade their velocities.
func (c *Character) takeBase(t *terrain) {
	const stands, jumps = 0.05, 64 // metres above a base
	body, feet, m := c.kind.Body(c.transform.Stance), c.transform.Position, c.motion
	var next ecs.ID
	if m.Grounded && t != nil {
		if o := t.underfoot(body, feet, stands, c.base.Entity); o != nil {
			next = o.id
		}
	}
	if next == c.base.Entity {
		return
	}
	if old, ok := c.w.body(&c.outlook, c.base.Entity); ok {
		solid := &c.w.scratch.solid
		if *solid = old.Solid(c.w.rules); !m.Grounded && old.ID != c.crushedBy {
			if _, above := walk.Below(solid, body, feet, jumps); above {
				return
			}
		}
		m.Velocity = m.Velocity.Add(old.Velocity(c.w.rules, solid.ToLocal(feet)))
	}
	*c.base = components.Base{Entity: next}
	if taken, ok := c.w.body(&c.outlook, next); ok {
		c.anchor, c.anchored = taken.Pose(), true
		m.Velocity = m.Velocity.Sub(taken.Velocity(c.w.rules, c.anchor.ToLocal(feet)))
	}
	if m.Grounded {
		m.Velocity.Y = 0
	}
}

// keepPlace ends a command.
func (c *Character) keepPlace() {
	if c.base.Entity == 0 {
		return
	}
	if c.placed = c.transform.Position; c.anchored && !c.base.Attached {
		c.base.Position = c.anchor.ToLocal(c.placed)
	}
}

// heed follows what a game's server code has written to a rider's position.
func (c *Character) heed() {
	if by := c.transform.Position.Sub(c.placed); c.base.Entity != 0 && c.w.core.Server && by.Len() > walk.Rest {
		c.base.Position, c.placed, c.displaced = c.base.Position.Add(c.anchor.Unturn(by)), c.transform.Position, true
	}
}

// alight makes the body under a character that the server has put somewhere its base.
// Its player sees that body elsewhere, and would miss it.
func (c *Character) alight() {
	const within = 2 // metres
	w := c.w
	if !w.core.Server || len(w.pass.characters) > 0 || w.bodies.live.Count() == 0 {
		return
	}
	body, feet, t := c.kind.Body(c.transform.Stance), c.transform.Position, &w.scratch.terrain
	t.stillOnly, t.except = false, 0
	t.open(outlook{sight: &w.bodies.present}, w.Level(), Walking, c.identity.Team).search(collide.Grow(c.boxAt(feet), within), nil)
	if o := t.underfoot(body, feet, within, 0); o != nil {
		c.anchor, c.placed, c.displaced = o.Pose, feet, true
		*c.base = components.Base{Entity: o.id, Position: o.ToLocal(feet)}
	}
}
