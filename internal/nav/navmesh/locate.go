package navmesh

import (
	"math/rand/v2"

	"github.com/afterblow/afterblow/geom"
)

// inset is how far inside a face, in metres, a point is put that would lie on its edge.
const inset = 0.01

// closest returns the point of a face that is nearest to p, as seen from above.
func (g *Graph) closest(face int32, p Point) Point {
	if g.holds(face, p) {
		return p
	}
	// Of two edges in a line, rounding may put p outside only the further, so each is tried.
	best, least := p, float32(never)
	for first, e := g.Faces[face].Edge, g.Faces[face].Edge; ; {
		on := p.OnSegment(g.Ends(&g.Edges[e]))
		if d := on.Sub(p); d.Dot(d) < least {
			best, least = on, d.Dot(d)
		}
		if e = g.Edges[e].Next; e == first {
			return best
		}
	}
}

// holds reports whether a face has a point, as seen from above.
func (g *Graph) holds(face int32, p Point) bool {
	edges := g.Edges
	first := &edges[g.Faces[face].Edge]
	for e := first; ; {
		a := Flat(e.From)
		if e = &edges[e.Next]; Flat(e.From).Sub(a).Cross(p.Sub(a)) < 0 {
			return false
		} else if e == first {
			return true
		}
	}
}

// within moves a point on a face's edge a little way into the face.
func (g *Graph) within(face int32, p Point) Place {
	_, middle := g.Size(face)
	return g.Ground(face, p.Add(middle.Sub(p).Scale(share(2*inset, middle.To(p)))))
}

// Somewhere returns a point of a face, with any as likely as another.
func (g *Graph) Somewhere(face int32, random *rand.Rand) Place {
	first := g.Faces[face].Edge
	origin, total := Flat(g.Edges[first].From), float32(0)
	var u, v Point
	for e := g.Edges[first].Next; e != first; e = g.Edges[e].Next {
		a, b := g.Ends(&g.Edges[e])
		size := a.Sub(origin).Cross(b.Sub(origin))
		if total += size; size > 0 && random.Float32()*total <= size {
			u, v = a.Sub(origin), b.Sub(origin)
		}
	}
	s, t := random.Float32(), random.Float32()
	if s+t > 1 {
		s, t = 1-s, 1-t
	}
	return g.within(face, origin.Add(u.Scale(s)).Add(v.Scale(t)))
}

// remoteness is the square of the distance from a point to some ground. One that is in the air
// belongs to the ground below it rather than to a ledge beside it, so height above counts for little.
func remoteness(across Point, above float32) float32 {
	if above > 0 {
		above *= 0.5
	}
	return across.Dot(across) + above*above
}

// Nearest returns the open place that is nearest to a point, if there is one within a distance.
func (s *Surface) Nearest(p geom.Vec3, distance float32, by *Filter) (Place, bool) {
	if !(p.Dot(p) < never && distance >= 0) {
		return Place{Face: None}, false
	}
	at, step := Flat(p), max(s.Mesh.Walker.Step, 0.25)
	// Nearly every point that is asked about stands on the ground.
	g := &s.Mesh.grid
	x, z, _, _ := g.squares(at, at)
	for _, whole := range g.faces[g.starts[z*g.width+x]:g.starts[z*g.width+x+1]] {
		if b := &g.bounds[whole]; p.Y >= b.floor-step && p.Y <= b.roof+step && at.X >= b.low.X && at.X <= b.high.X && at.Z >= b.low.Z && at.Z <= b.high.Z {
			for f := whole; f != None; f = s.Faces[f].Piece {
				if s.holds(f, at) && abs(s.Ground(f, at).Y-p.Y) <= step && s.Cost(f, by) != Forbidden {
					return Place{p, f}, true
				}
			}
		}
	}
	for reach := min(1, distance); ; reach = min(4*reach, distance) {
		best, least, half := Place{Face: None}, float32(never), Point{reach, reach}
		s.Mesh.grid.each(at.Sub(half), at.Add(half), func(whole int32, b *bounds) {
			if p.Y > b.roof && remoteness(Point{}, p.Y-b.roof) >= least || p.Y < b.floor && remoteness(Point{}, p.Y-b.floor) >= least {
				return
			}
			for f := whole; f != None; f = s.Faces[f].Piece {
				on := s.Ground(f, s.closest(f, at))
				if d := remoteness(Flat(on.Vec3).Sub(at), p.Y-on.Y); d < least && s.Cost(f, by) != Forbidden && on.Sub(p).Len() <= distance+s.Mesh.Walker.Step {
					best, least = on, d
				}
			}
		})
		if best.Face != None && Flat(best.Vec3) == at && least <= reach*reach {
			return best, true
		} else if best.Face != None && (least <= reach*reach || reach >= distance) {
			return s.within(best.Face, Flat(best.Vec3)), true
		} else if reach >= distance || reach > 4*geom.MaxCoordinate {
			return best, false
		}
	}
}

