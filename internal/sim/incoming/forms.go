package incoming

import (
	"math"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// Reach returns all that the hitboxes of a player's actor may reach before its view is at the present.
func Reach(a *actor.Actor) geom.Sphere {
	const dash = 2 // metres that a player may gain on its present speed
	f := a.Figure
	speed, size := max(f.Motion.Velocity.Len(), a.Machine().Value(rules.MoveSpeed)), max(f.Kind.Bounds.Radius, f.Body().Height/2)
	return geom.Sphere{Center: a.Middle(), Radius: size + dash + speed*float32(a.Player.ViewAge().Seconds())}
}

// SetHit describes a hit that is decided, with the number of its hitbox. Its knockback is away from a point.
func (b *Entry[A]) SetHit(h *ability.Hit, hitbox uint16, from geom.Vec3) {
	b.Origin, b.Point, b.Direction, b.Distance, b.Loss, b.Hitbox = from, h.Point, h.Direction, h.Distance, h.Loss, hitbox
}

// SetArea describes a sphere, or a ray of some length, which has made some hits in the present.
// Those that lie before its victim's feet weaken it.
func (b *Entry[A]) SetArea(q *ability.Query, length float32, hits []ability.Hit, feet geom.Vec3) {
	b.Origin, b.Direction, b.Vantage, b.Radius, b.Angle, b.Penetration = q.Origin, q.Direction, q.Vantage, q.Radius, q.Angle, q.Penetration
	if q.Range > 0 {
		b.Range = max(length, scene.Skin)
	}
	for _, h := range hits {
		if h.Target != 0 && h.Target != b.victim.Entity && h.Distance < feet.Sub(q.Origin).Dot(q.Direction) {
			b.Loss = 1 - (1-b.Loss)*(1-q.PierceLoss)
		}
	}
}

// SetBlade describes a wielder's weapon, from a swing to the end of its hit window.
func (b *Entry[A]) SetBlade(by *scene.Figure, s *actor.Swing) {
	b.Once, b.Plays, b.Socket, b.Kind, b.Past = true, s.Stroke.To.Animation.State.Plays, uint8(s.Stroke.Socket), by.Kind, by.Past
	b.Begin, b.End = float32(max(s.Stroke.From.Animation.State.MontageTime, s.Link.Hit)), float32(s.Link.HitEnd)
}

// Swing has a blade go on in a tick.
func (b *Entry[A]) Swing(tick uint32, s *actor.Swing) {
	b.last, b.reached = tick, float32(min(s.Stroke.To.Animation.State.MontageTime, s.Link.HitEnd))
}

// SetBolt describes a projectile that has just flown a tick between two points.
func (b *Entry[A]) SetBolt(f *flight.Course, from, to geom.Vec3) {
	b.Once, b.shooter, b.Origin, b.Radius, b.Gravity, b.End = true, f.Shooter, from, f.Spec.Radius, f.Spec.Gravity, math.MaxFloat32
	b.Direction = to.Sub(from).Scale(1 / f.Seconds).Add(geom.Vec3{Y: b.Gravity * f.Seconds / 2})
	b.Distance = f.Spec.Speed * float32(f.Flown-1) * f.Seconds
}

// OffPath reports whether a bolt's next tick has ended off the path that its victim was told of.
func (b *Entry[A]) OffPath(to geom.Vec3, seconds float32) bool {
	const slack = 0.02 // metres
	return scene.BoltAt(&b.Incoming.Incoming, b.reached+1, seconds).Sub(to).Len() > slack
}

// Fly has a bolt go on in a tick.
func (b *Entry[A]) Fly(tick uint32) { b.last, b.reached = tick, b.reached+1 }
