package abilities

import (
	"math/bits"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Press is an ability that a command asks for.
type Press struct {
	ability *rules.Ability
	// number is its place among a client's choices. quiet is true if no refusal is to be told.
	number          int
	tolerant, quiet bool
	// unbound is true for a button that has no ability, though its ability may be in a slot.
	unbound bool
}

// Name returns the ability's, or "" for the zero Press.
func (p Press) Name() string {
	if p.ability == nil {
		return ""
	}
	return p.ability.Name
}

// Presses visits those of the command.
func (m *Machine) Presses(yield func(Press) bool) {
	if m.choosing {
		m.byButtons(yield)
		return
	}
	for number := range wire.MaxPresses {
		i := m.command.Activation(number)
		if i < 0 || i >= len(m.rules.Abilities.All) {
			continue
		}
		p := Press{ability: &m.rules.Abilities.All[i], number: number, tolerant: true}
		if m.buttons(p.ability) == 0 {
			if other, meant := m.substitute(); other != nil {
				p = Press{ability: other, number: number}
			} else if meant {
				continue
			}
		}
		if !yield(p) {
			return
		}
	}
}

// judge is the gate, for a press. It also returns the number under which the press would start.
func (m *Machine) judge(p Press) (v verdict, number int) {
	if number = p.number; m.choosing {
		number = bits.OnesCount8(m.started)
	}
	if p.ability == nil || p.unbound || m.buttons(p.ability) == 0 {
		return verdict{reason: ability.NotGranted}, number
	}
	if v = m.gate(p.ability, p.tolerant); v.reason == 0 && (number == wire.MaxPresses || m.started&(1<<number) != 0) {
		v.reason = ability.Busy
	}
	return v, number
}

// Start starts a press if the gate agrees. Where the buttons choose, it writes that into the command.
func (m *Machine) Start(p Press) ability.Reason {
	v, number := m.judge(p)
	if v.reason == 0 {
		if m.started |= 1 << number; m.choosing {
			m.command.Activate(number, p.ability.Index)
		}
		m.activate(p.ability, m.Generation(number), v, ability.Event{})
	}
	return v.reason
}

// Refuse tells the player of a press that did not start.
func (m *Machine) Refuse(p Press, reason ability.Reason) {
	if p.quiet || p.ability == nil {
		return
	}
	if reason == 0 || reason > ability.Busy {
		m.match.Caller.Mistake("it refused %q with the reason %d, and there is no such reason", p.ability.Name, reason)
		return
	}
	v, number := m.judge(p)
	if v.reason != reason {
		v = verdict{reason: reason}
	}
	var g components.Generation // none, for what is never sent
	if !m.choosing {
		g = m.Generation(number)
	}
	m.refuse(p.ability, g, v)
}

// substitute takes a press of an ability that the server has since replaced in its slot.
// It returns what is in the slot now, if that is ready. Otherwise meant is true if there is
// nothing to refuse, as when the trigger is only held.
func (m *Machine) substitute() (other *rules.Ability, meant bool) {
	for slot, button := range m.rules.SlotButtons.All {
		if (m.input.Pressed|m.input.Held)&button == 0 {
			continue
		}
		if a := m.inSlot(slot); a != nil && asks(a, button, m.input.Pressed, m.input.Held) && !m.names(a) && m.gate(a, false).reason == 0 {
			return a, true
		}
		meant = meant || m.input.Pressed&button == 0
	}
	return nil, meant
}

// names reports whether the command starts an ability by one of its presses.
func (m *Machine) names(a *rules.Ability) bool {
	for press := range wire.MaxPresses {
		if m.command.Activation(press) == a.Index {
			return true
		}
	}
	return false
}

func asks(a *rules.Ability, buttons, pressed, held ability.Button) bool {
	return pressed&buttons != 0 || a.Repeat && held&buttons != 0
}

// byButtons visits what the buttons ask for, which is judged with no tolerance.
func (m *Machine) byButtons(yield func(Press) bool) {
	pressed, held := m.input.Pressed&^m.branching, m.input.Held&^m.branching
	if pressed|held == 0 {
		return
	}
	all, unbound, had, combo := m.rules.Abilities.All, pressed, m.reachable(pressed|held), m.ComboAbility()
	if chain, _ := m.Link(); chain != nil {
		unbound &^= chain.Buttons
	}
	for i := range had.Below(len(all)) {
		a := &all[i]
		buttons := m.buttons(a)
		// A combo's own button is pressed all through it, and its gauge says that it is busy.
		p := Press{ability: a, quiet: pressed&buttons == 0 || a == combo || m.match.Server}
		if unbound &^= buttons; asks(a, buttons, pressed, held) && !yield(p) {
			return
		}
	}
	// A button that starts nothing stands for the first ability that it would start if that were granted.
	for i := 0; i < len(all) && unbound != 0 && !m.match.Server; i++ {
		if a := &all[i]; a.Button&unbound != 0 {
			if unbound &^= a.Button; !yield(Press{ability: a, unbound: true}) {
				return
			}
		}
	}
}

func (m *Machine) refuse(a *rules.Ability, g components.Generation, v verdict) {
	m.match.Counters.Refusals[v.reason]++
	m.host.Refuse(a, g, v.reason, v.over)
}
