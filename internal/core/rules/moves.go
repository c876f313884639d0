package rules

import "slices"

// The directions in which a Move is measured.
const (
	Along = iota // the ground
	Up
	Down
	Directions
)

// Move bounds what a character's predicted code does to its place, beyond running,
// jumping and falling. It is measured, and not declared.
type Move struct {
	Bursts [Directions]Burst
	// Impulse, in metres a second, adds to any velocity and may point any way.
	Impulse float32
	// Lunge is the metres that a warp may cover, at any speed.
	Lunge float32
}

// Burst is a Move in one direction.
type Burst struct {
	// Speed is the greatest, which is held for no more than Seconds.
	Speed, Seconds float32
	// Blink is the metres that it may cover at once.
	Blink float32
}

// Cover widens a move to hold another.
func (m *Move) Cover(other *Move) {
	m.Impulse, m.Lunge = max(m.Impulse, other.Impulse), max(m.Lunge, other.Lunge)
	for i, b := range other.Bursts {
		own := &m.Bursts[i]
		*own = Burst{max(own.Speed, b.Speed), max(own.Seconds, b.Seconds), max(own.Blink, b.Blink)}
	}
}

// Moves has a Move for each use of each ability, and for what each kind may do at any time.
type Moves struct {
	Abilities, Kinds []Move
}

// Clone returns a copy that may be widened.
func (m *Moves) Clone() Moves { return Moves{slices.Clone(m.Abilities), slices.Clone(m.Kinds)} }
