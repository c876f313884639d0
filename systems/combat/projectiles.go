package combat

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

// projectile is the server's own account of one.
type projectile struct {
	systems.Flight
	w *systems.World
	// from is where it was a tick before at.
	from, at geom.Vec3
	perch
	// met is all that it has gone through, stuck to or bounced off since its launch or its last
	// deflection. passed is those that it is not to meet in this step.
	met    []met
	passed []ecs.ID
	// burst is true once it has, gone once its entity is despawned, and arriving during arrive.
	burst, gone, arriving bool
}

// perch is how a projectile rests.
type perch struct {
	// host is what it rests on, if that can move, and local is where. carried is its velocity there.
	host           systems.Ref
	local, carried geom.Vec3
	// loose is true if it only lies there, on a surface whose normal in the host's frame is up.
	loose bool
	up    geom.Vec3
}

type projectileEntity struct {
	projectile *components.Projectile
	transform  *components.Transform
	identity   *components.Identity
	body       *components.Body `ecs:"optional"`
	base       *components.Base `ecs:"optional"`
}

// projectiles is those of one match.
type projectiles struct {
	w        *systems.World
	entities *ecs.Query[projectileEntity]
	// flying is in order of launch. spare have ended, and keep the room of their lists.
	flying, spare []*projectile
}

// Projectiles is afterblow.projectiles, a Server system. It flies them, and makes an entity of
// each new one that is still in the air once it has caught up with the present.
func Projectiles(w *systems.World) func() {
	s := &projectiles{w, ecs.NewQuery[projectileEntity](w.Entities()), make([]*projectile, 0, 32), make([]*projectile, 0, 32)}
	ecs.OnRemove(w.Entities(), func(id ecs.ID, _ *components.Projectile) {
		if p := s.find(id); p != nil {
			p.gone = true
			p.End()
		}
	})
	return func() {
		s.arrive(w.Queues().Arrivals.Take())
		s.fly()
		// What hooks launch waits for the next tick.
		for _, f := range w.Queues().Launches.Take() {
			s.launch(s.next(&f))
		}
	}
}

// find returns the one that has an entity, or nil. IDs are counted up, and wrap.
func (s *projectiles) find(id ecs.ID) *projectile {
	i, ok := slices.BinarySearchFunc(s.flying, id, func(p *projectile, id ecs.ID) int { return history.Since(uint32(p.ID), uint32(id)) })
	if !ok || s.flying[i].gone {
		return nil
	}
	return s.flying[i]
}

// arrive settles those that players have met in their own views. The first to stop one takes it.
func (s *projectiles) arrive(arrivals []systems.Arrival) {
	for i := range arrivals {
		k := &arrivals[i]
		if k.Flight.Spec == nil {
			continue
		}
		p := s.find(k.Flight.ID)
		ended := p == nil
		if ended { // and so has splashed already
			k.Flight.ID = 0
			p = s.next(&k.Flight)
			p.burst = true
		}
		changed, there := p.arrive(k)
		for j := i + 1; changed && j < len(arrivals); j++ {
			if f := &arrivals[j].Flight; f.Shooter == p.Shooter && f.Generation == p.Generation && f.Index == p.Index {
				f.Spec = nil
			}
		}
		if p.burst = p.burst && !there; ended && changed && there {
			s.launch(p)
		} else if !ended && !there {
			s.w.Entities().Despawn(p.ID)
		}
	}
}

func (s *projectiles) fly() {
	for _, p := range s.flying {
		e, whole := s.entities.Get(p.ID)
		goesOn := whole && (e.body == nil || !e.body.Off) && p.fly()
		if whole && !p.gone {
			p.publish(&e)
		}
		if !goesOn {
			s.w.Entities().Despawn(p.ID)
		}
	}
	s.flying = slices.DeleteFunc(s.flying, func(p *projectile) bool {
		if p.gone {
			s.spare = append(s.spare, p)
		}
		return p.gone
	})
}

// next returns the last spare one, made afresh for a flight.
func (s *projectiles) next(f *systems.Flight) *projectile {
	if len(s.spare) == 0 {
		s.spare = appendProjectiles(s.spare)
	}
	p := s.spare[len(s.spare)-1]
	*p = projectile{Flight: *f, w: s.w, at: f.Origin, met: p.met[:0], passed: p.passed[:0]}
	return p
}

