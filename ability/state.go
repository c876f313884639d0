package ability

import (
	"time"

	"github.com/afterblow/afterblow/components"
)

// Cast is a running ability, as a HUD shows it.
type Cast struct {
	Ability    string
	Generation components.Generation
	// Channelling is true once the cast is over and the channel has begun.
	Channelling bool
	// Elapsed is the time in the cast, or in the channel, and Progress is that
	// as a share of its length. While an ability is held or waits, it stays 1.
	Elapsed  time.Duration
	Progress float32
}

// ComboStep is a running combo, as a HUD shows it.
type ComboStep struct {
	Ability, Section string
	// Length counts the steps so far, this one included.
	Length int
	// Progress, Opens and Closes are shares of the section's length. Opens and
	// Closes are 1 in a step that cannot go on.
	Progress, Opens, Closes float32
	// Buffered is true once a press has been kept, and Hit once the step has landed.
	Buffered, Hit bool
}

// Gauge is a cooldown as a HUD shows it.
type Gauge struct {
	// Charges is how many uses are ready. With any, the cooldown allows a press.
	Charges int
	// Remaining is the time until the next charge is back, at a rate of one,
	// and Fraction is that as a share of a whole charge.
	Remaining time.Duration
	Fraction  float32
	// Rate is how fast Remaining falls.
	Rate float32
	// Generation is the activation that last started the cooldown.
	Generation components.Generation
}

// LastingEffect is one that a character has, as of a command.
type LastingEffect struct {
	Name string
	// Pulses is how many of its periods end in this command, and Over is true once its time is up.
	Pulses int
	Over   bool
}
