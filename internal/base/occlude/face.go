package occlude

import (
	"math"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// Face is a flat, convex polygon. Its corners run anticlockwise about its normal.
type Face struct {
	corners []geom.Vec3
	normal  geom.Vec3
	// These are as in Body.
	slack, lift float32
	porous      bool
	// joined is the upright faces that may touch an upright one, at an angle.
	joined []*Face
	// An upright one lies between two ends and two heights, and fills all of that if it is oblong.
	ends      [2]geom.Vec3
	low, high float32
	oblong    bool
}

// measure finds the ends and the heights of an upright face.
func (f *Face) measure() {
	along := geom.Vec3{X: f.normal.Z, Z: -f.normal.X}
	f.ends, f.low, f.high = [2]geom.Vec3{f.corners[0], f.corners[0]}, f.corners[0].Y, f.corners[0].Y
	for _, c := range f.corners[1:] {
		if c.Sub(f.ends[0]).Dot(along) < 0 {
			f.ends[0] = c
		} else if c.Sub(f.ends[1]).Dot(along) > 0 {
			f.ends[1] = c
		}
		f.low, f.high = min(f.low, c.Y), max(f.high, c.Y)
	}
	f.oblong = len(f.corners) == 4 && math.Abs(float64(f.ends[1].Sub(f.ends[0]).Dot(along)*(f.high-f.low))-math.Abs(area(f.corners, f.normal))) < mostGap
}

// lean is the most that the normal of something upright may point up or down.
const lean = 0.002

func (f *Face) upright() bool { return abs(f.normal.Y) < lean }

// drift returns how far it may move along a direction, times the length of that.
func (f *Face) drift(d geom.Vec3) float32 {
	if f.slack+f.lift == 0 {
		return 0
	}
	return f.slack*flat(d).Len() + f.lift*max(d.Y, -d.Y)
}

// between returns the ends of the stretch of an upright face that covers two heights.
func (f *Face) between(low, high float32) (from, to geom.Vec3, ok bool) {
	if covers := low >= f.low && high < f.high; f.oblong || !covers {
		return f.ends[0], f.ends[1], covers
	}
	along := geom.Vec3{X: f.normal.Z, Z: -f.normal.X}
	start, end := float32(-math.MaxFloat32), float32(math.MaxFloat32)
	for _, y := range [...]float32{low, high} {
		least, most := float32(math.MaxFloat32), float32(-math.MaxFloat32)
		a := f.corners[len(f.corners)-1]
		for _, b := range f.corners {
			if a.Y > y != (b.Y > y) {
				at := a.Lerp(b, (y-a.Y)/(b.Y-a.Y)).Sub(f.corners[0]).Dot(along)
				least, most = min(least, at), max(most, at)
			}
			a = b
		}
		if start, end = max(start, least), min(end, most); start >= end {
			return from, to, false
		}
	}
	return f.corners[0].Add(along.Scale(start)), f.corners[0].Add(along.Scale(end)), true
}

// Body is a solid that may move.
type Body struct {
	collide.Solid
	// Reach is the Solid's, and Faces are those of its Mesh.
	Reach float32
	Faces *Mesh
	// Slack and Lift are how far any part of it may move: along the ground, and up or down.
	Slack, Lift float32
	// Porous is true if it can be walked through.
	Porous bool
}

// offer is Scene.search for one body.
func (s *Scene) offer(b *Body, from, to geom.Vec3, take func(*Scene, *Face) bool) bool {
	// Most are nowhere near, which is quick to tell.
	d, gap := to.Sub(from), b.Position.Sub(from)
	if gap = gap.Sub(d.Scale(min(max(gap.Dot(d)/d.Dot(d), 0), 1))); gap.Dot(gap) > b.Reach*b.Reach {
		return false
	}
	from, d = b.ToLocal(from), b.Unturn(d)
	if bounds := [...]node{{collide.Grow(b.Box, b.Radius), 0, 1, 1}}; !tree(bounds[:]).along(from, from.Add(d), &s.work, func(int32) bool { return true }) {
		return false
	}
	try := func(normal geom.Vec3, corners ...geom.Vec3) bool {
		s.corners = s.corners[:0]
		for _, c := range corners {
			s.corners = append(s.corners, b.ToWorld(c))
		}
		s.moving = Face{corners: s.corners, normal: b.Rotation.Rotate(normal), slack: b.Slack, lift: b.Lift, porous: b.Porous}
		s.moving.measure()
		s.met = true
		return take(s, &s.moving)
	}
	if b.Mesh != nil {
		return b.Faces.faceTree.along(from, from.Add(d), &s.work, func(i int32) bool { return try(b.Faces.faces[i].normal, b.Faces.faces[i].corners...) })
	}
	half := b.Box.Max
	if r := b.Radius; r > 0 { // a slice through its middle that faces the eye
		if normal := flat(d).Unit(); normal != (geom.Vec3{}) {
			side := geom.Vec3{X: normal.Z, Z: -normal.X}
			var rim [12]geom.Vec3
			for i := range rim {
				sin, cos := geom.SinCos((float32(i) + 0.5) * math.Pi / 6)
				rim[i] = side.Scale(r * cos).Add(geom.Vec3{Y: r*sin + float32(math.Copysign(float64(half.Y), float64(sin)))})
			}
			if try(normal, rim[:]...) {
				return true
			}
		}
	}
	axes, sizes := [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}, [...]float32{half.X, half.Y, half.Z}
	for i, normal := range axes {
		u, v := axes[(i+1)%3].Scale(sizes[(i+1)%3]), axes[(i+2)%3].Scale(sizes[(i+2)%3])
		if u == (geom.Vec3{}) || v == (geom.Vec3{}) {
			continue
		}
		for _, sign := range [...]float32{1, -1} {
			at := normal.Scale(sign * (sizes[i] + b.Radius))
			crossing := from.Add(d.Scale(at.Sub(from).Dot(normal) / d.Dot(normal)))
			if x, y := crossing.Dot(u), crossing.Dot(v); max(x, -x) <= u.Dot(u) && max(y, -y) <= v.Dot(v) &&
				try(normal, at.Sub(u).Sub(v), at.Add(u).Sub(v), at.Add(u).Add(v), at.Sub(u).Add(v)) {
				return true
			}
		}
	}
	return false
}
