package scene

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// Triggers finds the characters that enter and leave triggers. It names each by a handle.
type Triggers[H any] struct {
	handle func(ecs.ID) H
	// was is the last tick's touches, and is this one's. Both are sorted.
	was, is []Touch[H]
	w       *World
	all     *ecs.Query[trigger]
	// lay is where they were on the last tick, and lie where they are.
	lay, lie []lastPlace
}

type trigger struct {
	id        ecs.ID
	trigger   *components.Trigger
	transform *components.Transform
}

// NewTriggers returns those of a world.
func NewTriggers[H any](w *World, handle func(ecs.ID) H) *Triggers[H] {
	return &Triggers[H]{
		w: w, handle: handle, all: ecs.NewQuery[trigger](w.core.Entities()),
		was: make([]Touch[H], 0, 16), is: make([]Touch[H], 0, 16), lay: make([]lastPlace, 0, 16), lie: make([]lastPlace, 0, 16),
	}
}

// Touch is one life inside a trigger.
type Touch[H any] struct {
	Trigger ecs.ID
	Life    Ref
	Who     H
	// Heard counts the hooks that were told of the entry, and so are told of the leave. The
	// rest came too late: the life was over, or another had taken the pickup.
	Heard  int
	stayed bool
}

func (a *Touch[H]) before(b *Touch[H]) bool {
	return a.Trigger < b.Trigger || a.Trigger == b.Trigger && a.Life.Entity < b.Life.Entity
}

// Update reports the tick's leaves, and then its entries. Call it once a tick.
func (s *Triggers[H]) Update(left, entered func(*Touch[H])) {
	s.find()
	rest := s.is
	for i := range s.was {
		k := &s.was[i]
		for len(rest) > 0 && rest[0].before(k) {
			rest = rest[1:]
		}
		if len(rest) > 0 && rest[0].Trigger == k.Trigger && rest[0].Life == k.Life {
			rest[0].Heard, rest[0].stayed = k.Heard, true
		} else {
			left(k)
		}
	}
	for i := range s.is {
		if k := &s.is[i]; !k.stayed && s.w.core.Entities().Exists(k.Trigger) {
			entered(k)
		}
	}
}

func (s *Triggers[H]) find() {
	w := s.w
	s.was, s.is = s.is, s.was[:0]
	s.lay, s.lie = s.lie, s.lay[:0]
	for t := range s.all.ByID() {
		box, shaped := boxAround(t.transform.Position, t.trigger.HalfSize), t.trigger.Turns || t.trigger.Radius > 0
		solid := collide.Solid{Pose: geom.Upright(t.transform.Position, 0), Shape: collide.Convex(t.trigger.HalfSize, t.trigger.Radius)}
		if t.trigger.Turns {
			solid.Pose = geom.Upright(t.transform.Position, t.transform.Yaw)
		}
		s.lie = append(s.lie, lastPlace{t.id, *t.transform})
		moved, turned := w.moved(s.lay, t.id, t.transform, solid.Reach())
		if !t.trigger.Turns {
			turned = 0
		}
		if turned != 0 {
			box = collide.Grow(geom.Box{Min: solid.Position, Max: solid.Position}, solid.Reach())
		} else if shaped {
			box = solid.Bounds()
		}
		for f := range w.figuresIn(collide.Union(box, geom.Box{Min: box.Min.Sub(moved), Max: box.Max.Sub(moved)})) {
			if !f.Life.Dead && f.touched(box, moved) && (!shaped || f.met(&solid, moved, turned)) {
				s.is = append(s.is, Touch[H]{Trigger: t.id, Life: f.Ref(), Who: s.handle(f.ID)})
			}
		}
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
func (f *Figure) touched(box geom.Box, moved geom.Vec3) bool {
	at, steps := f.Transform.Position, f.steps()
	if f.BoxAt(at).Overlaps(box) {
		return true
	}
	// The box grows by the body, so that the feet stand for all of it.
	body := f.BoxAt(geom.Vec3{})
	box = geom.Box{Min: box.Min.Sub(body.Max), Max: box.Max.Sub(body.Min)}
	for i, s := range steps {
		if crosses(box, s.from.Add(toCome(moved, i, len(steps))), s.to.Add(toCome(moved, i+1, len(steps)))) {
			return true
		}
	}
	return len(steps) == 0 && crosses(box, at.Add(moved), at)
}

// met is touched for a shape within the box, which may have turned too.
func (f *Figure) met(solid *collide.Solid, moved geom.Vec3, turned float32) bool {
	const chord = 0.1 // radians of an arc that are swept as a straight line
	body, at, steps := f.Body(), f.Transform.Position, f.steps()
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
