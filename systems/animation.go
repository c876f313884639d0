package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/actor"
)

// animationSystem advances the graph and the montage, fires notifies and queues swings.
func animationSystem(*World) func(*Character) {
	return func(c *Character) { c.actor.Animate(c.queueSwing) }
}

func (c *Character) queueSwing(swing actor.Swing) {
	combo := c.machine().ComboAbility()
	path, length := geom.Towards(c.mover.Started.Position, c.Position())
	s := Swing{
		Attack: c.attack(ability.Query{}, *swing.Link.Impact), Command: c.figure.Clock.Command, Feet: c.Position(), Eye: c.Eye(),
		Start: swing.Start, End: swing.End, Opens: swing.Opens, lastView: c.figure.LastView, swing: swing,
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
	c.w.actors.NeedsCommand("read Notifies")
	return c.actor.Notifies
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
func (c *Character) SetParam(name string, value float32) { c.actor.SetParam(name, value) }

// Flag raises flags of the game's own for the graph's conditions, for this
// command. It is for a predicted system before the animation stage.
func (c *Character) Flag(flags anim.Flags) { c.actor.Flags |= flags }
