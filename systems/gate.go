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
	r := c.rules
	if !c.usable(a) || a.Combo != nil && c.kind.Chains[a.Index] == nil {
		return verdict{reason: ability.NotGranted}
	}
	if c.life.Dead && (!a.Instant || !c.trading()) {
		return verdict{reason: ability.Blocked, over: ability.Dead}
	}
	var v verdict
	var tags rules.TagSet
	tags.Load(c.tags, c.overflow)
	busy, free := false, a.Instant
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
	if tag := tags.First(a.Blocking, true); tag >= 0 {
		return verdict{reason: ability.Blocked, over: r.Tags.Names[tag]}
	}
	if tag := tags.First(a.Required, false); tag >= 0 {
		return verdict{reason: ability.MissingTag, over: r.Tags.Names[tag]}
	}
	var ok bool
	if v.debt, ok = c.ready(a, tolerant); !ok {
		return verdict{reason: ability.OnCooldown}
	}
	if unpaid := c.payable(a); unpaid.reason != 0 {
		return unpaid
	}
	if busy || !free {
		return verdict{reason: ability.Busy}
	}
	return v
}

// trading reports whether a dead character's command was made before its
// player could have known.
func (c *Character) trading() bool {
	r := c.rules
	return c.sight != nil && history.Since(c.clock.Command, c.life.DiedCommand) <= r.TradeTicks && r.TradeTicks > 0 &&
		history.Since(r.TickOf(c.view.Newest), c.life.DiedTick) < 0
}

// payable decides whether an ability can take its cost, and start its cooldown.
func (c *Character) payable(a *rules.Ability) verdict {
	for _, cost := range a.Costs {
		if !c.affords(cost) {
			return verdict{reason: ability.CannotAfford, over: c.rules.Attributes.Names[cost.Attribute]}
		}
	}
	if c.crowded(a) {
		return verdict{reason: ability.Busy}
	}
	return verdict{}
}
