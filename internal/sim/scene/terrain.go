package scene

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/walk"
)

// Terrain is what a search has found, as the controller walks in it.
type Terrain struct {
	Obstacles
	// StillOnly leaves out the bodies that have moved, and Except is left out too.
	StillOnly bool
	Except    ecs.ID
}

func (t *Terrain) counts(b *Obstacle) bool {
	return b.ID != t.Except && (!t.StillOnly || b.Was == b.Pose)
}

// Sweep implements geom.Level.
func (t *Terrain) Sweep(c geom.Capsule, move geom.Vec3) (geom.Contact, bool) {
	found, ok := t.sweep(Ground(t.Static), c, move, t.counts)
	return found.Contact, ok
}

// Raycast implements geom.Level.
func (t *Terrain) Raycast(ray geom.Ray, limit float32) (geom.Contact, bool) {
	found, ok := Ground(t.Static).Raycast(ray, limit)
	for i := range t.Near {
		if c, hit := t.Near[i].Raycast(ray, limit); hit && t.counts(&t.Near[i]) && (!ok || c.Distance < found.Distance) {
			found, ok = c, true
		}
	}
	return found, ok
}

// Ground returns a level, or for nil a floor on which feet rest at zero.
func Ground(static geom.Level) geom.Level {
	if static == nil {
		return collide.Floor(-walk.Rest)
	}
	return static
}

// Underfoot returns the body that stands nearest below some feet, within a limit, or
// nil if that is the level. Of two that are flush, a body wins, and the held one first.
func (t *Terrain) Underfoot(b walk.Body, feet geom.Vec3, limit float32, held ecs.ID) (found *Obstacle) {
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
	least := min(depth(Ground(t.Static))+flush, 2*limit+flush)
	for i := range t.Near {
		if o := &t.Near[i]; t.counts(o) {
			d := depth(&o.Solid)
			if o.ID == held {
				d -= flush
			}
			if d < least {
				found, least = o, d
			}
		}
	}
	return found
}
