package nav

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/level"
)

// Surface is a mesh with one match's bodies on it: its doors, barriers and props.
type Surface struct {
	mesh    *Mesh
	surface *navmesh.Surface
	// cut is the bodies as they stood when the faces were last cut, and lifts as they stand now.
	cut, lifts []frame.Body
	// needed names the bodies that links depend on.
	needed []string
	bounds map[*geom.Mesh]geom.Box
}

// NewSurface returns a mesh's, with no bodies. A [Crowd] and a [Follower] each keep their own.
func NewSurface(m *Mesh) *Surface {
	s := &Surface{mesh: m, surface: navmesh.NewSurface(m.mesh), bounds: map[*geom.Mesh]geom.Box{}}
	for _, l := range m.mesh.Links {
		if l.Body != "" && !slices.Contains(s.needed, l.Body) {
			s.needed = append(s.needed, l.Body)
		}
	}
	return s
}

// SetBodies says what stands on the surface now, such as a client's Frame.Bodies. Each closes the
// ground around its box to those whom it stops, unless it is low enough to step onto, or high
// enough to pass under. The call is cheap if none has changed, or moved by 10 cm.
func (s *Surface) SetBodies(bodies []frame.Body) { s.setBodies(bodies, true) }

// setBodies leaves the faces alone if bodies have only moved, unless it is to follow those too. It reports
// whether it cut them afresh.
func (s *Surface) setBodies(bodies []frame.Body, follow bool) bool {
	s.lifts = s.lifts[:0]
	changed := len(bodies) != len(s.cut)
	for i := range bodies {
		b := &bodies[i]
		if b.Name != "" && slices.Contains(s.needed, b.Name) && stops(b) {
			s.lifts = append(s.lifts, *b)
		}
		changed = changed || !alike(b, &s.cut[i]) || follow && !s.isLift(b) && s.moved(b, &s.cut[i])
	}
	if !changed && s.cut != nil {
		return false
	}
	s.cut = append(slices.Grow(s.cut[:0], 16), bodies...)
	s.surface.Clear()
	walker := &s.mesh.mesh.Walker
	for i := range bodies {
		if b := &bodies[i]; stops(b) && !s.isLift(b) {
			p := navmesh.Around(geom.Pose{Position: b.Position, Rotation: b.Rotation}, s.box(b), walker.Radius+0.05)
			p.Floor, p.Roof = p.Floor-walker.Height, p.Roof-walker.Step-0.01
			s.surface.Close(&p, b.Collider.Characters, b.Team)
		}
	}
	for _, name := range s.needed {
		if i := slices.IndexFunc(s.lifts, func(b frame.Body) bool { return b.Name == name }); i < 0 {
			s.surface.Stop(name)
		} else if shaft, ok := s.mesh.mesh.Shafts[name]; ok {
			s.surface.Close(&shaft, components.BlocksAll, 0)
		}
	}
	return true
}

func stops(b *frame.Body) bool {
	return !b.Collider.Off && !b.Predicted && b.Collider.Characters != components.BlocksNone
}

// isLift reports whether a link rides on a body. Its whole shaft is closed, wherever it is.
func (s *Surface) isLift(b *frame.Body) bool {
	return b.Name != "" && slices.Contains(s.needed, b.Name)
}

func alike(a, b *frame.Body) bool {
	p, q := &a.Collider, &b.Collider
	return a.ID == b.ID && stops(a) == stops(b) && a.Team == b.Team && p.Characters == q.Characters && p.HalfSize == q.HalfSize && p.Radius == q.Radius && a.Mesh == b.Mesh
}

// moved reports whether any part of a body is 10 cm from where it was.
func (s *Surface) moved(is, was *frame.Body) bool {
	if !stops(is) || is.Position == was.Position && is.Rotation == was.Rotation {
		return false
	}
	box, now, then := s.box(is), geom.Pose{Position: is.Position, Rotation: is.Rotation}, geom.Pose{Position: was.Position, Rotation: was.Rotation}
	for _, corner := range [...]geom.Vec3{box.Min, box.Max, {X: box.Min.X, Y: box.Max.Y, Z: box.Max.Z}} {
		if now.ToWorld(corner).Sub(then.ToWorld(corner)).Len() > 0.1 {
			return true
		}
	}
	return false
}

// box returns the one around a body, in its own frame.
func (s *Surface) box(b *frame.Body) geom.Box {
	if b.Mesh == nil {
		return collide.Grow(collide.Convex(b.Collider.HalfSize, 0).Box, b.Collider.Radius)
	}
	box, ok := s.bounds[b.Mesh]
	if !ok {
		box = collide.Bounds(b.Mesh)
		s.bounds[b.Mesh] = box
	}
	return box
}

// deck returns where a lift is, and the height of its floor.
func (s *Surface) deck(name string) (navmesh.Prism, bool) {
	i := slices.IndexFunc(s.lifts, func(b frame.Body) bool { return b.Name == name })
	if i < 0 {
		return navmesh.Prism{}, false
	}
	b := &s.lifts[i]
	solid := collide.Solid{Pose: geom.Pose{Position: b.Position, Rotation: b.Rotation}, Shape: collide.Shape{Mesh: b.Mesh}}
	p := navmesh.Around(solid.Pose, s.box(b), 0)
	if headroom := s.mesh.mesh.Walker.Height; b.Mesh != nil && p.Roof-p.Floor > headroom { // a cabin, or a piston
		if c, ok := solid.Raycast(geom.Ray{Origin: p.Middle.At(p.Floor + headroom), Dir: geom.Vec3{Y: -1}}, headroom-0.02); ok {
			p.Roof = c.Point.Y
		}
	}
	return p, true
}

// Bodies returns a level's as they start, for [Surface.SetBodies].
func Bodies(def level.Def) (bodies []frame.Body) {
	for _, n := range def.Nodes {
		if n.Body != nil {
			bodies = append(bodies, frame.Body{Name: n.Name, Team: n.Team, Position: n.Position, Rotation: turned(n.Yaw, n.Body), Collider: *n.Body, Mesh: n.Mesh})
		}
	}
	return bodies
}

func turned(yaw float32, b *components.Body) geom.Quat {
	q := geom.Upright(geom.Vec3{}, yaw).Rotation
	if b.Rotation != (geom.Quat{}) {
		q = q.Mul(b.Rotation.Unit())
	}
	return q
}
