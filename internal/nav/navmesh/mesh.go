// Package navmesh holds a walkable surface as convex faces, and searches it. A face is convex as
// seen from above, and its ground may roll. Every point of it has room for the walker's whole body.
package navmesh

import (
	"math"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
)

// None stands for no face, edge or link.
const None = -1

// Walker is what the surface is for, in metres and seconds.
type Walker struct {
	Radius, Height, Step float32
	// MinGroundY is the cosine of the steepest slope.
	MinGroundY float32
	// JumpSpeed is zero for one that cannot jump, and Drop the furthest that it will fall.
	Speed, JumpSpeed, Gravity, Drop float32
	Climbs                          bool
}

// Flight returns how long a walker that leaves the ground at an upward speed takes to come down
// to a height above its start, or to its apex if that is lower.
func (w *Walker) Flight(upward, rise float32) float32 {
	return (upward + sqrt(max(upward*upward-2*w.Gravity*rise, 0))) / w.Gravity
}

// Edge is one side of one face, which lies to its Left. It ends where the Next begins.
type Edge struct {
	From geom.Vec3
	// Twin is the same side of the face beyond, or None at a wall or a ledge.
	Next, Twin, Face int32
}

// Face is a ring of edges.
type Face struct {
	Edge, Sheet int32
	// Whole is the mesh's face that this was cut from, and Piece the next part of that, or None.
	Whole, Piece int32
	// closure is one more than the index of the last body that stands on it.
	closure int32
	// Area is one more than an index in Mesh.Areas, or zero.
	Area uint8
}

// Sheet is a coarse grid of the heights of some faces, none of which is above another.
type Sheet struct {
	Corner       Point
	PerMetre     float32
	Width, Depth int32
	Heights      []float32
}

func (s *Sheet) at(p Point) float32 {
	x, z := int32((p.X-s.Corner.X)*s.PerMetre), int32((p.Z-s.Corner.Z)*s.PerMetre)
	return s.Heights[min(max(z, 0), s.Depth-1)*s.Width+min(max(x, 0), s.Width-1)]
}

// Link is a one-way crossing.
type Link struct {
	Kind     level.LinkKind
	From, To Place
	// Cost is in metres, and includes its length.
	Cost       float32
	Name, Body string
	// Standing is true for a jump to ground that may be overhead. It goes straight up from rest until the head is past that.
	Standing bool
}

// DropSpeed is the least, in metres a second, at which a walker steps off a ledge.
const DropSpeed = 2.5

// Place is a point on a face.
type Place struct {
	geom.Vec3
	Face int32
}

// Area is a name that faces may have, and what a metre of them costs by default.
type Area struct {
	Name string
	Cost float32
}

// Graph is faces and their edges.
type Graph struct {
	Edges  []Edge
	Faces  []Face
	Sheets []Sheet
}

// Mesh never changes once it is built, so any number of goroutines may share one.
type Mesh struct {
	Graph
	Walker Walker
	// Level is what it was built from, or nil for an endless floor.
	Level geom.Level
	Areas []Area
	// Links are sorted by the face that they lead to. Those of face f begin at arrivals[f].
	Links    []Link
	arrivals []int32
	// Shafts has the ground that each lift comes and goes over, by the name of its body.
	Shafts map[string]Prism
	// departures has the links that leave each face.
	departures map[int32][]int32
	grid       grid
	deadEnds
	portalGraph
}

// Ends returns an edge's two, as seen from above.
func (g *Graph) Ends(e *Edge) (a, b Point) { return Flat(e.From), Flat(g.Edges[e.Next].From) }

// Ground returns the point of a face's ground at p, to within about a step.
func (g *Graph) Ground(face int32, p Point) Place {
	return Place{p.At(g.Sheets[g.Faces[face].Sheet].at(p)), face}
}

// Outline appends a face's corners.
func (g *Graph) Outline(face int32, out []geom.Vec3) []geom.Vec3 {
	for first, e := g.Faces[face].Edge, g.Faces[face].Edge; ; {
		if out, e = append(out, g.Edges[e].From), g.Edges[e].Next; e == first {
			return out
		}
	}
}

// Size returns a face's square metres as seen from above, and the mean of its corners.
func (g *Graph) Size(face int32) (size float32, middle Point) {
	first := g.Faces[face].Edge
	origin, corners := Flat(g.Edges[first].From), float32(0)
	for e := first; ; {
		a, b := g.Ends(&g.Edges[e])
		size, middle, corners = size+a.Sub(origin).Cross(b.Sub(origin))/2, middle.Add(a.Sub(origin)), corners+1
		if e = g.Edges[e].Next; e == first {
			return size, origin.Add(middle.Scale(1 / corners))
		}
	}
}

// SplitEdge puts a corner in an edge and in its twin, and returns the part that begins there.
func (g *Graph) SplitEdge(e int32, at geom.Vec3) int32 {
	split := func(e int32) int32 {
		rest := g.Edges[e]
		rest.From, g.Edges[e].Next = at, int32(len(g.Edges))
		g.Edges = append(g.Edges, rest)
		return g.Edges[e].Next
	}
	rest := split(e)
	if twin := g.Edges[e].Twin; twin != None {
		other := split(twin)
		g.Edges[e].Twin, g.Edges[twin].Twin = other, rest
	}
	return rest
}

// Point is a place or a direction as seen from above.
type Point struct{ X, Z float32 }

// Flat returns v without its height.
func Flat(v geom.Vec3) Point { return Point{v.X, v.Z} }

func (p Point) At(y float32) geom.Vec3 { return geom.Vec3{X: p.X, Y: y, Z: p.Z} }
func (p Point) Add(o Point) Point      { return Point{p.X + o.X, p.Z + o.Z} }
func (p Point) Sub(o Point) Point      { return Point{p.X - o.X, p.Z - o.Z} }
func (p Point) Scale(s float32) Point  { return Point{p.X * s, p.Z * s} }
func (p Point) Dot(o Point) float32    { return p.X*o.X + p.Z*o.Z }
func (p Point) Len() float32           { return sqrt(p.Dot(p)) }
func (p Point) To(o Point) float32     { return o.Sub(p).Len() }

// Cross is positive if o points to the Left of p.
func (p Point) Cross(o Point) float32 { return float32(p.X*o.Z) - float32(p.Z*o.X) }

// Left returns p after a quarter turn from +X towards +Z.
func (p Point) Left() Point { return Point{-p.Z, p.X} }

// Unit returns p at length one, or zero.
func (p Point) Unit() Point {
	if l := p.Len(); l > 1e-12 {
		return p.Scale(1 / l)
	}
	return Point{}
}

// OnSegment returns the point from a to b that is nearest to p.
func (p Point) OnSegment(a, b Point) Point {
	along := b.Sub(a)
	return a.Add(along.Scale(share(p.Sub(a).Dot(along), along.Dot(along))))
}

// share returns part over whole, kept between zero and one.
func share(part, whole float32) float32 {
	switch {
	case part <= 0:
		return 0
	case part >= whole:
		return 1
	}
	return part / whole
}

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

const never = math.MaxFloat32
