package navmesh

// portalGraph is the faces as a search sees them: without their walls, and with the corridors marked in
// which there is nothing to decide.
type portalGraph struct {
	portals []portal // by edge, and good only for one that has a twin
	exits   []exits  // by face
}

// portal is an edge by which a search leaves a face.
type portal struct {
	right, left Point
	// face is the one beyond, and sibling the next portal in the same list of exits, or None.
	face, twin, sibling int32
	// onward is the portal that must follow, or None. There is one if the face beyond is open, is of the
	// same area, has no link that arrives, and has just one other exit that is not a dead end.
	onward int32
}

// exits has the heads of a face's two lists of portals, either of which may be None.
type exits struct {
	through, deadEnds int32
	// linked is true if a link arrives from ground that is not remote.
	linked bool
}

// list brings up to date the portals out of a face, and what follows those into it.
func (p *portalGraph) list(m *Mesh, g *Graph, face int32) {
	f := &g.Faces[face]
	x, through := exits{through: None, deadEnds: None}, 0
	for _, l := range m.Links[m.arrivals[f.Whole]:m.arrivals[f.Whole+1]] {
		x.linked = x.linked || !m.remote[l.From.Face]
	}
	for e := range g.portalsOf(face) {
		out, head := &p.portals[e], &x.deadEnds
		out.right, out.left = g.Ends(&g.Edges[e])
		out.twin = g.Edges[e].Twin
		if out.face = g.Edges[out.twin].Face; m.exit[g.Faces[out.face].Whole] != f.Whole {
			head, through = &x.through, through+1
		}
		out.sibling, *head = *head, e
	}
	for e := range g.portalsOf(face) {
		out, onward := &p.portals[e], int32(None)
		if through <= 2 && !x.linked && f.closure == 0 && g.Faces[out.face].Area == f.Area {
			others := 0
			for o := x.through; o != None; o = p.portals[o].sibling {
				if o != e {
					onward, others = o, others+1
				}
			}
			if others > 1 {
				onward = None
			}
		}
		p.portals[out.twin].onward = onward
	}
	p.exits[face] = x
}

// portalsOf visits the edges of a face that have twins.
func (g *Graph) portalsOf(face int32) func(yield func(edge int32) bool) {
	return func(yield func(int32) bool) {
		for first, e := g.Faces[face].Edge, g.Faces[face].Edge; ; {
			if g.Edges[e].Twin != None && !yield(e) {
				return
			} else if e = g.Edges[e].Next; e == first {
				return
			}
		}
	}
}

func (m *Mesh) listPortals() {
	m.portalGraph = portalGraph{make([]portal, len(m.Edges)), make([]exits, len(m.Faces))}
	for f := range m.Faces {
		m.list(m, &m.Graph, int32(f))
	}
}

// relist follows a change to one of the mesh's faces, which may also have split its neighbours' edges.
func (s *Surface) relist(whole int32) {
	s.portals = append(s.portals, make([]portal, max(len(s.Edges)-len(s.portals), 0))...)
	s.exits = append(s.exits, make([]exits, max(len(s.Faces)-len(s.exits), 0))...)
	for f := whole; f != None; f = s.Faces[f].Piece {
		s.list(s.Mesh, &s.Graph, f)
		for e := range s.portalsOf(f) {
			if beyond := s.portals[e].face; s.Faces[beyond].Whole != whole {
				s.list(s.Mesh, &s.Graph, beyond)
			}
		}
	}
}
