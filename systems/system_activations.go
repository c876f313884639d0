package systems

import "github.com/afterblow/afterblow/internal/core/rules"

// activationSystem advances casts, channels and combos. It runs before the
// presses, so what ends on a command makes way for what that command starts.
func activationSystem(w *World) func(*Character) {
	return func(c *Character) {
		for slot := range w.rules.Slots {
			c.advanceActivation(slot)
		}
	}
}

func (c *Character) advanceActivation(slot int) {
	a := c.runningIn(slot)
	if a == nil {
		return
	}
	act := &c.abilities.Running[slot]
	elapsed := int(c.clock.Command - act.Started)
	// A button that is pressed again has been let go, however briefly.
	released := a.Hold && (c.input.Held&c.buttons(a) == 0 || elapsed > 0 && c.input.Pressed&c.buttons(a) != 0)
	switch {
	case a.Combo != nil:
		c.advanceCombo(slot, a)
	case a.Hold && c.neutral(), released && (act.Committed || elapsed < a.CastTicks):
		c.end(slot, true)
	case act.Committed:
		c.advanceChannel(slot, a, elapsed)
	case elapsed < a.CastTicks:
	case a.Await == "" && (!a.Hold || released || a.Channel > 0):
		c.complete(slot, a, a.Trigger)
	case a.Timeout > 0 && elapsed >= a.TimeoutTicks:
		c.end(slot, true)
	}
}

func (c *Character) advanceChannel(slot int, a *rules.Ability, elapsed int) {
	g := c.abilities.Running[slot].Generation
	due := c.w.periods(uint32(elapsed), a.PulseTime) - c.w.periods(uint32(max(elapsed-1, 0)), a.PulseTime)
	for ; due > 0 && c.abilities.Running[slot].Generation == g; due-- {
		c.abilities.Running[slot].Pulses++
		c.run(a.Do, a, c.abilities.Running[slot], a.Trigger)
	}
	if elapsed >= a.ChannelTicks && c.abilities.Running[slot].Generation == g {
		c.end(slot, false)
	}
}
