package systems

import (
	"github.com/afterblow/afterblow/geom"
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
	h := Hit{Target: d.ID, Hitbox: "body", Point: point, life: d.From.Life, seen: d.From.Tags.Bits}
	if !r.capsule(d) {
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

// Sweep is Ray for a sphere. Walls stop its centre. When it meets nothing, the
// Hit holds the end of the ray.
func (r *Rewind) Sweep(ray geom.Ray, radius, limit float32) (Hit, bool) {
	distance, stopped := engine.Wall(r.w.rules, ray, limit)
	target, hitbox := -1, 0
	for i := range r.seen {
		if !r.near(i, ray, radius, distance) {
			continue
		}
		for j, c := range r.hitboxes(i) {
			c.Radius += radius
			if d, ok := ray.Capsule(c); ok && d < distance {
				distance, target, hitbox = d, i, j
			}
		}
	}
	h := Hit{Point: ray.At(distance)}
	if target >= 0 {
		h = r.hit(target, hitbox, h.Point)
	}
	h.Distance = distance
	return h, stopped || target >= 0
}

// Overlap appends a Hit, at the deepest hitbox, for each character that a
// capsule touches. It ignores walls.
func (r *Rewind) Overlap(shape geom.Capsule, out []Hit) []Hit {
	axis, length := engine.Towards(shape.A, shape.B)
	for i := range r.seen {
		if !r.near(i, axis, shape.Radius, length) {
			continue
		}
		deepest, hitbox, point := float32(0), -1, geom.Vec3{}
		for j, c := range r.hitboxes(i) {
			if gap, at := shape.Gap(c); gap < deepest {
				deepest, hitbox, point = gap, j, at
			}
		}
		if hitbox >= 0 {
			out = append(out, r.hit(i, hitbox, point))
		}
	}
	return out
}

// exposed returns the characters in a shape that no wall hides from a point.
// The result is good until the next call.
func (r *Rewind) exposed(shape geom.Capsule, from geom.Vec3) []Hit {
	r.found = r.Overlap(shape, r.found[:0])
	kept := r.found[:0]
	for _, h := range r.found {
		ray, distance := engine.Towards(from, h.Point)
		if _, hidden := engine.Wall(r.w.rules, ray, distance); !hidden {
			kept = append(kept, h)
		}
	}
	return kept
}
