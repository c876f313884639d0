package navmesh

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
)

// Surface is a mesh as one match has it, with that match's bodies standing on it. It shares the
// mesh's memory until the first of them is added.
type Surface struct {
	Graph
	portalGraph
	Mesh *Mesh
	// Version changes whenever the faces do. A Place, or a Search, is good for one version.
	Version uint32

	own bool
	// changed lists the mesh's faces that have been cut or closed.
	changed  []int32
	closures []closure
	// stopped is the bodies whose links cannot be used.
	stopped []string
	// failed is the links that a walker has found it cannot cross.
	failed  []*Link
	outline [2][]geom.Vec3
}

// closure is a body on a face, and one more than the index of the one before it there.
type closure struct {
	blocks components.Blocks
	team   uint8
	before int32
}

// NewSurface returns a mesh's, with no bodies.
func NewSurface(m *Mesh) *Surface {
	return &Surface{Graph: m.Graph, portalGraph: m.portalGraph, Mesh: m}
}

// Filter says what one walker may cross, and at what cost.
type Filter struct {
	Team uint8
	// Costs is indexed by Face.Area. Forbidden closes an area.
	Costs []float32
}

// Forbidden is the cost of an area that may not be entered.
const Forbidden = never

// Costs returns the mesh's own.
func (m *Mesh) Costs() []float32 {
	costs := []float32{1}
	for _, a := range m.Areas {
		costs = append(costs, a.Cost)
	}
	return costs
}

// Cost returns that of a metre of a face, or Forbidden.
func (s *Surface) Cost(face int32, by *Filter) float32 {
	f := &s.Faces[face]
	if f.closure != 0 && s.closed(f, by.Team) {
		return Forbidden
	}
	return by.Costs[f.Area]
}

func (s *Surface) closed(f *Face, team uint8) bool {
	for i := f.closure; i != 0; i = s.closures[i-1].before {
		c := &s.closures[i-1]
		if ally := c.team != 0 && c.team == team; c.blocks == components.BlocksAll || ally == (c.blocks == components.BlocksAllies) {
			return true
		}
	}
	return false
}

// Prism is an upright convex shape: the points, between two heights, that are within each of its sides.
type Prism struct {
	Middle      Point
	Sides       [8]Side
	Floor, Roof float32
}

// Side holds the points that are at most Reach from the middle along Out, which has length one.
type Side struct {
	Out   Point
	Reach float32
}

// Around returns the prism around a box, grown sideways by a margin, with its upright edges bevelled.
func Around(at geom.Pose, box geom.Box, margin float32) Prism {
	middle, half := at.ToWorld(box.Min.Lerp(box.Max, 0.5)), box.Max.Sub(box.Min).Scale(0.5)
	x, y, z := at.Rotation.Rotate(geom.Vec3{X: half.X}), at.Rotation.Rotate(geom.Vec3{Y: half.Y}), at.Rotation.Rotate(geom.Vec3{Z: half.Z})
	reach := func(d geom.Vec3) float32 { return abs(x.Dot(d)) + abs(y.Dot(d)) + abs(z.Dot(d)) }
	up, along := reach(geom.Vec3{Y: 1}), Point{X: 1e-6}
	for _, axis := range [...]Point{Flat(x), Flat(y), Flat(z)} {
		if axis.Len() > along.Len() {
			along = axis
		}
	}
	p := Prism{Middle: Flat(middle), Floor: middle.Y - up, Roof: middle.Y + up}
	along = along.Unit()
	for i := range p.Sides { // the long sides first, so that the bevels cut only what is left
		if along = along.Left(); i == 4 {
			along = along.Add(along.Left()).Unit()
		}
		p.Sides[i] = Side{along, reach(along.At(0)) + margin}
	}
	return p
}

// Beyond returns how far outside the prism's sides a point is, which is negative within them.
func (p *Prism) Beyond(at Point) float32 {
	most := float32(-never)
	for _, side := range p.Sides {
		most = max(most, at.Sub(p.Middle).Dot(side.Out)-side.Reach)
	}
	return most
}

// Clear takes every body off the surface.
func (s *Surface) Clear() {
	if len(s.changed)+len(s.stopped) == 0 {
		return
	}
	m := s.Mesh
	for _, f := range s.changed {
		s.Faces[f] = m.Faces[f]
		for e := m.Faces[f].Edge; int(e) < len(m.Edges) && m.Edges[e].Face == f; e++ {
			if s.Edges[e] = m.Edges[e]; m.Edges[e].Twin != None {
				s.Edges[m.Edges[e].Twin] = m.Edges[m.Edges[e].Twin]
			}
		}
	}
	s.Edges, s.Faces = s.Edges[:len(m.Edges)], s.Faces[:len(m.Faces)]
	for _, f := range s.changed {
		s.relist(f)
	}
	s.changed, s.closures, s.stopped, s.Version = s.changed[:0], s.closures[:0], s.stopped[:0], s.Version+1
}

// Close shuts the ground that lies within a prism to those whom a body of some team blocks.
func (s *Surface) Close(p *Prism, blocks components.Blocks, team uint8) {
	s.cut(p, func(f *Face) {
		s.closures = append(s.closures, closure{blocks, team, f.closure})
		f.closure = int32(len(s.closures))
	})
}

// Stop shuts the links that depend on a body.
func (s *Surface) Stop(body string) { s.stopped, s.Version = append(s.stopped, body), s.Version+1 }

// Fail shuts a link for good.
func (s *Surface) Fail(l *Link) { s.failed, s.Version = append(s.failed, l), s.Version+1 }

