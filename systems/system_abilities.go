package systems

// effectSystem pulses the periodic effects, and ends those whose time is up.
func effectSystem(*World) func(*Character) {
	return func(c *Character) { c.abilities.AdvanceEffects() }
}

// activationSystem advances casts, channels and combos. It runs before the
// presses, so what ends on a command makes way for what that command starts.
func activationSystem(w *World) func(*Character) {
	return func(c *Character) {
		for slot := range w.rules.Slots {
			c.abilities.Advance(slot)
		}
	}
}

// pressSystem starts the abilities that a command asks for.
func pressSystem(*World) func(*Character) {
	return func(c *Character) {
		if c.choosing {
			c.abilities.Choose()
		} else {
			c.abilities.Obey()
		}
	}
}
