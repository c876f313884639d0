package client

import (
	"github.com/afterblow/afterblow/frame"
)

// What a client draws. Package frame describes each, and a recording is drawn with the same types.
type (
	Frame         = frame.Frame
	View          = frame.View
	Character     = frame.Character
	Projectile    = frame.Projectile
	Body          = frame.Body
	Player        = frame.Player
	ThirdPerson   = frame.ThirdPerson
	Camera        = frame.Camera
	Event         = frame.Event
	Cue           = frame.Cue
	CueState      = frame.CueState
	Impact        = frame.Impact
	Refusal       = frame.Refusal
	Message       = frame.Message
	RosterChange  = frame.RosterChange
	TagChange     = frame.TagChange
	Presence      = frame.Presence
	Teleport      = frame.Teleport
	Retune        = frame.Retune
	Misprediction = frame.Misprediction
	Difference    = frame.Difference
)

// What has become of a [Cue].
const (
	CueStarted   = frame.CueStarted
	CueConfirmed = frame.CueConfirmed
	CueCancelled = frame.CueCancelled
)
