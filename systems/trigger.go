package systems

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// contact is a character inside a trigger.
type contact struct {
	trigger   ecs.ID
	character *Character
}

// OnTrigger adds a hook for living characters that enter and leave entities
// with a components.Trigger and a components.Transform. Each entry gets one
// leave, also when the character dies or either of the two is despawned. It
// runs in the resolve stage, leaves first.
func (w *World) OnTrigger(f func(trigger ecs.ID, c *Character, entered bool)) { w.onTrigger.add(w, f) }

func (w *World) crossTriggers() {
	if len(w.onTrigger) == 0 {
		return
	}
	was, is := w.inside[0], w.inside[1][:0]
	w.bodies = w.bodies[:0]
	for c := range w.Characters() {
		if c.Alive() {
			w.bodies = append(w.bodies, body{c.box(), c})
		}
	}
	const needs = 1<<rules.Trigger | 1<<rules.Transform
	for _, e := range w.core.Store.Entities {
		if e.Mask&needs != needs {
			continue
		}
		id := ecs.ID(e.ID)
		center := engine.Component[components.Transform](w.core, id, rules.Transform).Position
		half := engine.Component[components.Trigger](w.core, id, rules.Trigger).HalfSize
		box := geom.Box{Min: center.Sub(half), Max: center.Add(half)}
		for i := range w.bodies {
			if b := &w.bodies[i]; b.Min.X <= box.Max.X && b.Max.X >= box.Min.X && box.Overlaps(b.Box) {
				is = append(is, contact{id, b.character})
			}
		}
	}
	w.inside = [2][]contact{is, was}
	w.reportContacts(was, is, false)
	w.reportContacts(is, was, true)
}

// body is a living character and its box.
type body struct {
	geom.Box
	character *Character
}

// box is around the character's body and its last step, so that a dash does not
// skip a thin trigger.
func (c *Character) box() geom.Box {
	b, to := c.kind.Body(c.transform.Stance), c.transform.Position
	from := to.Sub(c.motion.Step)
	return geom.Box{
		Min: geom.Vec3{X: min(from.X, to.X) - b.Radius, Y: min(from.Y, to.Y), Z: min(from.Z, to.Z) - b.Radius},
		Max: geom.Vec3{X: max(from.X, to.X) + b.Radius, Y: max(from.Y, to.Y) + b.Height, Z: max(from.Z, to.Z) + b.Radius},
	}
}

func (w *World) reportContacts(these, except []contact, entered bool) {
	for i, k := range these {
		switch {
		case slices.Contains(except, k):
		case entered && !w.Entities().Exists(k.trigger):
			// Someone earlier in this tick took the pickup: this is no entry,
			// and gets no leave.
			these[i].trigger = 0
		case k.trigger != 0:
			w.onTrigger.call(w, func(f func(ecs.ID, *Character, bool)) { f(k.trigger, k.character, entered) })
		}
	}
}
