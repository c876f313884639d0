package frame

import (
	"cmp"
	"math"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/level"
)

// ThirdPerson is a camera on a boom behind the own character, with a crosshair in the middle of
// the screen. Pass each input through Aim, and draw from Camera. The server knows nothing of the
// camera: it still fires each shot from the character's eye, so nobody shoots round a corner.
type ThirdPerson struct {
	// Back, Right and Up are the metres from the eye to the camera, along the camera's own axes.
	Back, Right, Up float32
	// Radius is how far the camera stays from walls, and should cover its near plane. Unset, it is 0.2 m.
	Radius float32
	// Targets says which characters the crosshair stops at. Give it those that the weapon meets.
	// Unset, it is enemies and allies.
	Targets ability.Targets
}

// Camera is where a ThirdPerson camera is in one frame, and what its crosshair is on.
type Camera struct {
	// Position is where to draw from, looking along the yaw and the pitch that were given.
	Position geom.Vec3
	// Point is what the crosshair is on, or is a kilometre away. Target is the character there, or zero.
	Point  geom.Vec3
	Target ecs.ID
	// Covered is true if the camera sees Point, but something would stop a shot from the eye to there.
	Covered bool
}

const (
	crosshairRange = 1000
	cameraRadius   = 0.2
	// coverSlack is how far short of the crosshair's point a wall must be to count as cover, in metres.
	coverSlack = 0.1
)

// Aim takes an input whose Yaw and Pitch are the camera's, and returns one that aims from the eye
// at what the crosshair is on, with that point as its Target. The character still walks the way
// that the camera faces. f is the frame on the screen. If that is nil, or has no own character,
// the input is returned as it is.
func (t ThirdPerson) Aim(f *Frame, in ability.Input) ability.Input {
	if sum := float64(in.Yaw + in.Pitch); f == nil || f.Self == nil || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return in
	}
	heading, point := in.Heading(), t.Camera(f, in.Yaw, in.Pitch).Point
	if way := point.Sub(f.Eye); way.Len() > 0.01 {
		in.Yaw, in.Pitch = way.Angles()
		in.Target = point
		in.SetHeading(heading)
	}
	return in
}

// Camera returns the camera of a frame, for the yaw and the pitch that the player has given it. The
// boom is shortened by the level, and by the bodies that the character cannot walk through. It follows
// the Watched character in a frame that has one.
func (t ThirdPerson) Camera(f *Frame, yaw, pitch float32) Camera {
	v := viewer{Frame: f, self: f.Watched}
	if f.Self != nil {
		v.self = f.Self.ID()
	}
	if c := f.Character(v.self); c != nil {
		v.team = c.Team
	}
	forward, right := geom.Direction(yaw, pitch), geom.Vec3{X: -1}.Turn(yaw)
	// The boom goes out to the shoulder and then back, so that a wall alongside does not shorten all of it.
	// The shoulder keeps twice as far from that wall, to leave the camera room to turn.
	radius := cmp.Or(t.Radius, cameraRadius)
	shoulder := v.slide(f.Eye, right.Scale(t.Right).Add(right.Cross(forward).Scale(t.Up)), radius, radius)
	c := Camera{Position: v.slide(shoulder, forward.Scale(-t.Back), radius, 0)}

	// The crosshair's ray starts at the shoulder, so that what is behind the character is never aimed at.
	ray := geom.Ray{Origin: shoulder, Dir: forward}
	var reach float32
	c.Target, reach = v.character(ray, v.projectile(ray, v.wall(ray, crosshairRange)), t.Targets)
	c.Point = ray.At(reach)
	shot, length := geom.Towards(f.Eye, c.Point)
	c.Covered = reach < crosshairRange && v.wall(shot, length) < length-coverSlack
	return c
}

// viewer tests rays against a frame as it is drawn, on behalf of one of its characters.
type viewer struct {
	*Frame
	self ecs.ID
	team uint8
}

func (v *viewer) ally(team uint8) bool { return v.team != 0 && team == v.team }

func (v *viewer) static() geom.Level {
	var static geom.Level
	if g := v.Game; g != nil {
		if i := slices.IndexFunc(g.Levels, func(l level.Def) bool { return l.Name == v.Level }); i >= 0 {
			static = g.Levels[i].Static
		} else {
			static = g.Level
		}
	}
	if static == nil {
		return collide.Floor(0)
	}
	return static
}

// solid returns a body's shape, and whether one of its rules has it stop the viewer.
func (v *viewer) solid(b *Body, rule components.Blocks) (collide.Solid, bool) {
	s := collide.Solid{Pose: geom.Pose{Position: b.Position, Rotation: b.Rotation}, Shape: collide.Convex(b.Collider.HalfSize, b.Collider.Radius)}
	if b.Mesh != nil {
		s.Shape = collide.Shape{Mesh: b.Mesh}
	}
	return s, !b.Predicted && !b.Collider.Off && engine.Blocks(rule, v.ally(b.Team))
}

// slide returns where a ball stops as it moves along a boom, some spare metres short of any wall.
func (v *viewer) slide(from, boom geom.Vec3, radius, spare float32) geom.Vec3 {
	ball, room := geom.Capsule{A: from, B: from, Radius: radius}, boom.Len()+spare
	move := boom.Unit().Scale(room)
	if c, hit := v.static().Sweep(ball, move); hit {
		room = c.Distance
	}
	for i := range v.Bodies {
		if s, stops := v.solid(&v.Bodies[i], v.Bodies[i].Collider.Characters); stops {
			if c, hit := s.Sweep(ball, move); hit {
				room = min(room, c.Distance)
			}
		}
	}
	return from.Add(boom.Unit().Scale(max(room-spare, 0)))
}

// wall returns how far a shot flies among the level and its bodies, up to a limit.
func (v *viewer) wall(ray geom.Ray, limit float32) float32 {
	if c, hit := v.static().Raycast(ray, limit); hit {
		limit = c.Distance
	}
	for i := range v.Bodies {
		if s, stops := v.solid(&v.Bodies[i], v.Bodies[i].Collider.Attacks); stops {
			if c, hit := s.Raycast(ray, limit); hit {
				limit = c.Distance
			}
		}
	}
	return limit
}

// projectile is wall for the enemies' projectiles that can be shot down.
func (v *viewer) projectile(ray geom.Ray, limit float32) float32 {
	for _, p := range v.Projectiles {
		d, hit := ray.Capsule(geom.Capsule{A: p.Position, B: p.Position, Radius: p.Radius})
		if !hit || d >= limit || v.Game == nil {
			continue
		}
		owner := v.Character(cmp.Or(p.Deflector, p.Shooter))
		breaks := slices.ContainsFunc(v.Game.Projectiles, func(k ability.Projectile) bool { return k.Name == p.Name && k.Health > 0 })
		if breaks && (owner == nil || owner.ID != v.self && !v.ally(owner.Team)) {
			limit = d
		}
	}
	return limit
}

// character returns the first whose hitboxes a ray meets and how far along, or else zero and the limit.
func (v *viewer) character(ray geom.Ray, limit float32, targets ability.Targets) (first ecs.ID, _ float32) {
	for i := range v.Characters {
		c, side := &v.Characters[i], ability.Enemies
		if v.ally(c.Team) {
			side = ability.Allies
		}
		if c.ID == v.self || c.Stance == components.Down || !targets.Has(side) {
			continue
		}
		v.hitboxes = c.Hitboxes(v.hitboxes[:0])
		for _, hitbox := range v.hitboxes {
			if d, hit := ray.Capsule(hitbox); hit && d < limit {
				first, limit = c.ID, d
			}
		}
	}
	return first, limit
}
