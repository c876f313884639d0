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
	t := float32(age * r.Seconds)
	fall := geom.Vec3{Y: -r.Projectiles.All[p.Def].Gravity}.Scale(t)
	return p.Origin.Add(p.Velocity.Add(fall.Scale(0.5)).Scale(t)), p.Velocity.Add(fall)
}

// Flying is the components of an entity whose position is sent as its distance
// from Flown. For a built-in projectile that stays zero, and so is sent once.
var Flying = store.MaskOf(rules.Transform, rules.Projectile)

// Flown returns where a flight has got to at a moment, or zero for one that the
// game does not declare.
func Flown(r *rules.Rules, p *components.Projectile, at history.Moment) geom.Vec3 {
	if int(p.Def) >= len(r.Projectiles.All) {
		return geom.Vec3{}
	}
	position, _ := Flight(r, p, max(at.Since(history.Moment{Tick: p.Born}), 0))
	return position
}

// Leg returns the path of a projectile over the tick that brings it to an age.
func Leg(r *rules.Rules, p *components.Projectile, age int) (geom.Ray, float32) {
	from, _ := Flight(r, p, float32(age-1))
	to, _ := Flight(r, p, float32(age))
	return Towards(from, to)
}

// Towards returns the ray from one point to another, and their distance.
func Towards(from, to geom.Vec3) (geom.Ray, float32) {
	d := to.Sub(from)
	return geom.Ray{Origin: from, Dir: d.Unit()}, d.Len()
}
