package systems

import (
	"math"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// RewindMode is how the server rebuilds what an attacker saw.
type RewindMode uint8

const (
	// EveryNth evaluates each pose on every Nth tick, and blends between two.
	// Its cost does not depend on how much is shot. Melee is still exact.
	EveryNth RewindMode = iota
	// OnDemand evaluates a pose when an attack comes near. It is exact.
	OnDemand
	// Capsule tests one capsule for each character, and needs no clips.
	Capsule
	// NoRewind judges against the present, to show what rewind is worth.
	NoRewind
)

// Hit is where a test stopped.
type Hit struct {
	// Target is zero for the level. It may have despawned since it was seen.
	Target ecs.ID
	Hitbox string
	Point  geom.Vec3
	// Distance is along a ray.
	Distance float32

	hitbox uint16 // as in an event
	seen   rules.TagSet
}

// Rewind is the other characters as one character saw them. It leaves out the
// dead, those that its player was never sent, and everyone while combat is
// off. It reads history, and never moves the live world.
type Rewind struct {
	w      *World
	mode   RewindMode
	seen   []engine.Drawn
	bounds []geom.Sphere
	posed  [][]geom.Capsule // nil until a test comes near
	store  []geom.Capsule
	found  []Hit
}

// Rewind returns what the character's player saw at its latest command; a
// monster sees the present. It is good until Rewind is next called in this
// world. In predicted code a client tests what it drew, and so gets the
// server's answer in OnDemand and Capsule modes.
func (c *Character) Rewind() *Rewind {
	c.w.query.aim(c, &c.view)
	return &c.w.query
}

// viewed returns the moment that the character sees.
func (c *Character) viewed() history.Moment { return c.w.moment(c, &c.view) }

func (w *World) moment(c *Character, v *engine.View) history.Moment {
	if c.sight == nil || w.mode == NoRewind {
		return history.Moment{Tick: w.core.Tick}
	}
	return v.Moment(w.rules)
}

// open lists the characters in a view.
func (r *Rewind) open(c *Character, v *engine.View) {
	if c.sight == nil {
		r.openAt(r.w.core.Tick, c.id)
	} else if r.seen = r.seen[:0]; !v.Blind {
		r.seen = c.sight.Drawn(v, r.seen)
	}
}

// openAt lists all the characters but one at a tick of the server's history.
func (r *Rewind) openAt(tick uint32, except ecs.ID) {
	r.openAround(tick, except, geom.Sphere{Radius: math.MaxFloat32})
}

// openAround is openAt, less some whose bounds lie clear of a sphere.
func (r *Rewind) openAround(tick uint32, except ecs.ID, s geom.Sphere) {
	r.seen = r.seen[:0]
	var kind *rules.Kind
	var reach float32
	for _, c := range r.w.characters {
		record := c.past.At(tick)
		if record == nil && tick == r.w.core.Tick { // before the snapshot stage
			record = c.past.At(tick - 1)
		}
		if record == nil || c.id == except || c.gone {
			continue
		}
		if c.kind != kind {
			kind = c.kind
			reach = s.Radius + max(kind.Bounds.Center.Len()+kind.Bounds.Radius, kind.Standing.Height, 2*kind.Standing.Radius) + 1
		}
		if apart := record.Transform.Position.Sub(s.Center); !(apart.Dot(apart) > reach*reach) || r.w.core.Unpruned {
			d := engine.NewDrawn(c.id, c.kind, record, nil, 0)
			d.At, d.Past = history.Moment{Tick: tick}, c.past
			r.seen = append(r.seen, d)
		}
	}
}

// aim readies the tests for a view.
func (r *Rewind) aim(c *Character, v *engine.View) {
	if r.w.mode == NoRewind {
		r.openAt(r.w.core.Tick, c.id)
	} else {
		r.open(c, v)
	}
	r.prepare()
}

// prepare drops those who cannot be hit, and bounds the rest. Each sphere is
// at the rewound position, so it need not allow for movement or teleports.
func (r *Rewind) prepare() {
	match := r.w.matchState()
	r.mode, r.bounds, r.posed, r.store = RewindMode(match.Rewind), r.bounds[:0], r.posed[:0], r.store[:0]
	kept := 0
	for i := range r.seen {
		d := &r.seen[i]
		if match.CombatOff || d.From.Transform.Stance == components.Down {
			continue
		}
		sphere := d.Kind.Bounds
		if r.capsule(d) {
			half := max(d.Kind.Standing.Height/2, d.Kind.Standing.Radius)
			sphere = geom.Sphere{Center: geom.Vec3{Y: half}, Radius: half}
		}
		// The margin covers rounding, so that pruning never changes a result.
		r.bounds = append(r.bounds, geom.Sphere{Center: sphere.Center.Add(d.Position()), Radius: sphere.Radius + 0.02})
		r.posed = append(r.posed, nil)
		if kept != i {
			r.seen[kept] = *d
		}
		kept++
	}
	r.seen = r.seen[:kept]
}

func (r *Rewind) capsule(d *engine.Drawn) bool { return r.mode == Capsule || !d.Kind.Animated() }

// hitboxes poses a character, once for each view.
func (r *Rewind) hitboxes(i int) []geom.Capsule {
	if r.posed[i] == nil {
		d, at := &r.seen[i], len(r.store)
		switch {
		case r.capsule(d):
			r.store = append(r.store, d.Body())
		case r.mode == EveryNth && r.blendStored(d):
		default:
			r.w.core.PoseEvaluations++
			r.store = d.Hitboxes(r.w.core.Posers, r.store)
		}
		r.posed[i] = r.store[at:]
	}
	return r.posed[i]
}

// blendStored poses a character from the stored poses either side of its
// moment. There are none past the newest, beside a teleport or just after
// combat resumes; the caller then evaluates the pose itself.
func (r *Rewind) blendStored(d *engine.Drawn) bool {
	if d.Past == nil {
		return false
	}
	teleports := d.From.Transform.Teleports
	before, after, ok := d.Past.Around(d.At, r.w.every, func(p *components.PoseRecord) bool {
		return len(p.Hitboxes) > 0 && p.Transform.Teleports == teleports
	})
	if !ok || history.Since(r.w.core.Tick, before) > r.w.core.HistoryTicks {
		return false
	}
	t := d.At.Since(history.Moment{Tick: before}) / float32(max(after-before, 1))
	at, later := len(r.store), d.Past.At(after).Hitboxes
	for i, c := range d.Past.At(before).Hitboxes {
		r.store = append(r.store, geom.Capsule{A: c.A.Lerp(later[i].A, t), B: c.B.Lerp(later[i].B, t), Radius: c.Radius})
	}
	d.Place(r.store[at:])
	return true
}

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
	h := Hit{Target: d.ID, Hitbox: "body", Point: point, seen: d.From.Tags.Bits}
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
