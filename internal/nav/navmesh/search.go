package navmesh

import "slices"

// Search spreads out from a goal, so that one serves every walker who is bound there, and goes
// only as far as it has been asked to. Distances are those of a taut string, not those between
// the middles of edges, so the shape of the faces hardly bends a route.
//
// Once all that can reach the goal is found, it starts again from the nearest place that cannot.
// So a walker that is cut off is led as near as it can get.
type Search struct {
	s       *Surface
	by      Filter
	version uint32
	goal    Place
	// A search for one walker leans towards it by greed, which is otherwise zero.
	walker Point
	greed  float32
	// Such a search may skip dead ends, and run through corridors without a stop. It stops in each face
	// of the walker's way out of its own dead end, and for those outward is serial.
	skips   bool
	outward []uint32
	serial  uint32

	// A label's index is in byEdge, byLink or byFace only if that label agrees, so those need no clearing.
	labels                 []label
	byEdge, byLink, byFace []int32
	open                   heap
	// round is the first label since the search last started again. The first sound ones lead to the goal.
	round, sound int32
	// others has the faces to start again from, of the first listed.
	others heap
	listed int32
}

// label is the best known way to the goal from an edge, a link, or a face in which the search started.
type label struct {
	cone
	key float32
	// face is the one that it leads out of, by edge or by link if either is not None.
	face, edge, link int32
	// next is the label that follows on the way to the goal, and sibling another of the same face.
	next, sibling int32
	// corridor is the portal by which the search left the face of next, if it then ran through others, or None.
	corridor int32
	settled  bool
}

// cone is what can be seen from the way's next corner, between two others that narrow the view. If either
// of those is the corner itself, so can the whole face.
type cone struct {
	corner, left, right Point
	cost                float32 // from the corner to the goal
}

// via returns the cost to the goal from a point in a face of which each metre has some cost.
func (c cone) via(p Point, perMetre float32) float32 {
	d := p.Sub(c.corner)
	if side := c.right.Sub(c.corner); side.Cross(d) < 0 && c.left != c.corner {
		return c.cost + perMetre*(side.Len()+c.right.To(p))
	} else if side := c.left.Sub(c.corner); side.Cross(d) > 0 && c.right != c.corner {
		return c.cost + perMetre*(side.Len()+c.left.To(p))
	}
	return c.cost + perMetre*d.Len()
}

// NewSearch returns one that has room for all of a surface.
func NewSearch(s *Surface) *Search {
	portals := len(s.Mesh.Links) + 256
	for i := range s.Edges {
		if s.Edges[i].Twin != None {
			portals++
		}
	}
	q := &Search{s: s, labels: make([]label, 0, portals+2*len(s.Faces)), open: make(heap, 0, portals), others: make(heap, 0, len(s.Faces)+256)}
	q.byEdge, q.byFace, q.byLink = make([]int32, len(s.Edges)+2048), make([]int32, len(s.Faces)+256), make([]int32, len(s.Mesh.Links))
	q.outward = make([]uint32, len(s.Faces)+256)
	return q
}

// Begin starts afresh, for any number of walkers.
func (q *Search) Begin(goal Place, by Filter) {
	q.by, q.version, q.goal, q.greed, q.skips = by, q.s.Version, goal, 0, false
	q.labels, q.open, q.others, q.listed = q.labels[:0], q.open[:0], q.others[:0], 0
	if len(q.byEdge) < len(q.s.Edges) || len(q.byFace) < len(q.s.Faces) {
		q.byEdge, q.byFace, q.outward = make([]int32, cap(q.s.Edges)), make([]int32, cap(q.s.Faces)), make([]uint32, cap(q.s.Faces))
	}
	if q.round = 0; goal.Face != None {
		q.start(goal.Face, Flat(goal.Vec3))
	}
}

// BeginFor starts afresh, for one walker. Only the way from that place may then be asked for.
func (q *Search) BeginFor(walker, goal Place, by Filter) {
	q.Begin(goal, by)
	q.walker, q.greed = Flat(walker.Vec3), slices.Min(by.Costs)
	m, whole := q.s.Mesh, q.s.Faces[walker.Face].Whole
	for q.skips, q.serial = !m.remote[whole], q.serial+1; whole != None; whole = m.exit[whole] {
		for f := whole; f != None; f = q.s.Faces[f].Piece {
			q.outward[f] = q.serial
		}
	}
}

// Current reports whether it has begun, and the surface has not changed since.
func (q *Search) Current() bool { return q.by.Costs != nil && q.version == q.s.Version }

