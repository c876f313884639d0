// Package occlude proves that one zone cannot be seen from another. It never says so
// wrongly: where it cannot tell, the answer is that it may be seen.
//
// There are three proofs. One face may part the zones by itself. Failing that, walls are
// taken away, in plan, from the set of all lines between the two, until none is left.
// Last, all of those lines may run through smoke.
package occlude

import "github.com/afterblow/afterblow/geom"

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
	Level  *Faces
	Bodies []Body

	eye, target Zone
	beam        beam
	// moving is the face of a body that is being tried, and relied is true once one has served.
	moving  Face
	corners []geom.Vec3
	relied  bool
	// met is true once any face has been offered.
	met bool
}

// Hint is the face that last hid a zone, which is tried first. Zero is none.
type Hint int32

// Hidden reports whether nothing in one zone can be seen from anywhere in another.
// The answer is lasting unless a body had a part in it.
func (s *Scene) Hidden(eye, target *Zone, hint *Hint) (hidden, lasting bool) {
	s.eye, s.target, s.relied, s.met = *eye, *target, false, false
	if l := s.Level; l != nil && *hint > 0 && int(*hint) <= len(l.all) && s.parts(&l.all[*hint-1]) {
		return true, true
	}
	if *hint, hidden = s.search(eye.At, target.At, (*Scene).parts); !hidden && s.met {
		hidden = s.walledOff()
	}
	for i := 0; !hidden && i < len(s.Bodies); i++ {
		hidden, s.relied = s.smothers(&s.Bodies[i]), true
	}
	return hidden, !s.relied
}

// search offers the faces near a segment, until one is taken.
func (s *Scene) search(from, to geom.Vec3, take func(*Scene, *Face) bool) (Hint, bool) {
	if i := s.Level.search(from, to, s, take); i >= 0 {
		return Hint(i + 1), true
	}
	for i := range s.Bodies {
		if s.offer(&s.Bodies[i], from, to, take) {
			s.relied = true
			return 0, true
		}
	}
	return 0, false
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
