package systems

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/walk"
)

// terrain is what a search has found, as the controller walks in it.
type terrain struct {
	Obstacles
	// stillOnly leaves out the bodies that have moved, and except is left out too.
	stillOnly bool
	except    ecs.ID
}

func (t *terrain) counts(b *obstacle) bool {
	return b.id != t.except && (!t.stillOnly || b.was == b.Pose)
}

// Sweep implements geom.Level.
func (t *terrain) Sweep(c geom.Capsule, move geom.Vec3) (geom.Contact, bool) {
	found, ok := t.sweep(ground(t.static), c, move, t.counts)
	return found.Contact, ok
}

// Raycast implements geom.Level.
func (t *terrain) Raycast(ray geom.Ray, limit float32) (geom.Contact, bool) {
	found, ok := ground(t.static).Raycast(ray, limit)
	for i := range t.near {
		if c, hit := t.near[i].Raycast(ray, limit); hit && t.counts(&t.near[i]) && (!ok || c.Distance < found.Distance) {
			found, ok = c, true
		}
	}
	return found, ok
}

// ground returns a level, or for nil a floor on which feet rest at zero.
func ground(static geom.Level) geom.Level {
	if static == nil {
		return collide.Floor(-walk.Rest)
	}
	return static
}

// terrain returns the bodies that stop the character within a box, or did so since an
// earlier outlook.
func (c *Character) terrain(box geom.Box, earlier *outlook) *terrain {
	t := &c.w.scratch.terrain
	t.stillOnly, t.except = false, c.crushedBy
	c.obstacles(&t.Obstacles, Walking).search(box, earlier)
	return t
}

// surroundings returns what the character could walk into within a distance, and the
// bodies among that, or nil. Where there are none it is the level as the game gave it.
func (c *Character) surroundings(distance float32) (geom.Level, *terrain) {
	if c.w.bodies.any() {
		if t := c.terrain(collide.Grow(c.boxAt(c.transform.Position), distance), nil); len(t.near) > 0 {
			return t, t
		}
	}
	return c.w.rules.Level(c.motion.Level).Static, nil
}

// underfoot returns the body that stands nearest below some feet, within a limit, or
// nil if that is the level. Of two that are flush, a body wins, and the held one first.
func (t *terrain) underfoot(b walk.Body, feet geom.Vec3, limit float32, held ecs.ID) (found *obstacle) {
	const flush = 0.002
	depth := func(level geom.Level) float32 {
		c, ok := walk.Below(level, b, feet, limit)
		if !ok {
			return 3 * limit
		} else if c.Normal.Y < b.MinGroundY { // an edge or a wall counts only where nothing else does
			return c.Distance + limit
		}
		return c.Distance
	}
	least := min(depth(ground(t.static))+flush, 2*limit+flush)
	for i := range t.near {
		if o := &t.near[i]; t.counts(o) {
			d := depth(&o.Solid)
			if o.id == held {
				d -= flush
			}
			if d < least {
				found, least = o, d
			}
		}
	}
	return found
}
