package navmesh

import "github.com/afterblow/afterblow/geom"

// Corner is where a route turns or ends, or where one of the mesh's links begins.
type Corner struct {
	geom.Vec3
	Link int32
}

// Route is what a search knows of the way from one place.
type Route struct {
	// Cost is that of the whole way, in metres of ordinary ground.
	Cost float32
	// Whole is true if the corners go to its end, and CutOff if that is not the goal.
	Whole, CutOff bool
}

// Route appends the corners that follow a place which has been reached, until there are about so many.
func (q *Search) Route(from Place, out []Corner, most int) ([]Corner, Route) {
	i, cost := q.best(from)
	r, at := Route{Cost: cost, CutOff: q.listed > 0 && i >= q.sound}, Flat(from.Vec3)
	if q.skips {
		q.unfold(i)
	}
	for len(out) < most {
		corner, side, after := q.pull(at, i)
		l := &q.labels[after]
		switch {
		case side != 0:
			// A route that touched the corner could round to the wrong side of it.
			if way := Flat(corner).Sub(at); way.Dot(way) > 0 {
				out = append(out, Corner{corner.Add(way.Left().Scale(-side * inset / way.Len()).At(0)), None})
			}
			at, i = Flat(corner), l.next
		case l.link != None:
			link := &q.s.Mesh.Links[l.link]
			out, at, i = append(out, Corner{link.From.Vec3, l.link}, Corner{link.To.Vec3, None}), Flat(link.To.Vec3), l.next
		default:
			if r.Whole, corner = true, q.goal.Vec3; r.CutOff {
				corner = q.s.Ground(l.face, l.corner).Vec3
			}
			return append(out, Corner{corner, None}), r
		}
	}
	return out, r
}

// unfold gives a label to each portal of the corridors on the way from one to the goal.
func (q *Search) unfold(i int32) {
	for portals := q.s.portals; i != None; {
		l := &q.labels[i]
		edge, next, rest := l.edge, l.next, l.next
		for e := l.corridor; e != None && portals[e].twin != edge; e = portals[e].onward {
			q.labels = append(q.labels, label{})
			passed := &q.labels[len(q.labels)-1]
			passed.edge, passed.link, passed.next, passed.corridor, next = portals[e].twin, None, next, None, int32(len(q.labels)-1)
		}
		q.labels[i].next, q.labels[i].corridor, i = next, None, rest
	}
}

// pull draws a string tight from a point, through the edges from a label on. It returns the first
// corner that the string bends round, 1 if that is to the left and else -1, and the label with that
// corner. If it bends round none, the side is zero and the label is the link or the start that it ends at.
func (q *Search) pull(from Point, i int32) (corner geom.Vec3, side float32, at int32) {
	edges, portals := q.s.Edges, q.s.portals
	var left, right Point
	leftAt, rightAt := int32(None), int32(None)
	for ; ; i = q.labels[i].next {
		l := &q.labels[i]
		var newLeft, newRight Point
		if l.edge == None {
			newLeft, newRight = l.corner.Sub(from), l.corner.Sub(from)
		} else {
			a, b := portals[l.edge].right, portals[l.edge].left
			if newRight, newLeft = a.Sub(from), b.Sub(from); leftAt == None && (a == from || b == from || newRight.Cross(newLeft) <= 0 && from.OnSegment(a, b).To(from) < inset) {
				continue // it stands in this door already
			}
		}
		if leftAt != None && left.Cross(newRight) > 0 {
			return edges[edges[q.labels[leftAt].edge].Next].From, 1, leftAt
		} else if rightAt != None && right.Cross(newLeft) < 0 {
			return edges[q.labels[rightAt].edge].From, -1, rightAt
		} else if l.edge == None {
			return corner, 0, i
		}
		if leftAt == None || left.Cross(newLeft) <= 0 {
			left, leftAt = newLeft, i
		}
		if rightAt == None || right.Cross(newRight) >= 0 {
			right, rightAt = newRight, i
		}
	}
}
