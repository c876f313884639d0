package systems

import (
	"slices"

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
	components.Projectile
	source source
	age    int // ticks flown
}

// projectileSystem flies the projectiles, and makes an entity of each new one
// that is still in the air once it has caught up with the present.
func projectileSystem(w *World) func() {
	flying := ecs.NewQuery[struct {
		id        ecs.ID
		flight    *flight
		transform *components.Transform
	}](w.Entities())
	q := w.queues
	var launched flight
	return func() {
		for e := range flying.ByID() {
			if w.fly(e.flight) {
				e.transform.Position, _ = engine.Flight(w.rules, &e.flight.Projectile, float32(e.flight.age))
			} else {
				w.Entities().Despawn(e.id)
			}
		}
		// What hooks launch waits for the next tick.
		n := len(q.launches)
		for i := range n {
			if launched = q.launches[i]; w.fly(&launched) {
				w.spawnProjectile(&launched)
			}
		}
		q.launches = slices.Delete(q.launches, 0, n)
	}
}

func (w *World) spawnProjectile(f *flight) {
	h := w.core.Store.Spawn(w.flightMask.Or(store.MaskOf(rules.Projectile, rules.Transform, rules.Identity)))
	id := ecs.ID(h.ID)
	h.Required = h.Mask
	*ecs.Get[flight](w.Entities(), id), *engine.Component[components.Projectile](w.core, id, rules.Projectile) = *f, f.Projectile
	engine.Component[components.Transform](w.core, id, rules.Transform).Position, _ = engine.Flight(w.rules, &f.Projectile, float32(f.age))
	*engine.Component[components.Identity](w.core, id, rules.Identity) = components.Identity{Player: f.source.player, Team: f.source.team}
	w.core.Store.Announce()
}

// fly brings a projectile up to the present, testing each step against that
// step's own tick, and reports whether it is still in the air.
func (w *World) fly(f *flight) bool {
	def, r := &w.rules.Projectiles.All[f.Def], &w.judging.rewind
	shooter := f.Shooter
	if c := w.credited(f.source); c != nil {
		shooter = c.id
	}
	for f.age < history.Since(w.core.Tick, f.Born) {
		if f.age++; f.age > w.rules.Ticks(def.Life) {
			return false
		}
		ray, length := engine.Leg(w.rules, &f.Projectile, f.age)
		r.openAt(f.Born+uint32(f.age), shooter, geom.Sphere{Center: ray.Origin, Radius: length + def.Radius + def.SplashRadius})
		r.prepare()
		r.walls.open(w.outlookAt(f.Born+uint32(f.age)), w.Level(), Attacking, f.source.team)
		r.earlier = w.outlookAt(f.Born + uint32(f.age) - 1)
		if h, stopped := r.sweep(ray, def.Radius, length, &r.earlier); stopped {
			w.burst(f, ray, h)
			return false
		}
	}
	return true
}

func (w *World) burst(f *flight, ray geom.Ray, h Hit) {
	def := &w.rules.Projectiles.All[f.Def]
	e := wire.Event{Kind: wire.EventImpact, Source: f.Shooter, Generation: f.Generation, Index: f.Index, Code: uint16(f.Def), Target: h.Target, Hitbox: h.hitbox, Wall: h.Body}
	e.SetPoint(h.Point)
	w.emit(e, 0)
	w.explainFlight(f, ray, h)
	if h.struck() != 0 {
		w.queues.blows = append(w.queues.blows, blow{source: f.source, hit: h, from: ray.Origin, cause: def.Name, impact: def.Impact, outlives: true})
	}
	if def.SplashRadius == 0 {
		return
	}
	center := ray.At(h.Distance - clearance)
	for _, near := range w.judging.rewind.exposed(geom.Capsule{A: center, B: center, Radius: def.SplashRadius}, center) {
		if near.struck() != h.struck() {
			w.queues.blows = append(w.queues.blows, blow{source: f.source, hit: near, from: center, cause: def.Name, impact: def.Splash, outlives: true})
		}
	}
}
