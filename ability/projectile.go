package ability

import "time"

// Projectile declares something that flies. The owner's client shows it at
// once. The server starts it at the moment that the shooter saw, and catches
// up against history a tick at a time.
type Projectile struct {
	Name string
	// Speed is in metres a second, and Gravity in metres a second squared.
	Speed, Gravity float32
	// Radius thickens it against characters; walls stop its centre.
	Radius float32
	// Life is how long it flies before it vanishes. Unset, it is five seconds, or the Fuse.
	Life time.Duration `unset:"five seconds, or the fuse"`
	// Impact lands on the character that it strikes.
	Impact Impact
	// Splash lands on the others within SplashRadius of where it stops, unless a wall
	// shelters them.
	Splash       Impact
	SplashRadius float32

	// Targets says whom it strikes, and SplashTargets whom its splash does. If that has
	// Self, the shooter's Impulse from a splash against the level is predicted.
	Targets, SplashTargets Targets `unset:"enemies, allies and bodies"`
	// Filter narrows both.
	Filter Filter
	// Bounce is the share of its speed that it keeps off a wall. At zero it does not bounce.
	// Once it is slow it comes to rest.
	Bounce float32
	// Bounces, if it is set, is how many walls it bounces off before one stops it.
	Bounces int `unset:"no limit"`
	// Sticks makes it stay on what stops it, and move with that, until its Fuse or its Life ends.
	Sticks bool
	// Fuse, from the launch, makes it splash wherever it then is.
	Fuse time.Duration `unset:"no fuse"`
	// Homing is how fast it turns to its target, in radians a second.
	Homing float32
	// Seek is how many radians off the aim its target may be. Launch picks the nearest
	// to the aim of its Targets. Unset, it is 0.5.
	Seek float32 `unset:"0.5" zero:"1"`
	// Health lets other teams shoot it down. It is then a body too, a sphere of its Radius.
	Health float32
}

// Launch starts the named Projectile along the aim.
type Launch string

// Do launches along the present aim.
func (l Launch) Do(c Context) { c.Launch(string(l), c.Self().Input().Aim()) }