// Goal returns what it began from. That is on no face if it is nowhere near the ground.
func (q *Search) Goal() Place { return q.goal }

func (q *Search) start(face int32, at Point) {
	q.round = int32(len(q.labels))
	q.labels = append(q.labels, label{cone: cone{at, at, at, 0}, face: face, edge: None, link: None, next: None, corridor: None})
	q.open.push(0, q.round)
}

// first returns a face's latest settled label, or None.
func (q *Search) first(face int32) int32 {
	if i := q.byFace[face]; int(i) < len(q.labels) && q.labels[i].face == face && q.labels[i].settled {
		return i
	}
	return None
}

// best returns the settled label by which a place's way is cheapest, or None.
func (q *Search) best(from Place) (best int32, cost float32) {
	best, cost = None, never
	for i := q.first(from.Face); i != None; i = q.labels[i].sibling {
		if c := q.labels[i].via(Flat(from.Vec3), q.by.Costs[q.s.Faces[from.Face].Area]); c < cost || best == None {
			best, cost = i, c
		}
	}
	return best, cost
}

// slack is the metres by which two costs of one way may differ through rounding.
const slack = 0.001

// Reach goes on until the way from an open place is known, and reports whether it is. It takes a
// step from the budget for each edge that it crosses, and stops when there are none left.
func (q *Search) Reach(from Place, budget *int) bool {
	best, cost := q.best(from)
	for best == None || best >= q.round && len(q.open) > 0 && q.open[0].key() < cost {
		if *budget <= 0 {
			return false
		} else if *budget--; len(q.open) == 0 {
			q.startAgain()
		} else if i := q.open.pop(); q.settle(i) {
			if q.labels[i].face == from.Face {
				// Nobody else will ask a search for one walker, so it need not be left ready to go on.
				if best, cost = q.best(from); q.greed > 0 && cost <= q.labels[i].key+slack {
					return true
				}
			}
			*budget -= q.spread(i) / corridorFaces
		}
	}
	return true
}

// startAgain does one step towards a start from the nearest face that has not been reached.
func (q *Search) startAgain() {
	s, goal := q.s, Flat(q.goal.Vec3)
	if q.listed == 0 {
		q.sound = int32(len(q.labels))
	}
	if face := q.listed; int(face) < len(s.Faces) {
		if q.listed++; q.first(face) == None && s.Cost(face, &q.by) != Forbidden {
			on := s.Ground(face, s.closest(face, goal))
			q.others.push(remoteness(Flat(on.Vec3).Sub(goal), q.goal.Y-on.Y), face)
		}
	} else if len(q.others) > 0 {
		if face := q.others.pop(); q.first(face) == None {
			q.start(face, Flat(s.within(face, s.closest(face, goal)).Vec3))
		}
	}
}

// settle makes a label final, and reports whether it is of any use.
func (q *Search) settle(index int32) bool {
	s, l := q.s, &q.labels[index]
	if l.settled || l.edge != None && q.isSettled(s.portals[l.edge].twin) {
		return false
	}
	if l.sibling = q.first(l.face); l.sibling != None && l.sibling < q.round { // it can get nearer than this round's start
		return false
	}
	l.settled, q.byFace[l.face] = true, index
	return true
}

// A search runs through at most longestCorridor faces at once, of which corridorFaces take as long as a step.
const longestCorridor, corridorFaces = 32, 4

// spread offers a settled label to all that leads into its face. It returns how many faces it ran through.
func (q *Search) spread(index int32) (passed int) {
	s, l := q.s, &q.labels[index]
	entry, face := l.edge, l.face
	f, x := &s.Faces[face], s.exits[face]
	perMetre := q.by.Costs[f.Area]
	for i := x.through; i != None; i = s.portals[i].sibling {
		if i != entry && !q.isSettled(i) {
			passed += q.offerEdge(index, i, perMetre)
		}
	}
	if !q.skips || q.outward[face] == q.serial {
		for i := x.deadEnds; i != None; i = s.portals[i].sibling {
			if i != entry && (!q.skips || q.outward[s.portals[i].face] == q.serial) && !q.isSettled(i) {
				passed += q.offerEdge(index, i, perMetre)
			}
		}
	}
	if x.linked || !q.skips {
		for i := s.Mesh.arrivals[f.Whole]; i < s.Mesh.arrivals[f.Whole+1]; i++ {
			if !q.skips || !s.Mesh.remote[s.Mesh.Links[i].From.Face] {
				q.offerLink(index, i, perMetre)
			}
		}
	}
	return passed
}

