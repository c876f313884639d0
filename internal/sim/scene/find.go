package scene

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/sealed"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// admits is the filter.
func (r *Rewind) admits(i int) bool {
	q, d := &r.query, &r.seen[i]
	relation := r.Side.Relation(d.ID, d.From.Team)
	if !q.Targets.Has(relation) || relation == ability.Self && q.Range > 0 || d.ID == q.Except || slices.Contains(r.passed, d.ID) ||
		q.Angle > 0 && q.Range == 0 && !inCone(q, d.Body()) {
		return false
	}
	r.candidate = candidate{w: r.w, d: d}
	return q.Filter == nil || q.Filter(&r.candidate)
}

// inCone reports whether any of a capsule lies within a query's angle.
func inCone(q *ability.Query, c geom.Capsule) bool {
	axis := geom.Capsule{A: q.Origin, B: q.Origin.Add(q.Direction.Scale(q.Radius))}
	at := c.Closest(axis.Closest(c.A.Lerp(c.B, 0.5)))
	inward := axis.Closest(at).Sub(at)
	way := at.Add(inward.Shorten(c.Radius)).Sub(q.Origin)
	_, cos := geom.SinCos(q.Angle)
	return way.Dot(q.Direction) >= float32(cos*way.Len())
}

// candidate implements ability.Candidate.
type candidate struct {
	sealed.Mark
	w *World
	d *engine.Drawn
}

func (c *candidate) ID() ecs.ID          { return c.d.ID }
func (c *candidate) Team() uint8         { return c.d.From.Team }
func (c *candidate) Position() geom.Vec3 { return c.d.Position() }

func (c *candidate) Has(tag string) bool {
	return c.w.HasTag(c.d.From.Tags, tag)
}

// Find returns what a query meets, nearest first.
func (r *Rewind) Find(query *ability.Query) []ability.Hit {
	q := &r.query
	if *q, r.passed = *query, r.passed[:0]; q.Range > 0 {
		return r.trace()
	}
	if !q.Nearest {
		return r.inSphere(q.Radius)
	}
	// It tries ever larger spheres, from one that just reaches somebody's middle.
	for radius := r.nearestMiddle(); ; radius = min(2*radius+1, q.Radius) {
		if hits := r.inSphere(radius); len(hits) > 0 || !(radius < q.Radius) {
			return hits[:min(len(hits), 1)]
		}
	}
}

// nearestMiddle returns how far it is to that of one whom the query may meet, or else the query's radius.
func (r *Rewind) nearestMiddle() float32 {
	q := &r.query
	nearest := q.Radius
	if !r.present() {
		r.list(geom.Capsule{A: q.Origin, B: q.Origin, Radius: q.Radius}, true)
		for i := range r.seen {
			if gap := r.bounds[i].Center.Sub(q.Origin).Len(); gap < nearest && q.Targets.Has(r.Side.Relation(r.seen[i].ID, r.seen[i].From.Team)) {
				nearest = gap
			}
		}
		return nearest
	}
	g := r.w.fileTargets()
	for reach := min(3, q.Radius); !r.CombatOff; reach = min(3*reach, nearest) {
		for _, i := range g.discs.Search(geom.Capsule{A: q.Origin, B: q.Origin, Radius: reach}) {
			f := g.all[i]
			gap := r.bound(f.Kind, f.recordedAt).Center.Sub(q.Origin).Len()
			if gap < nearest && f.Handle() != nil && f.recorded.Transform.Stance != components.Down && q.Targets.Has(r.Side.Relation(f.ID, f.recorded.Team)) {
				nearest = gap
			}
		}
		if !(reach < nearest) {
			break
		}
	}
	return nearest
}

// inSphere answers the query within some radius.
func (r *Rewind) inSphere(radius float32) []ability.Hit {
	q := &r.query
	hits := r.exposed(geom.Capsule{A: q.Origin, B: q.Origin, Radius: radius}, q.Origin.Add(q.Vantage), geom.Vec3{})
	hits = slices.DeleteFunc(hits, func(h ability.Hit) bool {
		return h.Body != 0 && q.Angle > 0 && !inCone(q, geom.Capsule{A: h.Point, B: h.Point})
	})
	slices.SortStableFunc(hits, func(a, b ability.Hit) int { return cmp.Compare(a.Distance, b.Distance) })
	return hits
}

