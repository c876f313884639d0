package rules

const (
	// Crowd is how many monsters a match has once they are worth economising on.
	Crowd = 32
	// FarRate is about how often in a second one of a crowd moves beyond DetailDistance.
	FarRate = 15
)

// SendsIn returns the most sends, as a power of two, that still give some rate in a second.
func (r *Rules) SendsIn(perSecond int) int {
	sends := 1
	for 2*sends*r.SendEvery*perSecond <= r.TickRate {
		sends *= 2
	}
	return sends
}
