package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// near is the sphere cast: whether something of a radius, moving along a ray,
// comes within a character's bounds.
func (r *Rewind) near(i int, ray geom.Ray, radius, limit float32) bool {
	to := r.bounds[i].Center.Sub(ray.Origin)
	off := to.Sub(ray.Dir.Scale(min(max(to.Dot(ray.Dir), 0), limit)))
	reach := r.bounds[i].Radius + radius
	return off.Dot(off) <= reach*reach || r.w.core.Unpruned
}

func (r *Rewind) hit(i, hitbox int, point geom.Vec3) Hit {
	d := &r.seen[i]
	h := Hit{Target: d.ID, Hitbox: "body", Point: point, life: d.From.Life, seen: d.From.Tags, seenMore: d.From.MoreTags}
	if !r.capsule(d) && hitbox >= 0 {
		h.Hitbox, h.hitbox = d.Kind.Rig.Hitboxes()[hitbox].Name, uint16(hitbox+1)
	}
	return h
}

// Ray returns the first character or wall along a ray, within a limit.
func (r *Rewind) Ray(ray geom.Ray, limit float32) (Hit, bool) { return r.Sweep(ray, 0, limit) }

// Pellets appends a Hit for each direction that meets something. No pose is
// evaluated twice.
func (r *Rewind) Pellets(origin geom.Vec3, directions []geom.Vec3, limit float32, out []Hit) []Hit {
	for _, dir := range directions {
		if h, ok := r.Ray(geom.Ray{Origin: origin, Dir: dir.Unit()}, limit); ok {
			out = append(out, h)
		}
	}
	return out
}

// Sweep is Ray for a sphere. Walls stop its centre, and shelter whoever it would
// touch through them. When it meets nothing, the Hit holds the end of the ray.
func (r *Rewind) Sweep(ray geom.Ray, radius, limit float32) (Hit, bool) {
	return r.sweep(ray, radius, limit, nil)
}

// sweep is for a sphere that takes no time, or else the tick since an earlier
// outlook, in which the characters and the bodies come to where they are now. That
// one also sets r.touch.
func (r *Rewind) sweep(ray geom.Ray, radius, limit float32, earlier *outlook) (Hit, bool) {
	wall, stopped := r.walls.wall(ray, limit, earlier, &r.touch)
	distance, target, hitbox := wall.Distance, -1, 0
	for i := range r.seen {
		// Its path as the character sees it, and a metre of that along its own.
		path, length, scale := ray, limit, float32(1)
		if d := &r.seen[i]; earlier != nil && !r.still {
			if step := stepTo(d.From, d.Past, d.At.Tick); step != (geom.Vec3{}) {
				path, length = engine.Towards(ray.Origin.Add(step), ray.At(limit))
				scale = limit / max(length, 1e-6)
			}
		}
		if !r.near(i, path, radius, length) || !r.admits(i) {
			continue
		}
		d, j := r.enter(i, path, ray, radius, length, scale)
		if along := float32(d * scale); j >= 0 && (along < distance || limit == 0 && target < 0) {
			distance, target, hitbox = along, i, j
			if earlier != nil {
				r.touch = engine.Touch{
					Point: path.At(d), Normal: path.Dir.Scale(-1), Approach: path.Dir, Share: d / max(length, 1e-6),
					Velocity: path.Origin.Sub(ray.Origin).Scale(float32(r.w.rules.TickRate)),
				}
			}
		}
	}
	h := Hit{Point: ray.At(distance), Body: wall.Body, normal: wall.Normal}
	if target >= 0 {
		h = r.hit(target, hitbox, h.Point)
	}
	h.Distance, h.direction = distance, ray.Dir
	return h, stopped || target >= 0
}

