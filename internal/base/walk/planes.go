package walk

import "github.com/afterblow/afterblow/geom"

// plane allows the points p with p·normal >= offset.
type plane struct {
	normal geom.Vec3
	offset float32
}

func (p plane) lack(at geom.Vec3) float32 { return p.offset - at.Dot(p.normal) }

// slide is one pass of a move, with the surfaces that it has met. Its vectors are relative to origin.
type slide struct {
	origin, want geom.Vec3
	planes       [8]plane
	count        int
}

func (s *slide) full() bool { return s.count == len(s.planes) }

func (s *slide) add(p plane) {
	s.planes[s.count] = p
	s.count++
}

// rest returns what is left of the wanted move for a body at feet.
func (s *slide) rest(feet geom.Vec3) geom.Vec3 { return s.want.Sub(feet.Sub(s.origin)) }

// deflect adds a surface that the body at feet must clear by need, and returns the move to the
// allowed point nearest to where it wants to be.
func (s *slide) deflect(feet, normal geom.Vec3, need float32) geom.Vec3 {
	at := feet.Sub(s.origin)
	s.add(plane{normal, at.Dot(normal) + need})
	move := nearestAllowed(s.want, s.planes[:s.count]).Sub(at)
	// Clearing both sides of a very sharp wedge could otherwise throw the body far back.
	if length, most := move.Len(), s.rest(feet).Len()+need+4*skin; length > most {
		return move.Scale(most / length)
	}
	return move
}

// clip returns a velocity without what goes into the surfaces met.
func (s *slide) clip(velocity geom.Vec3) geom.Vec3 {
	planes := s.planes
	for i := range planes {
		planes[i].offset = 0
	}
	return nearestAllowed(velocity, planes[:s.count])
}

// nearestAllowed returns the point nearest to want that every plane allows. It takes the planes one
// at a time: one that refuses the answer so far must hold the new answer, which then lies on its
// face, in its crease with an earlier plane, or in the corner of three.
func nearestAllowed(want geom.Vec3, planes []plane) geom.Vec3 {
	const tolerance, parallel = 1e-6, 1e-5
	at := want
	for i, a := range planes {
		if a.lack(at) <= tolerance {
			continue
		}
		onFace := want.Add(a.normal.Scale(a.lack(want)))
		at = onFace
		for j, b := range planes[:i] {
			crease := a.normal.Cross(b.normal)
			square := crease.Dot(crease)
			if b.lack(at) <= tolerance || square < parallel {
				continue
			}
			at = onFace.Add(crease.Cross(a.normal).Scale(b.lack(onFace) / square))
			for _, c := range planes[:j] {
				if rate := crease.Dot(c.normal); c.lack(at) > tolerance && rate*rate > parallel {
					at = at.Add(crease.Scale(c.lack(at) / rate))
				}
			}
		}
	}
	return at
}
