package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// A generation is a command's number, then four bits that count from one: the
// command's presses first, then the abilities that events start.
const generationSlots = 16

func (c *Character) generation(slot int) components.Generation {
	return components.Generation(c.clock.Command*generationSlots + uint32(slot) + 1)
}

// Grant lets the character use an ability, until it is revoked.
func (c *Character) Grant(ability string) { c.abilities.Granted |= 1 << c.named(ability).Index }

// Revoke takes an ability away, and interrupts it if it is running.
func (c *Character) Revoke(ability string) {
	a := c.named(ability)
	c.abilities.Granted &^= 1 << a.Index
	for slot := range c.w.rules.Slots {
		if c.runningIn(slot) == a {
			c.end(slot, true)
		}
	}
}

// Refusal returns why a press of an ability would be refused now, or zero.
func (c *Character) Refusal(name string) ability.Reason { return c.gate(c.named(name), false).reason }

// runAbilities is the ability stage. What ends on a command ends before that
// command's presses are tried.
func (c *Character) runAbilities() {
	c.advanceEffects()
	for slot := range c.w.rules.Slots {
		c.advanceActivation(slot)
	}
	if c.choosing {
		c.choose()
		return
	}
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
	}, c.identity.Player)
}

// verdict is the gate's answer.
type verdict struct {
	reason ability.Reason
	over   string // the tag or attribute at fault
	debt   anim.Time
	ends   uint8 // bit i: the activation in slot i makes way
}

// gate decides whether an ability may start. It changes nothing, which is why
// a refusal leaves nothing to undo.
func (c *Character) gate(a *rules.Ability, tolerant bool) verdict {
	r := c.w.rules
	if c.abilities.Granted&(1<<a.Index) == 0 || a.Combo != nil && c.kind.Chains[a.Index] == nil {
		return verdict{reason: ability.NotGranted}
	}
	if c.life.Dead && (!a.Instant || !c.trading()) {
		return verdict{reason: ability.Blocked, over: ability.Dead}
	}
	var v verdict
	tags, busy, free := rules.TagSet(c.tags.Bits), false, a.Instant
	for slot := range r.Slots {
		switch running := c.runningIn(slot); {
		case running == nil:
			free = true
		case running.Combo != nil && c.comboYieldsTo(a):
			v.ends, tags, free = v.ends|1<<slot, c.tagsWithout(slot), true
		case running.Owned.Any(a.Cancelled):
			v.ends, free = v.ends|1<<slot, true
		case running == a, running.Combo != nil && a.Combo != nil:
			busy = true
		}
	}
	if tags.Any(a.Blocking) {
		return verdict{reason: ability.Blocked, over: r.Tags.Names[tags.And(a.Blocking).First()]}
	}
	if missing := a.Required.Without(tags); missing != (rules.TagSet{}) {
		return verdict{reason: ability.MissingTag, over: r.Tags.Names[missing.First()]}
	}
	var ok bool
	if v.debt, ok = c.ready(a, tolerant); !ok {
		return verdict{reason: ability.OnCooldown}
	}
	if short := c.shortOf(a); short >= 0 {
		return verdict{reason: ability.CannotAfford, over: r.Attributes.Names[short]}
	}
	if busy || !free {
		return verdict{reason: ability.Busy}
	}
	return v
}

// trading reports whether a dead character's command was made before its
// player could have known.
func (c *Character) trading() bool {
	r := c.w.rules
	return c.sight != nil && history.Since(c.clock.Command, c.life.DiedCommand) <= r.TradeTicks && r.TradeTicks > 0 &&
		history.Since(r.TickOf(c.view.Newest), c.life.DiedTick) < 0
}

// shortOf returns an attribute that cannot cover an ability's cost, or -1.
func (c *Character) shortOf(a *rules.Ability) int {
	for _, cost := range a.Costs {
		if c.value(cost.Attribute)-cost.Value < c.w.rules.Attributes.All[cost.Attribute].Min {
			return cost.Attribute
		}
	}
	return -1
}
