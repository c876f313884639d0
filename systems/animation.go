package systems

import (
	"github.com/afterblow/afterblow/anim"
)

// Notifies returns those that the montage passed in this command, in order.
// It is for a predicted system after the animation stage. A server system would miss some
// and hear others twice, so its call is a mistake: give an ability the notify as its Trigger.
func (c *Character) Notifies() []anim.Notify {
	if c.w.betweenCommands() && c.w.pass.stepping {
		c.w.caller.Mistake("it is not predicted, and read Notifies, which belong to one command")
	}
	return c.notifies
}

// SetMontageRate changes the speed of the section that is playing. Zero holds
// it, and a combo's windows with it.
func (c *Character) SetMontageRate(rate float32) {
	if c.figure.Animation.State.Montage != 0 {
		c.figure.Animation.State.SetRate(rate)
	}
}

// Flag raises flags of the game's own for the graph's conditions, for this
// command. It is for a predicted system before the animation stage.
func (c *Character) Flag(flags anim.Flags) { c.flags |= flags }
