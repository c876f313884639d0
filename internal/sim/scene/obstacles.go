package scene

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/occlude"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/level"
)

// Obstacles is the level and those of its bodies that stop one team's Passage, at
// one moment.
type Obstacles struct {
	w       *World
	View    View
	Static  geom.Level
	passage level.Passage
	team    uint8
	all     bool
	// ignored is the body that attacks, or is the projectile.
	ignored ecs.ID
	// passed are ignored too: a projectile has already met them.
	passed []ecs.ID
	// Near is the bodies that the last search found, in order of ID.
	Near []Obstacle
	ids  []ecs.ID
}

// Obstacle is one body.
type Obstacle struct {
	collide.Solid
	ID        ecs.ID
	breakable bool
	// Zone is its Body's, and Ally is true if it is on the team that searched.
	Zone uint16
	Ally bool
	// Was is where it stood a step earlier, for a search that asks.
	Was geom.Pose
}

// Open readies the obstacles of a view, and returns them.
func (o *Obstacles) Open(w *World, at View, static geom.Level, p level.Passage, team uint8) *Obstacles {
	o.w, o.View, o.Static, o.passage, o.team, o.ignored, o.passed, o.Near = w, at, static, p, team, 0, nil, o.Near[:0]
	return o
}

// Raycast returns the first surface within limit metres along a ray. One that starts
// inside a body that is not a mesh passes out of it, as a shot leaves its own shield. For
// Seeing it is stopped after a metre inside, as Sight is in smoke.
func (o *Obstacles) Raycast(ray geom.Ray, limit float32) (level.Contact, bool) {
	first, ok := o.Level().Raycast(ray, limit)
	if ok {
		limit = first.Distance
	}
	found := level.Contact{Contact: first}
	o.Search(collide.Around(ray.Origin, ray.At(min(limit, 1e9))), nil)
	for i := range o.Near {
		if c, hit := o.cast(&o.Near[i], ray, limit); hit && (!ok || c.Distance < limit) {
			found, ok, limit = level.Contact{Contact: c, Body: o.Near[i].ID}, true, c.Distance
		}
	}
	return found, ok
}

func (o *Obstacles) cast(b *Obstacle, ray geom.Ray, limit float32) (geom.Contact, bool) {
	if deep := ray.At(occlude.SmokeDepth); o.passage == level.Seeing && b.Holds(ray.Origin) && b.Holds(deep) {
		return geom.Contact{Distance: occlude.SmokeDepth, Point: deep, Normal: ray.Dir.Scale(-1)}, limit >= occlude.SmokeDepth
	}
	return b.Raycast(ray, limit)
}

// Sweep returns the first surface that a capsule touches as it moves, as geom.Level does.
func (o *Obstacles) Sweep(c geom.Capsule, move geom.Vec3) (level.Contact, bool) {
	o.Search(collide.Swept(c, move), nil)
	return o.sweep(o.Level(), c, move, func(*Obstacle) bool { return true })
}

func (o *Obstacles) sweep(static geom.Level, c geom.Capsule, move geom.Vec3, counts func(*Obstacle) bool) (level.Contact, bool) {
	first, ok := static.Sweep(c, move)
	found := level.Contact{Contact: first}
	for i := range o.Near {
		if b := &o.Near[i]; counts(b) {
			if at, hit := b.Sweep(c, move); hit && (!ok || at.Distance < found.Distance) {
				found, ok = level.Contact{Contact: at, Body: b.ID}, true
			}
		}
	}
	return found, ok
}

// Level returns the part that never moves.
func (o *Obstacles) Level() geom.Level {
	if o.Static == nil {
		return collide.Floor(0)
	}
	return o.Static
}

// Search fills Near with the bodies that reach into a box, or did so on their way
// from an earlier view.
func (o *Obstacles) Search(box geom.Box, earlier *View) {
	o.Near, o.ids = o.Near[:0], o.w.candidates(&o.View, earlier, box, o.ids[:0])
	for _, id := range o.ids {
		body, ok := o.w.Body(&o.View, id)
		if !ok || id == o.ignored || slices.Contains(o.passed, id) || !o.stops(&body) {
			continue
		}
		b := Obstacle{Solid: body.Solid(o.w.rules), ID: id, breakable: body.From.Body.Health > 0, Zone: body.From.Body.Zone, Ally: o.team != 0 && o.team == body.From.Team}
		if b.Was = b.Pose; earlier != nil {
			if old, ok := o.w.Body(earlier, id); ok && old.From.Transform.Teleports == body.From.Transform.Teleports {
				b.Was = old.Pose()
			}
		}
		if collide.Grow(collide.Around(b.Position, b.Was.Position), b.Reach()).Overlaps(box) && (b.Was != b.Pose || b.Bounds().Overlaps(box)) {
			o.Near = append(o.Near, b)
		}
	}
}

// SearchAll is Search for every body that is on, whatever it stops.
func (o *Obstacles) SearchAll(box geom.Box) {
	o.all = true
	o.Search(box, nil)
	o.all = false
}

func (o *Obstacles) stops(b *engine.Body) bool {
	rules := &b.From.Body
	if o.all {
		return !rules.Off
	}
	return o.passage <= level.Seeing && b.Stops([...]components.Blocks{rules.Characters, rules.Attacks, rules.Sight}[o.passage], o.team)
}

// wall returns where along a ray an obstacle stops it, or else the limit. With an
// earlier view, the ray takes the tick in which the bodies come from there, and
// the touch is set.
func (o *Obstacles) wall(ray geom.Ray, limit float32, earlier *View, touch *flight.Touch) (first level.Contact, stopped bool) {
	if earlier == nil {
		first, stopped = o.Raycast(ray, limit)
	} else {
		*touch, stopped = engine.TouchLevel(o.Level(), ray, limit)
		o.Search(collide.Around(ray.Origin, ray.At(limit)), earlier)
		for i := range o.Near {
			b := &o.Near[i]
			if t, hit := engine.TouchBody(&b.Solid, b.Was, ray, limit, o.w.rules.TickRate); hit && (!stopped || t.Share <= touch.Share) {
				*touch, first.Body, stopped = t, b.ID, true
			}
		}
		first.Distance, first.Normal = touch.Share*limit, touch.Normal
	}
	if !stopped {
		first = level.Contact{Contact: geom.Contact{Distance: limit}}
	}
	return first, stopped
}

// Carry returns where a point would be now, had it moved with the body.
func (b *Obstacle) Carry(p geom.Vec3) geom.Vec3 {
	if b.Was == b.Pose {
		return p
	}
	return b.ToWorld(b.Was.ToLocal(p))
}
