package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Notifies returns those that the montage passed in this command, in order.
// It is for a predicted system after the animation stage.
func (c *Character) Notifies() []anim.Notify { return c.notifies }

// SetMontageRate changes the speed of the section that is playing. Zero holds
// it, and a combo's windows with it.
func (c *Character) SetMontageRate(rate float32) {
	if c.animation.State.Montage != 0 {
		c.animation.State.SetRate(rate)
	}
}

// Flag raises flags of the game's own for the graph's conditions, for this
// command. It is for a predicted system before the animation stage.
func (c *Character) Flag(flags anim.Flags) { c.flags |= flags }

// animate is the update half of the animation stage. It reads baked tables
// only, so it is the same in every rewind mode.
func (c *Character) animate() {
	rig := c.kind.Rig
	if rig == nil {
		return
	}
	before, state := *c.animation, &c.animation.State
	own := c.motion.Velocity.Turn(-c.transform.Yaw).Scale(1 / max(c.kind.Initial.Base[rules.MoveSpeed], 0.01))
	state.Params[anim.Strafe], state.Params[anim.Forward] = min(max(-own.X, -2), 2), min(max(own.Z, -2), 2)
	state.Params[anim.Pitch] = c.motion.Pitch
	if c.transform.Stance == components.Crouching {
		c.flags |= anim.Crouched
	}
	if !c.motion.Grounded && !c.kind.Still {
		c.flags |= anim.Airborne
	}
	if c.life.Dead {
		c.flags |= anim.Dead
	}
	step := rig.Advance(state, c.flags, c.w.rules.Tick)
	c.notifies = step.Notifies
	if chain, link := c.link(); link != nil {
		c.queueSwing(chain, link, before, step)
	} else if step.Ended {
		c.nextSection()
	}
	for _, n := range step.Notifies {
		c.Emit(ability.Event{Tag: n.Name})
	}
}

func (c *Character) nextSection() {
	rig, state := c.kind.Rig, &c.animation.State
	montage, next := int(state.Montage)-1, int(state.Section)+1
	if montage >= 0 && montage < len(rig.Montages()) && next < len(rig.Montages()[montage].Sections) {
		rig.Play(state, montage, next)
	} else {
		rig.Stop(state)
	}
}
