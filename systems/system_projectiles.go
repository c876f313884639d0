package systems

import (
	"reflect"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// flight is the server's own account of a projectile.
type flight struct {
	engine.Course
	id     ecs.ID // zero while it catches up
	source source
	// lock is the life that it homes on.
	lock Ref
	at   geom.Vec3
	perch
	// met is its list among the metLists, from its first step on.
	met int
	// foreseen is the Flown at which its shooter's commands meet its splash, or zero.
	foreseen int
	burst    bool
}

// perch is how a projectile rests.
type perch struct {
	// stuck is what it rests on, if that can move. carried is its velocity there.
	stuck   components.Base
	carried geom.Vec3
	// host is that body, or the life that it is stuck to.
	host Ref
	// loose is true if it only lies there, on a surface whose normal in the base's frame is up.
	loose bool
	up    geom.Vec3
}

func (w *World) newFlight(revision uint32, from source, projectile string, along geom.Ray, lock Ref) flight {
	r := w.rules.At(revision)
	def := r.Projectiles.Must(projectile)
	return flight{source: from, lock: lock, at: along.Origin, Course: engine.Course{Target: lock.entity, Projectile: components.Projectile{
		Def: uint8(def), Shooter: from.entity, Born: w.core.Tick, Origin: along.Origin, Velocity: along.Dir.Unit().Scale(r.Projectiles.All[def].Speed),
		Revision: revision,
	}}}
}

// Launch starts one of the game's Projectiles from any entity, on the server, as Attack
// does a shot. One that homes goes for a target, unless that is zero.
func (w *World) Launch(from ecs.ID, projectile string, along geom.Ray, target ecs.ID) {
	if !w.finite("Launch", along.Origin, along.Dir) {
		return
	}
	f := w.newFlight(w.rules.Revision, w.sourceOf(from), projectile, along, w.Ref(target))
	if f.Generation, f.Index = w.generation(), uint32(len(w.queues.launches)); w.core.Server {
		w.queues.launches = append(w.queues.launches, f)
	}
}

type flying struct {
	id         ecs.ID
	flight     *flight
	projectile *components.Projectile
	transform  *components.Transform
	identity   *components.Identity
	body       *components.Body `ecs:"optional"`
}

// publish writes a flight into its entity.
func (e *flying) publish(f *flight) {
	f.id, e.transform.Position, *e.projectile = e.id, f.at, f.Projectile
	*e.flight, *e.identity = *f, components.Identity{Player: f.source.player, Team: f.source.team}
}

// projectileSystem flies the projectiles, and makes an entity of each new one
// that is still in the air once it has caught up with the present.
func projectileSystem(w *World) func() {
	all, q := ecs.NewQuery[flying](w.Entities()), w.queues
	var f flight // a copy, since hooks may despawn the entity
	return func() {
		for e := range all.ByID() {
			f = *e.flight
			goesOn := (e.body == nil || !e.body.Off) && w.fly(&f)
			if w.Entities().Exists(e.id) {
				if e.publish(&f); !goesOn {
					w.Entities().Despawn(f.id)
				}
			}
		}
		// What hooks launch waits for the next tick.
		n := len(q.launches)
		for i := range n {
			f = q.launches[i]
			if f.met = w.scratch.met.take(); w.fly(&f) {
				w.spawnProjectile(&f)
				continue
			} else if !f.burst || f.Deflector != 0 { // the impact of one that is deflected is not its shooter's
				w.gone(&f)
			}
			w.scratch.met.release(f.met)
		}
		q.launches = slices.Delete(q.launches, 0, min(n, len(q.launches)))
	}
}

func (w *World) spawnProjectile(f *flight) {
	def, mask := w.rules.ProjectileOf(&f.Projectile), w.flightMask.Or(store.MaskOf(rules.Projectile, rules.Transform, rules.Identity))
	if def.Health > 0 {
		mask = mask.With(rules.Body)
	}
	h := w.core.Store.Spawn(mask)
	h.Required = h.Mask
	id := ecs.ID(h.ID)
	e := flying{
		id, w.flightOf(id), engine.Component[components.Projectile](w.core, id, rules.Projectile),
		engine.Component[components.Transform](w.core, id, rules.Transform), engine.Component[components.Identity](w.core, id, rules.Identity),
		engine.Component[components.Body](w.core, id, rules.Body),
	}
	if e.publish(f); e.body != nil {
		*e.body = components.Body{
			Radius: def.Radius, Health: def.Health, Characters: components.BlocksNone, Attacks: components.BlocksEnemies, Sight: components.BlocksNone,
		}
	}
	w.core.Store.Announce()
}

// flightOf is ecs.Get for a pointer that is not kept, so that the next projectile can have its memory.
func (w *World) flightOf(id ecs.ID) *flight {
	return engine.Component[flight](w.core, id, w.core.Store.Index(reflect.TypeFor[flight]()))
}

// gone tells a projectile's shooter, who draws it from prediction and would draw it on.
func (w *World) gone(f *flight) {
	w.unforesee(f)
	if c := w.Character(f.Shooter); c != nil && c.player != nil {
		w.emit(wire.Event{Kind: wire.EventGone, Source: c.id, Generation: f.Generation, Index: f.Index, Flown: uint32(f.Flown)}, c.player.id)
	}
}

// fly brings a projectile up to the present, testing each step against that
// step's own tick, and reports whether it is still there.
func (w *World) fly(f *flight) bool {
	def := w.rules.ProjectileOf(&f.Projectile)
	for history.Since(w.core.Tick, f.Tick()) > 0 {
		if f.Flown >= w.rules.Ticks(def.Life) {
			return false
		}
		ray, length := w.advance(f, def)
		due := f.Flown == w.rules.Ticks(def.Fuse)
		moves := !f.Resting || f.loose && w.bodies.any()
		if !moves && !due {
			continue
		}
		w.aimFlight(f, def, ray, length)
		if moves && !w.travel(f, def, ray, length) {
			return false
		}
		if due {
			w.burst(f, geom.Ray{Origin: f.at, Dir: ray.Dir}, Hit{Point: f.at}, f.at)
			return false
		}
	}
	return true
}

// advance steers a projectile and flies it a tick, or moves it with what it rests on.
func (w *World) advance(f *flight, def *ability.Projectile) (geom.Ray, float32) {
	scene := &w.scratch.scene
	scene.Sight, scene.View = recorded{w}, engine.View{Claimed: history.Moment{Tick: f.Tick() + 1}}
	from := f.at
	if f.stuck.Entity != 0 {
		w.carry(f, scene)
	} else if def.Homing > 0 && !f.Resting {
		if target, ok := f.lock.recordedAt(w, f.Tick()+1); ok {
			f.Steer(w.rules, &target)
		}
	}
	ray, length := f.Step(w.rules)
	if f.Resting {
		return engine.Towards(from, f.at)
	}
	f.at, _ = f.Now(w.rules)
	return ray, length
}

// carry moves a projectile with what it rests on, or lets go of it at that velocity.
func (w *World) carry(f *flight, scene *engine.Scene) {
	body, isBody := w.bodies.at(f.stuck.Entity, f.Tick()+1)
	jumped := isBody && body.From == body.To
	anchor, ok := scene.Anchor(&f.stuck)
	if ok && !isBody {
		_, ok = f.host.recordedAt(w, f.Tick()+1)
	}
	if !ok || isBody && body.From.Body.Off || f.loose && (jumped || !engine.IsFloor(anchor.Rotation.Rotate(f.up))) {
		f.rise()
		return
	}
	if f.at = anchor.ToWorld(f.stuck.Position); isBody {
		f.carried = body.Velocity(w.rules, f.stuck.Position)
	}
}

// rise ends a projectile's rest.
func (f *flight) rise() {
	if f.Resting {
		f.Turn(f.at, f.carried)
		f.perch = perch{}
	}
}

// leadBodies puts the projectiles that can be shot down where this tick will fly or carry
// them, since history takes the bodies before that. The scene is the present.
func (w *World) leadBodies(all *ecs.Query[shootable], scene *engine.Scene) {
	for e := range all.All() {
		if f := e.flight; !f.Resting {
			e.transform.Position, _ = engine.Flight(w.rules, &f.Projectile, float32(history.Since(w.core.Tick, f.Born)))
		} else if anchor, ok := scene.Anchor(&f.stuck); ok && f.host.ID(w) != 0 && (!f.loose || !w.bodies.teleporting(f.stuck.Entity)) {
			e.transform.Position = anchor.ToWorld(f.stuck.Position)
		}
	}
}

type shootable struct {
	flight    *flight
	transform *components.Transform
	_         *components.Body
}
