package frame

import (
	"fmt"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// Event is one of [Cue], [Impact], [Refusal], [Message], [RosterChange],
// [TagChange], [Presence], [Teleport], [Retune], [Misprediction] and [Launch]. Later releases may
// add more. An event is the game's to keep.
//
// The server's events come in the frame that draws their tick, and only once
// the entities that they name exist; one that the client does not have reads
// as zero. The client's own come at once, stamped with the tick being drawn.
type Event interface{ event() }

// CueState is what has become of a cue.
type CueState uint8

// Another character's cue is only ever CueStarted. One's own is CueStarted
// once, and later either CueConfirmed or CueCancelled once.
const (
	CueStarted CueState = iota
	CueConfirmed
	CueCancelled
)

// Cue is a sound or a flash that an action asked for. Source, Generation and
// Index together name it. All three are zero for an ability.Sound whose source is not seen, and
// its Point is then only the middle of a cell.
type Cue struct {
	Tick       uint32
	State      CueState
	Name       string
	Source     ecs.ID
	Generation components.Generation
	Index      int
	Point      geom.Vec3
}

// Impact is where a shot or a projectile stopped, or whom a swing, a burst, a splash,
// an effect or World.Hurt hit. A shot has one for each thing that it passed through too.
// One's own comes twice: as predicted, and as the server judged it. That
// of one's own projectile comes only once if the server's word arrives first,
// as it does for any that hits a character.
//
// A blow that lands when it is seen comes twice to its victim too: predicted, in the frame that
// draws the contact, and then from the server. If the player parries in that very frame, a second
// predicted one says so.
type Impact struct {
	Tick uint32
	Kind systems.AttackKind
	// Cause is the name of the ability, the projectile or the effect, or what Hurt was given.
	Cause      string
	Source     ecs.ID
	Generation components.Generation
	Index      int
	// Target is zero for a miss, and Body is the one that was hit, if any.
	Target, Body ecs.ID
	Hitbox       string
	Point        geom.Vec3

	// The server says what came of it. Amount is the damage, after the game's hooks and
	// before shields, and Healed what was gained. Where Health is not for everyone to
	// see, only the attacker and the target are told those two.
	Amount, Healed  float32
	Blocked, Killed bool
	// Guarded, Parried and GuardBroken say what the target's guard made of it. A blow that is
	// parried, or that a guard lets none of through, is Blocked too. A victim predicts these four.
	Guarded, Parried, GuardBroken bool
	// Waited is how long the server held the blow for its target's player to see it. Capped is
	// true if that player's view never came, so that it landed at Settings.WaitCap.
	Waited time.Duration
	Capped bool

	// Predicted is true for the client's own test against what it drew. Only then is
	// the View that it was tested in set. So is the Ray, and also for any attack that did
	// not start at its source's eye, such as a ricochet. To the victim of a hidden attacker, a game
	// with Sight.Bearings gives the Ray's rough direction.
	Predicted bool
	Ray       geom.Ray
	View      View
}

// Refusal is a press that did not start its ability.
type Refusal struct {
	Tick    uint32
	Source  ecs.ID
	Ability string
	Reason  ability.Reason
	// Over is the tag or the attribute at fault, if there is one.
	Over string
	// Local is true when the client's own gate refused, and sent nothing.
	// Otherwise the server did, and a correction undoes Generation.
	Local      bool
	Generation components.Generation
}

// Message is one of the game's ToClient messages.
type Message struct {
	Tick uint32
	Name string
	// Body is a value of the declared type, for a type switch. In a recording that was given no
	// such type it is the message's CBOR, for Decode.
	Body any
}

// Decode reads the body into what v points to: a struct, whose fields are
// matched by name, or a map[string]any. Fields that only one side has are skipped.
func (m Message) Decode(v any) error {
	data, err := cbor.Marshal(m.Body)
	if err == nil {
		err = cbor.Unmarshal(data, v)
	}
	if err != nil {
		return fmt.Errorf("the message %q at tick %d: %w", m.Name, m.Tick, err)
	}
	return nil
}

// Launch is the start of a projectile's flight. Only a recording has it: on a client, the
// projectile appears in the frame.
type Launch struct {
	Tick       uint32
	Name       string
	Source     ecs.ID
	Generation components.Generation
	Index      int
}

// RosterChange is a change to the frame's Players. Leaves come before joins,
// and carry the player's last data.
type RosterChange struct {
	Change systems.RosterChange
	Player Player
}

// TagChange is a tag, or a parent of one, that a character gained or lost.
type TagChange struct {
	Entity ecs.ID
	Tag    string
	Has    bool
}

// Presence is an entity that has entered or left the frame's Entities.
type Presence struct {
	Entity  ecs.ID
	Present bool
}

// Teleport says that the own character has spawned or been moved, and which
// way the server would have the player look. A resume brings one only if that
// happened while the player was away.
type Teleport struct {
	Yaw float32
}

// Retune says that the server has changed the game's numbers, which Frame.Game now has.
type Retune struct {
	// Revision counts the match's retunes.
	Revision int
}

// Misprediction is a predicted state that turned out wrong. It is expected
// after another character's act or a stall, and a fault at any other time.
type Misprediction struct {
	// Tick is the snapshot's, and Command the one after which the states differ.
	Tick, Command uint32
	// Rerun is true if client.Config.RunTwice found it, and false for a correction.
	Rerun bool
	// Stalled is true if the server had run neutral commands in place of some
	// of this client's, which were later than its stall limit.
	Stalled bool
	Fields  []Difference
}

// Difference is one field of a Misprediction.
type Difference struct {
	Component, Field  string
	Predicted, Actual float64
}

// String names the tick, and each component and field.
func (m Misprediction) String() string {
	var b strings.Builder
	against := "the server"
	if m.Rerun {
		against = "a second run"
	} else if m.Stalled {
		against = "the server after a stall"
	}
	fmt.Fprintf(&b, "tick %d, command %d, against %s:", m.Tick, m.Command, against)
	for _, d := range m.Fields {
		fmt.Fprintf(&b, " %s.%s was %v, not %v;", d.Component, d.Field, d.Actual, d.Predicted)
	}
	return strings.TrimSuffix(b.String(), ";")
}

func (Launch) event()        {}
func (Cue) event()           {}
func (Impact) event()        {}
func (Refusal) event()       {}
func (Message) event()       {}
func (RosterChange) event()  {}
func (TagChange) event()     {}
func (Presence) event()      {}
func (Retune) event()        {}
func (Teleport) event()      {}
func (Misprediction) event() {}
