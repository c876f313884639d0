package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// pressSystem starts the abilities that a command asks for.
func pressSystem(*World) func(*Character) {
	return func(c *Character) {
		if c.choosing {
			c.choose()
		} else {
			c.obey()
		}
	}
}

// obey starts what a client has chosen, if the gate agrees.
func (c *Character) obey() {
	for press := range wire.MaxPresses {
		i := c.command.Activation(press)
		if i < 0 || i >= len(c.rules.Abilities.All) {
			continue
		}
		a := &c.rules.Abilities.All[i]
		v := verdict{reason: ability.NotGranted}
		if c.buttons(a) != 0 {
			v = c.gate(a, true)
		} else if c.substitute(press) {
			continue
		}
		if v.reason != 0 {
			c.refuse(a, c.generation(press), v)
			continue
		}
		c.activate(a, c.generation(press), v, ability.Event{})
	}
}

// substitute takes a press of an ability that the server has since replaced in its slot.
// It starts what is in the slot now, if that is ready. It reports whether that leaves nothing
// to refuse, as when the trigger is only held.
func (c *Character) substitute(press int) (meant bool) {
	for slot, button := range c.rules.SlotButtons.All {
		if (c.input.Pressed|c.input.Held)&button == 0 {
			continue
		}
		if a := c.inSlot(slot); a != nil && asks(a, button, c.input.Pressed, c.input.Held) && !c.names(a) {
			if v := c.gate(a, false); v.reason == 0 {
				c.activate(a, c.generation(press), v, ability.Event{})
				return true
			}
		}
		meant = meant || c.input.Pressed&button == 0
	}
	return meant
}

// names reports whether the command starts an ability by one of its presses.
func (c *Character) names(a *rules.Ability) bool {
	for press := range wire.MaxPresses {
		if c.command.Activation(press) == a.Index {
			return true
		}
	}
	return false
}

func asks(a *rules.Ability, buttons, pressed, held ability.Button) bool {
	return pressed&buttons != 0 || a.Repeat && held&buttons != 0
}

// choose starts what the buttons ask for, with no tolerance, and writes it
// into the command. What it refuses is never sent.
func (c *Character) choose() {
	c.command[wire.CmdActivations], c.command[wire.CmdActivationsHigh] = 0, 0
	pressed, held := c.input.Pressed&^c.branching, c.input.Held&^c.branching
	if pressed|held == 0 {
		return
	}
	press, unbound, had, combo := 0, pressed, c.had(), c.comboAbility()
	if chain, _ := c.link(); chain != nil {
		unbound &^= chain.Buttons
	}
	for i := range had.Below(len(c.rules.Abilities.All)) {
		a := &c.rules.Abilities.All[i]
		buttons := c.buttons(a)
		if unbound &^= buttons; !asks(a, buttons, pressed, held) {
			continue
		}
		v := c.gate(a, false)
		if v.reason == 0 && press == wire.MaxPresses {
			v.reason = ability.Busy
		}
		switch {
		case v.reason == 0:
			c.command.Activate(press, i)
			c.activate(a, c.generation(press), v, ability.Event{})
			press++
		// A combo's own button is pressed all through it, and its gauge says that it is busy.
		case pressed&buttons != 0 && a != combo && !c.w.core.Server:
			c.refuse(a, 0, v)
		}
	}
	if !c.w.core.Server {
		c.refuseUnbound(unbound)
	}
}

// refuseUnbound answers each button that starts nothing, in the name of the first
// ability that it would start if that were granted.
func (c *Character) refuseUnbound(buttons ability.Button) {
	for i := 0; i < len(c.rules.Abilities.All) && buttons != 0; i++ {
		if a := &c.rules.Abilities.All[i]; a.Button&buttons != 0 {
			buttons &^= a.Button
			c.refuse(a, 0, verdict{reason: ability.NotGranted})
		}
	}
}

func (c *Character) refuse(a *rules.Ability, g components.Generation, v verdict) {
	c.w.core.Refusals[v.reason]++
	c.w.emit(wire.Event{
		Kind: wire.EventRefusal, Source: c.id, Generation: g, Code: uint16(a.Index), Index: uint32(v.reason), Name: v.over,
	}, c.source().player)
}
