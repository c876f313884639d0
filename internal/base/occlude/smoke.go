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
	first := min(max(b.Position.Sub(eye.At).Dot(axis)/axis.Dot(axis)-span/2, 0), 1-span)
	return s.holds(b, first) && s.holds(b, first+span)
}

// holds reports whether a convex body holds the zone that lies a share of the way to the target.
func (s *Scene) holds(b *Body, share float32) bool {
	mix := func(eye, target float32) float32 { return eye + (target-eye)*share }
	at := s.eye.At.Lerp(s.target.At, share)
	if at.Sub(b.Position).Len() > b.Reach {
		return false
	}
	// The corners are those of an eight-sided prism around it.
	const sides = 8
	radius := (mix(s.eye.Travel, s.target.Travel) + b.Slack) / float32(math.Cos(math.Pi/sides))
	for _, at.Y = range [...]float32{mix(s.eye.Low, s.target.Low) - b.Lift, mix(s.eye.High, s.target.High) + b.Lift} {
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