// Below returns the highest place that is straight below a point, and no lower than a floor.
func (s *Surface) Below(p geom.Vec3, floor float32) (best Place, found bool) {
	at := Flat(p)
	s.Mesh.grid.each(at, at, func(whole int32, b *bounds) {
		for f := whole; f != None && b.floor <= p.Y && b.roof >= floor; f = s.Faces[f].Piece {
			if on := s.Ground(f, at); on.Y <= p.Y && on.Y >= floor && s.holds(f, at) {
				best, floor, found = on, on.Y, true
			}
		}
	})
	return best, found
}

// Exact returns a place at the very height of the level's ground.
func (m *Mesh) Exact(p Place) geom.Vec3 {
	if up := m.Walker.Height / 2; m.Level != nil {
		if c, ok := m.Level.Raycast(geom.Ray{Origin: p.Add(geom.Vec3{Y: up}), Dir: geom.Vec3{Y: -1}}, 2*up); ok {
			p.Y = c.Point.Y
		}
	}
	return p.Vec3
}

// Trace follows the ground in a straight line, over faces that cost at most a limit. If something
// stops it short, it returns where, and the direction along which that runs.
func (s *Surface) Trace(from Place, to Point, by *Filter, limit float32) (end Place, wall Point, reached bool) {
	start, face := Flat(from.Vec3), from.Face
	way := to.Sub(start)
	if way == (Point{}) {
		return from, wall, true
	}
	for range s.Faces {
		first := s.Faces[face].Edge
		e := &s.Edges[first]
		a, b := s.Ends(e)
		// The line leaves by the edge that begins on its right and ends on its left.
		for right := way.Cross(a.Sub(start)) <= 0; ; {
			left := way.Cross(b.Sub(start)) > 0
			if right && left {
				break
			} else if e.Next == first { // rounding has put the start outside its face
				return s.within(face, s.closest(face, start)), way.Left().Unit(), false
			}
			e, right = &s.Edges[e.Next], !left
			a, b = b, Flat(s.Edges[e.Next].From)
		}
		along := b.Sub(a)
		if along.Cross(to.Sub(a)) >= 0 {
			return s.Ground(face, to), wall, true
		}
		if e.Twin != None {
			if cost := s.Cost(s.Edges[e.Twin].Face, by); cost <= limit && cost != Forbidden {
				face = s.Edges[e.Twin].Face
				continue
			}
		}
		hit := a.Add(along.Scale(share(way.Cross(start.Sub(a)), way.Cross(along))))
		return s.within(face, hit), along.Unit(), false
	}
	return from, wall, false
}

// Slide is Trace that goes on along whatever stops it.
func (s *Surface) Slide(from Place, to Point, by *Filter) Place {
	for range 3 {
		end, wall, reached := s.Trace(from, to, by, Forbidden)
		at := Flat(end.Vec3)
		if from, to = end, at.Add(wall.Scale(to.Sub(at).Dot(wall))); reached {
			break
		}
	}
	return from
}

// Flood visits the faces that can be reached from one, roughly the nearest first, until visit
// returns false. It uses seen, which has an entry for each face, and queue, and returns the faces that it marked.
func (s *Surface) Flood(from int32, by *Filter, seen []bool, queue []int32, visit func(face int32) bool) []int32 {
	queue, seen[from] = append(queue, from), true
	reach := func(f int32) {
		if !seen[f] && s.Cost(f, by) != Forbidden {
			queue, seen[f] = append(queue, f), true
		}
	}
	for i := 0; i < len(queue) && visit(queue[i]); i++ {
		face := queue[i]
		for e := range s.portalsOf(face) {
			reach(s.portals[e].face)
		}
		for _, link := range s.Mesh.departures[s.Faces[face].Whole] {
			if l := &s.Mesh.Links[link]; s.piece(&l.From) == face && s.runs(l) {
				reach(s.piece(&l.To))
			}
		}
	}
	return queue
}
