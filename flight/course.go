// Package flight is the arithmetic of a projectile's path: how it falls, steers, bounces and
// comes to rest. The server and the owner's client both fly a [Course], with the same bits.
// It is for a game that replaces the built-in system of projectiles.
package flight

import (
	"cmp"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Clearance is how far short of a wall to look out from, or to start again, in metres.
const Clearance = 0.02

// MaxLegs is how many times in a tick a projectile flies on from something that it has met. After
// more it is rattling in a corner, and waits there for the next tick.
const MaxLegs = 16

// At returns a projectile's position and velocity, some seconds after it was last turned.
func At(p *components.Projectile, gravity, seconds float32) (position, velocity geom.Vec3) {
	if p.Resting {
		return p.Origin, velocity
	}
	fall := geom.Vec3{Y: -gravity}.Scale(seconds)
	return p.Origin.Add(p.Velocity.Add(fall.Scale(0.5)).Scale(seconds)), p.Velocity.Add(fall)
}

// Course is a projectile that is flown a tick at a time.
type Course struct {
	components.Projectile
	// Spec is its declaration, with the numbers of its launch, and Seconds the length of a tick.
	Spec    *ability.Projectile
	Seconds float32
	// Age is the ticks since it was last turned, and Flown those since its launch.
	Age, Flown int
	bounces    int
	// leaving is the touch that has turned it, until Resume has flown the rest of that tick.
	leaving Touch
}

// Touch is where a projectile's step meets a surface, which may be moving. It is given as
// the surface stands at the end of the step.
type Touch struct {
	Point, Normal geom.Vec3
	// Approach is the projectile's direction as the surface sees it, and Velocity the surface's.
	Approach, Velocity geom.Vec3
	// Share is how much of the step came before it, from 0 to 1.
	Share float32
	// Left is the share of the tick that is left after it. Whoever flies the projectile sets it.
	Left float32
}

// Short returns a point on the near side of the surface.
func (t *Touch) Short() geom.Vec3 { return t.Point.Sub(t.Approach.Scale(Clearance)) }

// Tick returns the one that it has been flown to.
func (c *Course) Tick() uint32 { return c.Born + uint32(c.Age) }

// Now returns its position and velocity.
func (c *Course) Now() (position, velocity geom.Vec3) {
	return At(&c.Projectile, c.Spec.Gravity, float32(float32(c.Age)*c.Seconds))
}

// Step flies a tick, and returns the path.
func (c *Course) Step() (geom.Ray, float32) {
	from, _ := c.Now()
	c.Age, c.Flown, c.leaving = c.Age+1, c.Flown+1, Touch{}
	to, _ := c.Now()
	return geom.Towards(from, to)
}

// Turn starts a new leg.
func (c *Course) Turn(origin, velocity geom.Vec3) {
	c.Born, c.Age, c.Origin, c.Velocity, c.Turned, c.Resting = c.Tick(), 0, origin, velocity, true, false
	c.leaving = Touch{}
}

// VelocityAt returns its velocity at a touch in this tick.
func (c *Course) VelocityAt(t *Touch) geom.Vec3 {
	_, v := c.Now()
	return v.Sub(c.fall(t.Left - c.leaving.Left))
}

func (c *Course) fall(ticks float32) geom.Vec3 {
	return geom.Vec3{Y: -c.Spec.Gravity}.Scale(ticks * c.Seconds)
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
func (c *Course) Resume() (geom.Ray, float32) {
	t, from := c.leaving, c.Origin
	fall, away := c.fall(t.Left), c.Velocity.Sub(t.Velocity)
	move := away.Add(fall.Scale(0.5)).Scale(t.Left * c.Seconds)
	if into := move.Dot(t.Normal); into < 0 && away.Dot(t.Normal) >= 0 { // it falls back within the tick, and so skims
		move = move.Sub(t.Normal.Scale(into))
	}
	c.Turn(from.Add(move), c.Velocity.Add(fall))
	return geom.Towards(from, c.Origin)
}

// Rest stops it at a point.
func (c *Course) Rest(at geom.Vec3) {
	c.Turn(at, geom.Vec3{})
	c.Resting = true
}

// Steer turns it a tick's worth towards a point.
func (c *Course) Steer(target geom.Vec3) {
	at, velocity := c.Now()
	ahead, want := velocity.Unit(), target.Sub(at).Unit()
	sin, cos := geom.SinCos(min(float32(c.Spec.Homing*c.Seconds), 3))
	if along := want.Dot(ahead); along < cos {
		want = ahead.Scale(cos).Add(want.Sub(ahead.Scale(along)).Unit().Scale(sin))
	}
	c.Turn(at, want.Unit().Scale(velocity.Len()))
}

// Bounces reports whether it would bounce off a wall.
func (c *Course) Bounces() bool {
	return c.Spec.Bounce > 0 && (c.Spec.Bounces == 0 || c.bounces < c.Spec.Bounces)
}

// Bounce turns it off a surface, in that surface's own frame. On a floor, one that is
// slow comes to rest.
func (c *Course) Bounce(t *Touch) {
	const slow = 1 // metres a second
	v := c.VelocityAt(t).Sub(t.Velocity)
	v = v.Sub(t.Normal.Scale(2 * min(v.Dot(t.Normal), 0))).Scale(cmp.Or(c.Spec.Bounce, 1))
	at := t.Point.Add(t.Normal.Scale(Clearance))
	if c.bounces++; v.Len() < slow && IsFloor(t.Normal) {
		c.Rest(at)
	} else {
		c.Leave(t, at, v.Add(t.Velocity))
	}
}

// IsFloor reports whether a projectile can lie on a surface.
func IsFloor(normal geom.Vec3) bool { return normal.Y > 0.7 }

// Step is a stretch of a projectile's path.
type Step struct {
	Ray            geom.Ray
	Length, Radius float32
	Targets        ability.Targets
	Filter         ability.Filter
	// Passed are the characters and the bodies that it is not to meet.
	Passed []ecs.ID
	// Rest is true for what is left of a tick after a bounce. The others have had their motion by then.
	Rest bool
}
