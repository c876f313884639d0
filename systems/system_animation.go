package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// animationSystem advances the graph and the montage, fires notifies and queues
// swings. It reads baked tables only, so it is the same in every rewind mode.
func animationSystem(*World) func(*Character) { return animate }

func animate(c *Character) {
	before := *c.figure.Animation
	limit, held := c.machine().Sustained()
	step, animated := c.figure.Animate(c.flags, limit)
	if !animated {
		return
	}
	c.notifies = append(append(c.notifies, step.Notifies...), step.Cycle...)
	if chain, link := c.machine().Link(); link != nil {
		queueSwing(c, chain, link, before, step)
	} else if state := &c.figure.Animation.State; step.Ended && held == nil {
		c.figure.Kind.NextSection(state)
	} else if step.Ended && held.Loop {
		c.figure.Kind.Rig.Play(state, int(state.Montage-1), int(state.Section))
	}
	for _, n := range c.notifies {
		c.machine().Emit(ability.Event{Tag: n.Name})
	}
}

func queueSwing(c *Character, chain *rules.Chain, link *rules.Link, before components.Animation, step anim.Step) {
	if !link.Strikes || step.To <= step.From || step.To < link.Hit || step.From >= link.HitEnd && step.From > 0 {
		return
	}
	c.swung = true
	span := float32(step.To - step.From)
	combo := c.machine().ComboAbility()
	path, length := geom.Towards(c.mover.Started.Position, c.Position())
	s := Swing{
		Attack: c.attack(ability.Query{}, *link.Impact), Command: c.figure.Clock.Command, Feet: c.Position(), Eye: c.Eye(),
		Start: float32(max(link.Hit-step.From, 0)) / span, End: min(float32(link.HitEnd-step.From)/span, 1), Opens: step.From < link.Hit || step.From == 0,
		lastView: c.figure.LastView, window: [2]anim.Time{link.Hit, link.HitEnd}, stroke: scene.Stroke{
			Socket: chain.Socket, From: components.PoseRecord{Transform: c.mover.Started, Animation: before},
			To: components.PoseRecord{Transform: *c.figure.Transform, Animation: *c.figure.Animation},
		},
	}
	s.Query = ability.Query{Origin: path.Origin, Direction: path.Dir, Range: length, Radius: c.figure.Kind.Rig.Reach(), Targets: combo.Combo.Targets, Filter: combo.Combo.Filter}
	s.Kind, s.event, s.code, s.Cause = SwingAttack, wire.EventSwing, uint16(combo.Index), combo.Name
	s.Generation, s.Index = c.machine().Combo.Generation, uint32(c.machine().Combo.Length)
	c.w.queues.Swings.add(&s)
}

// Notifies returns those that the montage passed in this command, in order, and then those of the graph's state.
// It is for a predicted system after the animation stage. A server system would miss some
// and hear others twice, so its call is a mistake: give an ability the notify as its Trigger.
func (c *Character) Notifies() []anim.Notify {
	c.w.needsCommand("read Notifies")
	return c.notifies
}

// SetMontageRate changes the speed of the section that is playing. Zero holds
// it, and a combo's windows with it.
func (c *Character) SetMontageRate(rate float32) {
	if c.figure.Animation.State.Montage != 0 {
		c.figure.Animation.State.SetRate(rate)
	}
}

// SetParam sets one of the game's own parameters of the character's rig, in steps of 1/128. It keeps
// its value until it is set again, or the character respawns.
func (c *Character) SetParam(name string, value float32) {
	var i int
	if rig := c.figure.Kind.Rig; rig != nil {
		i, _ = rig.Param(name)
	}
	if i <= anim.Pitch {
		c.w.caller.Mistake("it set the parameter %q, which is not one that the rig of kind %q declares", name, c.Kind())
	} else if c.w.core.Finite("SetParam", geom.Vec3{X: value}) {
		c.figure.Animation.State.Params[i] = value
	}
}

// Flag raises flags of the game's own for the graph's conditions, for this
// command. It is for a predicted system before the animation stage.
func (c *Character) Flag(flags anim.Flags) { c.flags |= flags }
