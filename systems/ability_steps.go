package systems

import (
	"iter"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/sim/abilities"
)

// Abilities is the steps that a character's abilities and effects take in a command. It is for
// a predicted system that replaces one of package systems/abilities. What it visits is good for
// that command.
type Abilities struct{ machine *abilities.Machine }

// Abilities returns the steps of the character's command in progress.
// A server system has none, so its call is a mistake.
func (c *Character) Abilities() Abilities {
	c.w.actors.NeedsCommand("took the steps of Abilities")
	return Abilities{c.machine()}
}

// Effects visits the lasting effects.
func (a Abilities) Effects() iter.Seq[ability.LastingEffect] {
	return func(yield func(ability.LastingEffect) bool) { a.machine.Effects(yield) }
}

// Pulse does one period's work of an effect, for all of its stacks: it changes attributes, and
// queues damage and healing. It does nothing if the effect has ended.
func (a Abilities) Pulse(e ability.LastingEffect) { a.machine.Pulse(e.Name) }

// EndEffects ends together all the effects for which a function returns true.
func (a Abilities) EndEffects(ends func(ability.LastingEffect) bool) { a.machine.EndEffects(ends) }

// Running visits the name and the activation of each cast, channel and combo.
func (a Abilities) Running() iter.Seq2[string, components.Generation] {
	return func(yield func(string, components.Generation) bool) { a.machine.Running(yield) }
}

// Advance does what this command holds for an activation: it may complete, pulse, take its
// combo's next step, or end. Call it once a command.
func (a Abilities) Advance(g components.Generation) { a.machine.Advance(g) }

// Press is an ability that a command asks for.
type Press struct{ press abilities.Press }

// Ability returns its name.
func (p Press) Ability() string { return p.press.Name() }

// Presses visits what the command asks for. For a new command on its client, and for a monster,
// that follows from the buttons. Elsewhere it is what the client started.
func (a Abilities) Presses() iter.Seq[Press] {
	return func(yield func(Press) bool) {
		a.machine.Presses(func(p abilities.Press) bool { return yield(Press{p}) })
	}
}

// Start starts a pressed ability and returns zero, or changes nothing and returns why it may not start.
func (a Abilities) Start(p Press) ability.Reason { return a.machine.Start(p.press) }

// Refuse tells the player that a press started nothing. It says nothing of a button that is only
// held, of a running combo's own button, or of a monster's.
func (a Abilities) Refuse(p Press, reason ability.Reason) { a.machine.Refuse(p.press, reason) }
