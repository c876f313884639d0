package systems

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// OnTrigger adds a hook for living characters that enter and leave entities
// with a components.Trigger and a components.Transform. Each entry gets one
// leave, also when the character dies or respawns, or either of the two is despawned. It
// runs in the resolve stage, leaves first.
func (w *World) OnTrigger(f func(trigger ecs.ID, c *Character, entered bool)) {
	w.hooks.trigger.Add(w.caller, f)
}

// contact is a character inside a trigger. Lists are sorted by both IDs.
type contact struct {
	trigger   ecs.ID
	character *Character
	life      Ref
	// heard counts the hooks that were told of the entry, and so are told of the leave. The
	// rest came too late: the life was over, or another had taken the pickup.
	heard int
}

func (a *contact) compare(b *contact) int {
	return cmp.Or(cmp.Compare(a.trigger, b.trigger), cmp.Compare(a.life.entity, b.life.entity), cmp.Compare(a.life.life, b.life.life))
}

// triggerSystem tells the OnTrigger hooks who has entered and left.
func triggerSystem(w *World) func() {
	triggers := ecs.NewQuery[struct {
		id        ecs.ID
		trigger   *components.Trigger
		transform *components.Transform
	}](w.Entities())
	was, is := make([]contact, 0, 16), make([]contact, 0, 16)
	lay, lie := make([]lastPlace, 0, 16), make([]lastPlace, 0, 16)
	return func() {
		if len(w.hooks.trigger) == 0 {
			return
		}
		was, is, lay, lie = is, was[:0], lie, lay[:0]
		for t := range triggers.ByID() {
			box, shaped := boxAround(t.transform.Position, t.trigger.HalfSize), t.trigger.Turns || t.trigger.Radius > 0
			solid := collide.Solid{Pose: collide.Upright(t.transform.Position, 0), Shape: collide.Convex(t.trigger.HalfSize, t.trigger.Radius)}
			if t.trigger.Turns {
				solid.Pose = collide.Upright(t.transform.Position, t.transform.Yaw)
			}
			lie = append(lie, lastPlace{t.id, *t.transform})
			moved, turned := w.moved(lay, t.id, t.transform, solid.Reach())
			if !t.trigger.Turns {
				turned = 0
			}
			if turned != 0 {
				box = collide.Grow(geom.Box{Min: solid.Position, Max: solid.Position}, solid.Reach())
			} else if shaped {
				box = solid.Bounds()
			}
			for _, i := range w.space.search(collide.Union(box, geom.Box{Min: box.Min.Sub(moved), Max: box.Max.Sub(moved)})) {
				if c := w.space.entries[i].character; c != nil && c.Alive() && c.touched(box, moved) && (!shaped || c.met(&solid, moved, turned)) {
					is = append(is, contact{trigger: t.id, character: c, life: c.ref()})
				}
			}
		}
		w.reportContacts(was, is, false)
		w.reportContacts(is, was, true)
	}
}

// lastPlace is where a trigger was on a tick. Lists are sorted by ID.
type lastPlace struct {
	trigger ecs.ID
	components.Transform
}

// fastestTrigger is the speed, in metres a second, above which a trigger was put
// somewhere else rather than moved there.
const fastestTrigger = 100

// moved returns how far a trigger of some reach has come since the last tick, and how far
// it has turned.
func (w *World) moved(last []lastPlace, trigger ecs.ID, now *components.Transform, reach float32) (moved geom.Vec3, turned float32) {
	i, ok := slices.BinarySearchFunc(last, trigger, func(p lastPlace, id ecs.ID) int { return cmp.Compare(p.trigger, id) })
	if !ok || last[i].Teleports != now.Teleports {
		return geom.Vec3{}, 0
	}
	moved, turned = now.Position.Sub(last[i].Position), geom.WrapAngle(now.Yaw-last[i].Yaw)
	if limit := fastestTrigger * w.rules.Seconds; !(moved.Len() <= limit) {
		return geom.Vec3{}, 0
	} else if !(max(turned, -turned)*reach <= limit) {
		return moved, 0
	}
	return moved, turned
}

