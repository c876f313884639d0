package occlude

import (
	"math"

	"github.com/afterblow/afterblow/geom"
)

// SmokeDepth is the metres of a porous body that cannot be seen through, even from inside it.
const SmokeDepth = 1

// smothers reports whether every line between the zones runs for SmokeDepth inside a body.
//
// A line that is some share of its way lies in the zone that is the same share of the way from
// the one to the other. If a convex body holds two such zones, it holds each line between them.
func (s *Scene) smothers(b *Body) bool {
	if !b.Porous || b.Mesh != nil {
		return false
	}
	eye, target := &s.eye, &s.target
	axis := target.At.Sub(eye.At)
	gap := max(flat(axis).Len()-eye.Travel-target.Travel, target.Low-eye.High, eye.Low-target.High)
	if !(gap >= SmokeDepth) {
		return false
	}
	span := SmokeDepth / gap
	nearest := b.Position.Sub(eye.At).Dot(axis) / axis.Dot(axis)
	if off := b.Position.Sub(eye.At.Lerp(target.At, min(max(nearest, 0), 1))); off.Len() > b.Reach {
		return false
	}
	first := min(max(nearest-span/2, 0), 1-span)
	return b.round() && span <= 0.5 && s.dips(b, span) || s.holds(b, first) && s.holds(b, first+span)
}

// round reports whether it is a ball, or an upright capsule.
func (b *Body) round() bool {
	return b.Box.Max.X+b.Box.Max.Z == 0 && (b.Box.Max.Y == 0 || flat(b.Rotation.Rotate(geom.Vec3{Y: 1})) == geom.Vec3{})
}

// dips reports whether every line goes so far into a round body that it has SmokeDepth to go inside it. That must
// be at least a span of its way from either end.
func (s *Scene) dips(b *Body, span float32) bool {
	// furthest is convex, and gives the square of the distance from the body's core to the zone at a share.
	furthest := func(share float32) float32 {
		z := s.midst(b, share)
		out, up := flat(z.At.Sub(b.Position)).Len()+z.Travel, max(z.High-b.Position.Y-b.Box.Max.Y, b.Position.Y-b.Box.Max.Y-z.Low, 0)
		return out*out + up*up
	}
	first, last := span, 1-span
	for range 16 {
		if third := (last - first) / 3; furthest(first+third) < furthest(last-third) {
			last -= third
		} else {
			first += third
		}
	}
	return furthest(first) <= b.Radius*b.Radius-SmokeDepth*SmokeDepth/4.0
}

// midst returns the zone that lies a share of the way to the target, grown by how far a body may move.
func (s *Scene) midst(b *Body, share float32) Zone {
	mix := func(eye, target float32) float32 { return eye + (target-eye)*share }
	return Zone{
		At: s.eye.At.Lerp(s.target.At, share), Travel: mix(s.eye.Travel, s.target.Travel) + b.Slack,
		Low: mix(s.eye.Low, s.target.Low) - b.Lift, High: mix(s.eye.High, s.target.High) + b.Lift,
	}
}

// holds reports whether a convex body holds the zone that lies a share of the way to the target.
func (s *Scene) holds(b *Body, share float32) bool {
	z := s.midst(b, share)
	at := z.At
	if at.Sub(b.Position).Len() > b.Reach {
		return false
	}
	// The corners are those of an eight-sided prism around it.
	const sides = 8
	radius := z.Travel / float32(math.Cos(math.Pi/sides))
	for _, at.Y = range [...]float32{z.Low, z.High} {
		for i := range sides {
			p, half := b.ToLocal(at.Add(geom.Direction(float32(i)*2*math.Pi/sides, 0).Scale(radius))), b.Box.Max
			out := geom.Vec3{X: max(p.X-half.X, -p.X-half.X, 0), Y: max(p.Y-half.Y, -p.Y-half.Y, 0), Z: max(p.Z-half.Z, -p.Z-half.Z, 0)}
			if out.Len() > b.Radius {
				return false
			}
		}
	}
	return true
}
