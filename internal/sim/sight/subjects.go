package sight

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/occlude"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/store"
)

// subject is an entity that line of sight may hide: a character, what one carries, a
// projectile, or anything else that a player owns and that has a place.
type subject struct {
	id, owner ecs.ID
	team      uint8
	teleports uint8
	// root is the index of the character that carries it, or else its own.
	root              int
	carrier           ecs.ID
	character, placed bool
	area              area
	// emerged is the last tick at which it came into an enemy's view, if seen is true.
	emerged uint32
	seen    bool
}

func (s *subject) friend(p *Viewer) bool { return s.owner == p.ID || s.team != 0 && s.team == p.Team }

// gather lists this send's subjects.
func (f *Fog) gather() {
	was, is := f.subjects, f.spare[:0]
	_, match := f.past.Match()
	f.changed = f.level != match.Level
	f.level, f.staged, f.scene.Level = match.Level, 0, faces(f.past.Level().Faces)
	f.newest = ecs.ID(f.core.Store.Newest())
	for e := range f.core.Store.All() {
		id := ecs.ID(e.ID)
		for len(was) > 0 && was[0].id < id {
			was = was[1:]
		}
		s := subject{id: id}
		if len(was) > 0 && was[0].id == id && !f.changed {
			s = was[0]
		}
		if !e.Permanent {
			if is = append(is, s); !f.describe(&is[len(is)-1], e) {
				is = is[:len(is)-1]
			}
		}
	}
	f.subjects, f.spare = is, f.subjects
	for i := range is {
		if root, carried := f.find(is[i].carrier); carried {
			is[i].root = root
		} else {
			is[i].root = i
		}
	}
}

// describe reports whether an entity is a subject.
func (f *Fog) describe(s *subject, e *store.Handle) bool {
	world := f.core.Store
	s.owner, s.team, s.carrier = 0, 0, f.carrier(e)
	if identity := (*components.Identity)(world.Get(e, rules.Identity)); identity != nil {
		s.owner, s.team = identity.Player, identity.Team
	}
	c, at := f.character(s.id), (*components.Transform)(world.Get(e, rules.Transform))
	flight := (*components.Projectile)(world.Get(e, rules.Projectile))
	if s.character, s.placed = c != nil, at != nil; !s.placed || c == nil && flight == nil && s.owner == 0 && s.carrier == 0 {
		return s.carrier != 0
	}
	if s.teleports = at.Teleports; c != nil {
		s.teleports = c.Newest().Transform.Teleports
		f.fitCharacter(&s.area, c)
		return true
	}
	const unknown = 0.5 // metres, for a thing that does not say how large it is
	radius, travel := float32(unknown), geom.Vec3{}
	if flight != nil && int(flight.Def) < len(f.rules.Projectiles.All) {
		if radius = f.rules.ProjectileOf(flight).Radius; !flight.Resting {
			travel = flight.Velocity.Scale(f.news)
		}
	} else if body := (*components.Body)(world.Get(e, rules.Body)); body != nil {
		shape := f.rules.Shape(body)
		radius = shape.Reach()
	}
	zone := occlude.Zone{At: at.Position, Travel: radius + travel.Len(), Through: radius}
	if s.carrier != 0 {
		carrier := &f.character(s.carrier).Newest().Transform
		s.teleports += carrier.Teleports
		// One that is stuck to a foot may be in the floor, where no wall would hide it, or so its carrier.
		if flight != nil {
			zone.At.Y = max(zone.At.Y, carrier.Position.Y+sole)
		}
	}
	zone.Low, zone.High = f.above(zone.At, zone.At.Y-zone.Travel), zone.At.Y+zone.Travel
	s.area.fit(zone)
	return true
}

// carrier returns the outermost character that an entity is based on or a child of, or zero.
func (f *Fog) carrier(e *store.Handle) (found ecs.ID) {
	world := f.core.Store
	for range world.Entities { // a bound for a loop of bases
		var next ecs.ID
		if base := (*components.Base)(world.Get(e, rules.Base)); base != nil && base.Entity != 0 {
			next = base.Entity
		} else if parent := (*ecs.Parent)(world.Get(e, rules.Parent)); parent != nil {
			next = parent.ID
		}
		if e = world.Find(uint32(next)); e == nil {
			break
		} else if f.character(next) != nil {
			found = next
		}
	}
	return found
}

// stage puts in the scene the bodies that block a team's sight.
func (f *Fog) stage(team uint8) {
	if f.staged == int(team)+1 || f.staged != 0 && !f.partial {
		return
	}
	f.staged, f.partial, f.scene.Bodies = int(team)+1, false, f.scene.Bodies[:0]
	f.bodies = f.past.PastBodies(f.bodies[:0])
	for _, id := range f.bodies {
		b, ok := f.past.BodyAt(id, f.past.Recorded)
		if !ok {
			continue
		}
		if f.partial = f.partial || partial(b.From.Body.Sight) || partial(b.From.Body.Characters); !b.Stops(b.From.Body.Sight, team) {
			continue
		}
		o := occlude.Body{Solid: b.Solid(f.rules), Porous: !b.Stops(b.From.Body.Characters, team)}
		if o.Reach = o.Solid.Reach(); o.Mesh != nil {
			o.Faces = f.rules.Node(b.From.Body.Mesh).Faces()
		}
		// It is taken to go on as over the last tick.
		was, ticks := b.To.Pose(), f.news*float32(f.rules.TickRate)
		moved := o.Position.Sub(was.Position)
		o.Slack, o.Lift = moved.Flat().Len()*ticks, max(moved.Y, -moved.Y)*ticks
		if was.Rotation != o.Rotation {
			for _, axis := range [...]geom.Vec3{{X: o.Reach}, {Z: o.Reach}} {
				swing := o.Rotation.Rotate(axis).Sub(was.Rotation.Rotate(axis)).Scale(ticks)
				o.Slack, o.Lift = o.Slack+swing.Flat().Len(), o.Lift+max(swing.Y, -swing.Y)
			}
		}
		f.scene.Bodies = append(f.scene.Bodies, o)
	}
}

func partial(b components.Blocks) bool {
	return b == components.BlocksEnemies || b == components.BlocksAllies
}