// trace follows a ray through all that it can pass.
func (r *Rewind) trace() []ability.Hit {
	q := &r.query
	ray, power, left := geom.Ray{Origin: q.Origin, Dir: q.Direction}, float32(1), q.Penetration
	r.found = r.found[:0]
	r.list(beam(ray, q.Range, q.Radius), false)
	for flown := float32(0); flown < q.Range; {
		wall, stopped := r.walls.wall(ray, q.Range-flown, nil, nil)
		for _, k := range r.entered(ray, q.Range-flown, wall.Distance) {
			h := r.hit(k.seen, k.hitbox, ray.At(k.distance))
			h.Distance, h.Direction, h.Loss = k.distance+flown, ray.Dir, 1-power
			if r.found = append(r.found, h); len(r.passed) >= q.Pierce {
				return r.found
			}
			r.passed, power = append(r.passed, h.Target), float32(power*(1-q.PierceLoss))
		}
		h := ability.Hit{Point: ray.At(wall.Distance), Body: wall.Body, Distance: wall.Distance + flown, Normal: wall.Normal, Direction: ray.Dir, Loss: 1 - power}
		if r.found = append(r.found, r.once(h)); !stopped {
			break
		}
		thickness, cost, ok := r.through(&h, left)
		// So far out that a float cannot tell the wall's two faces apart, the ray would never get past.
		if !ok || !(h.Distance+thickness+Skin > flown) {
			break
		}
		power, left = float32(power*(1-cost/left)), left-cost
		flown = h.Distance + thickness + Skin
		ray.Origin = q.Origin.Add(q.Direction.Scale(flown))
	}
	return r.found
}

// entrance is where a ray enters one of the characters that are seen.
type entrance struct {
	distance     float32
	seen, hitbox int
}

// entered returns those that the query's ray meets short of a wall, nearest first. It poses nobody
// who stands behind the last that the ray can pierce.
func (r *Rewind) entered(ray geom.Ray, limit, wall float32) []entrance {
	all, radius := slices.Grow(r.entrances[:0], len(r.seen)), r.query.Radius
	for i := range r.seen {
		if r.near(i, ray, radius, limit) && r.admits(i) { // it enters no sooner than this
			all = append(all, entrance{max(r.bounds[i].Center.Sub(ray.Origin).Dot(ray.Dir)-r.bounds[i].Radius, r.clearance(i, ray.Origin)) - radius, i, -1})
		}
	}
	slices.SortFunc(all, entrance.compare)
	r.entrances = all
	found, spare := all[:0], r.query.Pierce-len(r.passed)
	for _, k := range all {
		if !r.w.core.Unpruned && (k.distance >= wall || len(found) > max(spare, 0) && k.distance > found[max(spare, 0)].distance) {
			break
		}
		if k.distance, k.hitbox = r.enter(k.seen, ray, ray, radius, limit, 1); k.hitbox >= 0 && k.distance < wall {
			at, _ := slices.BinarySearchFunc(found, k, entrance.compare)
			found = slices.Insert(found, at, k)
		}
	}
	return found
}

func (k entrance) compare(o entrance) int {
	return cmp.Or(cmp.Compare(k.distance, o.distance), cmp.Compare(k.seen, o.seen))
}

// once makes a plain wall of a hit on a body with health that the ray has already hit,
// as it may a mesh of several parts.
func (r *Rewind) once(h ability.Hit) ability.Hit {
	if h.Body != 0 && slices.ContainsFunc(r.found, func(earlier ability.Hit) bool { return earlier.Body == h.Body }) && r.Breakable(h.Body) {
		h.Body = 0
	}
	return h
}

// Breakable reports whether a body has health in the view.
func (r *Rewind) Breakable(id ecs.ID) bool {
	body, ok := r.w.Body(&r.walls.View, id)
	return ok && body.From.Body.Health > 0
}

// Skin is how far past a face a ray goes on from, in metres.
const Skin = 0.001

// through returns how thick the wall of a hit is along its ray, and what that costs, if
// less than some penetration. A face with no other behind it is endless.
func (r *Rewind) through(h *ability.Hit, penetration float32) (thickness, cost float32, ok bool) {
	if !(penetration > 0) {
		return 0, 0, false
	}
	inside := geom.Ray{Origin: h.Point.Add(h.Direction.Scale(Skin)), Dir: h.Direction}
	wall, resistance, convex := r.walls.Level(), r.level.Resistance(inside.Origin), false
	if body, is := r.w.Body(&r.walls.View, h.Body); is {
		r.solid = body.Solid(r.w.rules)
		wall, resistance, convex = &r.solid, body.From.Body.Resistance, r.solid.Mesh == nil
	}
	resistance = cmp.Or(resistance, 1)
	reach := min(penetration/resistance, 1000)
	if convex { // a ray passes out of one unseen, so it is met from the far side
		exit, found := wall.Raycast(geom.Ray{Origin: inside.At(reach), Dir: h.Direction.Scale(-1)}, reach)
		thickness, ok = reach-exit.Distance+Skin, found
	} else {
		exit, found := wall.Raycast(inside, reach)
		thickness, ok = exit.Distance+Skin, found
	}
	cost = float32(thickness * resistance)
	return thickness, cost, ok && cost < penetration
}
