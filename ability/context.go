package ability

import (
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/sealed"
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

// Context is one run of an action, valid until the action returns. It is all that an action can
// read and do, and the built-in ones are written on it. It sees the world as the player did when it
// made the command, and so gives the same answers on both sides.
type Context interface {
	sealed.Interface

	// Self returns the character that acts.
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
	// Sound is Cue for one that also reaches, within some metres, those who do not see the character.
	Sound(name string, at geom.Vec3, within float32)
	// Shoot queues a shot from the eye, to be judged against what the player saw.
	Shoot(s Shot, direction geom.Vec3)
	// Burst queues a hit on everyone else within a sphere, judged likewise.
	Burst(b Burst, center geom.Vec3)
	// Launch starts one of the game's Projectiles from the eye.
	Launch(projectile string, direction geom.Vec3)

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
	// Drop and PickUp move an item as the actions of those names do, and report whether they did.
	Drop(slot string) bool
	PickUp(within float32, slots []string) bool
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
	ApplyDose(effect string, source ecs.ID, dose Dose) bool
	RemoveEffect(effect string)
	Dispel(tag string)
	Emit(Event)
	Push(velocity geom.Vec3, d time.Duration)
	Teleport(position geom.Vec3, yaw float32)

	ReduceCooldown(ability string, by time.Duration)
	ResetCooldown(ability string)
	Refund(components.Generation) bool
	Interrupt(components.Generation) bool
	Impulse(velocity geom.Vec3)
	SetMontageRate(rate float32)
	Warp(target ecs.ID, gap, most float32)
	Effect(effect string) (stacks int, left time.Duration)
	Equip(slot, ability string)
	Equipped(slot string) string
	Swap(a, b string)
	Grant(ability string)
	Revoke(ability string)
}
