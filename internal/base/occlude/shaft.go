package occlude

import (
	"cmp"
	"math"

	"github.com/afterblow/afterblow/geom"
)

// shaft is four planes around two zones. Its edges run from the eye's end to the target's.
type shaft struct {
	axis     geom.Vec3
	from, by [4]geom.Vec3
}

// newShaft returns false if the zones are too near each other.
func newShaft(eye, target *Zone) (s shaft, ok bool) {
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
		a, b := eye.half(way), target.half(way)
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

// span returns what above gives for the middle of a box, and how much more or less for a corner.
func (h *halfSpace) span(b *geom.Box) (middle, half float32) {
	size := b.Max.Sub(b.Min).Scale(0.5)
	return h.above(b.Min.Add(size)), abs(h.normal.X)*size.X + abs(h.normal.Y)*size.Y + abs(h.normal.Z)*size.Z
}

// splits reports whether its plane passes through a box.
func (h *halfSpace) splits(b *geom.Box) bool {
	middle, half := h.span(b)
	return abs(middle) <= half
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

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
