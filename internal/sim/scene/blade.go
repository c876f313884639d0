package scene

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// Crossing is a systems.Crossing.
type Crossing struct {
	ID   ecs.ID
	Step geom.Vec3
}

// fastestCrossing bounds the speed, in metres a second, that a swing allows for.
const fastestCrossing = 100

// InReach returns the characters and the bodies with health that may come within a query's
// thick ray, which is a swinger's step. last is the view of the command before. It drops from the
// view those who are well clear, so that each cut of the blade need not pass a whole crowd.
func (r *Rewind) InReach(q *ability.Query, last engine.View) []Crossing {
	w, path := r.w, geom.Ray{Origin: q.Origin, Dir: q.Direction}
	r.crossing, r.earlier.View = r.crossing[:0], last
	// The blade's path leaves out how far its wielder's base has carried it.
	var carried geom.Vec3
	ticks := r.ticksShown()
	seconds := float32(ticks * w.rules.Seconds)
	if base, ok := w.Body(&r.walls.View, r.By.Base.Entity); ok {
		carried = base.Velocity(w.rules, base.Pose().ToLocal(path.Origin)).Scale(seconds)
	}
	reach, kept := q.Radius+float32(fastestCrossing*seconds), 0
	for i := range r.seen {
		// The step is dear to find after a jump of the view.
		stays := r.near(i, path, reach+carried.Len(), q.Range)
		if stays || ticks == 1 {
			if step := r.stepIn(&r.seen[i], ticks).Sub(carried); r.near(i, path, q.Radius+step.Len(), q.Range) {
				r.crossing, stays = append(r.crossing, Crossing{r.seen[i].ID, step}), true
			}
		}
		if stays {
			r.seen[kept], r.bounds[kept], r.posed[kept] = r.seen[i], r.bounds[i], r.posed[i]
			kept++
		}
	}
	r.seen, r.bounds, r.posed = r.seen[:kept], r.bounds[:kept], r.posed[:kept]
	r.walls.Search(collide.Swept(geom.Capsule{A: path.Origin, B: path.Origin, Radius: reach}, path.Dir.Scale(q.Range)), nil)
	for i := range r.walls.Near {
		if b := &r.walls.Near[i]; b.breakable {
			body, _ := w.Body(&r.walls.View, b.ID)
			r.crossing = append(r.crossing, Crossing{b.ID, body.Velocity(w.rules, b.ToLocal(path.Origin)).Scale(seconds).Sub(carried)})
		}
	}
	return r.crossing
}

// Cut is exposed for those whom a query admits.
func (r *Rewind) Cut(q *ability.Query, blade geom.Capsule, eye, toCome geom.Vec3) []ability.Hit {
	r.query, r.passed = *q, r.passed[:0]
	return r.exposed(blade, eye, toCome)
}

// ticksShown returns how much of others' motion a swing's command covers: a tick, or all that
// its view has jumped since the last command's, as after a long frame or lost snapshots.
func (r *Rewind) ticksShown() float32 {
	const steady = 1.5 // a view that keeps up with the commands is never this much faster
	if r.By.Records == nil || r.View.Blind || r.earlier.Blind || r.mode == NoRewind {
		return 1
	}
	if jump := r.View.Moment(r.w.rules).Since(r.earlier.Moment(r.w.rules)); jump > steady {
		return jump
	}
	return 1
}

// stepIn returns how far a character has moved in those ticks, as a swing's views draw it.
func (r *Rewind) stepIn(d *engine.Drawn, ticks float32) geom.Vec3 {
	from, to, v := d.From, d.To, &r.View
	switch {
	case r.By.Records == nil: // a monster meets the server's own history
		return StepTo(from, d.Past)
	case ticks > 1:
		was, ok := r.By.Records.Character(&r.earlier.View, d.ID)
		if !ok || was.From.Transform.Teleports != from.Transform.Teleports {
			return geom.Vec3{}
		}
		return from.Transform.Position.Lerp(to.Transform.Position, d.Fraction).Sub(was.Position())
	case d.Delayed || from.Transform.Teleports != to.Transform.Teleports || from.Base.Entity != to.Base.Entity:
		return geom.Vec3{}
	}
	return to.Transform.Position.Sub(from.Transform.Position).Scale(1 / float32(max(v.Sends(), 1)*r.w.rules.SendEvery))
}