func (s *Surface) runs(l *Link) bool {
	return (l.Body == "" || !slices.Contains(s.stopped, l.Body)) && !slices.Contains(s.failed, l)
}

// Mark gives an area to the ground that lies within a prism.
func (s *Surface) Mark(p *Prism, area uint8) { s.cut(p, func(f *Face) { f.Area = area }) }

// cut splits faces along a prism's sides, and hands over those within it.
func (s *Surface) cut(p *Prism, within func(*Face)) {
	reach := p.Sides[0].Reach + p.Sides[1].Reach
	half := Point{reach, reach}
	s.Mesh.grid.each(p.Middle.Sub(half), p.Middle.Add(half), func(whole int32, b *bounds) {
		if b.floor > p.Roof || b.roof < p.Floor {
			return
		}
		version := s.Version
		// New pieces go in at the head of the list, and so are not visited.
		for f, next := whole, int32(0); f != None; f = next {
			if next = s.Faces[f].Piece; !s.meets(f, p) {
				continue
			}
			s.change(whole)
			inside := true
			for i := 0; inside && i < len(p.Sides); i++ {
				inside = s.split(f, p.Middle, p.Sides[i])
			}
			if inside {
				within(&s.Faces[f])
			}
		}
		if s.Version != version {
			s.relist(whole)
		}
	})
}

func (s *Surface) change(whole int32) {
	if !s.own {
		const room = 256
		s.Edges, s.Faces, s.own = slices.Grow(slices.Clone(s.Edges), 8*room), slices.Grow(slices.Clone(s.Faces), room), true
		s.portals, s.exits = slices.Grow(slices.Clone(s.portals), 8*room), slices.Grow(slices.Clone(s.exits), room)
		s.changed, s.closures = make([]int32, 0, room), make([]closure, 0, room)
	}
	if s.Version++; s.Faces[whole] == s.Mesh.Faces[whole] {
		s.changed = append(s.changed, whole)
	}
}

// sliver is the width, in metres, of the narrowest piece that is cut.
const sliver = 0.01

// meets reports whether any of a face's ground is within a prism.
func (s *Surface) meets(face int32, p *Prism) bool {
	is, was := s.Outline(face, s.outline[0][:0]), s.outline[1]
	for _, side := range p.Sides {
		is, was = was[:0], is
		for i, a := range was {
			b := was[(i+1)%len(was)]
			da, db := Flat(a).Sub(p.Middle).Dot(side.Out)-side.Reach+sliver, Flat(b).Sub(p.Middle).Dot(side.Out)-side.Reach+sliver
			if da <= 0 {
				is = append(is, a)
			}
			if (da <= 0) != (db <= 0) {
				is = append(is, a.Lerp(b, da/(da-db)))
			}
		}
	}
	s.outline = [2][]geom.Vec3{is, was}
	floor, roof := float32(never), float32(-never)
	for _, corner := range is {
		for _, at := range [...]geom.Vec3{corner, corner.Lerp(is[0], 0.5)} {
			y := s.Ground(face, Flat(at)).Y
			floor, roof = min(floor, y), max(roof, y)
		}
	}
	return floor <= p.Roof && roof >= p.Floor
}

// split makes a new face of the part of one that is beyond a side. It reports whether any is within.
func (s *Surface) split(face int32, middle Point, side Side) bool {
	beyond := func(e int32) float32 { return Flat(s.Edges[e].From).Sub(middle).Dot(side.Out) - side.Reach }
	first := s.Faces[face].Edge
	inmost, outmost := first, first
	for e := s.Edges[first].Next; e != first; e = s.Edges[e].Next {
		if d := beyond(e); d < beyond(inmost) {
			inmost = e
		} else if d > beyond(outmost) {
			outmost = e
		}
	}
	if beyond(outmost) < sliver || beyond(inmost) > -sliver {
		return beyond(outmost) < sliver
	}
	// crossing returns the edge that ends on the side's line, going round from one corner.
	crossing := func(e int32, sign float32) int32 {
		for sign*beyond(s.Edges[e].Next) < -sliver/2 {
			e = s.Edges[e].Next
		}
		if from, to := beyond(e), beyond(s.Edges[e].Next); abs(to) > sliver/2 {
			a, b := s.Ends(&s.Edges[e])
			s.SplitEdge(e, s.Ground(face, a.Add(b.Sub(a).Scale(from/(from-to)))).Vec3)
		}
		return e
	}
	leaves, returns := crossing(inmost, 1), crossing(outmost, -1)
	out, in := s.Edges[leaves].Next, s.Edges[returns].Next
	n, piece := int32(len(s.Edges)), int32(len(s.Faces))
	s.Edges = append(s.Edges, Edge{s.Edges[out].From, in, n + 1, face}, Edge{s.Edges[in].From, out, n, piece})
	s.Edges[leaves].Next, s.Edges[returns].Next = n, n+1
	for e := out; e != n+1; e = s.Edges[e].Next {
		s.Edges[e].Face = piece
	}
	s.Faces = append(s.Faces, s.Faces[face])
	whole := &s.Faces[s.Faces[face].Whole]
	s.Faces[piece].Edge, s.Faces[piece].Piece, whole.Piece, s.Faces[face].Edge = n+1, whole.Piece, piece, n
	return true
}

// piece returns the part of one of the mesh's faces that has a place on that.
func (s *Surface) piece(p *Place) int32 {
	if s.Faces[p.Face].Piece == None {
		return p.Face
	}
	best, least := p.Face, float32(never)
	for f := p.Face; f != None; f = s.Faces[f].Piece {
		if d := s.closest(f, Flat(p.Vec3)).To(Flat(p.Vec3)); d < least {
			best, least = f, d
		}
	}
	return best
}
