package scene

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// near is the sphere cast: whether something of a radius, moving along a ray,
// comes within a character's bounds.
func (r *Rewind) near(i int, ray geom.Ray, radius, limit float32) bool {
	to := r.bounds[i].Center.Sub(ray.Origin)
	off := to.Sub(ray.Dir.Scale(min(max(to.Dot(ray.Dir), 0), limit)))
	reach := r.bounds[i].Radius + radius
	return off.Dot(off) <= reach*reach || r.w.core.Unpruned
}

func (r *Rewind) hit(i, hitbox int, point geom.Vec3) ability.Hit {
	d := &r.seen[i]
	h := ability.Hit{Target: d.ID, Hitbox: "body", Point: point, Life: d.From.Life, Tick: d.From.Tick}
	if !r.capsule(d.Kind) && hitbox >= 0 {
		h.Hitbox = d.Kind.Rig.Hitboxes()[hitbox].Name
	}
	return h
}

// Fly returns the first thing that a step meets, in the tick in which the characters and the
// bodies come to where they are in the view.
func (r *Rewind) Fly(s *flight.Step) (h ability.Hit, touch flight.Touch, stopped bool) {
	ray, radius, limit := s.Ray, s.Radius, s.Length
	r.list(ball(r.Within), true)
	r.query, r.passed, r.walls.passed = ability.Query{Range: 1, Targets: s.Targets, Filter: s.Filter}, append(r.passed[:0], s.Passed...), s.Passed
	if r.earlier = r.w.ViewAt(r.Tick - 1); s.Rest {
		r.earlier = r.walls.View
	}
	wall, stopped := r.walls.wall(ray, limit, &r.earlier, &touch)
	r.walls.passed = nil
	distance, target, hitbox := wall.Distance, -1, 0
	for i := range r.seen {
		// Its path as the character sees it, and a metre of that along its own.
		path, length, scale := ray, limit, float32(1)
		if d := &r.seen[i]; !s.Rest && d.Past != nil {
			if step := StepTo(d.From, d.Past); step != (geom.Vec3{}) {
				path, length = geom.Towards(ray.Origin.Add(step), ray.At(limit))
				scale = limit / max(length, 1e-6)
			}
		}
		if !r.near(i, path, radius, length) || !r.admits(i) {
			continue
		}
		d, j := r.enter(i, path, ray, radius, length, scale)
		if along := float32(d * scale); j >= 0 && (along < distance || limit == 0 && target < 0) {
			distance, target, hitbox = along, i, j
			touch = flight.Touch{
				Point: path.At(d), Normal: path.Dir.Scale(-1), Approach: path.Dir, Share: d / max(length, 1e-6),
				Velocity: path.Origin.Sub(ray.Origin).Scale(float32(r.w.rules.TickRate)),
			}
		}
	}
	h = ability.Hit{Point: ray.At(distance), Body: wall.Body, Normal: wall.Normal}
	if target >= 0 {
		h = r.hit(target, hitbox, h.Point)
	}
	h.Distance, h.Direction = distance, ray.Dir
	return h, touch, stopped || target >= 0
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

// shelters reports whether a wall stands between a hitbox and a point, which is
// given in the hitbox's frame and in the world.
func (r *Rewind) shelters(hitbox geom.Capsule, relative, world geom.Vec3) bool {
	ray, length := geom.Towards(relative, hitbox.Closest(relative))
	_, hidden := r.walls.Raycast(geom.Ray{Origin: world, Dir: ray.Dir}, max(length-hitbox.Radius, 0))
	return hidden
}

// clearance returns a distance from a point within which a character has no hitbox.
func (r *Rewind) clearance(i int, p geom.Vec3) float32 {
	if d := &r.seen[i]; d.From == d.To {
		return d.Position().Sub(p).Flat().Len() - girth(d.Kind, d.From)
	}
	return r.bounds[i].Center.Sub(p).Len() - r.bounds[i].Radius
}

// overlap returns a Hit at the deepest of a character's hitboxes, if a capsule touches any. It ignores walls.
func (r *Rewind) overlap(i int, shape geom.Capsule) (h ability.Hit, ok bool) {
	deepest, hitbox, point := float32(0), -1, geom.Vec3{}
	for j, c := range r.hitboxes(i) {
		if shape.A == shape.B { // this is Gap for a sphere, to the bit
			at := c.Closest(shape.A)
			if gap := at.Sub(shape.A).Len() - shape.Radius - c.Radius; gap < deepest {
				deepest, hitbox, point = gap, j, at
			}
		} else if gap, at := shape.Gap(c); gap < deepest {
			deepest, hitbox, point = gap, j, at
		}
	}
	if hitbox < 0 {
		return h, false
	}
	h = r.hit(i, hitbox, point)
	h.Direction, h.Distance = r.seen[i].Middle().Sub(shape.A).Unit(), max(deepest+shape.Radius, 0)
	return h, true
}

// exposed returns the characters, and the bodies with health, in a shape that no wall hides from a point. It
// meets them as they were with some of their step still to come. For the Nearest in a sphere, it leaves out the
// other characters. The result is good until the next call.
func (r *Rewind) exposed(shape geom.Capsule, from, toCome geom.Vec3) []ability.Hit {
	shape.A, shape.B = shape.A.Add(toCome), shape.B.Add(toCome)
	r.list(shape, false)
	axis, length := geom.Towards(shape.A, shape.B)
	all, one := slices.Grow(r.entrances[:0], len(r.seen)), r.query.Nearest && r.query.Range == 0 && !r.w.core.Unpruned
	for i := range r.seen {
		if r.near(i, axis, shape.Radius, length) && r.admits(i) {
			all = append(all, entrance{seen: i})
		}
	}
	if r.entrances, r.found = all, r.found[:0]; one && len(all) > 1 {
		for i := range all {
			all[i].distance = r.clearance(all[i].seen, shape.A)
		}
		slices.SortFunc(all, entrance.compare)
	}
	nearest := entrance{distance: math.MaxFloat32}
	for _, k := range all {
		if k.distance > nearest.distance {
			break
		}
		if h, ok := r.overlap(k.seen, shape); ok && r.shows(&h, from, toCome) {
			if k.distance = h.Distance; !one {
				r.found = append(r.found, h)
			} else if k.compare(nearest) < 0 {
				r.found, nearest = append(r.found[:0], h), k
			}
		}
	}
	characters := len(r.found)
	r.walls.Search(collide.Swept(shape, geom.Vec3{}), nil)
	for i := range r.walls.Near {
		if b := &r.walls.Near[i]; b.breakable && r.query.Targets.Has(ability.Bodies) && !r.CombatOff {
			if at, ok := b.Overlap(shape); ok {
				r.found = append(r.found, ability.Hit{Body: b.ID, Point: at.Point, Distance: max(shape.Radius-at.Distance, 0), Direction: at.Normal.Scale(-1)})
			}
		}
	}
	bodies := slices.DeleteFunc(r.found[characters:], func(h ability.Hit) bool { return !r.shows(&h, from, toCome) })
	return r.found[:characters+len(bodies)]
}

// shows reports whether no wall hides a hit from a point.
func (r *Rewind) shows(h *ability.Hit, from, toCome geom.Vec3) bool {
	wall, hidden := r.walls.Raycast(geom.Towards(from, h.Point.Sub(toCome)))
	return !hidden || h.Body != 0 && wall.Body == h.Body
}

// Unit leaves a direction that has length one as it is, to the bit.
func Unit(v geom.Vec3) geom.Vec3 {
	if square := v.Dot(v); square > 1.001 || square < 0.999 {
		return v.Unit()
	}
	return v
}
