package level

import (
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
)

// Body is one as a client or a recording drew it. The demo's solid ones are all boxes, so it takes
// any that is not a mesh for the box around it.
type Body client.Body

// Intangible reports whether feet and shots pass through, as they do a zone, an item and smoke.
func (b *Body) Intangible() bool {
	return b.Collider.Characters == components.BlocksNone && b.Collider.Attacks == components.BlocksNone
}

// Hides reports whether the body stops a line of sight. Smoke is a ball, and one who is inside sees for a metre.
func (b *Body) Hides(ray geom.Ray, limit float32) bool {
	if !b.Intangible() {
		_, stopped := b.Raycast(ray, limit)
		return stopped
	} else if b.Collider.Off || b.Collider.Sight == components.BlocksNone {
		return false
	}
	if inside := func(p geom.Vec3) bool { return p.Sub(b.Position).Len() < b.Collider.Radius }; inside(ray.Origin) {
		return limit > 1 && inside(ray.At(1))
	}
	d, hit := ray.Capsule(geom.Capsule{A: b.Position, B: b.Position, Radius: b.Collider.Radius})
	return hit && d < limit
}

func (b *Body) half() geom.Vec3 {
	r := b.Collider.Radius
	return b.Collider.HalfSize.Add(geom.Vec3{X: r, Y: r, Z: r})
}

// Local takes a point into the body's frame.
func (b *Body) Local(p geom.Vec3) geom.Vec3 { return b.unturn(p.Sub(b.Position)) }

func (b *Body) unturn(v geom.Vec3) geom.Vec3 {
	q := b.Rotation
	q.W = -q.W
	return q.Rotate(v)
}

// Solid returns what to draw, in the body's frame. One that is low is drawn as a step.
func (b *Body) Solid() Solid {
	h, material := b.half(), Cover
	if h.Y < min(h.X, h.Z)*1.5 {
		material = Step
	}
	if b.Mesh == nil {
		return block(material, -h.X, h.X, -h.Y, h.Y, -h.Z, h.Z)
	}
	return SolidOf(b.Mesh)
}

// Raycast returns how far a shot goes to enter the body, if that is under a limit. It is a
// check on the framework's own test, and so does not use it.
func (b *Body) Raycast(ray geom.Ray, limit float32) (float32, bool) {
	from, dir, h := b.Local(ray.Origin), b.unturn(ray.Dir), b.half()
	if b.Collider.Off || b.Intangible() {
		return 0, false
	} else if b.Mesh != nil {
		c, hit := b.Mesh.Raycast(geom.Ray{Origin: from, Dir: dir}, limit)
		return c.Distance, hit
	}
	enters, leaves := float32(0), limit
	for _, axis := range [...][3]float32{{from.X, dir.X, h.X}, {from.Y, dir.Y, h.Y}, {from.Z, dir.Z, h.Z}} {
		low, high := (-axis[2]-axis[0])/axis[1], (axis[2]-axis[0])/axis[1]
		enters, leaves = max(enters, min(low, high)), min(leaves, max(low, high))
	}
	return enters, enters > 0 && enters < leaves
}
