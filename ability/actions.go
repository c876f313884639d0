package ability

import (
	"time"

	"github.com/afterblow/afterblow/geom"
)

// Place puts down one of the game's Props, such as a wall, on the character's team and
// on any body that it rides. Until the server confirms it, its owner's frame has it as a
// body that is Predicted, and stops nothing.
type Place struct {
	Prop string `names:"prop"`
	// Offset is from the feet to the prop's origin, with Z ahead. A wall in between
	// stops it short.
	Offset geom.Vec3
	// Life is how long it stays. Unset, it stays until it is despawned.
	Life time.Duration `unset:"no limit"`
}

// Do places the prop, facing as the character did at the press.
func (p Place) Do(c Context) {
	yaw := c.Press().Yaw
	c.Place(p.Prop, c.Self().Position().Add(p.Offset.Turn(yaw)), yaw, p.Life)
}

// Dash pushes the character the way that it was moving at the press, or else
// the way that it faced.
type Dash struct {
	// Speed is in metres a second, and For is how long it lasts.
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
	Attribute string `names:"attribute"`
	Amount    float32
}

// Do changes the attribute.
func (a Add) Do(c Context) { c.Self().AddAttribute(a.Attribute, a.Amount) }

// Apply puts the named Effect on the character itself.
type Apply string

// Do applies the effect.
func (a Apply) Do(c Context) { c.Self().ApplyEffect(string(a), c.Self().ID()) }

// ApplyDose is Apply with a duration or a strength of its own.
type ApplyDose struct {
	Effect string `names:"effect"`
	Dose   Dose
}

// Do applies the effect.
func (a ApplyDose) Do(c Context) { c.Self().ApplyDose(a.Effect, c.Self().ID(), a.Dose) }

// Cue shows the named cue at the character's feet or, in a Shot's Then, at the hit.
type Cue string

// Do starts the cue.
func (q Cue) Do(c Context) { Sound{Name: string(q)}.Do(c) }

// Sound is a Cue that also reaches the players within a range who do not see the character. They
// are told no source, and only the middle of the cell of the game's Sight.SoundGrid that it came from.
type Sound struct {
	Name string
	// Range is in metres.
	Range float32
}

// Do starts the cue.
func (s Sound) Do(c Context) {
	at := c.Self().Position()
	if h, ok := c.Hit(); ok {
		at = h.Point
	}
	c.Sound(s.Name, at, s.Range)
}

// All runs several actions in order.
type All []Action

// Do runs each action.
func (all All) Do(c Context) {
	for _, a := range all {
		a.Do(c)
	}
}
