package wire

import (
	"github.com/fxamacker/cbor/v2"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Batch is each later message from the server: the events up to a snapshot.
type Batch struct {
	Snapshot uint32
	Events   []Event
}

// EventKind tells what an Event's fields mean.
type EventKind uint8

// The kinds of event.
const (
	EventCue     EventKind = iota // Name at Point
	EventLaunch                   // to the shooter: projectile Code was launched
	EventRefusal                  // to the owner: ability Code, for reason Index, over the tag or attribute Name
	EventShot                     // a ray of ability Code stopped at Point
	EventSwing                    // a swing of ability Code hit
	EventBurst                    // a burst of ability Code hit
	EventImpact                   // projectile Code stopped at Point
	EventMessage                  // the game's message Code, in Body
	EventGone                     // to the shooter: a projectile is gone, after Flown ticks
	EventPlace                    // to the owner: the prop that it placed is Target
	EventSplash                   // the splash of projectile Code hit, or it stuck to its Target
	EventEffect                   // the effect Name hurt or healed
	EventHurt                     // the game's own blow, whose cause is Name, hit
)

// PointUnits is how many of an event's units make a metre.
const PointUnits = 256

// Event is one thing that happened.
type Event struct {
	Kind EventKind
	// Age is how many ticks before the batch's snapshot it happened.
	Age        uint32
	Source     ecs.ID
	Generation components.Generation
	// Index tells apart the things that one activation did.
	Index  uint32
	Code   uint16
	Name   string
	X      int32
	Y      int32
	Z      int32
	Target ecs.ID
	// Hitbox is its index in the target's rig plus one, or zero for the body.
	Hitbox uint16
	Body   cbor.RawMessage
	// Needs lists the entities in Body that this client is being sent.
	Needs []ecs.ID
	Flown uint32
	// Wall is the body that an attack hit.
	Wall ecs.ID
	// Amount is the damage, or below zero the healing, in 1/256.
	Amount  int32
	Outcome Outcome
	// From is where an attack began, less its point, unless that was its source's eye.
	From [3]int32
	// Waited is the ticks for which the blow waited for its victim.
	Waited uint32
}

// Outcome is what became of a blow. With none of these it landed, or found its target gone.
type Outcome uint8

// They are as in a frame.Impact. Recordings store the numbers.
const (
	Blocked Outcome = 1 << iota
	Killed
	Guarded
	Parried
	GuardBroken
	Capped
)

// Units quantises a vector as an event's point is.
func Units(p geom.Vec3) [3]int32 {
	return [...]int32{Quantise(p.X * PointUnits), Quantise(p.Y * PointUnits), Quantise(p.Z * PointUnits)}
}

// Metres is the reverse of Units.
func Metres(u [3]int32) geom.Vec3 {
	return geom.Vec3{X: float32(u[0]), Y: float32(u[1]), Z: float32(u[2])}.Scale(1.0 / PointUnits)
}

// SetPoint quantises p into the event.
func (e *Event) SetPoint(p geom.Vec3) {
	u := Units(p)
	e.X, e.Y, e.Z = u[0], u[1], u[2]
}

// Point returns where the event happened.
func (e *Event) Point() geom.Vec3 {
	return Metres([...]int32{e.X, e.Y, e.Z})
}

// packedBatch is a Batch as it travels:
//
//	[snapshot, bits(count, event...)]
type packedBatch struct {
	_        struct{} `cbor:",toarray"`
	Snapshot uint32
	Bits     []byte
}

// pack is for Encode.
func (b *Batch) pack(e *Encoder) *packedBatch {
	e.bits.Reset()
	b.code(coder{w: &e.bits})
	e.batch.Snapshot, e.batch.Bits = b.Snapshot, e.bits.buf[envelope:(e.bits.end+7)/8]
	return &e.batch
}

// UnmarshalCBOR lets Decode read one.
func (b *Batch) UnmarshalCBOR(data []byte) error {
	var packed packedBatch
	if err := Decode(data, &packed); err != nil {
		return err
	}
	var r Reader
	r.open(packed.Bits)
	b.Snapshot = packed.Snapshot
	if b.code(coder{r: &r}); r.More() {
		r.Fail("something follows the last event")
	}
	return r.Err
}

func (b *Batch) code(c coder) {
	const leastBits = 64 // of an event
	if n := c.count(len(b.Events), leastBits); c.w == nil {
		b.Events = make([]Event, n)
	}
	last := &noEvent
	for i := range b.Events {
		b.Events[i].code(c, last)
		last = &b.Events[i]
	}
}

var noEvent Event

// code lists an event's fields. Two are likely to be those of the one before it.
func (e *Event) code(c coder, last *Event) {
	index, code := e.Index^last.Index, e.Code^last.Code
	whole(c, &e.Kind, 2)
	whole(c, &e.Age, 1)
	whole(c, &e.Source, 7)
	whole(c, &e.Generation, 16)
	whole(c, &index, 0)
	whole(c, &code, 0)
	e.Index, e.Code = index^last.Index, code^last.Code
	octets(c, &e.Name)
	c.signed(&e.X, 12)
	c.signed(&e.Y, 9)
	c.signed(&e.Z, 12)
	whole(c, &e.Target, 5)
	whole(c, &e.Hitbox, 1)
	whole(c, &e.Wall, 0)
	c.signed(&e.Amount, 0)
	whole(c, &e.Outcome, 0)
	whole(c, &e.Waited, 0)
	whole(c, &e.Flown, 0)
	for i := range e.From {
		c.signed(&e.From[i], 0)
	}
	if e.Kind != EventMessage {
		return
	}
	if n := c.count(len(e.Needs), 8); c.w == nil && n > 0 {
		e.Needs = make([]ecs.ID, n)
	}
	for i := range e.Needs {
		whole(c, &e.Needs[i], 7)
	}
	octets(c, &e.Body)
}
