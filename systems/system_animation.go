package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// animationSystem advances the graph and the montage, fires notifies and queues
// swings. It reads baked tables only, so it is the same in every rewind mode.
func animationSystem(*World) func(*Character) { return animate }

func animate(c *Character) {
	rig := c.figure.Kind.Rig
	if c.figure.Transform.Airborne = !c.figure.Motion.Grounded && !c.figure.Kind.Still; rig == nil {
		c.figure.Animation.State.Params[anim.Pitch] = c.figure.Motion.Pitch
		return
	}
	before, state := *c.figure.Animation, &c.figure.Animation.State
	own := c.figure.Motion.Velocity.Turn(-c.figure.Transform.Yaw).Scale(1 / max(c.figure.Kind.Initial[rules.MoveSpeed], 0.01))
	state.Params[anim.Strafe], state.Params[anim.Forward] = min(max(-own.X, -2), 2), min(max(own.Z, -2), 2)
	state.Params[anim.Pitch] = c.figure.Motion.Pitch
	if c.figure.Transform.Stance == components.Crouching {
		c.flags |= anim.Crouched
	}
	if c.figure.Transform.Airborne {
		c.flags |= anim.Airborne
	}
	if c.figure.Life.Dead {
		c.flags |= anim.Dead
	}
	step := rig.Advance(state, c.flags, c.w.rules.Tick)
	c.notifies = step.Notifies
	if chain, link := c.abilities.Link(); link != nil {
		queueSwing(c, chain, link, before, step)
	} else if step.Ended {
		nextSection(c)
	}
	for _, n := range step.Notifies {
		c.abilities.Emit(ability.Event{Tag: n.Name})
	}
}

func nextSection(c *Character) {
	rig, state := c.figure.Kind.Rig, &c.figure.Animation.State
	montage, next := int(state.Montage)-1, int(state.Section)+1
	if montage >= 0 && montage < len(rig.Montages()) && next < len(rig.Montages()[montage].Sections) {
		rig.Play(state, montage, next)
	} else {
		rig.Stop(state)
	}
}

func queueSwing(c *Character, chain *rules.Chain, link *rules.Link, before components.Animation, step anim.Step) {
	if !link.Strikes || step.To <= step.From || step.To < link.Hit || step.From >= link.HitEnd && step.From > 0 {
		return
	}
	c.swung = true
	span := float32(step.To - step.From)
	combo := c.abilities.ComboAbility()
	path, length := geom.Towards(c.mover.Started.Position, c.Position())
	s := Swing{
		Attack: c.attack(ability.Query{}, *link.Impact), Command: c.figure.Clock.Command, Feet: c.Position(), Eye: c.Eye(),
		Start: float32(max(link.Hit-step.From, 0)) / span, End: min(float32(link.HitEnd-step.From)/span, 1), Opens: step.From < link.Hit || step.From == 0,
		lastView: c.figure.LastView, socket: chain.Socket,
		from: components.PoseRecord{Transform: c.mover.Started, Animation: before}, to: components.PoseRecord{Transform: *c.figure.Transform, Animation: *c.figure.Animation},
	}
	s.Query = ability.Query{Origin: path.Origin, Direction: path.Dir, Range: length, Radius: c.figure.Kind.Rig.Reach(), Targets: combo.Combo.Targets, Filter: combo.Combo.Filter}
	s.Kind, s.event, s.code, s.Cause = SwingAttack, wire.EventSwing, uint16(combo.Index), combo.Name
	s.Generation, s.Index = c.abilities.Combo.Generation, uint32(c.abilities.Combo.Length)
	c.w.queues.Swings.add(&s)
}
