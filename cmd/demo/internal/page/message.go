package page

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/ecs"
)

// Show is what a page shows. Its methods are called one at a time.
type Show interface {
	// Setup greets a page that has just opened.
	Setup() Setup
	// Answer acts on a request, and returns a frame if it asks for one.
	Answer(*Request) *screen.Frame
	// Leave is called when the page has gone.
	Leave()
	Inspector() *inspector.Inspector
}

// Request is a message from the page.
type Request struct {
	// Draw asks for a frame. Level is the one whose solids the page has, if any.
	Draw  bool
	Level *string
	// List asks for a page of shots, and Shot for one of them.
	List *inspector.Query
	Shot int

	// Input is absent until the player has taken the seat.
	Input *Input
	Buy   string
	// Skip ends a kill-cam.
	Skip bool
	// These come from the lab and the start screen.
	Link                 *Link
	Rewind, Map          string
	Sight, Horde, Swords *bool

	// At is a time in a recording, in seconds, and Follow the player whose view to show
	// there, or to a spectator.
	At     float64
	Follow ecs.ID
}

// Lacks reports whether the page needs a level's solids.
func (r *Request) Lacks(level string) bool { return r.Level == nil || *r.Level != level }

// Input is the keyboard and the mouse.
type Input struct {
	// Seen is the Serial of the frame that was on the screen.
	Seen                        int
	Forward, Strafe, Yaw, Pitch float32
	Held, Pressed               ability.Button
}

// Link is in milliseconds and percent.
type Link struct {
	RTT    float64 `json:"rtt"`
	Jitter float64 `json:"jitter"`
	Loss   float64 `json:"loss"`
}

// Reply is a message to the page.
type Reply struct {
	Setup *Setup          `json:"setup,omitzero"`
	Frame *screen.Frame   `json:"frame,omitzero"`
	List  *inspector.List `json:"list,omitzero"`
	Shot  *inspector.Shot `json:"shot,omitzero"`
	// NoShots says why the inspector has no answer.
	NoShots string `json:"noShots,omitzero"`
	End     *End   `json:"end,omitzero"`
}

// Setup is what the page is told once.
type Setup struct {
	// Mode is "local", "remote", "spectator" or "replay".
	Mode string `json:"mode"`
	// Hitboxes names the capsules of every body.
	Hitboxes []string `json:"hitboxes"`
	Link     Link     `json:"link"`
	// Level names the map that was loaded from a file, if any.
	Level string `json:"level"`
	// StandIn is true while a bot has the seat.
	StandIn bool `json:"standIn"`
	// Seconds is a recording's length.
	Seconds float64 `json:"seconds"`

	// These are the arena's, and a Show leaves them out.
	Buttons     map[string]ability.Button `json:"buttons"`
	Perks       []string                  `json:"perks"`
	RoundsToWin int                       `json:"roundsToWin"`
}

// End is the last message.
type End struct {
	Why string `json:"why"`
	// Reload is true if loading the page again would bring the show back.
	Reload bool `json:"reload"`
}
