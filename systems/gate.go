package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// A generation is a command's number, then four bits that count from one: the
// command's presses first, then the abilities that events start.
const generationSlots = 16

func (c *Character) generation(slot int) components.Generation {
	return components.Generation(c.clock.Command*generationSlots + uint32(slot) + 1)
}

// Grant lets the character use an ability, until it is revoked.
func (c *Character) Grant(ability string) {
	a := c.named(ability)
	if c.kind.Montages[a.Index] < 0 && (a.Combo != nil || a.Montage != "") {
		c.w.caller.Mistake("it granted %q to a character of kind %q, which has no Rig with that ability's montage", a.Name, c.Kind())
	}
	c.abilities.Granted |= 1 << a.Index
}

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
		if !c.affords(cost) {
			return cost.Attribute
		}
	}
	return -1
}
