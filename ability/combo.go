package ability

import "time"

// Notifies that a combo reads from each of its montage's sections.
const (
	// HitNotify and HitEndNotify bound the time in which the weapon strikes.
	// Without the second it strikes at one instant; without the first, never.
	HitNotify    = "hit"
	HitEndNotify = "hit_end"
	// WindowNotify opens the window in which the combo advances. It may not
	// come before HitNotify. A step with a Next needs one.
	WindowNotify = "window"
	// CancelNotify opens the time in which a step's CancelledBy abilities may
	// cut it short. Without one, that opens with the window.
	CancelNotify = "cancel"
)

// Combo is a chain of swings, each a section of one montage. All of its times
// follow the montage, and so hold when the montage does.
type Combo struct {
	// Montage names one of the rig's.
	Montage string
	// Socket is the weapon that is swept through each hit window.
	Socket string
	// Steps begins with the step that the ability's press plays.
	Steps []Step
	// Targets and Filter say whom the weapon meets.
	Targets Targets `unset:"enemies, allies and bodies"`
	Filter  Filter
	// MaxLength ends a chain after this many steps. Unset, there is no limit.
	MaxLength int `unset:"no limit"`
	// Buffer is how long before the window a press is kept. Unset, it keeps a press
	// from anywhere in the step.
	Buffer time.Duration `unset:"the whole step" zero:"2"`
	// Window is how long the window stays open. Unset, it stays open to the section's end.
	Window time.Duration `unset:"the rest of the section"`
}

// Step is one swing of a combo.
type Step struct {
	// Section is the part of the montage that it plays.
	Section string
	// Impact lands once on each target of the swing.
	Impact Impact
	// Next lists the steps that a press can lead to.
	Next []Branch
	// CancelledBy names abilities that may start during this step, and end the
	// combo, although its tags would block them.
	CancelledBy []string
}

// Branch is a way from one step to another.
type Branch struct {
	// Button is the ability's own by default.
	Button Button `unset:"the ability's own"`
	// Section names the step to go to.
	Section string
	// NeedsHit keeps the branch shut until the present step has hit someone.
	NeedsHit bool
}
