package engine

import (
	"cmp"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Clearance is how far short of a wall to look out from, or to start again, in metres.
const Clearance = 0.02

// Course is a projectile that is flown a tick at a time: by the server, and by its
// owner's client until it has the server's.
type Course struct {
	components.Projectile
	// Target is what it homes on.
	Target ecs.ID
	// Age is the ticks since it was last turned, and Flown those since its launch.
	Age, Flown int
	bounces    int
}

// Foreseen reports whether both sides can tell when a projectile will push its shooter.
func Foreseen(p ability.Projectile) bool {
	return p.SplashTargets&ability.Self != 0 && p.Splash.Impulse != 0 && p.Bounce == 0 && !p.Sticks && p.Homing == 0
}

// Tick returns the one that it has been flown to.
func (c *Course) Tick() uint32 { return c.Born + uint32(c.Age) }

// Now returns its position and velocity.
func (c *Course) Now(r *rules.Rules) (position, velocity geom.Vec3) {
	return Flight(r, &c.Projectile, float32(c.Age))
}

// Step flies a tick, and returns the path.
func (c *Course) Step(r *rules.Rules) (geom.Ray, float32) {
	from, _ := c.Now(r)
	c.Age, c.Flown = c.Age+1, c.Flown+1
	to, _ := c.Now(r)
	return Towards(from, to)
}

// Turn starts a new leg.
func (c *Course) Turn(origin, velocity geom.Vec3) {
	c.Born, c.Age, c.Origin, c.Velocity, c.Turned, c.Resting = c.Tick(), 0, origin, velocity, true, false
}

// Rest stops it at a point.
func (c *Course) Rest(at geom.Vec3) {
	c.Turn(at, geom.Vec3{})
	c.Resting = true
}

// Steer turns it a tick's worth towards a character.
func (c *Course) Steer(r *rules.Rules, target *Drawn) {
	at, velocity := c.Now(r)
	body, ahead := target.Body(), velocity.Unit()
	want := body.A.Lerp(body.B, 0.5).Sub(at).Unit()
	sin, cos := geom.SinCos(min(float32(r.ProjectileOf(&c.Projectile).Homing*r.Seconds), 3))
	if along := want.Dot(ahead); along < cos {
		want = ahead.Scale(cos).Add(want.Sub(ahead.Scale(along)).Unit().Scale(sin))
	}
	c.Turn(at, want.Unit().Scale(velocity.Len()))
}

// Bounces reports whether it would bounce off a wall.
func (c *Course) Bounces(r *rules.Rules) bool {
	def := r.ProjectileOf(&c.Projectile)
	return def.Bounce > 0 && (def.Bounces == 0 || c.bounces < def.Bounces)
}

// Bounce turns it off a surface, in that surface's own frame. On a floor, one that is
// slow comes to rest.
func (c *Course) Bounce(r *rules.Rules, t *Touch) {
	const slow = 1 // metres a second
	_, v := c.Now(r)
	v = v.Sub(t.Velocity)
	v = v.Sub(t.Normal.Scale(2 * min(v.Dot(t.Normal), 0))).Scale(cmp.Or(r.ProjectileOf(&c.Projectile).Bounce, 1))
	at := t.Point.Add(t.Normal.Scale(Clearance))
	if c.bounces++; v.Len() < slow && IsFloor(t.Normal) {
		c.Rest(at)
	} else {
		c.Turn(at, v.Add(t.Velocity))
	}
}

// IsFloor reports whether a projectile can lie on a surface.
func IsFloor(normal geom.Vec3) bool { return normal.Y > 0.7 }
