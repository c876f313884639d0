package occlude

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// This proof works on any triangles. It finds a cut across the shaft between two zones that lies
// wholly inside something, such as a hill or a wall.
//
// Say that the line from the eye to a point of the cut crosses an odd number of triangles, that
// the cut touches none, and that no rim lies in the shaft on the way. Go out along that line,
// across the cut, and back along any other line of sight. With no rim to go round, the loop
// crosses the surface an even number of times. So the other line crosses it too.

// shaft is four planes around two zones. Its edges run from the eye's end to the target's.
type shaft struct {
	axis     geom.Vec3
	from, by [4]geom.Vec3
}

// newShaft returns one that clears both zones by a margin, or false if they are too near each other.
func newShaft(eye, target *Zone, margin float32) (s shaft, ok bool) {
	start, end := eye.middle(), target.middle()
	length := end.Sub(start).Len()
	s.axis = end.Sub(start).Scale(1 / length)
	across := cmp.Or(geom.Vec3{X: s.axis.Z, Z: -s.axis.X}.Unit(), geom.Vec3{X: 1})
	near, far := eye.half(s.axis), target.half(s.axis)
	if !(length > 1.05*max(near-far, far-near)+0.1) {
		return s, false
	}
	var sides [2][2]geom.Vec3 // across and up: the offset at the start, and its growth for each metre
	for i, way := range [...]geom.Vec3{across, s.axis.Cross(across)} {
		a, b := eye.half(way)+margin, target.half(way)+margin
		first, last := near, length+far // the corners that a narrowing shaft must clear
		if b > a {
			first, last = -near, length-far
		}
		slope := (b - a) / (last - first)
		sides[i] = [2]geom.Vec3{way.Scale(a - slope*first), way.Scale(slope)}
	}
	for i, sign := range [...][2]float32{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}} {
		s.from[i] = start.Add(sides[0][0].Scale(sign[0])).Add(sides[1][0].Scale(sign[1]))
		s.by[i] = s.axis.Add(sides[0][1].Scale(sign[0])).Add(sides[1][1].Scale(sign[1]))
	}
	return s, true
}

func (z *Zone) middle() geom.Vec3 { return geom.Vec3{X: z.At.X, Y: (z.Low + z.High) / 2, Z: z.At.Z} }

// half returns how far the zone extends from its middle along a unit direction.
func (z *Zone) half(d geom.Vec3) float32 {
	return z.Travel*flat(d).Len() + (z.High-z.Low)/2*max(d.Y, -d.Y)
}

// halfSpace is the points that lie behind a plane.
type halfSpace struct{ on, normal geom.Vec3 }

func (h *halfSpace) above(p geom.Vec3) float32 { return h.normal.Dot(p.Sub(h.on)) }

// lowest returns the least that above gives in a box.
func (h *halfSpace) lowest(b *geom.Box) float32 {
	p := b.Min
	if h.normal.X < 0 {
		p.X = b.Max.X
	}
	if h.normal.Y < 0 {
		p.Y = b.Max.Y
	}
	if h.normal.Z < 0 {
		p.Z = b.Max.Z
	}
	return h.above(p)
}

// enters reports whether any part of a segment lies in all of some half spaces.
func enters(all []halfSpace, from, to geom.Vec3) bool {
	first, last := float32(0), float32(1)
	for i := range all {
		switch a, b := all[i].above(from), all[i].above(to); {
		case a > 0 && b > 0:
			return false
		case a > 0:
			first = max(first, a/(a-b))
		case b > 0:
			last = min(last, a/(a-b))
		}
	}
	return first <= last
}

// section is a cut across a shaft. Its plane's normal points away from the eye.
type section struct {
	plane halfSpace
	// edges bound it within that plane.
	edges [4]halfSpace
	// whole is true if the target is not clear of the plane, and is kept from it by the triangles on its own side.
	whole bool
}

