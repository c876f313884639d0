package level

import "github.com/afterblow/afterblow/geom"

// Material says what a solid is, for drawing.
type Material string

// The materials. Trim is paint in a team's colour, a centimetre proud of what it is on: it is drawn
// but is not part of [Mesh].
const (
	Floor Material = "floor"
	Wall  Material = "wall"
	Cover Material = "cover"
	Ramp  Material = "ramp"
	Step  Material = "step"
	Trim  Material = "trim"
)

// Solid is a box, or for a Ramp the wedge that fills half of one.
type Solid struct {
	Material Material
	Team     int // 1 or 2 for Trim, otherwise 0
	Bounds   geom.Box
	// Triangles holds three corners for each, anticlockwise as seen from outside.
	Triangles []geom.Vec3
}

// block returns the box that spans x0 to x1, y0 to y1 and z0 to z1. A Ramp rises towards +X.
func block(m Material, x0, x1, y0, y1, z0, z1 float32) Solid {
	s := Solid{Material: m, Bounds: geom.Box{Min: geom.Vec3{X: x0, Y: y0, Z: z0}, Max: geom.Vec3{X: x1, Y: y1, Z: z1}}}
	if m == Trim {
		s.Team = 1
	}
	var corner [8]geom.Vec3 // bits 0, 1 and 2 choose the far side in X, Y and Z
	for i := range corner {
		corner[i] = geom.Vec3{X: [2]float32{x0, x1}[i&1], Y: [2]float32{y0, y1}[i>>1&1], Z: [2]float32{z0, z1}[i>>2]}
	}
	if m == Ramp {
		corner[2], corner[6] = corner[0], corner[4]
	}
	for _, side := range [...][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		for i := 1; i <= 2; i++ {
			if a, b, c := corner[side[0]], corner[side[i]], corner[side[i+1]]; a != b && b != c && a != c {
				s.Triangles = append(s.Triangles, a, b, c)
			}
		}
	}
	return s
}

// band returns a stripe of trim around a solid, from y0 to y1.
func band(s Solid, y0, y1 float32) Solid {
	b := s.Bounds
	return block(Trim, b.Min.X-paint, b.Max.X+paint, y0, y1, b.Min.Z-paint, b.Max.Z+paint)
}

// twin returns the solid's counterpart in the other team's half.
func (s Solid) twin() Solid {
	t := Solid{Material: s.Material, Bounds: geom.Box{Min: opposite(s.Bounds.Max), Max: opposite(s.Bounds.Min)}}
	t.Bounds.Min.Y, t.Bounds.Max.Y = s.Bounds.Min.Y, s.Bounds.Max.Y
	if s.Team != 0 {
		t.Team = 3 - s.Team
	}
	for _, p := range s.Triangles {
		t.Triangles = append(t.Triangles, opposite(p))
	}
	return t
}

// opposite turns a point half way round the middle of the arena.
func opposite(p geom.Vec3) geom.Vec3 { return geom.Vec3{X: -p.X, Y: p.Y, Z: -p.Z} }
