package ability

import (
	"time"

	"github.com/afterblow/afterblow/geom"
)

// Impact is what the server does to a character that is hit.
type Impact struct {
	Damage float32
	// Hitboxes multiplies the damage by the name of the hitbox. Others count
	// once, as does the one hitbox of capsule rewind, which is named "body".
	Hitboxes map[string]float32
	// Effects are applied to the target, by name.
	Effects []string
	// Knockback pushes the target away at this speed for KnockbackFor.
	Knockback    float32
	KnockbackFor time.Duration
}

// Shot is a hitscan attack along the aim. Walls stop it, and so does the first
// character in its way.
type Shot struct {
	// Range is in metres. Zero means 200.
	Range float32
	// Radius thickens the ray against characters, but reaches through no wall.
	Radius float32
	// Spread is the half-angle, in radians, of the cone that pellets fall in.
	Spread float32
	// Pellets is the number of rays, up to 64. Zero means one.
	Pellets int
	Impact  Impact
}

// Do fires along the present aim.
func (s Shot) Do(c Context) { c.Shoot(s, c.Self().Input().Aim()) }

// Burst hits every other character that a sphere touches and no wall hides from
// its centre. Knockback is away from the centre.
type Burst struct {
	Radius float32
	// Ahead is how far in front of the character its centre is. With any, a wall
	// between the character and the centre shelters those behind it too.
	Ahead  float32
	Impact Impact
}

// Do bursts from where the character is now, at half eye height, in the
// direction that it faced at the press.
func (b Burst) Do(c Context) {
	middle := c.Self().Position().Lerp(c.Self().Eye(), 0.5)
	c.Burst(b, middle.Add(geom.Direction(c.Press().Yaw, 0).Scale(b.Ahead)))
}

// Projectile declares something that flies. The owner's client shows it at
// once. The server starts it at the moment that the shooter saw, and catches
// up against history a tick at a time.
type Projectile struct {
	Name string
	// Speed is in metres a second, and Gravity in metres a second squared.
	Speed, Gravity float32
	// Radius thickens it against characters; walls stop its centre.
	Radius float32
	// Life is how long it flies before it vanishes. Zero means five seconds.
	Life time.Duration
	// Impact lands on the character that it strikes.
	Impact Impact
	// Splash lands on the others within SplashRadius of where it stops, the
	// shooter excepted, unless a wall shelters them.
	Splash       Impact
	SplashRadius float32
}

// Launch starts the named Projectile along the aim.
type Launch string

// Do launches along the present aim.
func (l Launch) Do(c Context) { c.Launch(string(l), c.Self().Input().Aim()) }

// Place puts down one of the game's Props, such as a wall, on the character's team and
// on any body that it rides. Until the server confirms it, its owner's frame has it as a
// body that is Predicted, and stops nothing.
type Place struct {
	Prop string
	// Offset is from the feet to the prop's origin, with Z ahead. A wall in between
	// stops it short.
	Offset geom.Vec3
	// Life is how long it stays. Zero is until it is despawned.
	Life time.Duration
}

// Do places the prop, facing as the character did at the press.
func (p Place) Do(c Context) {
	yaw := c.Press().Yaw
	c.(Placer).Place(p.Prop, c.Self().Position().Add(p.Offset.Turn(yaw)), yaw, p.Life)
}

// Dash pushes the character the way that it was moving at the press, or else
// the way that it faced.
type Dash struct {
	Speed float32
	For   time.Duration
}

// Do starts the dash.
func (d Dash) Do(c Context) {
	press := c.Press()
	if press.Forward == 0 && press.Strafe == 0 {
		press.Forward = 1
	}
	c.Self().Push(press.Heading().Unit().Scale(d.Speed), d.For)
}

// Heal adds to the character's own Health.
type Heal float32

// Do adds the health.
func (h Heal) Do(c Context) { c.Self().AddAttribute(Health, float32(h)) }

// Add changes one of the character's own attributes, within its limits. A
// reload is a cast that adds ammunition.
type Add struct {
	Attribute string
	Amount    float32
}

// Do changes the attribute.
func (a Add) Do(c Context) { c.Self().AddAttribute(a.Attribute, a.Amount) }

// Apply puts the named Effect on the character itself.
type Apply string

// Do applies the effect.
func (a Apply) Do(c Context) { c.Self().ApplyEffect(string(a), c.Self().ID()) }

// Cue shows the named cue at the character's feet.
type Cue string

// Do starts the cue.
func (q Cue) Do(c Context) { c.Cue(string(q), c.Self().Position()) }

// All runs several actions in order.
type All []Action

// Do runs each action.
func (all All) Do(c Context) {
	for _, a := range all {
		a.Do(c)
	}
}
