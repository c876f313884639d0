package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
)

// effectSystem pulses the periodic effects, and ends those whose time is up.
func effectSystem(*World) func(*Character) { return advanceEffects }

func advanceEffects(c *Character) {
	ended := false
	for at, e := range c.lasting() {
		slot := c.effects.Slots[at]
		if age := c.clock.Command - slot.Began; e.Period > 0 && age > 0 {
			for range c.w.periods(age, e.PeriodTime) - c.w.periods(age-1, e.PeriodTime) {
				c.pulse(e, slot.Stacks, c.attackers.effects[at])
			}
		}
		if e.Duration != ability.Endless && history.Since(c.clock.Command, slot.Ends) >= 0 {
			c.effects.Slots[at], ended = components.Effect{}, true
		}
	}
	if ended {
		c.derive()
	}
}
