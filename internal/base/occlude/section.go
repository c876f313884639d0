package occlude

import (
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

// section is a cut across a shaft. Its plane's normal points away from the eye.
type section struct {
	plane halfSpace
	// edges and bounds limit it within that plane.
	edges  [4]halfSpace
	bounds geom.Box
	// whole is true if the target is not clear of the plane, and is kept from it by the triangles on its own side.
	whole bool
	// shallow is true if it lies right behind a surface, and so serves for an eye that may blink.
	shallow bool
}

func (c *section) found() bool { return c.plane.normal != geom.Vec3{} }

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

// holds reports whether a point of its plane lies in it.
func (c *section) holds(p geom.Vec3) bool {
	return c.edges[0].above(p) <= 0 && c.edges[1].above(p) <= 0 && c.edges[2].above(p) <= 0 && c.edges[3].above(p) <= 0 && c.bounds.Overlaps(geom.Box{Min: p, Max: p})
}

// widen moves each edge of a section out towards the nearest triangle, so that the section serves for
// many sends. It returns false if a triangle touches the section as it is.
func (s *Scene) widen(c *section, corners *[4]geom.Vec3) bool {
	const most = 0.6 // metres
	room := [4]float32{most, most, most, most}
	for i := range c.edges {
		c.edges[i].normal = c.edges[i].normal.Unit()
	}
	c.bounds = collide.Grow(around(corners[:]...), most)
	if s.Level.triangleTree.within(&c.bounds, &s.work, c.plane.splits, func(i int32) bool {
		t := &s.Level.triangles[i].at
		heights := [3]float32{c.plane.above(t[0]), c.plane.above(t[1]), c.plane.above(t[2])}
		if heights[0] > 0 == (heights[1] > 0) && heights[1] > 0 == (heights[2] > 0) {
			return false
		}
		var ends [2]geom.Vec3
		n := 0
		for k, a := range heights {
			if b := heights[(k+1)%3]; a > 0 != (b > 0) {
				ends[n], n = t[k].Lerp(t[(k+1)%3], a/(a-b)), n+1
			}
		}
		best, widest := 0, float32(0)
		for k := range c.edges {
			if gap := min(c.edges[k].above(ends[0]), c.edges[k].above(ends[1])) - weld; gap > room[k] {
				return false
			} else if gap > widest {
				best, widest = k, gap
			}
		}
		if widest > 0 {
			room[best] = widest
			return false
		}
		for k := range c.edges { // at best it passes a corner
			if c.edges[k].above(ends[0]) > 0 || c.edges[k].above(ends[1]) > 0 {
				room[k] = 0
			}
		}
		return enters(c.edges[:], ends[0], ends[1])
	}) {
		return false
	}
	for i := range c.edges {
		c.edges[i].on = c.edges[i].on.Add(c.edges[i].normal.Scale(room[i]))
	}
	return true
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
	return !s.Level.rimTree.within(&bounds, &s.work, func(b *geom.Box) bool {
		s.work += 2
		for i := range within {
			if middle, half := within[i].span(b); middle > half {
				return false
			}
		}
		return true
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

// stillCuts reports whether the plane of a section that was found for earlier zones serves for the present ones.
// If the shaft has begun to leave the section, the section follows: two that overlap lie inside the same thing.
func (s *Scene) stillCuts(c *section) bool {
	blinks := s.eye.Through > 0
	if !c.found() || blinks && !c.shallow || !s.parted(&c.plane, s.target.Travel) && (!c.whole || !s.parted(&c.plane, s.target.Through)) {
		return false
	}
	tube, ok := newShaft(&s.eye, &s.target)
	corners, across := tube.cut(&c.plane)
	if !ok || !across {
		return false
	}
	if !c.holds(corners[0]) || !c.holds(corners[1]) || !c.holds(corners[2]) || !c.holds(corners[3]) {
		moved, convex := outline(c.plane, &corners)
		if moved.whole = c.whole; blinks || !convex || !c.holds(corners[0].Lerp(corners[2], 0.5)) || !s.widen(&moved, &corners) {
			return false
		}
		*c = moved
	}
	return s.sealed(&tube, c)
}

// findSection tries the stretches of a line between the zones that lie inside something. s.crossings are that line's.
func (s *Scene) findSection(from, to geom.Vec3) (section, bool) {
	const mostSolids, skin, thick = 4, 0.02, 2 // metres
	tube, ok := newShaft(&s.eye, &s.target)
	way := to.Sub(from)
	facing := func(c crossing) geom.Vec3 {
		n := s.Level.triangles[c.triangle].cross().Unit()
		if n.Dot(way) < 0 {
			return n.Scale(-1)
		}
		return n
	}
	for i := 0; ok && i < min(len(s.crossings), 2*mostSolids); i += 2 {
		enter, leave, face := s.crossings[i].share, float32(1), facing(s.crossings[i])
		// Halfway between the two faces is the plane of a wall, or the one that runs along a ridge.
		ridge := face
		if i+1 < len(s.crossings) {
			leave, ridge = s.crossings[i+1].share, face.Add(facing(s.crossings[i+1])).Unit()
		}
		behind := enter + skin/face.Dot(way)
		if !(behind < leave) {
			continue
		}
		at := func(share float32) geom.Vec3 { return from.Lerp(to, enter+(leave-enter)*share) }
		planes := []halfSpace{{at(0.5), ridge}, {at(0.3), ridge}, {from.Lerp(to, behind), face}}
		if s.eye.Through > 0 { // it may blink past a lone sheet, so the section must lie right behind that
			planes = planes[2:]
		} else if planes = planes[:2]; (leave-enter)*way.Len() < thick {
			planes = planes[:1]
		}
		for _, plane := range planes {
			if c, clear := s.trySection(&tube, plane); clear && s.sealed(&tube, &c) {
				return c, true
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
	c.whole, c.shallow = whole, s.eye.Through > 0
	ok := across && convex && s.widen(&c, &corners)
	return c, ok
}
