package collide

import "github.com/afterblow/afterblow/geom"

const (
	touching = 2e-5 // metres: a gap this small is a contact
	grazing  = 1e-5 // radians: a move this close to parallel does not go into a surface
)

// advance returns where a capsule first touches a convex shape as it travels along
// a unit vector. Their gap is a convex function of the distance travelled, so
// Newton's method never steps past the contact.
func (s *Shape) advance(c geom.Capsule, dir geom.Vec3, limit float32) (geom.Contact, bool) {
	var distance float32
	for round := 0; distance <= limit; round++ {
		by := dir.Scale(distance)
		point, normal, apart := nearest(&s.Box, c.A.Add(by), c.B.Add(by))
		gap, closing := apart-s.Radius-c.Radius, -dir.Dot(normal)
		if !(closing > grazing) || round == 0 && apart < s.Radius {
			break
		}
		if gap <= touching || round == 32 {
			return geom.Contact{Distance: distance, Point: point.Add(normal.Scale(s.Radius)), Normal: normal}, true
		}
		// A ray stops just short, where the face that it meets is still the nearest.
		distance += (gap - touching/2) / closing
	}
	return geom.Contact{}, false
}

func clamp(b *geom.Box, p geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: min(max(p.X, b.Min.X), b.Max.X), Y: min(max(p.Y, b.Min.Y), b.Max.Y), Z: min(max(p.Z, b.Min.Z), b.Max.Z)}
}

func axes(v geom.Vec3) [3]float32 { return [3]float32{v.X, v.Y, v.Z} }

// nearest returns the point of a box nearest to the segment ab, the direction from it
// to the segment, and their distance, which is negative if the segment cuts the box.
func nearest(box *geom.Box, a, b geom.Vec3) (point, normal geom.Vec3, apart float32) {
	// The slope of the squared distance rises along the segment, and is linear but for
	// where that crosses the plane of a face. So those crossings bracket its zero.
	along := b.Sub(a)
	slope := func(t float32) float32 {
		p := a.Add(along.Scale(t))
		return p.Sub(clamp(box, p)).Dot(along)
	}
	on, low, high, falls, rises := a, float32(0), float32(1), slope(0), slope(1)
	if falls < 0 && rises <= 0 {
		on = b
	} else if falls < 0 {
		from, step := axes(a), axes(along)
		for _, planes := range [...][3]float32{axes(box.Min), axes(box.Max)} {
			for i, plane := range planes {
				if t := (plane - from[i]) / step[i]; !(t > low && t < high) {
					continue
				} else if s := slope(t); s < 0 {
					low, falls = t, s
				} else {
					high, rises = t, s
				}
			}
		}
		on = a.Add(along.Scale(low + float32((high-low)*(falls/(falls-rises)))))
	}
	point = clamp(box, on)
	if apart = on.Sub(point).Len(); apart > touching/4 {
		return point, on.Sub(point).Scale(1 / apart), apart
	}
	normal, depth := wayOut(box, a, b)
	return point, normal, min(-depth, 0)
}

// wayOut returns the face of a box through which a segment leaves it soonest.
func wayOut(box *geom.Box, a, b geom.Vec3) (normal geom.Vec3, depth float32) {
	span := Around(a, b)
	up, down := axes(box.Max.Sub(span.Min)), axes(span.Max.Sub(box.Min))
	normal, depth = geom.Vec3{Y: 1}, up[1]
	for i, axis := range [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		if up[i] < depth {
			normal, depth = axis, up[i]
		}
		if down[i] < depth {
			normal, depth = geom.Vec3{}.Sub(axis), down[i]
		}
	}
	return normal, depth
}
