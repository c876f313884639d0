package wire

import (
	"cmp"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// A snapshot lists, after its header, all that is on its way to the client's character:
//
//	serial (0 | 1 body) (gap (0 | 1 body))...
//
// A body is repeated in a few snapshots after each change, and then left out.

const (
	// MaxIncoming is how many a snapshot lists.
	MaxIncoming = 64
	// MaxEffects is how many effects a body names.
	MaxEffects = 16
	// longestCause is the bytes of its Name that are sent.
	longestCause = 64
)

// IncomingForm says what is left to decide about an Incoming.
type IncomingForm uint8

// The forms. The last three have yet to be tested against their victim.
const (
	FormReaction IncomingForm = iota // the push and the effects of a blow that has taken its health
	FormHit                          // a blow that has made contact
	FormArea                         // a ray, a sphere or a cone, at one tick
	FormBlade                        // a monster's weapon, as it is drawn through a hit window
	FormBolt                         // a stretch of a projectile's flight
)

// Incoming is something that lands on the first command whose view has reached its Tick. Its
// floats travel exactly, so both sides work from the same bits.
type Incoming struct {
	Serial uint32
	Form   IncomingForm
	Tick   uint32
	Source ecs.ID

	// Reaction is all that FormReaction has. The other forms use its Effects, its Grab and its times.
	Reaction Reaction

	// Event, Code, Name, Generation and Index are as in the Event that will tell of it.
	Event      EventKind
	Code       uint16
	Name       string
	Generation components.Generation
	Index      uint32
	Team       uint8
	Projectile ecs.ID
	// Once is true if its victim can meet only one of those with this Source, Generation and Index.
	Once bool
	// These are as in ability.Impact.
	Damage, Impulse, Knockback float32
	Falloff                    Falloff
	Unblockable                bool

	// Origin and Direction are an area's. For a hit they are what it came from and its way, and
	// for a bolt its position and velocity a tick before Tick.
	Origin, Direction geom.Vec3
	// Point and Hitbox are a hit's. Distance is a hit's too, or how far a bolt had come to its Origin.
	Point          geom.Vec3
	Hitbox         uint16
	Distance, Loss float32
	// These are as in ability.Query.
	Vantage                           geom.Vec3
	Range, Radius, Angle, Penetration float32
	// Gravity is a bolt's.
	Gravity float32
	// Plays and Socket name a blade's swing and its weapon.
	Plays, Socket uint8
	// Begin and End bound a blade in its section's time, and a bolt in ticks from its Origin. A
	// hit that a swing made has Plays too, and as its Begin the time of the contact.
	Begin, End float32
}

// Falloff is an ability.Falloff.
type Falloff struct{ From, To, Least float32 }

// Reaction is what a blow does to a character besides taking health.
type Reaction struct {
	Impulse, Push, Grab geom.Vec3
	// These are in ticks.
	PushFor, HitStop, GrabFor uint16
	Poise                     float32
	// Guard is the index plus one of the ability that blocked it, and Strain the damage that it blocked.
	Guard  uint16
	Strain float32
	// Effects has the indices of Count effects.
	Effects [MaxEffects]uint16
	Count   uint8
	Dose    Dose
}

// Dose is an ability.Dose, with its Strength in 1/256. Zero is unset in each.
type Dose struct{ Ticks, Strength uint32 }

// Times returns the strength.
func (d Dose) Times() float32 { return float32(cmp.Or(d.Strength, 256)) / 256 }

// Shares reports whether meeting one of the two settles the other.
func (b *Incoming) Shares(o *Incoming) bool {
	return b.Once && o.Once && b.Source == o.Source && b.Generation == o.Generation && b.Index == o.Index
}

// code lists the fields of a body, in a snapshot of some tick.
func (b *Incoming) code(c coder, tick uint32) {
	age, r := tick-b.Tick, &b.Reaction
	whole(c, &b.Form, 2)
	whole(c, &age, 2)
	whole(c, &b.Source, 4)
	whole(c, &r.PushFor, 0)
	whole(c, &r.HitStop, 0)
	if whole(c, &r.GrabFor, 0); r.GrabFor != 0 {
		c.vector(&r.Grab)
	}
	if whole(c, &r.Count, 0); r.Count > MaxEffects || b.Form > FormBolt {
		c.r.Fail("an incoming blow is of an unknown form, or has too many effects")
		return
	}
	for i := range r.Count {
		whole(c, &r.Effects[i], 3)
	}
	if r.Count > 0 {
		whole(c, &r.Dose.Ticks, 0)
		whole(c, &r.Dose.Strength, 0)
	}
	if c.floats(&r.Poise); c.w == nil {
		b.Tick = tick - age
	}
	if b.Form == FormReaction {
		c.vector(&r.Impulse)
		c.vector(&r.Push)
		whole(c, &r.Guard, 0)
		c.floats(&r.Strain)
		return
	}
	whole(c, &b.Event, 2)
	whole(c, &b.Code, 2)
	name := b.Name[:min(len(b.Name), longestCause)]
	if octets(c, &name); c.w == nil {
		b.Name = name
	}
	whole(c, &b.Generation, 16)
	whole(c, &b.Index, 2)
	whole(c, &b.Team, 1)
	whole(c, &b.Projectile, 0)
	c.flag(&b.Once)
	c.flag(&b.Unblockable)
	if c.floats(&b.Damage, &b.Impulse, &b.Knockback, &b.Falloff.From, &b.Falloff.To, &b.Falloff.Least); b.Form != FormBlade {
		c.vector(&b.Origin)
		c.vector(&b.Direction)
	}
	switch b.Form {
	case FormHit:
		c.vector(&b.Point)
		whole(c, &b.Hitbox, 3)
		if c.floats(&b.Distance, &b.Loss, &b.Begin); b.Begin != 0 {
			whole(c, &b.Plays, 7)
		}
	case FormArea:
		c.vector(&b.Vantage)
		c.floats(&b.Range, &b.Radius, &b.Angle, &b.Penetration, &b.Loss)
	case FormBlade:
		whole(c, &b.Plays, 7)
		whole(c, &b.Socket, 0)
		c.floats(&b.Begin, &b.End)
	default:
		c.floats(&b.Radius, &b.Gravity, &b.Distance, &b.End)
	}
}

// Write adds it to the list of a snapshot of some tick. previous is the serial before it, or zero.
func (b *Incoming) Write(w *Writer, tick, previous uint32, body bool) {
	w.number(b.Serial-previous-1, 0)
	if (coder{w: w}).flag(&body); body {
		b.code(coder{w: w}, tick)
	}
}

// ReadIncoming reads what Write added. Without a body, only the Serial is set.
func ReadIncoming(r *Reader, tick, previous uint32) (b Incoming, body bool) {
	b.Serial = previous + 1 + r.number(0)
	if (coder{r: r}).flag(&body); body {
		b.code(coder{r: r}, tick)
	}
	return b, body
}
