package ability

import (
	"cmp"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/sealed"
)

// Every hit takes one path:
//
//	find candidates -> filter -> order along the path -> shape the blow -> apply -> report
//
// A Query describes the first three steps and an Impact the fourth. The server alone
// applies the blow, through its damage hooks, and reports it to clients.

// Targets is a set of those whom an attack meets. It passes through the others.
// Zero is Enemies, Allies and Bodies.
type Targets uint8

// An ally is on the attacker's team, and a character with no team is everyone's enemy.
const (
	Enemies Targets = 1 << iota
	Allies
	// Self is the attacker, whom only a sphere or a projectile's splash can meet.
	Self
	// Bodies is those with health. One that blocks attacks is a wall either way.
	Bodies
)

// Has reports whether the set, or for zero the default, has any of some targets.
func (t Targets) Has(some Targets) bool { return cmp.Or(t, Enemies|Allies|Bodies)&some != 0 }

// Filter is a game's own rule for which characters an attack meets, among its Targets.
// It runs on both sides, so it must depend on its argument alone.
type Filter func(Candidate) bool

// Candidate is a character as the attacker saw it. It is good until the Filter returns.
type Candidate interface {
	sealed.Interface
	ID() ecs.ID
	Team() uint8
	Position() geom.Vec3
	Has(tag string) bool
}

// Query is a shape, and whom it meets. With a Range it is a ray, which stops at the first
// thing that it cannot pass. Without one it is a sphere, which meets everything that it
// touches and no wall hides.
type Query struct {
	Origin, Direction geom.Vec3
	// Range is a ray's length. Radius thickens a ray against characters, or is the sphere's.
	Range, Radius float32
	// Angle narrows a sphere to a cone about Direction. It is the half-angle, in radians.
	Angle float32
	// Vantage is from where, relative to Origin, a sphere must be able to see what it meets.
	Vantage geom.Vec3

	Targets Targets
	Filter  Filter
	// Except is a character to pass over, such as the one that a chain comes from.
	Except ecs.ID
	// Nearest has a sphere meet only the nearest thing, which spares posing those further off.
	Nearest bool

	// Pierce is how many characters a ray passes through. Each takes the share PierceLoss
	// of what is left of its Power.
	Pierce     int
	PierceLoss float32
	// Penetration is how many metres of wall a ray passes through, at a resistance of one.
	// Its Power falls with the share of that which it has spent.
	Penetration float32
}

// Hit is one thing that a query met. A Hit with no Target and no Body is on the level or, if
// it has no Normal either, the end of a ray that met nothing.
type Hit struct {
	Target, Body ecs.ID
	Hitbox       string
	Point        geom.Vec3
	// Normal is a wall's. Direction is the ray's, or outward from a sphere's centre.
	Normal, Direction geom.Vec3
	// Distance is from the query's Origin.
	Distance float32
	// Loss is the share of its power that a ray had lost on the way.
	Loss float32
	// On a server, Life is the one of the Target's that was hit, and Tick that of the record in
	// which the attacker saw it. A client has neither, so predicted code must not read them.
	Life, Tick uint32
}

// Impact is what the server does to a character that is hit. A body takes only its
// Damage and Heal.
type Impact struct {
	Damage float32
	// Type is the game's own word for the damage, such as "fire", which hooks can read.
	Type string
	// Heal is given in place of the Damage to an ally or to the attacker, or to anyone
	// if there is no Damage. Restores names the attribute that it adds to, if that is
	// not Health: a shield, say.
	Heal     float32
	Restores string
	// Hitboxes multiplies the damage by the name of the hitbox. Others count
	// once, as does the one hitbox of capsule rewind, which is named "body".
	Hitboxes map[string]float32
	// Falloff weakens the Damage, the Heal and the Impulse with distance.
	Falloff Falloff
	// Effects are applied to the target, by name.
	Effects []string
	// Dose is that of each of the Effects. Falloff lessens whichever of its fields is set.
	Dose Dose
	// Knockback pushes the target away at this speed for KnockbackFor.
	Knockback    float32
	KnockbackFor time.Duration
	// Impulse is added to the target's velocity, in metres a second, along the hit's
	// direction. A negative one pulls. On the attacker itself it is predicted.
	Impulse float32
	// Lands says when it lands on a player. Unset, a player's blow is HealthFirst, and that of a
	// monster, a turret or a hazard lands WhenSeen, unless it only heals.
	Lands Landing
	// Unblockable passes any Guard.
	Unblockable bool
	// Poise is taken from the target's attribute of that name. While some of that is left, the target
	// shrugs off the Effects, Knockback, Impulse and Grab. Once it runs out they land, and it is restored.
	Poise float32
	// HitStop freezes the target and the attacker, each on its own clock, for this long.
	HitStop time.Duration
	// Grab has the attacker carry the target for a while.
	Grab Grab
}

// Grab holds a blow's target at a place beside its attacker. The target can still aim and use
// abilities. Its player predicts both the catch and the release.
type Grab struct {
	// For is how long the attacker holds on, unless it dies first.
	For time.Duration
	// Offset is where the target's feet go, turned by the attacker's yaw.
	Offset geom.Vec3
}

// Landing is when a blow lands on a player's character. What waits for the player lands on the
// first command whose view has reached it, on both sides, and so corrects nothing.
type Landing uint8

const (
	// AtOnce lands it whole as the server judges it.
	AtOnce Landing = iota + 1
	// HealthFirst takes the health at once. The push and the effects wait for the victim.
	HealthFirst
	// WhenSeen has it wait whole, so that the victim can still block it, parry it or be
	// invulnerable. If the attacker has no view, the victim can also step out of its way.
	WhenSeen
)

// Falloff is full power up to From metres, which falls evenly to the share Least at To.
// The zero value is none.
type Falloff struct {
	From, To, Least float32
}

// Power returns the share of the impact that a hit gets, hitboxes aside.
func (i *Impact) Power(h Hit) float32 {
	f, power := i.Falloff, 1-h.Loss
	switch {
	case f.To == 0 || h.Distance <= f.From:
		return power
	case h.Distance >= f.To:
		return float32(power * f.Least)
	}
	return float32(power * (1 - float32((1-f.Least)*((h.Distance-f.From)/(f.To-f.From)))))
}
