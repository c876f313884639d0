package anim

import (
	"math"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

// The bounds rest on one fact: whatever the State, a joint's translation and scale are weighted means of
// their values in the tables, and its rotation is a normalised one. So each stays inside any convex region
// that holds those values. A sphere around each end of a capsule is carried up to the root, growing at
// each joint by as much as that joint's region allows.

// freedom is a region that holds every transform of one joint.
type freedom struct {
	pose.Transform         // the middle
	move, stretch  float32 // the farthest that the translation and the scale are from it
	swing          float32 // the farthest that the rotation takes a unit vector from it
}

// anyTurn is the swing of a joint that may point anywhere.
const anyTurn = 2

// eachValue visits a joint in every frame that can show.
func (r *Rig) eachValue(slot int, shown []*pose.Table, visit func(pose.Transform)) {
	if len(r.states) == 0 {
		visit(pose.Get(r.rest, slot))
	}
	for _, table := range shown {
		for i := range table.Times {
			visit(pose.Get(table.Frame(i), slot))
		}
	}
}

// shownTables returns the tables that states, layers and sections play.
func (r *Rig) shownTables() (tables []*pose.Table) {
	seen := make([]bool, len(r.clips))
	use := func(samples ...sample) {
		for _, s := range samples {
			if !seen[s.clip] {
				seen[s.clip], tables = true, append(tables, r.clips[s.clip].table)
			}
		}
	}
	for _, n := range r.states {
		use(n.samples...)
	}
	for _, l := range r.layers {
		use(l.samples...)
	}
	r.eachSection(func(s *section, _, _ uint8) { use(sample{clip: s.clip}) })
	return tables
}

func quatDot(a, b geom.Quat) float32 {
	return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z) + float32(a.W*b.W)
}

// side returns 1 or -1, whichever takes q nearer to o.
func side(q, o geom.Quat) float32 { return float32(math.Copysign(1, float64(quatDot(q, o)))) }

func (r *Rig) freedomOf(slot int, shown []*pose.Table) (f freedom) {
	var moves, scales extent
	var sum geom.Quat
	r.eachValue(slot, shown, func(t pose.Transform) {
		moves.add(t.Translation)
		scales.add(t.Scale)
		sum = addQuat(sum, t.Rotation, side(t.Rotation, sum))
	})
	f.Transform = pose.Transform{Rotation: sum.Unit(), Translation: moves.middle(), Scale: scales.middle()}
	var chord float32 // squared, between unit quaternions
	r.eachValue(slot, shown, func(t pose.Transform) {
		f.move = max(f.move, t.Translation.Sub(f.Translation).Len())
		f.stretch = max(f.stretch, widest(t.Scale.Sub(f.Scale)))
		d := addQuat(f.Rotation, t.Rotation, -side(t.Rotation, f.Rotation))
		chord = max(chord, quatDot(d, d))
	})
	// Rotations less than 90° from the middle are all on one side of each other, so their blends stay
	// among them. Past that, a blend may go round the other way.
	f.swing = 2 * float32(math.Sqrt(float64(chord*(1-float32(chord/4)))))
	if f.swing > 1.4 {
		f.swing = anyTurn
	}
	return f
}

func widest(v geom.Vec3) float32 { return max(v.X, -v.X, v.Y, -v.Y, v.Z, -v.Z) }

// carry returns a sphere in the parent's space that holds s, in the joint's, however the joint moves.
func (f *freedom) carry(s geom.Sphere) geom.Sphere {
	radius := float32(s.Radius*(widest(f.Scale)+f.stretch)) + float32(s.Center.Len()*f.stretch)
	arm := f.Rotation.Rotate(geom.Vec3{
		X: float32(s.Center.X * f.Scale.X), Y: float32(s.Center.Y * f.Scale.Y), Z: float32(s.Center.Z * f.Scale.Z),
	})
	// The arm's end stays on a cap. Up to a hemisphere, the sphere through the cap's rim holds it.
	cos := max(0, 1-float32(f.swing*f.swing/2))
	sin := min(1, float32(f.swing*float32(math.Sqrt(float64(1+cos)/2))))
	return geom.Sphere{Center: f.Translation.Add(arm.Scale(cos)), Radius: radius + float32(arm.Len()*sin) + f.move}
}

func (r *Rig) freedoms(shown []*pose.Table) []freedom {
	joints := make([]freedom, len(r.shapeLinks))
	for slot := range joints {
		joints[slot] = r.freedomOf(slot, shown)
	}
	return joints
}

