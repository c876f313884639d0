package systems

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

// Passage is what a body may stand in the way of, and Contact is where something meets one.
type (
	Passage = level.Passage
	Contact = level.Contact
)

// The passages.
const Walking, Attacking, Seeing = level.Walking, level.Attacking, level.Seeing

// Obstacles is the level and those of its bodies that stop one team's Passage, at
// one moment. It is good until Obstacles is next called in this world.
type Obstacles struct{ tests scene.Obstacles }

// Obstacles returns them as they stand now. It is for server systems. Each test looks
// at every body once.
func (w *World) Obstacles(p Passage, team uint8) *Obstacles {
	w.scratch.query.tests.Open(w.scene, w.scene.Present(), w.Level(), p, team)
	return &w.scratch.query
}

// Obstacles returns them as they stood in the view of the character's latest command,
// for its team. It is for predicted code, and gives the same answers on both sides.
func (c *Character) Obstacles(p Passage) *Obstacles {
	c.mover.Obstacles(&c.w.scratch.query.tests, p)
	return &c.w.scratch.query
}

// Raycast returns the first surface within limit metres along a ray. One that starts
// inside a body that is not a mesh passes out of it, as a shot leaves its own shield. For
// Seeing it is stopped after a metre inside, as Sight is in smoke.
func (o *Obstacles) Raycast(ray geom.Ray, limit float32) (Contact, bool) {
	return o.tests.Raycast(ray, limit)
}

// Sweep returns the first surface that a capsule touches as it moves, as geom.Level does.
func (o *Obstacles) Sweep(c geom.Capsule, move geom.Vec3) (Contact, bool) {
	return o.tests.Sweep(c, move)
}

// Near appends, in order of ID, the entities whose Transform lies in a box, and
// the characters whose bodies reach into it. It is for server systems. A system's
// first call in a tick indexes every entity, and later ones cost only what they
// find; they may miss one that the system has spawned or moved since.
func (w *World) Near(box geom.Box, out []ecs.ID) []ecs.ID { return w.scene.Near(box, out) }

// Zone returns the first zone with some Tag that the character is inside, as its player saw the zone.
func (c *Character) Zone(tag string) (level.Place, bool) { return c.actor.Zone(tag) }
