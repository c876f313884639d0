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
	w  *systems.World
	at geom.Vec3
	perch
	// met is all that it has gone through, stuck to or bounced off since its launch or its last
	// deflection. passed is those that it is not to meet in this step.
	met    []met
	passed []ecs.ID
	// burst is true once it has, and gone once its entity is despawned.
	burst, gone bool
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
}

// Projectiles is afterblow.projectiles, a Server system. It flies them, and makes an entity of
// each new one that is still in the air once it has caught up with the present.
func Projectiles(w *systems.World) func() {
	queue, entities := &w.Queues().Launches, ecs.NewQuery[projectileEntity](w.Entities())
	// flying is in order of launch. spare have ended, and keep the room of their lists.
	flying, spare := make([]*projectile, 0, 32), make([]*projectile, 0, 32)
	ecs.OnRemove(w.Entities(), func(id ecs.ID, _ *components.Projectile) {
		// IDs are counted up, and wrap.
		if i, ok := slices.BinarySearchFunc(flying, id, func(p *projectile, id ecs.ID) int { return history.Since(uint32(p.ID), uint32(id)) }); ok {
			flying[i].gone = true
			flying[i].End()
		}
	})
	return func() {
		for _, p := range flying {
			e, whole := entities.Get(p.ID)
			goesOn := whole && (e.body == nil || !e.body.Off) && p.fly()
			if whole && !p.gone {
				p.publish(&e)
			}
			if !goesOn {
				w.Entities().Despawn(p.ID)
			}
		}
		flying = slices.DeleteFunc(flying, func(p *projectile) bool {
			if p.gone {
				spare = append(spare, p)
			}
			return p.gone
		})
		// What hooks launch waits for the next tick.
		for _, f := range queue.Take() {
			if len(spare) == 0 {
				spare = appendProjectiles(spare)
			}
			p := spare[len(spare)-1]
			if *p = (projectile{Flight: f, w: w, at: f.Origin, met: p.met[:0], passed: p.passed[:0]}); p.fly() {
				p.ID = w.Entities().Spawn()
				flying, spare = append(flying, p), spare[:len(spare)-1]
				p.outfit()
			} else if !p.burst || p.Deflector != 0 { // the impact of one that is deflected is not its shooter's
				p.End()
			}
		}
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
	// One that can be shot down is a body, which history takes before it is flown, where its Base has it.
	if e.body != nil && p.host.Entity != 0 {
		ecs.Set(p.w.Entities(), p.ID, components.Base{Entity: p.host.Entity, Position: p.local})
	} else if e.body != nil {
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
		ray, length := p.advance()
		if (!p.Resting || p.loose) && !p.travel(ray, length) {
			return false
		}
		if p.Flown == p.w.Ticks(p.Spec.Fuse) {
			p.explode(p.rewind(ray, length), geom.Ray{Origin: p.at, Dir: ray.Dir}, ability.Hit{Point: p.at}, p.at)
			return false
		}
	}
	return true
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
