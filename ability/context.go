package ability

import (
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Action is what an ability does. It runs on the server and on the owner's
// client, there perhaps many times for one activation, so it must depend on
// its Context alone and change only its own character.
//
// At start-up the Impacts and the Actions that a game's own action holds are checked,
// and so is each string, or slice of them, that has a tag such as `names:"effect"`. The
// others are "ability", "attribute", "projectile", "prop" and "slot". Add ",optional" to
// allow an empty one.
type Action interface {
	Do(Context)
}

// Func makes an Action of a function.
type Func func(Context)

// Do calls f.
func (f Func) Do(c Context) { f(c) }

// Event is a tagged happening on one character, which can start an ability
// (Def.Trigger) or complete one (Def.Await). Each notify of a montage is an
// event with the notify's name. The payload means what the game says it does.
type Event struct {
	Tag    string
	Entity ecs.ID
	Amount float32
	Point  geom.Vec3
}

// Context is one run of an action, valid until the action returns. Only the
// framework implements it. ScopeOf gives the rest of what an action can do.
type Context interface {
	// Self returns the character that acts. It is a *systems.Character.
	Self() Character
	Generation() components.Generation
	// Press returns the movement, aim, target and axes as they were at the
	// press. Self().Input() has them as they are now.
	Press() Input
	// Elapsed returns the time since the press, or since a channel began.
	Elapsed() time.Duration
	// Event returns the event that started or completed the ability.
	Event() Event
	// Random returns the next number from 0 up to 1 of a sequence that is the
	// same on both sides.
	Random() float32

	// Cue shows something at a place: once, however often the action is run
	// again, and to everyone who sees the character.
	Cue(name string, at geom.Vec3)
	// Shoot queues a shot from the eye, to be judged against what the player saw.
	Shoot(s Shot, direction geom.Vec3)
	// Burst queues a hit on everyone else within a sphere, judged likewise.
	Burst(b Burst, center geom.Vec3)
	// Launch starts one of the game's Projectiles from the eye.
	Launch(projectile string, direction geom.Vec3)
}

// Character is the part of systems.Character that an action needs, and is
// documented there. Only the framework implements it, and may add methods.
type Character interface {
	ID() ecs.ID
	Entities() *ecs.World
	Input() Input
	Position() geom.Vec3
	Eye() geom.Vec3

	Attribute(name string) float32
	AddAttribute(name string, amount float32)
	Has(tag string) bool
	Modifier(category string) float32
	ApplyEffect(effect string, source ecs.ID) bool
	RemoveEffect(effect string)
	Dispel(tag string)
	Emit(Event)
	Push(velocity geom.Vec3, d time.Duration)
	Teleport(position geom.Vec3, yaw float32)

	ReduceCooldown(ability string, by time.Duration)
	ResetCooldown(ability string)
	Refund(components.Generation) bool
	Interrupt(components.Generation) bool
}