func (q *Search) isSettled(edge int32) bool {
	i := q.byEdge[edge]
	return int(i) < len(q.labels) && q.labels[i].edge == edge && q.labels[i].settled
}

// offerEdge carries a label's cone out of its face by a portal, and on through any corridor beyond. It
// returns how many faces that has.
func (q *Search) offerEdge(next, first int32, perMetre float32) (passed int) {
	portals, from := q.s.portals, &q.labels[next]
	corner, left, right, cost := from.corner, from.left, from.right, from.cost
	outward, serial, most := q.outward, q.serial, 0
	if q.skips {
		most = longestCorridor
	}
	// door is the portal by which the cone came into the face. One that began there has none, and never bends.
	p := &portals[first]
	door := p
	if from.edge != None {
		door = &portals[portals[from.edge].twin]
	}
	for {
		if corner == left || corner == right {
			left, right = p.left, p.right
		} else if toRight, newLeft := right.Sub(corner), p.left.Sub(corner); toRight.Cross(newLeft) < 0 {
			corner, left, right, cost = right, door.left, door.right, cost+perMetre*toRight.Len()
			continue
		} else if toLeft, newRight := left.Sub(corner), p.right.Sub(corner); toLeft.Cross(newRight) > 0 {
			corner, left, right, cost = left, door.left, door.right, cost+perMetre*toLeft.Len()
			continue
		} else {
			if toRight.Cross(newRight) >= 0 {
				right = p.right
			}
			if toLeft.Cross(newLeft) <= 0 {
				left = p.left
			}
		}
		if p.onward == None || passed == most || outward[p.face] == serial {
			break
		}
		door, p, passed = p, &portals[p.onward], passed+1
	}
	f := &q.s.Faces[p.face]
	beyond := q.by.Costs[f.Area]
	if beyond == Forbidden || f.closure != 0 && q.s.closed(f, q.by.Team) {
		return passed
	}
	// The edge is judged by its best point: on the way to the walker, or else the nearest.
	along, toCorner := p.left.Sub(p.right), corner.Sub(p.right)
	part, whole := toCorner.Dot(along), along.Dot(along)
	if q.greed > 0 {
		walker := q.walker.Sub(p.right)
		near, far := abs(along.Cross(toCorner))+1e-6, abs(along.Cross(walker))+1e-6
		part, whole = part*far+walker.Dot(along)*near, whole*(near+far)
	}
	at := p.right.Add(along.Scale(share(part, whole)))
	key := cone{corner, left, right, cost}.via(at, perMetre)
	if beyond != perMetre {
		corner, left, right, cost = at, at, at, key
	}
	if l := q.offer(&q.byEdge[p.twin], key+q.greed*at.To(q.walker), p.twin, None); l != nil {
		if l.corner, l.left, l.right, l.cost, l.face, l.next = corner, left, right, cost, p.face, next; passed > 0 {
			l.corridor = first
		}
	}
	return passed
}

func (q *Search) offerLink(next, link int32, perMetre float32) {
	s, l := q.s, &q.s.Mesh.Links[link]
	if i := q.byLink[link]; int(i) < len(q.labels) && q.labels[i].link == link && q.labels[i].settled {
		return
	}
	if face := s.piece(&l.From); s.piece(&l.To) == q.labels[next].face && s.Cost(face, &q.by) != Forbidden && s.runs(l) {
		at, cost := Flat(l.From.Vec3), q.labels[next].via(Flat(l.To.Vec3), perMetre)+l.Cost
		if l := q.offer(&q.byLink[link], cost+q.greed*at.To(q.walker), None, link); l != nil {
			l.cone, l.face, l.next = cone{at, at, at, cost}, face, next
		}
	}
}

// offer returns the label to fill in for a way, or nil if the slot has one as good.
func (q *Search) offer(slot *int32, key float32, edge, link int32) *label {
	if i := *slot; int(i) >= len(q.labels) || q.labels[i].edge != edge || q.labels[i].link != link {
		*slot, q.labels = int32(len(q.labels)), append(q.labels, label{})
	} else if old := &q.labels[i]; old.settled || old.key <= key {
		return nil
	}
	l := &q.labels[*slot]
	l.key, l.edge, l.link, l.corridor = key, edge, link, None
	q.open.push(key, *slot)
	return l
}

// Within reports whether the goal can be reached from a place at no more than a cost. It looks no further.
func (q *Search) Within(from Place, limit float32) bool {
	for len(q.open) > 0 && q.open[0].key() <= limit {
		if i := q.open.pop(); q.settle(i) {
			if _, cost := q.best(from); cost <= limit {
				return true
			}
			q.spread(i)
		}
	}
	return false
}
