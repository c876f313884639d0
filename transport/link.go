package transport

import "time"

// Link describes a simulated network path. Each figure applies to each
// direction, and the zero value is a perfect link.
type Link struct {
	// RTT is the round trip: a packet takes half of it.
	RTT time.Duration
	// Jitter is the width of a uniform spread around each packet's delay.
	// Packets may overtake each other.
	Jitter time.Duration
	// Loss is the chance, from 0 to 1, that a packet is lost. 1 is an outage.
	Loss float64
	// LossBurst gathers that same share of loss into spells of this mean length,
	// in which every packet is lost. At zero each is lost by its own chance.
	LossBurst time.Duration
	// Duplicate is the chance, from 0 to 1, that a packet arrives twice.
	Duplicate float64
	// BytesPerSecond is the capacity, past which packets queue and then are
	// lost. Zero is unlimited.
	BytesPerSecond int
}