// cut returns the corners at which a plane crosses the shaft, or false if the plane runs too nearly along it.
func (s *shaft) cut(plane *halfSpace) (corners [4]geom.Vec3, ok bool) {
	for i := range corners {
		towards := plane.normal.Dot(s.by[i])
		if towards < 0.03 {
			return corners, false
		}
		corners[i] = s.from[i].Sub(s.by[i].Scale(plane.above(s.from[i]) / towards))
	}
	return corners, true
}

// outline makes a section of a cut, unless the cut lies past where the shaft narrows to nothing.
func outline(plane halfSpace, corners *[4]geom.Vec3) (c section, ok bool) {
	c.plane = plane
	for i, from := range corners {
		c.edges[i] = halfSpace{from, corners[(i+1)%4].Sub(from).Cross(plane.normal)}
		if c.edges[i].above(corners[(i+2)%4]) >= 0 || c.edges[i].above(corners[(i+3)%4]) >= 0 {
			return c, false
		}
	}
	return c, true
}

// touches reports whether any triangle meets a section with some corners.
func (m *Mesh) touches(c *section, corners *[4]geom.Vec3) bool {
	bounds, back := collide.Grow(around(corners[:]...), weld), halfSpace{c.plane.on, c.plane.normal.Scale(-1)}
	return m.triangleTree.each(func(b *geom.Box) bool { return b.Overlaps(bounds) && c.plane.lowest(b) <= 0 && back.lowest(b) <= 0 }, func(i int32) bool {
		t := &m.triangles[i].at
		heights := [3]float32{c.plane.above(t[0]), c.plane.above(t[1]), c.plane.above(t[2])}
		var ends [2]geom.Vec3
		n := 0
		for k, a := range heights {
			if b := heights[(k+1)%3]; a > 0 != (b > 0) {
				ends[n], n = t[k].Lerp(t[(k+1)%3], a/(a-b)), n+1
			}
		}
		return n == 2 && enters(c.edges[:], ends[0], ends[1])
	})
}

// sealed reports whether no rim lies in the shaft, from the back of the eye's zone to the section, or
// for a whole one to the back of the target's zone.
func (s *Scene) sealed(tube *shaft, c *section) bool {
	if len(s.Level.rims) == 0 {
		return true
	}
	var walls [7]halfSpace
	for i, from := range tube.from {
		walls[i] = halfSpace{from, tube.from[(i+1)%4].Sub(from).Cross(tube.by[i])}
	}
	back := tube.axis.Scale(-1)
	walls[4] = halfSpace{s.eye.middle().Add(back.Scale(s.eye.half(back))), back}
	walls[5] = halfSpace{s.target.middle().Add(tube.axis.Scale(s.target.half(back))), tube.axis}
	within := walls[:6]
	if walls[6] = c.plane; !c.whole {
		within = walls[:]
	}
	bounds := collide.Union(s.eye.box(), s.target.box())
	return !s.Level.rimTree.each(func(b *geom.Box) bool {
		return b.Overlaps(bounds) && !slices.ContainsFunc(within, func(h halfSpace) bool { return h.lowest(b) > 0 })
	}, func(i int32) bool {
		rim := &s.Level.rims[i]
		return enters(within, rim[0], rim[1]) && !s.passesBy(rim)
	})
}

func (z *Zone) box() geom.Box {
	return geom.Box{Min: geom.Vec3{X: z.At.X - z.Travel, Y: z.Low, Z: z.At.Z - z.Travel}, Max: geom.Vec3{X: z.At.X + z.Travel, Y: z.High, Z: z.At.Z + z.Travel}}
}

// parted reports whether a plane has the eye on one side, and on the other all of the target that
// is within some radius.
func (s *Scene) parted(plane *halfSpace, radius float32) bool {
	return -plane.above(s.eye.At) > s.eye.Through*flat(plane.normal).Len() && plane.above(s.target.At) > s.target.reach(plane.normal.Scale(-1), radius)
}

// stillCuts reports whether a section that was found for earlier zones serves for the present ones.
func (s *Scene) stillCuts(c *section) bool {
	radius := s.target.Travel
	if c.whole {
		radius = s.target.Through
	}
	if c.plane.normal == (geom.Vec3{}) || !s.parted(&c.plane, radius) {
		return false
	}
	tube, ok := newShaft(&s.eye, &s.target, 0)
	corners, across := tube.cut(&c.plane)
	for i := range 16 {
		ok = ok && c.edges[i/4].above(corners[i%4]) <= 0
	}
	return ok && across && s.sealed(&tube, c)
}

