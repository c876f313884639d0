package build

import "slices"

// divide adds diagonals until no corner of the outlines turns right, which also ties in the holes,
// takes out those that later ones made needless, and adds the faces that are left to the mesh.
func (b *builder) divide() {
	outlined := int32(len(b.sides))
	for i := int32(0); int(i) < len(b.sides); i++ {
		for b.reflex(i) && b.addDiagonal(i) {
		}
	}
	for i := outlined; int(i) < len(b.sides); i += 2 {
		s, t := &b.sides[i], &b.sides[i+1]
		if convex(b.sides[s.prev].a, s.a, b.sides[t.next].b) && convex(b.sides[t.prev].a, t.a, b.sides[s.next].b) {
			b.chain(s.prev, t.next)
			b.chain(t.prev, s.next)
			s.removed, t.removed = true, true
		}
	}
	for i := range b.sides {
		if s := &b.sides[i]; !s.removed && s.edge == none {
			b.emit(int32(i))
		}
	}
	for i := range b.sides {
		if s := &b.sides[i]; s.edge != none && s.twin != none {
			b.mesh.Edges[s.edge].Twin = b.sides[s.twin].edge
		} else if s.edge != none && b.raw[s.from].open {
			b.addSeam(s)
		}
	}
}

// convex reports whether a way through three points turns left, or goes straight on.
func convex(a, b, c cellPoint) bool {
	t := turn(a, b, c)
	return t > 0 || t == 0 && (b.x-a.x)*(c.x-b.x)+(b.z-a.z)*(c.z-b.z) > 0
}

// reflex reports whether the corner at which a side begins is not convex.
func (b *builder) reflex(i int32) bool {
	s := &b.sides[i]
	return !convex(b.sides[s.prev].a, s.a, s.b)
}

func (b *builder) chain(first, second int32) {
	b.sides[first].next, b.sides[second].prev = second, first
}

// faces reports whether a point lies inward of the corner at which a side begins, and whether a diagonal
// to it would leave two convex corners there.
func (b *builder) faces(i int32, p cellPoint) (inward, mends bool) {
	s := &b.sides[i]
	before := b.sides[s.prev].a
	first, second := turn(before, s.a, p), turn(s.a, s.b, p)
	if convex(before, s.a, s.b) {
		return first > 0 && second > 0, false
	}
	return first > 0 || second > 0, first >= 0 && second >= 0
}

// addDiagonal joins a reflex corner to the best corner that it can see: a near one, and above all
// one that mends it, or both.
func (b *builder) addDiagonal(i int32) bool {
	from := b.sides[i].a
	b.nearest = b.nearest[:0]
	for j := range b.sides {
		to := b.sides[j].a
		inward, mends := b.faces(i, to)
		if !inward {
			continue
		}
		if inward, mutual := b.faces(int32(j), from); inward {
			cost := uint64((to.x-from.x)*(to.x-from.x) + (to.z-from.z)*(to.z-from.z))
			if !mends {
				cost *= 8
			}
			if !mutual {
				cost *= 2
			}
			b.nearest = append(b.nearest, cost<<32|uint64(j))
		}
	}
	slices.Sort(b.nearest)
candidates:
	for _, candidate := range b.nearest {
		j := int32(candidate)
		to := b.sides[j].a
		for k := range b.sides {
			if s := &b.sides[k]; s.near(from, to) && blocks(from, to, s.a, s.b) {
				continue candidates
			}
		}
		n, s, t := int32(len(b.sides)), b.sides[i], b.sides[j]
		b.sides = append(b.sides, side{a: from, b: to, from: s.from, twin: n + 1, edge: none}, side{a: to, b: from, from: t.from, twin: n, edge: none})
		b.chain(s.prev, n)
		b.chain(n, j)
		b.chain(t.prev, n+1)
		b.chain(n+1, i)
		return true
	}
	return false
}

// emit adds the face that a side belongs to. One that is not convex would mislead a search, and is left out.
func (b *builder) emit(first int32) {
	b.corners, b.ring = b.corners[:0], b.ring[:0]
	sound := true
	for i := first; len(b.corners) == 0 || i != first; i = b.sides[i].next {
		v := &b.raw[b.sides[i].from]
		b.ring = append(b.ring, b.sides[i].a)
		b.corners, sound = append(b.corners, b.metres(v.x, v.z, v.y)), sound && !b.reflex(i)
	}
	for k, i := 0, first; k < len(b.corners); k, i = k+1, b.sides[i].next {
		if b.sides[i].removed = !sound; sound {
			b.sides[i].edge = int32(len(b.mesh.Edges) + k)
		}
	}
	if sound {
		b.addFace(b.corners, b.sheetFor(b.ring, b.raw[b.sides[first].from].floor))
	}
}
