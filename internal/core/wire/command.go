package wire

import (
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
	CmdForward
	CmdStrafe
	CmdViewNewest  // from the view's first snapshot to the newest that the client had
	CmdViewFrom    // the number of its first
	CmdViewSpan    // from there to its second
	CmdActivations // a byte each, from the lowest: the low byte of the ability's index plus one
	CmdHeld
	CmdPressed
	CmdActivationsHigh // the high bytes
	CmdNeutral         // 1 for a command that stands in for a missing one
	CmdRevision        // of the numbers that it ran under
	CmdTargetX
	CmdTargetY
	CmdTargetZ
	CmdAxes
	commandFields = CmdAxes + components.MaxAxes
)

// Command is one tick of a player's intent. It never holds a position, nor
// names an entity: it can only move the character of the seat that sent it.
type Command [commandFields]int32

// Activation returns the index of the ability that one of its presses starts, or -1.
func (c *Command) Activation(press int) int {
	return int(uint8(c[CmdActivations]>>(8*press))) + int(uint8(c[CmdActivationsHigh]>>(8*press)))<<8 - 1
}

// Activate fills in a press that is empty.
func (c *Command) Activate(press, ability int) {
	c[CmdActivations] |= int32(uint8(ability+1)) << (8 * press)
	c[CmdActivationsHigh] |= int32((ability+1)>>8) << (8 * press)
}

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
	for _, field := range []int{CmdViewFrom, CmdActivations, CmdActivationsHigh, CmdHeld, CmdPressed} {
		l.Min[field], l.Max[field] = -1<<31, 1<<31-1
	}
	l.Max[CmdRevision] = 1<<31 - 1
	l.Max[CmdViewFraction], l.Max[CmdSubTick] = FractionUnits-1, FractionUnits-1
	l.Max[CmdViewSpan], l.Max[CmdViewNewest], l.Max[CmdNeutral] = MaxViewSpan, 1<<16, 1
	return l
}
