package collide

import "github.com/afterblow/afterblow/geom"

// Around returns the least box that holds two points.
func Around(a, b geom.Vec3) geom.Box {
	return Union(geom.Box{Min: a, Max: a}, geom.Box{Min: b, Max: b})
}

// Union returns the least box that holds two others.
func Union(a, b geom.Box) geom.Box {
	return geom.Box{
		Min: geom.Vec3{X: min(a.Min.X, b.Min.X), Y: min(a.Min.Y, b.Min.Y), Z: min(a.Min.Z, b.Min.Z)},
		Max: geom.Vec3{X: max(a.Max.X, b.Max.X), Y: max(a.Max.Y, b.Max.Y), Z: max(a.Max.Z, b.Max.Z)},
	}
}

// Grow returns a box with a margin on every side.
func Grow(b geom.Box, by float32) geom.Box {
	margin := geom.Vec3{X: by, Y: by, Z: by}
	return geom.Box{Min: b.Min.Sub(margin), Max: b.Max.Add(margin)}
}

// Swept returns a box around all that a capsule covers as it moves.
func Swept(c geom.Capsule, move geom.Vec3) geom.Box {
	return Grow(Union(Around(c.A, c.B), Around(c.A.Add(move), c.B.Add(move))), c.Radius)
}

// Bounds returns the box around a mesh, which may be nil.
func Bounds(m *geom.Mesh) (b geom.Box) {
	if m == nil {
		return b
	}
	vertices, indices := m.Triangles()
	for i, index := range indices {
		if at := Around(vertices[index], vertices[index]); i == 0 {
			b = at
		} else {
			b = Union(b, at)
		}
	}
	return b
}