// enter returns how far along a path a sphere first meets a character, and at which hitbox, or
// else -1. The path is the ray as the character sees it, and a metre of it is scale of the ray's.
func (r *Rewind) enter(i int, path, ray geom.Ray, radius, length, scale float32) (first float32, hitbox int) {
	hitbox = -1
	for j, c := range r.hitboxes(i) {
		d, ok := path.Capsule(geom.Capsule{A: c.A, B: c.B, Radius: c.Radius + radius})
		if ok && radius > 0 && d <= length && r.shelters(c, path.At(d), ray.At(d*scale)) {
			// It may yet come round the cover. It is nearest here.
			_, nearest := c.Gap(geom.Capsule{A: path.At(d), B: path.At(length)})
			d = nearest.Sub(path.Origin).Dot(path.Dir)
			ok = !r.shelters(c, nearest, ray.At(d*scale))
		}
		if ok && d <= length && (hitbox < 0 || float32(d*scale) < float32(first*scale)) {
			first, hitbox = d, j
		}
	}
	return first, hitbox
}

// stepTo returns how far a character moved to its record of a tick, a teleport aside.
func stepTo(record *components.PoseRecord, past *history.Ring[components.PoseRecord], tick uint32) geom.Vec3 {
	if before := past.At(tick - 1); before != nil && !engine.Jumps(before, record) {
		return record.Transform.Position.Sub(before.Transform.Position)
	}
	return geom.Vec3{}
}

// shelters reports whether a wall stands between a hitbox and a point, which is
// given in the hitbox's frame and in the world.
func (r *Rewind) shelters(hitbox geom.Capsule, relative, world geom.Vec3) bool {
	ray, length := engine.Towards(relative, hitbox.Closest(relative))
	_, hidden := r.walls.Raycast(geom.Ray{Origin: world, Dir: ray.Dir}, max(length-hitbox.Radius, 0))
	return hidden
}

// Overlap appends a Hit, at the deepest hitbox, for each character that a
// capsule touches. It ignores walls.
func (r *Rewind) Overlap(shape geom.Capsule, out []Hit) []Hit {
	axis, length := engine.Towards(shape.A, shape.B)
	for i := range r.seen {
		if !r.near(i, axis, shape.Radius, length) || !r.admits(i) {
			continue
		}
		deepest, hitbox, point := float32(0), -1, geom.Vec3{}
		for j, c := range r.hitboxes(i) {
			if gap, at := shape.Gap(c); gap < deepest {
				deepest, hitbox, point = gap, j, at
			}
		}
		if hitbox >= 0 {
			h, body := r.hit(i, hitbox, point), r.seen[i].Body()
			if h.direction = body.A.Lerp(body.B, 0.5).Sub(shape.A).Unit(); r.query != nil {
				h.Distance = max(deepest+shape.Radius, 0)
			}
			out = append(out, h)
		}
	}
	return out
}

// exposed returns the characters, and the bodies with health, in a shape that no wall
// hides from a point. It meets them as they were with some of their step still to come.
// The result is good until the next call.
func (r *Rewind) exposed(shape geom.Capsule, from, toCome geom.Vec3) []Hit {
	shape.A, shape.B = shape.A.Add(toCome), shape.B.Add(toCome)
	r.found = r.Overlap(shape, r.found[:0])
	r.walls.search(collide.Swept(shape, geom.Vec3{}), nil)
	for i := range r.walls.near {
		if b := &r.walls.near[i]; b.breakable && r.query.Targets.Has(ability.Bodies) && !r.w.matchState().CombatOff {
			if at, ok := b.Overlap(shape); ok {
				r.found = append(r.found, Hit{Body: b.id, Point: at.Point, Distance: max(shape.Radius-at.Distance, 0), direction: at.Normal.Scale(-1)})
			}
		}
	}
	kept := r.found[:0]
	for _, h := range r.found {
		if wall, hidden := r.walls.Raycast(engine.Towards(from, h.Point.Sub(toCome))); !hidden || h.Body != 0 && wall.Body == h.Body {
			kept = append(kept, h)
		}
	}
	return kept
}
