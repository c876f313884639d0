package components

import (
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// The lengths of the arrays here.
const (
	MaxActivations = 4 // running at once
	MaxAxes        = 8
	MaxModifiers   = 64 // keys that are stored, counting each category
	MaxSlots       = 16
	MaxItemValues  = 4 // attributes that one item carries
)

// Generation names one activation of an ability on one character. It is made
// from the number of the command that started it, so it is the same on both
// sides and survives a correction. Zero names none.
type Generation uint32

// Clock is a character's command clock.
type Clock struct {
	// Command is the number of the command being run, or last run.
	Command uint32 `role:"header"`
	// Triggered counts the abilities that events have started in that command.
	Triggered uint8
	// Epoch is the tick at which command zero was due, for a player's solid character.
	Epoch uint32 `role:"solid"`
	// Lowered marks the floats that rounding has just taken a step towards zero.
	Lowered uint32
	// Revision counts the retunes of the match that its commands have taken up.
	Revision uint32 `role:"tunable"`
}

// Life says whether a character is dead, and since when.
type Life struct {
	Dead        bool
	DiedTick    uint32
	DiedCommand uint32
}

// Attributes are a character's numbers. A value is Base plus Bonus, within the
// attribute's limits.
type Attributes struct {
	// Base is what the value would be with no effect running.
	Base []float32 `net:"step=1/256,stepped" role:"base"`
	// Bonus is the sum over running effects, less Spent.
	Bonus []float32 `net:"step=1/256,stepped" role:"bonus"`
	// Spent is what losses have used up of that sum, and Carry is the part of past
	// changes that was too small for Base. Only the owner is sent them.
	Spent []float32 `net:"step=1/256,stepped" role:"spent"`
	Carry []float32 `net:"step=1/1048576,stepped" role:"carry"`
}

// Tags is the set of tags that a character has, parents included. It is
// derived from the running activations and effects, so none can be left behind.
type Tags struct {
	Bits []uint64 `role:"bits"` // tag i is bit i%64 of word i/64
}

// TagSet is the bytes of a Tags as it was at some moment. It never changes, so it can be kept.
type TagSet string

// Has reports whether the set has the tag with some index.
func (s TagSet) Has(tag int) bool {
	return uint(tag)/8 < uint(len(s)) && s[uint(tag)/8]>>(tag&7)&1 != 0
}

// Modifiers holds, for each key and category, the product of the factors at
// and under it. Like Tags, it is derived.
type Modifiers struct {
	Products [MaxModifiers]float32 `net:"step=1/65536,stepped" role:"products"`
}

// Cooldown is a timer that changes only when it starts or its rate changes.
type Cooldown struct {
	// Left is the time until every charge is back, as of command At.
	Left anim.Time
	At   uint32
	// Generation is the activation that last started it.
	Generation Generation
	// Span is the length of a charge, after reductions. The one that comes back
	// next may have another, and takes the rest of Left.
	Span anim.Time
	// Spent is how many charges were out when it last started.
	Spent uint16
}

// Cooldowns has one timer for each ability or shared group that has a cooldown.
type Cooldowns struct {
	Timers []Cooldown
	// Keys is empty unless the game has over 64 timers. A character then has 64 for those that
	// it uses, and this gives the index plus one of what each holds, or zero.
	Keys []uint16 `role:"keys"`
	// Ignored is the debug switch.
	Ignored bool
}

// Activation is an ability that is running.
type Activation struct {
	// Generation is zero in a free slot.
	Generation Generation
	Ability    uint16 // index in the game's Abilities
	// Committed is set once the cost is paid and the cooldown has begun.
	Committed bool
	// Started is the command on which the cast, or else the channel, began.
	Started uint32
	// Pulses counts the times that the ability's action has run.
	Pulses uint16
	// Debt is how early the press came, which the cooldown will make up.
	Debt anim.Time

	// What the press depended on.
	Forward, Strafe float32        `net:"step=1/128"`
	Yaw, Pitch      float32        `net:"step=1/8192"`
	Target          geom.Vec3      `net:"step=1/256"`
	Axes            [MaxAxes]int32 `role:"axes"` // in steps of each axis
	// The payload of the event that started or woke it.
	Entity ecs.ID
	Amount float32   `net:"step=1/256"`
	Point  geom.Vec3 `net:"step=1/256"`
}

// Abilities is what a character may do, and is doing.
type Abilities struct {
	Granted []uint64                   `role:"bits"` // ability i is bit i%64 of word i/64
	Running [MaxActivations]Activation `net:"stepped" role:"running"`
	// Paid is, for each ability with a cost or a cooldown, the last activation
	// that could still be refunded.
	Paid []Generation `role:"paid"`
	// PaidKeys is to Paid as Cooldowns.Keys is to the timers.
	PaidKeys []uint16 `role:"keys"`
	// Equipped is, for each of the game's slots, an ability's index plus one, or zero.
	Equipped [MaxSlots]uint16 `role:"equipped"`
	// Stowed has, for each slot, what its item carries while the slot is a holster.
	Stowed [MaxSlots]ItemValues `role:"stowed"`
	// Taken are the items that it picked up last. Its player's view may still have them.
	Taken [4]ecs.ID `role:"items"`
}

// ItemValues has an item's attributes, in the order of their names.
type ItemValues struct {
	Of [MaxItemValues]float32 `net:"step=1/256,stepped"`
}

// Item is on an item that lies in the level. Only a game that has items has this component.
type Item struct {
	Ability uint16 // index in the game's Abilities
	Values  ItemValues
}

// Effect is one lasting effect on a character.
type Effect struct {
	// Stacks is zero while the effect is absent.
	Stacks uint8
	// Zoned is true if one of the stacks is a zone's, which goes as the character leaves.
	Zoned bool
	// Began and Ends are in the command clock of the character that has it.
	Began  uint32
	Ends   uint32 `role:"given"`
	Source ecs.ID `role:"given"`
	// Extra is its strength, less one.
	Extra float32 `net:"step=1/256,stepped"`
}

// Effects has a slot for each effect that the game declares.
type Effects struct {
	Slots []Effect `role:"effects"`
	// Keys is to Slots as Cooldowns.Keys is to the timers.
	Keys []uint16 `role:"keys"`
}

// Combo is a character's place in a combo. The section that it plays is in
// Animation, which everyone sees.
type Combo struct {
	// Generation is the combo's activation, or zero.
	Generation Generation
	Step       uint8 // index in the combo's steps
	Length     uint8 // steps so far, this one included
	// Buffered is the branch that a press chose, plus one.
	Buffered uint8
	// Hit is true once this step has hit anything.
	Hit bool
}
