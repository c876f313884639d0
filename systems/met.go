package systems

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// met is a character's life, or a body, that a projectile has met and flown on from.
type met struct {
	Ref
	// struck is true if its Impact has landed there, and false if it only bounced.
	struck bool
}

// metLists has a list for each projectile: all that it has gone through, stuck to or bounced
// off since its launch or its last deflection. A slice in a component would cost an
// allocation at each spawn.
type metLists struct {
	all  [][]met
	free []int
}

func (l *metLists) take() (list int) {
	if n := len(l.free); n > 0 {
		list, l.free = l.free[n-1], l.free[:n-1]
		return list
	}
	l.all = append(l.all, nil)
	return len(l.all) - 1
}

func (l *metLists) empty(list int) { l.all[list] = l.all[list][:0] }

func (l *metLists) release(list int) {
	l.empty(list)
	l.free = append(l.free, list)
}

func (l *metLists) find(list int, h *Hit) int {
	return slices.IndexFunc(l.all[list], func(m met) bool { return m.Ref == h.ref() })
}

func (l *metLists) note(list int, h *Hit, struck bool) {
	if i := l.find(list, h); i >= 0 {
		l.all[list][i].struck = struck
	} else {
		l.all[list] = append(l.all[list], met{h.ref(), struck})
	}
}

// maxTurns bounds how often a projectile is turned by what comes across one step.
const maxTurns = 4

// travel flies a projectile's step, and then whatever is left of the tick after each wall. It
// reports whether the projectile is still there.
func (w *World) travel(f *flight, def *ability.Projectile, ray geom.Ray, length float32) bool {
	r, there := &w.judging.rewind, w.meet(f, def, ray, length, 1)
	for legs := 0; there && f.Left() > 0 && legs < engine.MaxLegs; legs++ {
		share := f.Left()
		ray, length = f.Resume(w.rules)
		w.aimFlight(f, def, ray, length)
		f.at, r.earlier, r.still = f.Origin, r.walls.outlook, true
		there = w.meet(f, def, ray, length, share)
	}
	return there
}

// aimFlight readies the tests for a step of a projectile's.
func (w *World) aimFlight(f *flight, def *ability.Projectile, ray geom.Ray, length float32) {
	r := &w.judging.rewind
	r.aimAt(f.Tick(), &f.source, geom.Sphere{Center: ray.Origin, Radius: length + def.Radius + def.SplashRadius})
	r.prepare()
	r.walls.ignored, r.earlier, r.still = cmp.Or(f.id, r.walls.ignored), w.outlookAt(f.Tick()-1), false
}

// meet has a projectile meet all that lies along a step, or comes across it, and reports
// whether it is still there. The step is the last share of a tick.
func (w *World) meet(f *flight, def *ability.Projectile, ray geom.Ray, length, share float32) bool {
	r := &w.judging.rewind
	behind := append(w.scratch.behind[:0], f.stuck.Entity)
	for _, m := range w.scratch.met.all[f.met] {
		if m.struck && !slices.ContainsFunc(r.seen, func(d engine.Drawn) bool { return d.ID == m.entity && drawnRef(&d) != m.Ref }) {
			behind = append(behind, m.entity)
		}
	}
	for turns := 0; turns < maxTurns; {
		r.question.query = ability.Query{Range: 1, Targets: def.Targets, Filter: def.Filter}
		if f.Resting { // characters step over it
			r.question.query.Targets = ability.Bodies
		}
		r.ask(&r.question.query, &f.source)
		r.passed, r.walls.passed, w.scratch.behind = append(r.passed, behind...), behind, behind
		h, stopped := r.sweep(ray, def.Radius, length, &r.earlier)
		if r.walls.passed = nil; !stopped {
			break
		}
		behind = append(behind, h.struck())
		if h.Target != 0 && r.touch.Share == 0 && w.scratch.met.find(f.met, &h) >= 0 { // it has yet to get clear after a bounce
			continue
		}
		r.touch.Left = float32(share * (1 - r.touch.Share))
		if turns > 0 {
			r.touch.Left = min(r.touch.Left, f.Left())
		}
		switch w.collide(f, ray, h, r.touch) {
		case ended:
			return false
		case halted:
			return true
		case turned:
			if r.still {
				return true
			}
			// The rest of the tick passes all the same, and other things may come across its way.
			ray, length = engine.Towards(ray.Origin, f.at)
			turns++
		case unturned:
		}
	}
	return true
}
