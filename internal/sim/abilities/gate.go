package abilities

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// GenerationSlots is how many generations a command has. A generation is a command's number, then four bits that count from one: the
// command's presses first, then the abilities that events start.
const GenerationSlots = 16

// Generation returns the one of this command that has some number below GenerationSlots.
func (m *Machine) Generation(slot int) components.Generation {
	return components.Generation(m.clock.Command*GenerationSlots + uint32(slot) + 1)
}

// Refusal returns why a press of an ability would be refused now, or zero.
func (m *Machine) Refusal(name string) ability.Reason { return m.gate(m.named(name), false).reason }

// verdict is the gate's answer.
type verdict struct {
	reason ability.Reason
	over   string // the tag or attribute at fault
	debt   anim.Time
	ends   uint8 // bit i: the activation in slot i makes way
}

// gate decides whether an ability may start. It changes nothing, which is why
// a refusal leaves nothing to undo.
func (m *Machine) gate(a *rules.Ability, tolerant bool) verdict {
	r := m.rules
	if !m.Usable(a) || a.Combo != nil && m.kind.Chains[a.Index] == nil {
		return verdict{reason: ability.NotGranted}
	}
	if m.life.Dead && (!a.Instant || !m.host.Trading()) {
		return verdict{reason: ability.Blocked, over: ability.Dead}
	}
	var v verdict
	tags := m.TagSet()
	busy, free := false, a.Instant
	for slot := range r.Slots {
		switch running := m.runningIn(slot); {
		case running == nil:
			free = true
		case running.Combo != nil && m.comboYieldsTo(a):
			v.ends, tags, free = v.ends|1<<slot, m.tagsWithout(slot), true
		case running.Owned.Any(a.Cancelled):
			v.ends, free = v.ends|1<<slot, true
		case running == a, running.Combo != nil && a.Combo != nil:
			busy = true
		}
	}
	if tag := a.Blocking.First(tags, true); tag >= 0 {
		return verdict{reason: ability.Blocked, over: r.Tags.Names[tag]}
	}
	if tag := a.Required.First(tags, false); tag >= 0 {
		return verdict{reason: ability.MissingTag, over: r.Tags.Names[tag]}
	}
	var ok bool
	if v.debt, ok = m.ready(a, tolerant); !ok {
		return verdict{reason: ability.OnCooldown}
	}
	if unpaid := m.payable(a); unpaid.reason != 0 {
		return unpaid
	}
	if busy || !free {
		return verdict{reason: ability.Busy}
	}
	return v
}

// payable decides whether an ability can take its cost, and start its cooldown.
func (m *Machine) payable(a *rules.Ability) verdict {
	for _, cost := range a.Costs {
		if !m.affords(cost) {
			return verdict{reason: ability.CannotAfford, over: m.rules.Attributes.Names[cost.Attribute]}
		}
	}
	if m.crowded(a) {
		return verdict{reason: ability.Busy}
	}
	return verdict{}
}
