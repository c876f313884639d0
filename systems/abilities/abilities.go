// Package abilities has the built-in systems of the ability stage: [Effects], [Activations] and
// [Presses]. They use only the public API, so a game can call one from its own system, or copy
// it, and name the original in System.Replaces.
package abilities

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/systems"
)

// Effects is afterblow.effects, a Predicted system. It pulses the periodic effects, and then ends
// those whose time is up.
func Effects(*systems.World) func(*systems.Character) {
	return func(c *systems.Character) {
		state, over := c.Abilities(), false
		for e := range state.Effects() {
			for range e.Pulses {
				state.Pulse(e)
			}
			over = over || e.Over
		}
		if over {
			state.EndEffects(func(e ability.LastingEffect) bool { return e.Over })
		}
	}
}

// Activations is afterblow.activations, a Predicted system. It advances casts, channels and
// combos. It runs before the presses, so what ends on a command makes way for what that starts.
func Activations(*systems.World) func(*systems.Character) {
	return func(c *systems.Character) {
		state := c.Abilities()
		for _, generation := range state.Running() {
			state.Advance(generation)
		}
	}
}

// Presses is afterblow.presses, a Predicted system. It starts the abilities that a command asks for.
func Presses(*systems.World) func(*systems.Character) {
	return func(c *systems.Character) {
		state := c.Abilities()
		for press := range state.Presses() {
			if reason := state.Start(press); reason != 0 {
				state.Refuse(press, reason)
			}
		}
	}
}
