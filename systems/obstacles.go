package systems

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/occlude"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// Passage is what a body may stand in the way of.
type Passage uint8

// Each has its rule in components.Body.
const (
	Walking Passage = iota
	Attacking
	Seeing
)

// Obstacles is the level and those of its bodies that stop one team's Passage, at
// one moment. It is good until Obstacles is next called in this world.
type Obstacles struct {
	w *World
	outlook
	static  geom.Level
	passage Passage
	team    uint8
	// ignored is the body that attacks, or is the projectile.
	ignored ecs.ID
	// passed are ignored too: a projectile has already met them.
	passed []ecs.ID
	// near is the bodies that the last search found, in order of ID.
	near []obstacle
	ids  []ecs.ID
}

type obstacle struct {
	collide.Solid
	id        ecs.ID
	breakable bool
	// was is where it stood a step earlier, for a search that asks.
	was collide.Pose
}

// Contact is where a ray or a capsule meets the level, or one of its bodies.
type Contact struct {
	geom.Contact
	// Body is zero for the part of the level that never moves.
	Body ecs.ID
}

// Obstacles returns them as they stand now. It is for server systems. Each test looks
// at every body once.
func (w *World) Obstacles(p Passage, team uint8) *Obstacles {
	return w.scratch.query.open(outlook{sight: &w.bodies.present}, w.Level(), p, team)
}

// Obstacles returns them as they stood in the view of the character's latest command,
// for its team. It is for predicted code, and gives the same answers on both sides.
func (c *Character) Obstacles(p Passage) *Obstacles { return c.obstacles(&c.w.scratch.query, p) }

func (c *Character) obstacles(o *Obstacles, p Passage) *Obstacles {
	at := c.outlook
	if at.sight == nil {
		at = c.w.outlookAt(c.w.bodies.tick)
	}
	return o.open(at, c.w.rules.Level(c.motion.Level).Static, p, c.identity.Team)
}

func (o *Obstacles) open(at outlook, static geom.Level, p Passage, team uint8) *Obstacles {
	o.outlook, o.static, o.passage, o.team, o.ignored, o.passed, o.near = at, static, p, team, 0, nil, o.near[:0]
	return o
}

// Raycast returns the first surface within limit metres along a ray. One that starts
// inside a body that is not a mesh passes out of it, as a shot leaves its own shield. For
// Seeing it is stopped after a metre inside, as Sight is in smoke.
func (o *Obstacles) Raycast(ray geom.Ray, limit float32) (Contact, bool) {
	first, ok := o.level().Raycast(ray, limit)
	if ok {
		limit = first.Distance
	}
	found := Contact{Contact: first}
	o.search(collide.Around(ray.Origin, ray.At(min(limit, 1e9))), nil)
	for i := range o.near {
		if c, hit := o.cast(&o.near[i], ray, limit); hit && (!ok || c.Distance < limit) {
			found, ok, limit = Contact{c, o.near[i].id}, true, c.Distance
		}
	}
	return found, ok
}

func (o *Obstacles) cast(b *obstacle, ray geom.Ray, limit float32) (geom.Contact, bool) {
	if deep := ray.At(occlude.SmokeDepth); o.passage == Seeing && b.Holds(ray.Origin) && b.Holds(deep) {
		return geom.Contact{Distance: occlude.SmokeDepth, Point: deep, Normal: ray.Dir.Scale(-1)}, limit >= occlude.SmokeDepth
	}
	return b.Raycast(ray, limit)
}

// Sweep returns the first surface that a capsule touches as it moves, as geom.Level does.
func (o *Obstacles) Sweep(c geom.Capsule, move geom.Vec3) (Contact, bool) {
	o.search(collide.Swept(c, move), nil)
	return o.sweep(o.level(), c, move, func(*obstacle) bool { return true })
}

