package nav

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/level"
)

const (
	// SearchSteps is the most edges that a search crosses in one call of [Query.Path], and all of a
	// crowd's in one tick. That takes about a fifth of a millisecond.
	SearchSteps = 2048
	// Reach is how far from the ground, in metres, a point is still taken to be on it.
	Reach = 4
)

// Query answers questions about a surface, for one team and one set of costs. It keeps its memory, so
// that an answer allocates nothing.
type Query struct {
	s       *Surface
	filter  navmesh.Filter
	search  *navmesh.Search
	corners []navmesh.Corner
	// These are the ends of a search that has yet to finish.
	unfinished bool
	from, to   geom.Vec3
	start      navmesh.Place

	seen  []bool
	queue []int32
}

// NewQuery returns one for a team, which decides the barriers that stop it. Costs may be nil.
func NewQuery(s *Surface, team uint8, costs Costs) (*Query, error) {
	if err := costs.check(); err != nil {
		return nil, err
	}
	return &Query{s: s, filter: navmesh.Filter{Team: team, Costs: costs.of(s.mesh.mesh)}, search: navmesh.NewSearch(s.surface)}, nil
}

// Path is a way over the ground. Reuse one, and its corners need no new memory.
type Path struct {
	// Corners begins at the start. Between two, the way is straight as seen from above.
	Corners []Corner
	// Length is in metres, as seen from above.
	Length float32
}

// Corner is a turn, an end, or the start of a link.
type Corner struct {
	// Position is within about a step of the ground.
	Position geom.Vec3
	// Linked is true if the way to the next corner is a link, of the kind Link.
	Linked bool
	Link   level.LinkKind
}

// Result says how a search for a path ended.
type Result uint8

const (
	// Found is a path to the goal, or to the ground within Reach that is nearest to it.
	Found Result = iota
	// Partial is a path to as near as one can get to a goal that is cut off.
	Partial
	// Unfinished is a search that has used its SearchSteps. Call Path again with the same ends,
	// in a later tick if need be, and it goes on.
	Unfinished
	// OffMesh is a start that has no ground within Reach, or an end that is not a finite point.
	OffMesh
)

func (r Result) String() string {
	return [...]string{"found", "partial", "unfinished", "off the mesh"}[r]
}

// Path finds the cheapest way between two points. The path is empty unless it is Found or Partial.
func (q *Query) Path(from, to geom.Vec3, path *Path) Result {
	s := q.s.surface
	path.Corners, path.Length = path.Corners[:0], 0
	if !q.unfinished || from != q.from || to != q.to || !q.search.Current() {
		start, ok := s.Nearest(from, Reach, &q.filter)
		if q.unfinished = false; !ok || !(to.Dot(to) < math.MaxFloat32) {
			return OffMesh
		}
		goal, ok := s.Nearest(to, Reach, &q.filter)
		if !ok {
			goal.Vec3 = to
		}
		// No way is cheaper than a straight one over the cheapest ground.
		if cheapest := slices.Min(q.filter.Costs); ok && s.Cost(start.Face, &q.filter) == cheapest {
			if end, _, clear := s.Trace(start, navmesh.Flat(goal.Vec3), &q.filter, cheapest); clear && end.Face == goal.Face {
				path.Corners, path.Length = append(path.Corners, Corner{Position: start.Vec3}, Corner{Position: goal.Vec3}), goal.Sub(start.Vec3).Flat().Len()
				return Found
			}
		}
		q.from, q.to, q.start = from, to, start
		q.search.BeginFor(start, goal, q.filter)
	}
	budget := SearchSteps
	if q.unfinished = !q.search.Reach(q.start, &budget); q.unfinished {
		return Unfinished
	}
	var route navmesh.Route
	q.corners, route = q.search.Route(q.start, q.corners[:0], math.MaxInt)
	last := q.start.Vec3
	path.Corners = append(path.Corners, Corner{Position: last})
	for _, c := range q.corners {
		corner := Corner{Position: c.Vec3, Linked: c.Link != navmesh.None}
		if corner.Linked {
			corner.Link = s.Mesh.Links[c.Link].Kind
		}
		path.Corners, path.Length, last = append(path.Corners, corner), path.Length+navmesh.Flat(last).To(navmesh.Flat(c.Vec3)), c.Vec3
	}
	if route.CutOff {
		return Partial
	}
	return Found
}

// Nearest returns the open ground that is nearest to a point, if there is any within a distance.
func (q *Query) Nearest(p geom.Vec3, within float32) (geom.Vec3, bool) {
	at, ok := q.s.surface.Nearest(p, within, &q.filter)
	if !ok {
		return geom.Vec3{}, false
	}
	return q.s.mesh.mesh.Exact(at), true
}

// Straight follows the ground in a straight line. It returns where that ends, and whether that is the
// goal, and not a wall, a ledge, a body, or another floor.
func (q *Query) Straight(from, to geom.Vec3) (end geom.Vec3, clear bool) {
	s := q.s.surface
	start, ok := s.Nearest(from, Reach, &q.filter)
	if !ok || !(to.Dot(to) < math.MaxFloat32) {
		return from, false
	}
	at, _, _ := s.Trace(start, navmesh.Flat(to), &q.filter, Forbidden)
	end = s.Mesh.Exact(at)
	off := end.Sub(to)
	return end, navmesh.Flat(off).Len() < 0.05 && max(off.Y, -off.Y) < s.Mesh.Walker.Height/2
}

// flood visits the faces that can be reached from a point, for as long as visit returns true.
func (q *Query) flood(from geom.Vec3, visit func(face int32) bool) {
	s := q.s.surface
	start, ok := s.Nearest(from, Reach, &q.filter)
	if !ok {
		return
	}
	if len(q.seen) < len(s.Faces) {
		q.seen, q.queue = make([]bool, len(s.Faces)+256), make([]int32, 0, len(s.Faces)+256)
	}
	for _, face := range s.Flood(start.Face, &q.filter, q.seen, q.queue, visit) {
		q.seen[face] = false
	}
}

// Random returns a point that can be reached from another, with each square metre as likely as the
// next. On a level with more than SearchSteps faces it keeps to about that many, the nearest.
func (q *Query) Random(from geom.Vec3, random *rand.Rand) (geom.Vec3, bool) {
	s, chosen, visited, total := q.s.surface, int32(navmesh.None), 0, float32(0)
	q.flood(from, func(face int32) bool {
		size, _ := s.Size(face)
		if total, visited = total+size, visited+1; random.Float32()*total <= size {
			chosen = face
		}
		return visited < SearchSteps
	})
	if chosen == navmesh.None {
		return geom.Vec3{}, false
	}
	return s.Mesh.Exact(s.Somewhere(chosen, random)), true
}

// Reachable visits every face that can be reached from a point. It is for tools and for start-up,
// since nothing bounds its time.
func (q *Query) Reachable(from geom.Vec3) iter.Seq[Face] {
	return func(yield func(Face) bool) {
		var f Face
		q.flood(from, func(face int32) bool {
			f = q.s.mesh.face(&q.s.surface.Graph, face, f.Corners)
			return yield(f)
		})
	}
}
