package systems

import (
	"slices"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// A weapon is tested each time that an end of it has moved subStep metres, at
// most maxSubSteps times in a command.
const (
	subStep     = 0.08
	maxSubSteps = 32
)

// swing is the part of a hit window that one command covers.
type swing struct {
	attack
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
	if c.combo.Generation != s.generation || c.combo.Length != uint8(s.index) {
		return
	}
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
	for i := range r.seen {
		inReach = inReach || r.near(i, path, q.Radius, length) && !slices.Contains(c.combo.Struck[:], r.seen[i].ID)
	}
	r.walls.search(collide.Swept(geom.Capsule{A: path.Origin, B: path.Origin, Radius: q.Radius}, path.Dir.Scale(length)), nil)
	inReach = inReach || slices.ContainsFunc(r.walls.near, func(b obstacle) bool { return b.breakable })
	if !inReach || !w.sweep(s) {
		w.explain(&s.attack, Hit{Point: s.to.Transform.Position}, false)
	}
}

// sweep lands the swing on those that it has not hit yet.
func (w *World) sweep(s *swing) (landed bool) {
	// A rider has since been moved to where its base is now.
	c, feet := s.by, s.to.Transform.Position
	eye := feet.Add(geom.Vec3{Y: c.kind.Eye(s.to.Transform.Stance)})
	first, last := s.baked(s.start), s.baked(s.end)
	steps := min(int(max(last.A.Sub(first.A).Len(), last.B.Sub(first.B).Len())/subStep)+1, maxSubSteps)
	for i := range steps + 1 {
		if i == 0 && !s.opens {
			continue // the command before ended here
		}
		blade := w.weapon(s, s.start+float32((s.end-s.start)*(float32(i)/float32(steps))))
		for _, h := range w.judging.rewind.exposed(blade, eye) {
			free := slices.Index(c.combo.Struck[:], 0)
			if free < 0 || slices.Contains(c.combo.Struck[:], h.struck()) {
				continue
			}
			c.combo.Struck[free], landed = h.struck(), true
			h.Distance, h.direction = 0, flat(h.Point.Sub(feet)).Unit()
			w.land(&s.attack, h, feet)
			w.explain(&s.attack, h, true)
		}
	}
	return landed
}