// launch has the one that next returned catch up.
func (s *projectiles) launch(p *projectile) {
	if p.fly() {
		p.ID = s.w.Entities().Spawn()
		s.flying, s.spare = append(s.flying, p), s.spare[:len(s.spare)-1]
		p.outfit()
	} else if !p.burst || p.Deflector != 0 { // the impact of one that is deflected is not its shooter's
		p.End()
	}
}

// appendProjectiles adds a batch, so that a busy tick seldom allocates.
func appendProjectiles(spare []*projectile) []*projectile {
	batch := make([]projectile, 16)
	for i := range batch {
		batch[i].met, batch[i].passed = make([]met, 0, 4), make([]ecs.ID, 0, 4)
		spare = append(spare, &batch[i])
	}
	return spare
}

// outfit gives a new entity its components. The Projectile comes last, for those who observe it.
func (p *projectile) outfit() {
	world := p.w.Entities()
	ecs.Set(world, p.ID, components.Transform{Position: p.at})
	ecs.Set(world, p.ID, components.Identity{Player: p.Source.Owner, Team: p.Source.Team})
	if p.Spec.Health > 0 {
		ecs.Set(world, p.ID, components.Body{
			Radius: p.Spec.Radius, Health: p.Spec.Health, Characters: components.BlocksNone, Attacks: components.BlocksEnemies, Sight: components.BlocksNone,
		})
	}
	ecs.Set(world, p.ID, p.Projectile)
	if !world.Exists(p.ID) && !p.gone { // an observer of one of the others has despawned it
		p.gone = true
		p.End()
	}
}

func (p *projectile) publish(e *projectileEntity) {
	e.transform.Position, *e.projectile, *e.identity = p.at, p.Projectile, components.Identity{Player: p.Source.Owner, Team: p.Source.Team}
	// Clients draw it on a character by its Base. One that can be shot down is a body, which history
	// takes before it is flown, where its Base has it.
	if p.host.Entity != 0 && (e.body != nil || p.w.Character(p.host.Entity) != nil) {
		ecs.Set(p.w.Entities(), p.ID, components.Base{Entity: p.host.Entity, Position: p.local})
	} else if e.base != nil {
		ecs.Remove[components.Base](p.w.Entities(), p.ID)
	}
}

// fly brings a projectile up to the present, testing each step against that step's own tick, and
// reports whether it is still there.
func (p *projectile) fly() bool {
	for history.Since(p.w.Tick(), p.Tick()) > 0 {
		if p.Flown >= p.w.Ticks(p.Spec.Life) {
			return false
		}
		p.from = p.at
		rested := p.Resting
		ray, length := p.advance()
		if (!p.Resting || p.loose) && !p.travel(ray, length) {
			return false
		}
		if p.Flown == p.w.Ticks(p.Spec.Fuse) {
			if h := (ability.Hit{Point: p.at}); p.Collide(h, systems.Bursts).Outcome != systems.Vanishes && !p.gone {
				p.explode(p.rewind(ray, length), geom.Ray{Origin: p.at, Dir: ray.Dir}, h, p.at)
			}
			return false
		}
		if !rested {
			p.Offer(p.from, p.at, p.hasStruck)
		}
	}
	return true
}

func (p *projectile) hasStruck(life systems.Ref) bool {
	return slices.ContainsFunc(p.met, func(m met) bool { return m.struck && m.Ref == life })
}

// advance steers a projectile and flies it a tick, or moves it with what it rests on.
func (p *projectile) advance() (geom.Ray, float32) {
	from := p.at
	if p.host.Entity != 0 {
		if host, ok := p.host.At(p.w, p.Tick()+1); !ok || p.loose && (host.Teleported || !flight.IsFloor(host.Rotation.Rotate(p.up))) {
			p.rise()
		} else {
			p.at, p.carried = host.ToWorld(p.local), host.Velocity(p.local)
		}
	} else if p.Spec.Homing > 0 && !p.Resting {
		if target, ok := p.Lock.At(p.w, p.Tick()+1); ok && p.Lock.Life != 0 {
			p.Steer(target.Middle)
		}
	}
	ray, length := p.Step()
	if p.Resting {
		return geom.Towards(from, p.at)
	}
	p.at, _ = p.Now()
	return ray, length
}

// rise ends a projectile's rest, at the velocity of what it lay on.
func (p *projectile) rise() {
	if p.Resting {
		p.Turn(p.at, p.carried)
		p.perch = perch{}
	}
}

func (p *projectile) rewind(ray geom.Ray, length float32) *systems.Rewind {
	return p.Rewind(geom.Sphere{Center: ray.Origin, Radius: length + p.Spec.Radius + p.Spec.SplashRadius})
}
