package wire

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/transport"
)

// Protocol is the version of everything in this package.
const Protocol = 4

// Why the server closed a connection, beside the transport's own codes.
const (
	CodeProtocol = transport.FirstApplicationCode + iota // another version
	CodeRules
	CodeTicket
	CodeFull
	CodeKicked
	CodeShutdown
	CodeEnded    // the match is over
	CodeCrashed  // a system panicked
	CodeReplaced // the player resumed on another connection
	CodeInvalid  // a message that breaks the protocol
	CodeNoMatch  // no such match, or no such seat to resume
)

// Hello is the client's first message.
type Hello struct {
	Protocol uint32 `cbor:"0,keyasint"`
	Rules    []byte `cbor:"1,keyasint"`
	Name     string `cbor:"2,keyasint,omitempty"`
	Ticket   string `cbor:"3,keyasint,omitempty"`
	// Resume is an earlier Welcome's token.
	Resume string `cbor:"4,keyasint,omitempty"`
	// Spectate asks to watch.
	Spectate bool `cbor:"5,keyasint,omitempty"`
}

// Welcome is the server's first message.
type Welcome struct {
	Player ecs.ID `cbor:"0,keyasint"`
	// Resume is a secret, a colon and the match's ID.
	Resume string `cbor:"1,keyasint"`
	// Snapshot is the number of the last snapshot before the client's first.
	Snapshot uint32 `cbor:"2,keyasint"`
	// StallLimit and MaxDelay are in ticks.
	StallLimit uint16 `cbor:"3,keyasint"`
	MaxDelay   uint16 `cbor:"4,keyasint"`
	Datagrams  bool   `cbor:"5,keyasint,omitempty"`
	// Character and Teleports are, on a resume, the own character as the player
	// last saw it.
	Character ecs.ID `cbor:"6,keyasint,omitempty"`
	Teleports uint8  `cbor:"7,keyasint,omitempty"`
	// Sight is true if the game has line of sight.
	Sight bool `cbor:"8,keyasint,omitempty"`
	// Spectator is true for a client that will be sent only Playbacks, and the other fields are zero.
	Spectator bool `cbor:"9,keyasint,omitempty"`
}

// Request is each later message from the client, other than a Receipt: one of
// the game's own.
type Request struct {
	_    struct{} `cbor:",toarray"`
	Type uint16
	Body cbor.RawMessage
}

// Batch is each later message from the server: the events up to a snapshot.
type Batch struct {
	_        struct{} `cbor:",toarray"`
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
	Kind EventKind `cbor:"0,keyasint"`
	// Age is how many ticks before the batch's snapshot it happened.
	Age        uint32                `cbor:"1,keyasint,omitempty"`
	Source     ecs.ID                `cbor:"2,keyasint,omitempty"`
	Generation components.Generation `cbor:"3,keyasint,omitempty"`
	// Index tells apart the things that one activation did.
	Index  uint32 `cbor:"4,keyasint,omitempty"`
	Code   uint16 `cbor:"5,keyasint,omitempty"`
	Name   string `cbor:"6,keyasint,omitempty"`
	X      int32  `cbor:"7,keyasint,omitempty"`
	Y      int32  `cbor:"8,keyasint,omitempty"`
	Z      int32  `cbor:"9,keyasint,omitempty"`
	Target ecs.ID `cbor:"10,keyasint,omitempty"`
	// Hitbox is its index in the target's rig plus one, or zero for the body.
	Hitbox uint16          `cbor:"11,keyasint,omitempty"`
	Body   cbor.RawMessage `cbor:"12,keyasint,omitempty"`
	// Needs lists the entities in Body that this client is being sent.
	Needs []ecs.ID `cbor:"13,keyasint,omitempty"`
	Flown uint32   `cbor:"14,keyasint,omitempty"`
	// Wall is the body that an attack hit.
	Wall ecs.ID `cbor:"15,keyasint,omitempty"`
	// Amount is the damage, or below zero the healing, in 1/256.
	Amount  int32   `cbor:"16,keyasint,omitempty"`
	Outcome Outcome `cbor:"17,keyasint,omitempty"`
	// From is where an attack began, less its point, unless that was its source's eye.
	From [3]int32 `cbor:"18,keyasint,omitzero"`
	// Waited is the ticks for which the blow waited for its victim.
	Waited uint32 `cbor:"19,keyasint,omitempty"`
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

// CheckName returns why a player's name cannot be shown as it is, or nil.
func CheckName(name string) error {
	switch limit := len(components.Name{}); {
	case len(name) > limit:
		return fmt.Errorf("the name is %d bytes long, and the limit is %d", len(name), limit)
	case !utf8.ValidString(name), strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return fmt.Errorf("the name %q is not printable UTF-8", name)
	}
	return nil
}
