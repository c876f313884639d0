package build

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/geom"
)

// seam is an edge that leads to another region or tile. It lies along X or along Z, and is in the level's cells.
type seam struct {
	// line is twice where it lies across its own direction, plus one if that is Z.
	line     int32
	from, to int32
	edge     int32
	// heights is where those of its cells begin in builder.seamHeight.
	heights int32
}

func (s *seam) low() int32  { return min(s.from, s.to) }
func (s *seam) high() int32 { return max(s.from, s.to) }

func (b *builder) addSeam(s *side) {
	joint := seam{2 * (b.top + s.a.z), b.left + s.a.x, b.left + s.b.x, s.edge, int32(len(b.seamHeight))}
	if s.a.x == s.b.x {
		joint.line, joint.from, joint.to = 2*(b.left+s.a.x)+1, b.top+s.a.z, b.top+s.b.z
	}
	for i := s.from; i != s.to; i = s.loop.after(i) {
		b.seamHeight = append(b.seamHeight, b.raw[i].y)
	}
	if b.seams = append(b.seams, joint); joint.to < joint.from {
		slices.Reverse(b.seamHeight[joint.heights:])
	}
}

// stitch makes twins of the parts of seams that face each other at the same height.
func (b *builder) stitch() {
	b.left, b.top = 0, 0
	slices.SortStableFunc(b.seams, func(p, q seam) int { return cmp.Or(cmp.Compare(p.line, q.line), cmp.Compare(p.low(), q.low())) })
	for i := range b.seams {
		s := &b.seams[i]
		for j := i + 1; j < len(b.seams) && b.seams[j].line == s.line && b.seams[j].low() < s.high(); j++ {
			o := &b.seams[j]
			low, high := o.low(), min(s.high(), o.high())
			if d := b.seamHeight[s.heights+low-s.low()] - b.seamHeight[o.heights]; (s.from < s.to) != (o.from < o.to) && max(d, -d) < (b.climb+b.height)/2 {
				first, second := b.part(s, low, high), b.part(o, low, high)
				b.mesh.Edges[first].Twin, b.mesh.Edges[second].Twin = second, first
			}
		}
	}
}

// part returns the edge that is just the part of a seam between two cells.
func (b *builder) part(s *seam, low, high int32) int32 {
	if s.to < s.from {
		low, high = high, low
	}
	first := b.corner(s, low)
	b.corner(s, high)
	return first
}

// corner returns the edge that begins at a cell of a seam, which it splits there if need be.
func (b *builder) corner(s *seam, cell int32) int32 {
	y := b.seamHeight[s.heights+min(cell, s.high()-1)-s.low()]
	at, way := b.metres(cell, s.line/2, y), geom.Vec3{X: float32(s.to - s.from)}
	if s.line%2 == 1 {
		at, way = b.metres(s.line/2, cell, y), geom.Vec3{Z: way.X}
	}
	for e := s.edge; ; e = b.mesh.Edges[e].Next {
		if b.mesh.Edges[e].From.Sub(at).Dot(way) >= 0 {
			return e
		} else if b.mesh.Edges[b.mesh.Edges[e].Next].From.Sub(at).Dot(way) > 0 {
			return b.mesh.SplitEdge(e, at)
		}
	}
}
