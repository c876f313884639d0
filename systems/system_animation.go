package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// animationSystem advances the graph and the montage, fires notifies and queues
// swings. It reads baked tables only, so it is the same in every rewind mode.
func animationSystem(*World) func(*Character) { return animate }

func animate(c *Character) {
	rig := c.kind.Rig
	if c.transform.Airborne = !c.motion.Grounded && !c.kind.Still; rig == nil {
		c.animation.State.Params[anim.Pitch] = c.motion.Pitch
		return
	}
	before, state := *c.animation, &c.animation.State
	own := c.motion.Velocity.Turn(-c.transform.Yaw).Scale(1 / max(c.kind.Initial.Base[rules.MoveSpeed], 0.01))
	state.Params[anim.Strafe], state.Params[anim.Forward] = min(max(-own.X, -2), 2), min(max(own.Z, -2), 2)
	state.Params[anim.Pitch] = c.motion.Pitch
	if c.transform.Stance == components.Crouching {
		c.flags |= anim.Crouched
	}
	if c.transform.Airborne {
		c.flags |= anim.Airborne
	}
	if c.life.Dead {
		c.flags |= anim.Dead
	}
	step := rig.Advance(state, c.flags, c.w.rules.Tick)
	c.notifies = step.Notifies
	if chain, link := c.abilities.Link(); link != nil {
		c.queueSwing(chain, link, before, step)
	} else if step.Ended {
		c.nextSection()
	}
	for _, n := range step.Notifies {
		c.abilities.Emit(ability.Event{Tag: n.Name})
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

func (c *Character) queueSwing(chain *rules.Chain, link *rules.Link, before components.Animation, step anim.Step) {
	if !link.Strikes || step.To <= step.From || step.To < link.Hit || step.From >= link.HitEnd && step.From > 0 {
		return
	}
	c.swung = true
	span := float32(step.To - step.From)
	combo := c.abilities.ComboAbility()
	a := c.attack(ability.Query{Targets: combo.Combo.Targets, Filter: combo.Combo.Filter}, *link.Impact)
	a.kind, a.event, a.code, a.cause = SwingAttack, wire.EventSwing, uint16(combo.Index), combo.Name
	a.generation, a.index = c.abilities.Combo.Generation, uint32(c.abilities.Combo.Length)
	c.w.queues.swings = append(c.w.queues.swings, swing{
		attack: a, command: c.clock.Command, lastView: c.lastView,
		socket: chain.Socket, opens: step.From < link.Hit || step.From == 0,
		from:  components.PoseRecord{Transform: c.started, Animation: before},
		to:    components.PoseRecord{Transform: *c.transform, Animation: *c.animation},
		start: float32(max(link.Hit-step.From, 0)) / span, end: min(float32(link.HitEnd-step.From)/span, 1),
	})
}
