// Package occlude proves that one zone cannot be seen from another. It never says so
// wrongly: where it cannot tell, the answer is that it may be seen.
//
// There are five proofs. The triangles of one plane may cover all the space between the zones. One convex face of
// a body may part them. Walls are taken away, in plan, from the set of all lines between the two, until none is left.
// A cut across the space may lie inside the level's triangles, whatever their shape. Last, all of the lines may run through smoke.
//
// To find a proof costs far more than to check one. So a [Proof] is kept, and renewed for zones with room to move in.
package occlude

import (
	"slices"

	"github.com/afterblow/afterblow/geom"
)

// Zone is an upright cylinder in which something may be.
type Zone struct {
	// At is on its axis, at a place where the thing is now.
	At geom.Vec3
	// Low and High are heights.
	Low, High float32
	// Travel is the radius, which is reached by going round walls, and Through the part
	// of it that may reach through one.
	Travel, Through float32
}

// reach returns how far a cylinder of the zone's height extends from At along a direction.
func (z *Zone) reach(d geom.Vec3, radius float32) float32 {
	return radius*flat(d).Len() + max(d.Y*(z.High-z.At.Y), d.Y*(z.Low-z.At.Y))
}

// Scene is what blocks sight. It belongs to one goroutine.
type Scene struct {
	// Level may be nil.
	Level  *Mesh
	Bodies []Body

	eye, target Zone
	beam        beam
	crossings   []crossing
	// moving is the face of a body that is being tried, and relied is true once one has served.
	moving  Face
	corners []geom.Vec3
	relied  bool
	// met is true once a face of a body has been offered.
	met bool
	// work counts steps of about the cost of one node of a tree.
	work int
}

// search looks for a new proof.
func (s *Scene) search(p *Proof) (hidden bool) {
	// If any line gets through it is likeliest the highest.
	from, to, sure := s.eye.top(), s.target.top(), false
	if s.crossings, s.met = s.crossings[:0], false; s.Level != nil {
		if s.target.Low > s.eye.At.Y && s.stopped(s.eye.At, from) { // a ceiling may part the two
			from = s.eye.At
		}
		if sure = s.cross(from, to); !sure {
			to = to.Add(geom.Vec3{X: 0.03, Y: -0.05, Z: 0.02})
			sure = s.cross(from, to)
		}
		if sure {
			if p.patch, hidden = s.findSheet(from, to); hidden {
				return true
			}
		}
	}
	// A wall that stops every line stops this one.
	walled := !sure && s.Level != nil || slices.ContainsFunc(s.crossings, func(c crossing) bool { return s.Level.triangles[c.triangle].upright() })
	if s.searchBodies(s.eye.At, s.target.At, (*Scene).parts) || (walled || s.met) && s.walledOff(&p.walls) {
		return true
	}
	if sure && len(s.crossings)%2 == 1 { // one end may be above a ceiling
		from, to = s.eye.At, s.target.At
		sure = s.cross(from, to)
	}
	if sure && len(s.crossings) > 0 {
		// The crossings are counted from the eye itself, and for a whole section to the target itself.
		if c, found := s.findSection(from, to); found && !s.stopped(s.eye.At, from) && (!c.whole || !s.stopped(s.target.At, to)) {
			p.section, s.relied = c, false
			return true
		}
	}
	s.relied = true
	for i := 0; !hidden && i < len(s.Bodies); i++ {
		hidden = s.smothers(&s.Bodies[i])
	}
	return hidden
}

func (z *Zone) top() geom.Vec3 { return geom.Vec3{X: z.At.X, Y: max(z.High-0.01, z.At.Y), Z: z.At.Z} }

// searchBodies offers the faces of bodies near a segment, until one is taken.
func (s *Scene) searchBodies(from, to geom.Vec3, take func(*Scene, *Face) bool) bool {
	for i := range s.Bodies {
		if s.offer(&s.Bodies[i], from, to, take) {
			s.relied = true
			return true
		}
	}
	return false
}

// sides reports whether the zones lie on opposite sides of a face's plane, and can only
// change sides by going round its edge.
func (s *Scene) sides(f *Face) bool {
	n := f.normal
	near, far := n.Dot(f.corners[0].Sub(s.eye.At)), n.Dot(s.target.At.Sub(f.corners[0]))
	if near < 0 {
		n, near, far = n.Scale(-1), -near, -far
	}
	drift := f.drift(n)
	if f.porous {
		return near-drift > s.eye.reach(n, s.eye.Travel) && far-drift > s.target.reach(n.Scale(-1), s.target.Travel)
	}
	return near-drift > s.eye.Through*flat(n).Len() && far-drift > s.target.reach(n.Scale(-1), s.target.Through)
}

// parts reports whether a face lies across all the space between the zones. It does if
// through each of its edges there is a plane that has both of them on its inner side.
func (s *Scene) parts(f *Face) bool {
	if !s.sides(f) {
		return false
	}
	axis, from := s.target.At.Sub(s.eye.At), f.corners[len(f.corners)-1]
	for _, to := range f.corners {
		within := func(out geom.Vec3) bool {
			room := out.Dot(to) - f.drift(out)
			return out.Dot(s.eye.At)+s.eye.reach(out, s.eye.Travel) <= room && out.Dot(s.target.At)+s.target.reach(out, s.target.Travel) <= room
		}
		out := to.Sub(from).Cross(f.normal)
		if !within(out) && !within(out.Sub(f.normal.Scale(out.Dot(axis)/f.normal.Dot(axis)))) {
			return false
		}
		from = to
	}
	return true
}