func (o *Obstacles) sweep(static geom.Level, c geom.Capsule, move geom.Vec3, counts func(*obstacle) bool) (Contact, bool) {
	first, ok := static.Sweep(c, move)
	found := Contact{Contact: first}
	for i := range o.near {
		if b := &o.near[i]; counts(b) {
			if at, hit := b.Sweep(c, move); hit && (!ok || at.Distance < found.Distance) {
				found, ok = Contact{at, b.id}, true
			}
		}
	}
	return found, ok
}

// level returns the part that never moves.
func (o *Obstacles) level() geom.Level {
	if o.static == nil {
		return collide.Floor(0)
	}
	return o.static
}

// search fills near with the bodies that reach into a box, or did so on their way
// from an earlier outlook.
func (o *Obstacles) search(box geom.Box, earlier *outlook) {
	o.near, o.ids = o.near[:0], o.w.bodies.candidates(o.sight, box, o.ids[:0])
	for _, id := range o.ids {
		body, ok := o.w.body(&o.outlook, id)
		if !ok || id == o.ignored || slices.Contains(o.passed, id) || !o.stops(&body) {
			continue
		}
		b := obstacle{Solid: body.Solid(o.w.rules), id: id, breakable: body.From.Body.Health > 0}
		if b.was = b.Pose; earlier != nil {
			if old, ok := o.w.body(earlier, id); ok && old.From.Transform.Teleports == body.From.Transform.Teleports {
				b.was = old.Pose()
			}
		}
		if collide.Grow(collide.Around(b.Position, b.was.Position), b.Reach()).Overlaps(box) && (b.was != b.Pose || b.Bounds().Overlaps(box)) {
			o.near = append(o.near, b)
		}
	}
}

func (o *Obstacles) stops(b *engine.Body) bool {
	rules := &b.From.Body
	return o.passage <= Seeing && b.Stops([...]components.Blocks{rules.Characters, rules.Attacks, rules.Sight}[o.passage], o.team)
}

// body returns one as an outlook has it. A player gains nothing by an older one than
// the cap allows, nor by never having been sent one.
func (w *World) body(o *outlook, id ecs.ID) (engine.Body, bool) {
	if o.sight == nil { // there were none to look at
		return engine.Body{}, false
	}
	b, ok := o.sight.Body(&o.view, id)
	if !o.capped || ok && history.Since(b.At.Tick, o.oldest) >= 0 {
		return b, ok
	}
	// One that is new may be on its way, and in a view with a gap it may have been lost.
	tick := w.rules.TickOf(o.view.From)
	if !ok && history.Since(tick, o.oldest) >= 0 {
		if _, known := w.bodies.at(id, tick-uint32(engine.MaxEntityDelay*w.rules.SendEvery)); !known {
			return b, false
		}
		return w.bodies.at(id, tick)
	}
	return w.bodies.at(id, o.oldest)
}

// wall returns where along a ray an obstacle stops it, or else the limit. With an
// earlier outlook, the ray takes the tick in which the bodies come from there, and
// the touch is set.
func (o *Obstacles) wall(ray geom.Ray, limit float32, earlier *outlook, touch *engine.Touch) (first Contact, stopped bool) {
	if earlier == nil {
		first, stopped = o.Raycast(ray, limit)
	} else {
		*touch, stopped = engine.TouchLevel(o.level(), ray, limit)
		o.search(collide.Around(ray.Origin, ray.At(limit)), earlier)
		for i := range o.near {
			b := &o.near[i]
			if t, hit := engine.TouchBody(&b.Solid, b.was, ray, limit, o.w.rules.TickRate); hit && (!stopped || t.Share <= touch.Share) {
				*touch, first.Body, stopped = t, b.id, true
			}
		}
		first.Distance, first.Normal = touch.Share*limit, touch.Normal
	}
	if !stopped {
		first = Contact{Contact: geom.Contact{Distance: limit}}
	}
	return first, stopped
}

// carry returns where a point would be now, had it moved with the body.
func (b *obstacle) carry(p geom.Vec3) geom.Vec3 {
	if b.was == b.Pose {
		return p
	}
	return b.ToWorld(b.was.ToLocal(p))
}
