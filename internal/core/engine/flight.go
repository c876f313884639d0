package engine

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/store"
)

// Flight returns a projectile's position and velocity at an age in ticks.
func Flight(r *rules.Rules, p *components.Projectile, age float32) (position, velocity geom.Vec3) {
	if p.Resting {
		return p.Origin, velocity
	}
	t := float32(age * r.Seconds)
	fall := geom.Vec3{Y: -r.ProjectileOf(p).Gravity}.Scale(t)
	return p.Origin.Add(p.Velocity.Add(fall.Scale(0.5)).Scale(t)), p.Velocity.Add(fall)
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

// Towards returns the ray from one point to another, and their distance.
func Towards(from, to geom.Vec3) (geom.Ray, float32) {
	d := to.Sub(from)
	return geom.Ray{Origin: from, Dir: d.Unit()}, d.Len()
}
