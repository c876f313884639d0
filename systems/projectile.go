package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// flight is a projectile on the server.
type flight struct {
	components.Projectile
	entity ecs.ID // zero until it has caught up
	age    int    // ticks flown
}

func (w *World) flyProjectiles() {
	for _, p := range w.core.Launches {
		w.flights = append(w.flights, flight{Projectile: p})
	}
	w.core.Launches = w.core.Launches[:0]
	kept := w.flights[:0]
	for _, f := range w.flights {
		// A game removes a projectile by despawning its entity.
		if f.entity != 0 && !w.Entities().Exists(f.entity) || !w.fly(&f) {
			w.Entities().Despawn(f.entity)
			continue
		}
		if f.entity == 0 {
			f.entity = ecs.ID(w.core.Store.Spawn(1<<rules.Projectile | 1<<rules.Transform | 1<<rules.Identity))
			*engine.Component[components.Projectile](w.core, f.entity, rules.Projectile) = f.Projectile
			if c := w.Character(f.Shooter); c != nil {
				ecs.Set(w.Entities(), f.entity, components.Identity{Player: c.identity.Player, Team: c.Team()})
			}
		}
		engine.Component[components.Transform](w.core, f.entity, rules.Transform).Position, _ = engine.Flight(w.rules, &f.Projectile, float32(f.age))
		kept = append(kept, f)
	}
	w.flights = kept
}

// fly brings a projectile up to the present, testing each step against that
// step's own tick, and reports whether it is still in the air.
func (w *World) fly(f *flight) bool {
	def, r := &w.rules.Projectiles.All[f.Def], &w.rewind
	for f.age < history.Since(w.core.Tick, f.Born) {
		if f.age++; f.age > w.rules.Ticks(def.Life) {
			return false
		}
		ray, length := engine.Leg(w.rules, &f.Projectile, f.age)
		r.openAround(f.Born+uint32(f.age), f.Shooter, geom.Sphere{Center: ray.Origin, Radius: length + def.Radius + def.SplashRadius})
		r.prepare()
		if h, stopped := r.Sweep(ray, def.Radius, length); stopped {
			w.burst(f, ray, h)
			return false
		}
	}
	return true
}

func (w *World) burst(f *flight, ray geom.Ray, h Hit) {
	def := &w.rules.Projectiles.All[f.Def]
	e := wire.Event{Kind: wire.EventImpact, Source: f.Shooter, Generation: f.Generation, Index: f.Index, Code: uint16(f.Def), Target: h.Target, Hitbox: h.hitbox}
	e.SetPoint(h.Point)
	w.emit(e, 0)
	w.explainFlight(f, ray, h)
	if h.Target != 0 {
		w.landed = append(w.landed, landing{attacker: f.Shooter, hit: h, from: ray.Origin, cause: def.Name, impact: def.Impact, seen: h.seen, outlives: true})
	}
	if def.SplashRadius == 0 {
		return
	}
	center := ray.At(h.Distance - 0.02) // clear of the wall that it struck
	for _, near := range w.rewind.exposed(geom.Capsule{A: center, B: center, Radius: def.SplashRadius}, center) {
		if near.Target != h.Target {
			w.landed = append(w.landed, landing{attacker: f.Shooter, hit: near, from: center, cause: def.Name, impact: def.Splash, seen: near.seen, outlives: true})
		}
	}
}
