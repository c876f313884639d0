package actor

import (
	"slices"

	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

// zonesAround visits the zones that a living actor is inside, in its command's view.
func (a *Actor) zonesAround(yield func(*rules.Zone, *scene.Obstacle) bool) {
	const rung = 0.15 // metres from which a ladder can be reached
	o, body := a.Mover.Obstacles(&a.w.around, level.Walking), a.Figure.Body().Capsule(a.Position())
	o.SearchAll(collide.Grow(a.Figure.BoxAt(a.Position()), rung))
	for i := range o.Near {
		b, reach := &o.Near[i], body
		// On a client the number comes from the server.
		if b.Zone == 0 || int(b.Zone) > len(a.Rules.Zones) || a.Rules.Zones[b.Zone-1].Zone == nil {
			continue
		}
		z := &a.Rules.Zones[b.Zone-1]
		if z.Tag == level.Ladder {
			reach.Radius += rung
		}
		if _, inside := b.Overlap(reach); inside && (z.For == level.Everyone || b.Ally == (z.For == level.Allies)) && !yield(z, b) {
			return
		}
	}
}

// Zone returns the first of those with some Tag.
func (a *Actor) Zone(tag string) (level.Place, bool) {
	for z, b := range a.zonesAround {
		if z.Tag == tag {
			return level.Place{ID: b.ID, Pose: b.Pose, HalfSize: b.Box.Max}, true
		}
	}
	return level.Place{}, false
}

// MeetZones gives the actor the effects of the zones that it is inside, and takes away the endless ones that the rest gave.
func (a *Actor) MeetZones() {
	w := a.w
	w.inside = w.inside[:0]
	for z, b := range a.zonesAround {
		for _, e := range z.Effects {
			if w.inside = append(w.inside, e); a.Machine().Strength(e) == 0 && a.ApplyEffect(e, w.Source(b.ID), wire.Dose{}) {
				a.Machine().EnterZone(e)
			}
		}
	}
	for _, e := range a.Rules.ZoneEffects {
		if !slices.Contains(w.inside, e) {
			a.Machine().LeaveZone(e)
		}
	}
}
