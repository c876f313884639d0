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
	// leaving is the touch that has turned it, until Resume has flown the rest of that tick.
	leaving Touch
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
	c.Age, c.Flown, c.leaving = c.Age+1, c.Flown+1, Touch{}
	to, _ := c.Now(r)
	return Towards(from, to)
}

// Turn starts a new leg.
func (c *Course) Turn(origin, velocity geom.Vec3) {
	c.Born, c.Age, c.Origin, c.Velocity, c.Turned, c.Resting = c.Tick(), 0, origin, velocity, true, false
	c.leaving = Touch{}
}

// MaxLegs is how many times in a tick a projectile flies on from something that it has met. After
// more it is rattling in a corner, and waits there for the next tick.
const MaxLegs = 16

// VelocityAt returns its velocity at a touch in this tick.
func (c *Course) VelocityAt(r *rules.Rules, t *Touch) geom.Vec3 {
	_, v := c.Now(r)
	return v.Sub(c.fall(r, t.Left-c.leaving.Left))
}

func (c *Course) fall(r *rules.Rules, ticks float32) geom.Vec3 {
	return geom.Vec3{Y: -r.ProjectileOf(&c.Projectile).Gravity}.Scale(ticks * r.Seconds)
}

// Leave is Turn at a touch, part of the way through a tick.
func (c *Course) Leave(t *Touch, origin, velocity geom.Vec3) {
	c.Turn(origin, velocity)
	c.leaving = *t
}

// Left returns the share of the tick that Resume has yet to fly.
func (c *Course) Left() float32 { return c.leaving.Left }

// Resume flies the rest of the tick after Leave, and returns the path. That lies in the world
// as it stands at the end of the tick, where the surface has already taken the touch.
func (c *Course) Resume(r *rules.Rules) (geom.Ray, float32) {
	t, from := c.leaving, c.Origin
	fall, away := c.fall(r, t.Left), c.Velocity.Sub(t.Velocity)
	move := away.Add(fall.Scale(0.5)).Scale(t.Left * r.Seconds)
	if into := move.Dot(t.Normal); into < 0 && away.Dot(t.Normal) >= 0 { // it falls back within the tick, and so skims
		move = move.Sub(t.Normal.Scale(into))
	}
	c.Turn(from.Add(move), c.Velocity.Add(fall))
	return Towards(from, c.Origin)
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
	v := c.VelocityAt(r, t).Sub(t.Velocity)
	v = v.Sub(t.Normal.Scale(2 * min(v.Dot(t.Normal), 0))).Scale(cmp.Or(r.ProjectileOf(&c.Projectile).Bounce, 1))
	at := t.Point.Add(t.Normal.Scale(Clearance))
	if c.bounces++; v.Len() < slow && IsFloor(t.Normal) {
		c.Rest(at)
	} else {
		c.Leave(t, at, v.Add(t.Velocity))
	}
}

// IsFloor reports whether a projectile can lie on a surface.
func IsFloor(normal geom.Vec3) bool { return normal.Y > 0.7 }
