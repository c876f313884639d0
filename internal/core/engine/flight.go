package engine

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/store"
)

// Flight returns a projectile's position and velocity at an age in ticks.
func Flight(r *rules.Rules, p *components.Projectile, age float32) (position, velocity geom.Vec3) {
	return flight.At(p, r.ProjectileOf(p).Gravity, float32(age*r.Seconds))
}

// Flying is the components of a projectile.
var Flying = store.MaskOf(rules.Transform, rules.Projectile)

// Flies reports whether an entity's position is sent as its distance from Flown. For a
// built-in projectile that stays zero, and so is sent once.
func Flies(mask store.Mask) bool { return mask.Covers(Flying) && !mask.Has(rules.Body) }

// Flown returns where a flight has got to at a moment, or zero for one that the
// game does not declare.
func Flown(r *rules.Rules, p *components.Projectile, at history.Moment) geom.Vec3 {
	if int(p.Def) >= len(r.Projectiles.All) {
		return geom.Vec3{}
	}
	position, _ := Flight(r, p, max(at.Since(history.Moment{Tick: p.Born}), 0))
	return position
}

// Foreseen reports whether both sides can tell when a projectile will push its shooter.
func Foreseen(p ability.Projectile) bool {
	return p.SplashTargets&ability.Self != 0 && p.Splash.Impulse != 0 && p.Bounce == 0 && !p.Sticks && p.Homing == 0
}

// Launch is a projectile that a client has predicted. Target is what it homes on.
type Launch struct {
	flight.Course
	Target ecs.ID
}