// bound returns the values of Bounds and Reach.
func (r *Rig) bound() (bounds geom.Sphere, reach float32) {
	joints := r.freedoms(r.shownTables())
	free := func(slot int) {
		if slot < len(joints) {
			joints[slot].swing = anyTurn
		}
	}
	for _, o := range r.aim.offsets {
		free(o.slot)
	}
	for _, t := range r.aim.turns {
		free(t.index)
	}
	for _, l := range r.layers {
		for _, c := range l.changes {
			if free(c.slot); c.slot < len(joints) {
				joints[c.slot].move += c.reach
			}
		}
	}
	reach, _ = farthest(r.ends(joints, r.sockets), geom.Vec3{})
	return enclose(r.ends(joints, r.hitboxes)), reach
}

// ends returns a sphere around each end of some shapes, in model space.
func (r *Rig) ends(joints []freedom, shapes []Shape) (spheres []geom.Sphere) {
	for _, shape := range shapes {
		for _, end := range [...]geom.Vec3{shape.A, shape.B} {
			s, depth := geom.Sphere{Center: end}, float32(0)
			for slot := r.slots[shape.Joint]; slot >= 0; slot = int(r.links[slot].Parent) {
				s, depth = joints[slot].carry(s), depth+1
			}
			s = (&freedom{Transform: r.model}).carry(s)
			rounding := float32((s.Center.Len() + s.Radius + 1) * (1e-4 + float32(depth*4e-6)))
			spheres = append(spheres, geom.Sphere{Center: s.Center, Radius: s.Radius + shape.Radius + rounding})
		}
	}
	return spheres
}

// measureGirths finds each state's, from the clips that it shows while its parameters are zero.
func (r *Rig) measureGirths() {
	for i := range r.states {
		n := &r.states[i]
		var shown []*pose.Table
		for _, s := range n.weigh(point{}) {
			if s.weight > 0 {
				shown = append(shown, r.clips[n.samples[s.index].clip].table)
			}
		}
		for _, s := range r.ends(r.freedoms(shown), r.hitboxes) {
			n.girth = max(n.girth, s.Center.Flat().Len()+s.Radius)
		}
	}
}

// Girth returns a distance from the Y axis that no hitbox exceeds in a State. It is close for a character
// that stands in one state of the graph, with no aim, layer or montage, and is infinite for any other.
func (r *Rig) Girth(s *State) float32 {
	if int(s.Current) < len(r.states) && s.Fade|s.Montage|s.OutMontage == 0 && s.LayerWeight == [MaxLayers]uint8{} && s.Twist == 0 && s.Lean == 0 {
		zero := func(param int) bool { return param >= len(s.Params) || s.Params[param] == 0 }
		if n := &r.states[s.Current]; n.girth > 0 && zero(n.x) && zero(n.y) && zero(Pitch) {
			return n.girth
		}
	}
	return float32(math.Inf(1))
}

// farthest returns the radius about p that holds the spheres, and the one that decides it.
func farthest(spheres []geom.Sphere, p geom.Vec3) (radius float32, which geom.Sphere) {
	for _, s := range spheres {
		if d := s.Center.Sub(p).Len() + s.Radius; !(d <= radius) {
			radius, which = max(radius, d), s
		}
	}
	return radius, which
}

// enclose finds a small sphere around others by ever shorter steps towards the farthest.
func enclose(spheres []geom.Sphere) geom.Sphere {
	best := geom.Sphere{Radius: float32(math.Inf(1))}
	var p geom.Vec3
	for step := range 200 {
		radius, which := farthest(spheres, p)
		if radius < best.Radius {
			best = geom.Sphere{Center: p, Radius: radius}
		}
		p = p.Lerp(which.Center, 1/float32(step+1))
	}
	return best
}

// extent is the box around some points.
type extent struct {
	lo, hi geom.Vec3
	any    bool
}

func (e *extent) add(p geom.Vec3) {
	if !e.any {
		*e = extent{p, p, true}
	}
	e.lo = geom.Vec3{X: min(e.lo.X, p.X), Y: min(e.lo.Y, p.Y), Z: min(e.lo.Z, p.Z)}
	e.hi = geom.Vec3{X: max(e.hi.X, p.X), Y: max(e.hi.Y, p.Y), Z: max(e.hi.Z, p.Z)}
}

func (e *extent) middle() geom.Vec3 { return e.lo.Lerp(e.hi, 0.5) }
