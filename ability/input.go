package ability

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
)

// Button is a set of buttons, one bit each. A game declares its own:
//
//	const (
//		Jump ability.Button = 1 << iota
//		Fire
//	)
type Button uint32

// Axis declares a number of the game's own that each command carries: a
// throttle, a lean, the chosen weapon. The server refuses values out of range.
type Axis struct {
	Name string
	// Min and Max are -1 and 1 if both are zero.
	Min, Max float32
	// Step is the resolution. The default is 1/128.
	Step float32
}

// Input is what a player, or the server for a monster, asks a character to do.
// Values out of range are clamped; NaN counts as no change in aim, and
// elsewhere as zero.
type Input struct {
	// Forward and Strafe run from -1 to 1, relative to Yaw. Strafe is to the right.
	Forward, Strafe float32
	// Yaw is in radians about Y, with zero facing +Z. Pitch is positive upward.
	Yaw, Pitch float32
	// Target is a point in the world, for abilities that are aimed at one.
	Target geom.Vec3
	// Held is the buttons that are down now. Pressed adds those that went down
	// since the last input, even if they are up again. A button that is newly
	// Held counts as pressed without it.
	Held, Pressed Button
	// Axes follows the game's Axes.
	Axes [components.MaxAxes]float32
}

// Aim returns the direction of Yaw and Pitch.
func (in Input) Aim() geom.Vec3 { return geom.Direction(in.Yaw, in.Pitch) }

// Heading returns Forward and Strafe as a level direction in the world, of
// length at most one.
func (in Input) Heading() geom.Vec3 {
	v := geom.Vec3{X: -in.Strafe, Z: in.Forward}
	if v.Dot(v) > 1 {
		v = v.Unit()
	}
	return v.Turn(in.Yaw)
}

// SetHeading sets Forward and Strafe so that the character moves in a direction
// of the world, whichever way it faces, as in a top-down game. Set Yaw first.
// A direction longer than one is full speed.
func (in *Input) SetHeading(direction geom.Vec3) {
	v := geom.Vec3{X: direction.X, Z: direction.Z}
	if v.Dot(v) > 1 {
		v = v.Unit()
	}
	v = v.Turn(-in.Yaw)
	in.Forward, in.Strafe = v.Z, -v.X
}