// crossing is where a segment passes through a triangle.
type crossing struct {
	share    float32
	triangle int32
}

// cross lists in s.crossings those of a segment, in order. It returns false if one is so near to a
// triangle's edge that the count is in doubt.
func (s *Scene) cross(from, to geom.Vec3) (sure bool) {
	const doubt, most = 1e-3, 256
	d := to.Sub(from)
	s.crossings = slices.Grow(s.crossings[:0], most)
	sure = !s.Level.triangleTree.along(from, to, func(i int32) bool {
		t := &s.Level.triangles[i].at
		a, b, off := t[1].Sub(t[0]), t[2].Sub(t[0]), from.Sub(t[0])
		p := d.Cross(b)
		scale := 1 / a.Dot(p)
		u := off.Dot(p) * scale
		if !(u > -doubt && u < 1+doubt) {
			return false
		}
		q := off.Cross(a)
		v, share := d.Dot(q)*scale, b.Dot(q)*scale
		inside := min(u, v, 1-u-v)
		if inside <= -doubt || share < 0 || share > 1 {
			return false
		} else if inside < doubt || len(s.crossings) == most {
			return true
		}
		s.crossings = append(s.crossings, crossing{share, i})
		return false
	})
	slices.SortFunc(s.crossings, func(a, b crossing) int { return cmp.Compare(a.share, b.share) })
	return sure
}

// findSection tries the stretches of the line between the zones that lie inside something.
func (s *Scene) findSection(from, to geom.Vec3) (section, bool) {
	const mostSolids, skin, thick = 4, 0.02, 2 // metres
	tube, ok := newShaft(&s.eye, &s.target, 0)
	way := to.Sub(from)
	for i := 0; ok && i < min(len(s.crossings), 2*mostSolids); i += 2 {
		enter, leave := s.crossings[i].share, float32(1)
		if i+1 < len(s.crossings) {
			leave = s.crossings[i+1].share
		}
		face := s.Level.triangles[s.crossings[i].triangle].cross().Unit()
		if face.Dot(way) < 0 {
			face = face.Scale(-1)
		}
		behind := enter + skin/face.Dot(way)
		if !(behind < leave) {
			continue
		}
		at := func(share float32) geom.Vec3 { return from.Lerp(to, enter+(leave-enter)*share) }
		planes := []halfSpace{{at(0.5), face}, {at(0.5), tube.axis}, {at(0.25), tube.axis}, {at(0.75), tube.axis}, {from.Lerp(to, behind), face}}
		if s.eye.Through > 0 { // it may blink past a lone sheet, so the section must lie right behind that
			planes = planes[4:]
		} else if (leave-enter)*way.Len() < thick {
			planes = planes[:1]
		}
		for _, plane := range planes {
			if c, clear := s.trySection(&tube, plane); clear && s.sealed(&tube, &c) {
				return s.widened(c), true
			} else if clear { // any section further on has the same rims before it
				return section{}, false
			}
		}
	}
	return section{}, false
}

// trySection reports whether a plane's cut across a shaft parts the zones, and touches no triangle.
func (s *Scene) trySection(tube *shaft, plane halfSpace) (section, bool) {
	whole := !s.parted(&plane, s.target.Travel)
	if whole && (len(s.crossings)%2 == 1 || !s.parted(&plane, s.target.Through)) {
		return section{}, false
	}
	corners, across := tube.cut(&plane)
	c, convex := outline(plane, &corners)
	c.whole = whole
	return c, across && convex && !s.Level.touches(&c, &corners)
}

// widened returns a section with room to spare, which serves for many sends, or else the same one.
func (s *Scene) widened(c section) section {
	const room = 0.7 // metres
	wider, _ := newShaft(&s.eye, &s.target, room)
	if larger, clear := s.trySection(&wider, c.plane); clear {
		return larger
	}
	return c
}
