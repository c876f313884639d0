package wire

import (
	"math/bits"

	"github.com/afterblow/afterblow/components"
)

// Units and limits of a command's fields.
const (
	MoveUnits     = 128  // in full deflection
	AngleUnits    = 8192 // in a radian
	TargetUnits   = 256  // in a metre
	FractionUnits = 256  // in a whole
	MaxYaw        = 25736
	MaxPitch      = 12868
	MaxTarget     = 1 << 28
	// MaxViewSpan is how many snapshots apart a view's two may be.
	MaxViewSpan = 120
	// MaxPresses is how many abilities one command can start.
	MaxPresses = 4
	// MaxCommands is how many one message holds, and CommandWindow how far
	// ahead of the server a client may number them.
	MaxCommands   = 128
	CommandWindow = 512
)

// The fields of a command, most often changed first.
const (
	CmdYaw = iota
	CmdPitch
	CmdViewFraction // of the way from the view's first snapshot to its second
	CmdSubTick      // of the way through the last command, at which the player drew itself
	CmdViewFrom     // the number of the view's first snapshot
	CmdViewSpan     // from there to its second
	CmdViewNewest   // from its first to the newest that the client had
	CmdActivations  // a byte each, from the lowest: the ability's index plus one
	CmdForward
	CmdStrafe
	CmdHeld
	CmdPressed
	CmdNeutral // 1 for a command that stands in for a missing one
	CmdTargetX
	CmdTargetY
	CmdTargetZ
	CmdAxes
	commandFields = CmdAxes + components.MaxAxes
)

// Command is one tick of a player's intent. It never holds a position, nor
// names an entity: it can only move the character of the seat that sent it.
type Command [commandFields]int32

// Neutral keeps the aim, and cancels holds without firing them.
var Neutral = Command{CmdNeutral: 1}

// CommandLimits is the lowest and the highest value of each field.
type CommandLimits struct{ Min, Max Command }

// NewCommandLimits returns the limits of a game with no axes.
func NewCommandLimits() CommandLimits {
	var l CommandLimits
	for field, limit := range map[int]int32{
		CmdYaw: MaxYaw, CmdPitch: MaxPitch, CmdForward: MoveUnits, CmdStrafe: MoveUnits,
		CmdTargetX: MaxTarget, CmdTargetY: MaxTarget, CmdTargetZ: MaxTarget,
	} {
		l.Min[field], l.Max[field] = -limit, limit
	}
	for _, field := range []int{CmdViewFrom, CmdActivations, CmdHeld, CmdPressed} {
		l.Min[field], l.Max[field] = -1<<31, 1<<31-1
	}
	l.Max[CmdViewFraction], l.Max[CmdSubTick] = FractionUnits-1, FractionUnits-1
	l.Max[CmdViewSpan], l.Max[CmdViewNewest], l.Max[CmdNeutral] = MaxViewSpan, 1<<16, 1
	return l
}

// CommandHeader opens a client's message on the latest lane:
//
//	[ack, missed, first, (mask, difference...)...]
//
// Each command is coded against the one before it, and the first against zeros.
type CommandHeader struct {
	// Ack is the newest snapshot that the client has.
	Ack uint32
	// Missed has bit i set if it lacks snapshot Ack-i. With bit 0 set, it has none.
	Missed uint32
	// First is the number of the first command.
	First uint32
}

// Append starts a message.
func (h CommandHeader) Append(out []int64) []int64 {
	return append(out, int64(h.Ack), int64(h.Missed), int64(h.First))
}

// ReadCommandHeader reads the start of a message.
func ReadCommandHeader(r *Reader) CommandHeader {
	return CommandHeader{r.Uint32(), r.Uint32(), r.Uint32()}
}

// Append codes c against the command before it.
func (c *Command) Append(out []int64, previous *Command) []int64 {
	at := len(out)
	out = append(out, 0)
	for i, v := range c {
		if d := v - previous[i]; d != 0 {
			out[at] |= 1 << i
			out = append(out, int64(d))
		}
	}
	return out
}

// Read turns c, which holds the command before, into the next.
func (c *Command) Read(r *Reader, limits *CommandLimits) {
	for mask := r.Within(0, 1<<commandFields-1); mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros64(uint64(mask))
		if c[i] += int32(r.Next()); c[i] < limits.Min[i] || c[i] > limits.Max[i] {
			r.Fail("a command's field is out of range")
		}
	}
}
