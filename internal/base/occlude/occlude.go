// Package occlude proves that one zone cannot be seen from another. It never says so
// wrongly: where it cannot tell, the answer is that it may be seen.
//
// There are five proofs. The triangles of one plane may cover all the space between the zones. A cut across
// that space may lie inside the level's triangles, whatever their shape. One convex face may part the zones. Failing
// that, walls are taken away, in plan, from the set of all lines between the two, until none is left.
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
	Level  *Mesh
	Bodies []Body

	eye, target Zone
	beam        beam
	crossings   []crossing
	// moving is the face of a body that is being tried, and relied is true once one has served.
	moving  Face
	corners []geom.Vec3
	relied  bool
	// met is true once any face has been offered.
	met bool
}

// Hint is what last hid a zone, which is tried first. It must be cleared when either of the two
// jumps to another place.
type Hint struct {
	// face is an index plus one, or zero.
	face    int32
	section section
	patch   patch
	walls   bool
}

// Hidden reports whether nothing in one zone can be seen from anywhere in another.
// The answer is lasting unless a body had a part in it.
func (s *Scene) Hidden(eye, target *Zone, hint *Hint) (hidden, lasting bool) {
	s.eye, s.target, s.relied, s.met = *eye, *target, false, false
	// If any line gets through it is likeliest a high one.
	to, sure := target.middle(), false
	to.Y = (to.Y + target.High) / 2
	if l := s.Level; l != nil {
		if hint.face > 0 && int(hint.face) <= len(l.faces) && s.parts(&l.faces[hint.face-1]) || s.covers(&hint.patch) || s.stillCuts(&hint.section) ||
			hint.walls && s.walledOff() {
			return true, !s.relied
		}
		if sure = s.cross(eye.At, to); !sure {
			to = to.Add(geom.Vec3{X: 0.03, Y: -0.05, Z: 0.02})
			sure = s.cross(eye.At, to)
		}
		if *hint = (Hint{}); sure && len(s.crossings)+len(s.Bodies) == 0 {
			return false, true
		} else if sure {
			if hint.patch, hidden = s.findSheet(eye.At, to); hidden {
				return true, true
			}
		}
	}
	if hint.face, hidden = s.search(eye.At, target.At, (*Scene).parts); !hidden && s.met {
		hidden = s.walledOff()
		hint.walls = hidden
	}
	if !hidden && sure {
		if hint.section, hidden = s.findSection(eye.At, to); hidden {
			return true, true
		}
	}
	for i := 0; !hidden && i < len(s.Bodies); i++ {
		hidden, s.relied = s.smothers(&s.Bodies[i]), true
	}
	return hidden, !s.relied
}

// search offers the faces near a segment, until one is taken.
func (s *Scene) search(from, to geom.Vec3, take func(*Scene, *Face) bool) (face int32, found bool) {
	if i := s.Level.search(from, to, s, take); i >= 0 {
		return i + 1, true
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
