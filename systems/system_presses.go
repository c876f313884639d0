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
	for slot := range wire.MaxPresses {
		i := int(uint8(c.command[wire.CmdActivations]>>(8*slot))) - 1
		if i < 0 || i >= len(c.w.rules.Abilities.All) {
			continue
		}
		a := &c.w.rules.Abilities.All[i]
		v := c.gate(a, true)
		if a.Button == 0 {
			v = verdict{reason: ability.NotGranted}
		}
		if v.reason != 0 {
			c.refuse(a, c.generation(slot), v)
			continue
		}
		c.activate(a, c.generation(slot), v, ability.Event{})
	}
}

// choose starts what the buttons ask for, with no tolerance, and writes it
// into the command. What it refuses is never sent.
func (c *Character) choose() {
	c.command[wire.CmdActivations] = 0
	pressed, held := c.input.Pressed, c.input.Held
	if chain, _ := c.link(); chain != nil {
		pressed, held = pressed&^chain.Buttons, held&^chain.Buttons
	}
	slot := 0
	for i := range c.w.rules.Abilities.All {
		a := &c.w.rules.Abilities.All[i]
		fresh := pressed&a.Button != 0
		if !fresh && (!a.Repeat || held&a.Button == 0) {
			continue
		}
		v := c.gate(a, false)
		if v.reason == 0 && slot == wire.MaxPresses {
			v.reason = ability.Busy
		}
		switch {
		case v.reason == 0:
			c.command[wire.CmdActivations] |= int32(i+1) << (8 * slot)
			c.activate(a, c.generation(slot), v, ability.Event{})
			slot++
		case fresh && !c.w.core.Server && (v.reason != ability.NotGranted || !c.bound(a.Button)):
			c.refuse(a, 0, v)
		}
	}
}

// bound reports whether any granted ability uses a button, as when a game
// swaps weapons by granting one of several.
func (c *Character) bound(b ability.Button) bool {
	for i := range c.w.rules.Abilities.All {
		if c.w.rules.Abilities.All[i].Button&b != 0 && c.abilities.Granted&(1<<i) != 0 {
			return true
		}
	}
	return false
}

func (c *Character) refuse(a *rules.Ability, g components.Generation, v verdict) {
	c.w.core.Refusals[v.reason]++
	c.w.emit(wire.Event{
		Kind: wire.EventRefusal, Source: c.id, Generation: g, Code: uint16(a.Index), Index: uint16(v.reason), Name: v.over,
	}, c.source().player)
}
