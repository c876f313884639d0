package systems

import (
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// A weapon is tested each time that an end of it has moved subStep metres. To need more than
// maxSubSteps in one command, it must have jumped.
const (
	subStep     = 0.08
	maxSubSteps = 1024
)

// swing is the part of a hit window that one command covers.
type swing struct {
	attack
	command    uint32
	lastView   engine.View
	socket     int
	from, to   components.PoseRecord
	start, end float32 // fractions of the command that lie in the window
	opens      bool    // the window opens in this command
}

// swingSystem sweeps each weapon through the part of its hit window that a
// command covered. A client runs it too, for combo steps that need a hit.
func swingSystem(w *World) func() {
	q := w.queues
	return func() {
		for i := range q.swings {
			w.judgeSwing(&q.swings[i])
		}
		q.swings = q.swings[:0]
	}
}

// weapon returns the socket, in the world, at a fraction of the command.
func (w *World) weapon(s *swing, t float32) geom.Capsule {
	d := engine.NewDrawn(s.by.id, s.by.kind, &s.from, &s.to, t)
	if w.judging.rewind.capsule(&d) {
		return s.baked(t)
	}
	w.core.PoseEvaluations++
	return d.Socket(w.core.Posers, s.socket)
}

// baked is weapon with the montage alone, from a table.
func (s *swing) baked(t float32) geom.Capsule {
	d, state := engine.NewDrawn(s.by.id, s.by.kind, &s.from, &s.to, t), &s.to.Animation.State
	from := s.from.Animation.State.MontageTime
	at := from + anim.Time(float32(state.MontageTime-from)*t)
	one := [1]geom.Capsule{d.Kind.Rig.BakedSocket(int(state.Montage)-1, int(state.Section), s.socket, at)}
	d.Place(one[:])
	return one[0]
}

func (w *World) judgeSwing(s *swing) {
	c, r := s.by, &w.judging.rewind
	if c.abilities.Combo.Generation != s.generation || c.abilities.Combo.Length != uint8(s.index) {
		return
	}
	c.struck.rewind(s)
	path, length := engine.Towards(s.from.Transform.Position, s.to.Transform.Position)
	q := &s.query
	q.Origin, q.Direction, q.Range, q.Radius = path.Origin, path.Dir, length, c.kind.Rig.Reach()
	if r.aim(c, &s.view, sphereOf(q)); w.rules.Sight.On {
		r.addHidden(c, &s.view, sphereOf(q))
	}
	r.prepare()
	if r.ask(q, &s.source); r.mode == EveryNth {
		r.mode = OnDemand // a sword's tip is too fast for blended poses
	}
	inReach := false
	w.scratch.crossing = w.scratch.crossing[:0]
	// The blade's path leaves out how far its wielder's base has carried it.
	var carried geom.Vec3
	ticks := w.ticksShown(s)
	seconds := float32(ticks * w.rules.Seconds)
	if base, ok := w.body(&r.walls.outlook, c.base.Entity); ok {
		carried = base.Velocity(w.rules, base.Pose().ToLocal(path.Origin)).Scale(seconds)
	}
	note := func(id ecs.ID, step geom.Vec3) {
		if inReach, step = true, step.Sub(carried); step.Len() > 2*subStep {
			w.scratch.crossing = append(w.scratch.crossing, crossing{id, step})
		}
	}
	for i := range r.seen {
		if d, step := &r.seen[i], w.stepIn(s, &r.seen[i], ticks); r.near(i, path, q.Radius+step.Sub(carried).Len(), length) && !c.struck.has(s, d.ID) {
			note(d.ID, step)
		}
	}
	reach := q.Radius + float32(fastestCrossing*seconds)
	r.walls.search(collide.Swept(geom.Capsule{A: path.Origin, B: path.Origin, Radius: reach}, path.Dir.Scale(length)), nil)
	for i := range r.walls.near {
		if b := &r.walls.near[i]; b.breakable {
			body, _ := w.body(&r.walls.outlook, b.id)
			note(b.id, body.Velocity(w.rules, b.ToLocal(path.Origin)).Scale(seconds))
		}
	}
	if !inReach || !w.sweep(s) {
		w.explain(&s.attack, Hit{Point: s.to.Transform.Position}, false)
	}
}

// crossing is a target that takes so long a step in a command that it could cross a blade unmet.
type crossing struct {
	id   ecs.ID
	step geom.Vec3
}

// fastestCrossing bounds the speed, in metres a second, that a swing allows for.
const fastestCrossing = 100

// ticksShown returns how much of others' motion a swing's command covers: a tick, or all that
// its view has jumped since the last command's, as after a long frame or lost snapshots.
func (w *World) ticksShown(s *swing) float32 {
	const steady = 1.5 // a view that keeps up with the commands is never this much faster
	if s.by.sight == nil || s.view.Blind || s.lastView.Blind || w.judging.rewind.mode == NoRewind {
		return 1
	}
	if jump := s.view.Moment(w.rules).Since(s.lastView.Moment(w.rules)); jump > steady {
		return jump
	}
	return 1
}

// stepIn returns how far a character has moved in those ticks, as a swing's views draw it.
func (w *World) stepIn(s *swing, d *engine.Drawn, ticks float32) geom.Vec3 {
	from, to, v := d.From, d.To, &s.view
	switch {
	case s.by.sight == nil: // a monster meets the server's own history
		return stepTo(from, d.Past, d.At.Tick)
	case ticks > 1:
		was, ok := s.by.sight.Character(&s.lastView, d.ID)
		if !ok || was.From.Transform.Teleports != from.Transform.Teleports {
			return geom.Vec3{}
		}
		return from.Transform.Position.Lerp(to.Transform.Position, d.Fraction).Sub(was.Position())
	case d.Delayed || from.Transform.Teleports != to.Transform.Teleports || from.Base.Entity != to.Base.Entity:
		return geom.Vec3{}
	}
	return to.Transform.Position.Sub(from.Transform.Position).Scale(1 / float32(max(v.Sends(), 1)*w.rules.SendEvery))
}

// sweep lands the swing on those that it has not hit yet.
func (w *World) sweep(s *swing) (landed bool) {
	first, last := s.baked(s.start), s.baked(s.end)
	travel := max(last.A.Sub(first.A).Len(), last.B.Sub(first.B).Len())
	landed = w.sweepPast(s, travel, crossing{})
	for _, k := range w.scratch.crossing {
		if !s.by.struck.has(s, k.id) {
			landed = w.sweepPast(s, travel+k.step.Len(), k) || landed
		}
	}
	return landed
}

// sweepPast sweeps a blade that travels some metres: past everyone as they are drawn, or
// else past one that is crossing, in that one's frame.
func (w *World) sweepPast(s *swing, travel float32, k crossing) (landed bool) {
	// A rider has since been moved to where its base is now.
	c, feet := s.by, s.to.Transform.Position
	eye := feet.Add(geom.Vec3{Y: c.kind.Eye(s.to.Transform.Stance)})
	steps := min(int(travel/subStep)+1, maxSubSteps)
	for i := range steps + 1 {
		if i == 0 && !s.opens {
			continue // the command before ended here
		}
		t := s.start + float32((s.end-s.start)*(float32(i)/float32(steps)))
		for _, h := range w.judging.rewind.exposed(w.weapon(s, t), eye, k.step.Scale(1-t)) {
			if c.struck.has(s, h.struck()) || k.id != 0 && h.struck() != k.id {
				continue
			}
			c.struck.add(s, h.struck())
			landed = true
			h.Distance, h.direction = 0, flat(h.Point.Sub(feet)).Unit()
			w.land(&s.attack, h, feet)
			w.explain(&s.attack, h, true)
		}
	}
	return landed
}
