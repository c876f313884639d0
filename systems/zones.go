package systems

import (
	"slices"

	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

// zonesAround visits the zones that a living character is inside, in its command's view.
func (c *Character) zonesAround(yield func(*rules.Zone, *scene.Obstacle) bool) {
	const rung = 0.15 // metres from which a ladder can be reached
	o, body := c.mover.Obstacles(&c.w.scratch.zones, level.Walking), c.figure.Body().Capsule(c.Position())
	o.SearchAll(collide.Grow(c.figure.BoxAt(c.Position()), rung))
	for i := range o.Near {
		b, reach := &o.Near[i], body
		// On a client the number comes from the server.
		if b.Zone == 0 || int(b.Zone) > len(c.rules.Zones) || c.rules.Zones[b.Zone-1].Zone == nil {
			continue
		}
		z := &c.rules.Zones[b.Zone-1]
		if z.Tag == level.Ladder {
			reach.Radius += rung
		}
		if _, inside := b.Overlap(reach); inside && (z.For == level.Everyone || b.Ally == (z.For == level.Allies)) && !yield(z, b) {
			return
		}
	}
}

// Zone returns the first zone with some Tag that the character is inside, as its player saw the zone.
func (c *Character) Zone(tag string) (level.Place, bool) {
	for z, b := range c.zonesAround {
		if z.Tag == tag {
			return level.Place{ID: b.ID, Pose: b.Pose, HalfSize: b.Box.Max}, true
		}
	}
	return level.Place{}, false
}

// zoneSystem gives a character the effects of the zones that it is inside, and takes away the endless ones of the rest.
func zoneSystem(w *World) func(*Character) {
	if len(w.rules.Zones) == 0 {
		return nil
	}
	inside := make([]int, 0, 16)
	return func(c *Character) {
		inside = inside[:0]
		for z, b := range c.zonesAround {
			for _, e := range z.Effects {
				if inside = append(inside, e); c.machine().Strength(e) == 0 {
					applyEffect(c, e, w.Source(b.ID), wire.Dose{})
				}
			}
		}
		for _, e := range c.rules.ZoneEffects {
			if !slices.Contains(inside, e) && c.machine().Strength(e) > 0 {
				c.machine().Remove(e)
			}
		}
	}
}
