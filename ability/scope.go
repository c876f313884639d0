package ability

import (
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/sealed"
)

// Scope is all that an action can read and do. The built-in actions are written on it.
// It sees the world as the player did when it made the command, and so gives the same
// answers on both sides.
type Scope interface {
	sealed.Interface
	Context

	Team() uint8
	Velocity() geom.Vec3
	Grounded() bool
	// Stacks returns how many stacks of an effect the character has.
	Stacks(effect string) int
	// Muzzle returns where shots start: the eye as its player drew it or, for the name of
	// a socket that the rig has, the far end of that, short of any wall.
	Muzzle(socket string) geom.Vec3
	// Wall returns the first of the level, and of the bodies that stop the character's
	// attacks, along a ray.
	Wall(ray geom.Ray, limit float32) (Hit, bool)

	// Find returns what a query meets, nearest first. A ray's last hit is where it ended.
	// The result is good until the next call.
	Find(Query) []Hit
	// Land gives a hit to the server to apply, and to report to clients.
	Land(Hit, Impact)
	// Attack is Find and Land, left to the rewind stage, where it is counted and explained.
	// There then, unless it is nil, runs for each hit, and may attack again.
	Attack(q Query, i Impact, then Action)
	// Hit returns the hit that the action follows, if it is such a one.
	Hit() (Hit, bool)

	// Throw starts one of the game's Projectiles along a ray. One that homes goes for a
	// target, unless that is zero.
	Throw(projectile string, along geom.Ray, target ecs.ID)
	// Place puts down one of the game's Props, as the action of that name does.
	Place(prop string, at geom.Vec3, yaw float32, life time.Duration)
}

// ScopeOf returns the scope of a context that the framework made.
func ScopeOf(c Context) Scope { return c.(Scope) }

// after is Scope.Hit for the actions that a game's test may hand a Context of its own.
func after(c Context) (Hit, bool) {
	if x, ok := c.(Scope); ok {
		return x.Hit()
	}
	return Hit{}, false
}
