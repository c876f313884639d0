package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// crushDepth is how far into a body a character may be left before it counts as crushed.
const crushDepth = 0.05

// riding is a character's dealings with bodies, in the command in progress. None of it
// is state: each command finds it again from its own view, and that of the one before.
type riding struct {
	outlook, earlier outlook
	// anchor is the frame of its Base, if anchored is true.
	anchor   collide.Pose
	anchored bool
	// crushedBy passes through it.
	crushedBy ecs.ID
	// shoved is how far the bodies have pushed it, if it has no base.
	shoved geom.Vec3
	// On a server, placed is where the framework last put it, and clear is as near to
	// where it is attached as the level has let it come.
	placed, clear geom.Vec3
	// displaced is true once the server has put it somewhere on a base as that is now. In
	// its last command's view, that place may be anywhere.
	displaced bool
}

// ridingSystem brings a character to where the bodies have taken it since its last
// command's view: its base carries it, and others push it.
func ridingSystem(*World) func(*Character) { return ride }

func ride(c *Character) {
	if !c.w.bodies.any() && c.base.Entity == 0 && c.motion.LevelAt == 0 {
		if c.outlook.sight != nil {
			c.riding = riding{}
		}
		return
	}
	if !c.base.Attached {
		c.heed()
	}
	continuous := c.look()
	c.anchored, c.crushedBy, c.shoved = false, 0, geom.Vec3{}
	if m := c.motion; m.LevelAt != 0 && history.Since(c.outlook.view.Claimed.Tick, m.LevelAt) >= 0 {
		m.LevelAt = 0
	}
	switch {
	case c.motion.LevelAt != 0:
	case c.base.Attached:
		scene := &c.w.scratch.scene
		scene.Sight, scene.View = c.outlook.sight, c.outlook.view
		if c.anchor, c.anchored = scene.Anchor(c.base); c.anchored {
			c.transform.Position = c.anchor.ToWorld(c.base.Position)
		}
	default:
		c.meetBodies(continuous)
	}
	c.started.Position = c.transform.Position
}

// meetBodies has a character that is not attached carried and pushed.
func (c *Character) meetBodies(continuous bool) {
	stood := c.base.Entity != 0
	from, to, ok := c.carried(continuous)
	if !ok {
		return
	}
	mark := len(c.w.bodies.crushes)
	at := c.pushed(from, to, continuous)
	if c.w.core.Server && continuous && (c.anchored || !stood) {
		at = c.sweepSkipped(from, at, mark)
	}
	if c.transform.Position = at; !stood {
		c.shoved = at.Sub(from)
	}
	if c.crushedBy != 0 {
		c.motion.Velocity.Y = 0
	}
}

// look takes the command's outlook, and reports whether it follows on from the last.
func (c *Character) look() (continuous bool) {
	core := c.w.core
	if c.earlier = c.outlook; !core.Server {
		if c.earlier = (outlook{}); core.Predicting.Last != nil {
			last := engine.ViewOf(c.w.rules, core.Predicting.Last)
			c.earlier = c.outlookOf(&last, 0)
		}
	}
	c.outlook = c.outlookOf(&c.view, core.BodyCap)
	// After a stall the view falls back from the present, and no body has gone that way.
	if continuous = c.earlier.sight != nil && (!c.earlier.view.Blind || c.view.Blind) && !c.displaced; !continuous {
		c.earlier = c.outlook
	}
	c.displaced = false
	return continuous
}

// carried returns where the character stood in the last view, and where its base has it
// in this one. It has to wait for a base that its player has yet to see.
func (c *Character) carried(continuous bool) (from, to geom.Vec3, ok bool) {
	from = c.transform.Position
	if c.base.Entity == 0 {
		return from, from, true
	}
	was, had := c.w.body(&c.earlier, c.base.Entity)
	is, has := c.w.body(&c.outlook, c.base.Entity)
	if had && continuous {
		from = was.Pose().ToWorld(c.base.Position)
	}
	switch {
	case !had && !has:
		return from, from, false
	case has && is.Stops(is.From.Body.Characters, c.identity.Team) && (!had || was.From.Transform.Teleports == is.From.Transform.Teleports):
		c.anchor, c.anchored = is.Pose(), true
		return from, c.anchor.ToWorld(c.base.Position), true
	case !had:
		was = is
	}
	to = was.Pose().ToWorld(c.base.Position)
	c.motion.Velocity, c.motion.Grounded = c.motion.Velocity.Add(was.Velocity(c.w.rules, c.base.Position)), false
	*c.base = components.Base{}
	return from, to, true
}

// pushed returns where a character ends that is carried from one place to another while
// the bodies move. Only the level is never passed: a body that leaves it no room is.
func (c *Character) pushed(from, to geom.Vec3, continuous bool) geom.Vec3 {
	body := c.kind.Body(c.transform.Stance)
	t := c.terrain(collide.Grow(collide.Union(c.boxAt(from), c.boxAt(to)), body.Radius), &c.earlier)
	if len(t.near) == 0 && from == to {
		return to
	}
	t.stillOnly = true
	var at geom.Vec3
	if continuous {
		at = walk.Shift(t, body, from, to)
	} else {
		at = walk.Shift(ground(t.static), body, from, to)
	}
	// Each body is swept as the character sees it, so that none is too thin or too fast.
	for i := range t.near {
		if o := &t.near[i]; o.was != o.Pose {
			start := o.carry(from)
			want := walk.Shift(&o.Solid, body, start, at)
			if at = walk.Shove(t, body, at, want); at.Sub(want).Len() > crushDepth && at.Sub(walk.Shift(&o.Solid, body, start, at)).Len() > crushDepth {
				c.crush(o.id)
			}
		}
	}
	return c.freed(t, body, at)
}

// crush lets a body pass through the character, and has a server report that.
func (c *Character) crush(body ecs.ID) {
	if c.crushedBy = body; c.w.core.Server {
		c.w.bodies.crushes = append(c.w.bodies.crushes, crush{c.ref(), body})
	}
}

// freed moves a character out of the bodies that it is in, as far as the level lets it.
func (c *Character) freed(t *terrain, body walk.Body, at geom.Vec3) geom.Vec3 {
	const rounds = 3
	for round, inside := 0, true; inside && round <= rounds; round++ {
		inside = false
		for i := range t.near {
			out, ok := t.near[i].Overlap(body.Capsule(at))
			if ok && round < rounds {
				at, inside = walk.Shove(t, body, at, at.Add(out.Normal.Scale(out.Distance+walk.Rest))), true
			} else if ok && out.Distance > crushDepth {
				c.crush(t.near[i].id)
			}
		}
	}
	return at
}