// touched reports whether the character met a box in this tick, in which the box
// moved to where it is.
func (c *Character) touched(box geom.Box, moved geom.Vec3) bool {
	at, steps := c.transform.Position, c.steps()
	if c.boxAt(at).Overlaps(box) {
		return true
	}
	// The box grows by the body, so that the feet stand for all of it.
	body := c.boxAt(geom.Vec3{})
	box = geom.Box{Min: box.Min.Sub(body.Max), Max: box.Max.Sub(body.Min)}
	for i, s := range steps {
		if crosses(box, s.from.Add(toCome(moved, i, len(steps))), s.to.Add(toCome(moved, i+1, len(steps)))) {
			return true
		}
	}
	return len(steps) == 0 && crosses(box, at.Add(moved), at)
}

// met is touched for a shape within the box, which may have turned too.
func (c *Character) met(solid *collide.Solid, moved geom.Vec3, turned float32) bool {
	const chord = 0.1 // radians of an arc that are swept as a straight line
	body, at, steps := c.kind.Body(c.transform.Stance), c.transform.Position, c.steps()
	if _, inside := solid.Overlap(body.Capsule(at)); inside {
		return true
	}
	if len(steps) == 0 {
		steps = []step{{at, at}}
	}
	pieces := 1 + int(max(turned, -turned)/chord)
	// seen returns a point of a step as the trigger saw it, from where that now stands.
	seen := func(i, piece int) geom.Vec3 {
		left := 1 - float32(i*pieces+piece)/float32(len(steps)*pieces)
		p := steps[i].from.Lerp(steps[i].to, float32(piece)/float32(pieces)).Add(moved.Scale(left))
		return p.Sub(solid.Position).Turn(turned * left).Add(solid.Position)
	}
	for i := range steps {
		for piece := range pieces {
			from, to := seen(i, piece), seen(i, piece+1)
			_, inside := solid.Overlap(body.Capsule(to))
			if _, enters := solid.Sweep(body.Capsule(from), to.Sub(from)); inside || enters {
				return true
			}
		}
	}
	return false
}

// toCome returns what is left of a trigger's move after some of a character's steps.
func toCome(moved geom.Vec3, done, steps int) geom.Vec3 {
	return moved.Scale(1 - float32(done)/float32(steps))
}

// crosses reports whether a segment meets a box.
func crosses(box geom.Box, from, to geom.Vec3) bool {
	enter, leave := float32(0), float32(1)
	slab := func(low, high, from, to float32) bool {
		if from == to {
			return low <= from && from <= high
		}
		a, b := (low-from)/(to-from), (high-from)/(to-from)
		enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
		return low <= high && enter <= leave
	}
	return slab(box.Min.X, box.Max.X, from.X, to.X) && slab(box.Min.Y, box.Max.Y, from.Y, to.Y) && slab(box.Min.Z, box.Max.Z, from.Z, to.Z)
}

func (w *World) reportContacts(these, except []contact, entered bool) {
	for i := range these {
		k := &these[i]
		for len(except) > 0 && except[0].compare(k) < 0 {
			except = except[1:]
		}
		if len(except) > 0 && except[0].compare(k) == 0 {
			if entered {
				k.heard = except[0].heard
			}
			continue
		}
		if !entered {
			w.hooks.trigger[:k.heard].Call(w.caller, func(f func(ecs.ID, *Character, bool)) { f(k.trigger, k.character, false) })
		} else if w.Entities().Exists(k.trigger) {
			w.hooks.trigger.Call(w.caller, func(f func(ecs.ID, *Character, bool)) {
				if k.life.Character(w) != nil {
					k.heard++
					f(k.trigger, k.character, true)
				}
			})
		}
	}
}
