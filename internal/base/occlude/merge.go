package occlude

import (
	"cmp"
	"math"
	"slices"

	"github.com/afterblow/afterblow/geom"
)

// In square metres: the least that is worth keeping as a face, and the most of a gap
// that joining two may cover.
const leastArea, mostGap = 0.05, 0.0005

type piece struct {
	corners []geom.Vec3
	normal  geom.Vec3
	area    float64
	// into is the piece that it has been joined to, or itself.
	into int
}

// merge joins neighbouring triangles for as long as they stay flat and convex.
func merge(triangles []triangle) (faces []Face) {
	type seam struct {
		a, b   int
		length float32
	}
	pieces, seams := make([]piece, 0, len(triangles)), make([]seam, 0, len(triangles))
	// The corners are welded, so their bits serve as a key, which hashes much faster than floats do.
	key := func(a, b geom.Vec3) [6]int32 {
		return [6]int32{bits(a.X), bits(a.Y), bits(a.Z), bits(b.X), bits(b.Y), bits(b.Z)}
	}
	edges := make(map[[6]int32]int, 3*len(triangles))
	for _, t := range triangles {
		corners := t.at[:]
		p := piece{corners: corners, normal: t.cross().Unit(), into: len(pieces)}
		if p.area = area(corners, p.normal); !(p.area > 0) {
			continue
		}
		for i, a := range corners {
			b := corners[(i+1)%3]
			if other, ok := edges[key(b, a)]; ok && pieces[other].normal.Dot(p.normal) > 0.9999 {
				seams = append(seams, seam{other, p.into, b.Sub(a).Len()})
			}
			edges[key(a, b)] = p.into
		}
		pieces = append(pieces, p)
	}
	whole := func(i int) *piece {
		for pieces[i].into != i {
			pieces[i].into, i = pieces[pieces[i].into].into, pieces[i].into
		}
		return &pieces[i]
	}
	// The longest seams are the diagonals of quads.
	slices.SortStableFunc(seams, func(a, b seam) int { return cmp.Compare(b.length, a.length) })
	for before := -1; before != len(seams); {
		before = len(seams)
		seams = slices.DeleteFunc(seams, func(s seam) bool { return whole(s.a).join(whole(s.b)) })
	}
	faces = make([]Face, 0, len(pieces)/2)
	for i, p := range pieces {
		if p.into == i && p.area >= leastArea {
			faces = append(faces, Face{corners: p.corners, normal: p.normal})
		}
	}
	return faces
}

// join reports whether the two are now one.
func (p *piece) join(other *piece) bool {
	if p == other {
		return true
	}
	if slices.ContainsFunc(other.corners, func(c geom.Vec3) bool { return math.Abs(float64(c.Sub(p.corners[0]).Dot(p.normal))) > weld }) {
		return false
	}
	corners := hull(slices.Concat(p.corners, other.corners), p.normal)
	if len(corners) < 3 || math.Abs(area(corners, p.normal)-p.area-other.area) > mostGap {
		return false
	}
	p.corners, p.area, other.into = corners, p.area+other.area, p.into
	return true
}

// turn returns twice the area of a triangle, which is below zero if it runs clockwise.
func turn(a, b, c, normal geom.Vec3) float64 {
	wide := func(v geom.Vec3) (x, y, z float64) {
		return float64(v.X) - float64(a.X), float64(v.Y) - float64(a.Y), float64(v.Z) - float64(a.Z)
	}
	ux, uy, uz := wide(b)
	vx, vy, vz := wide(c)
	return (uy*vz-uz*vy)*float64(normal.X) + (uz*vx-ux*vz)*float64(normal.Y) + (ux*vy-uy*vx)*float64(normal.Z)
}

func area(corners []geom.Vec3, normal geom.Vec3) (sum float64) {
	for i := 2; i < len(corners); i++ {
		sum += turn(corners[0], corners[i-1], corners[i], normal) / 2
	}
	return sum
}

// hull is Andrew's monotone chain, for points in a plane.
func hull(points []geom.Vec3, normal geom.Vec3) (corners []geom.Vec3) {
	along := normal.Cross(geom.Vec3{X: 0.31, Y: 0.83, Z: 0.47}) // which no edge of a level is square to
	slices.SortFunc(points, func(a, b geom.Vec3) int { return cmp.Compare(a.Dot(along), b.Dot(along)) })
	corners = make([]geom.Vec3, 0, len(points))
	for range 2 {
		start := len(corners)
		for _, p := range points {
			for n := len(corners); n >= start+2 && turn(corners[n-2], corners[n-1], p, normal) < 1e-6; n-- {
				corners = corners[:n-1]
			}
			corners = append(corners, p)
		}
		corners = corners[:len(corners)-1]
		slices.Reverse(points)
	}
	return corners
}
