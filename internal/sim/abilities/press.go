package abilities

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Obey starts what a client has chosen, if the gate agrees.
func (m *Machine) Obey() {
	for press := range wire.MaxPresses {
		i := m.command.Activation(press)
		if i < 0 || i >= len(m.rules.Abilities.All) {
			continue
		}
		a := &m.rules.Abilities.All[i]
		v := verdict{reason: ability.NotGranted}
		if m.buttons(a) != 0 {
			v = m.gate(a, true)
		} else if m.substitute(press) {
			continue
		}
		if v.reason != 0 {
			m.refuse(a, m.Generation(press), v)
			continue
		}
		m.activate(a, m.Generation(press), v, ability.Event{})
	}
}

// substitute takes a press of an ability that the server has since replaced in its slot.
// It starts what is in the slot now, if that is ready. It reports whether that leaves nothing
// to refuse, as when the trigger is only held.
func (m *Machine) substitute(press int) (meant bool) {
	for slot, button := range m.rules.SlotButtons.All {
		if (m.input.Pressed|m.input.Held)&button == 0 {
			continue
		}
		if a := m.inSlot(slot); a != nil && asks(a, button, m.input.Pressed, m.input.Held) && !m.names(a) {
			if v := m.gate(a, false); v.reason == 0 {
				m.activate(a, m.Generation(press), v, ability.Event{})
				return true
			}
		}
		meant = meant || m.input.Pressed&button == 0
	}
	return meant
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

// Choose starts what the buttons ask for, with no tolerance, and writes it
// into the command. What it refuses is never sent.
func (m *Machine) Choose() {
	m.command[wire.CmdActivations], m.command[wire.CmdActivationsHigh] = 0, 0
	pressed, held := m.input.Pressed&^m.branching, m.input.Held&^m.branching
	if pressed|held == 0 {
		return
	}
	press, unbound, had, combo := 0, pressed, m.had(), m.ComboAbility()
	if chain, _ := m.Link(); chain != nil {
		unbound &^= chain.Buttons
	}
	for i := range had.Below(len(m.rules.Abilities.All)) {
		a := &m.rules.Abilities.All[i]
		buttons := m.buttons(a)
		if unbound &^= buttons; !asks(a, buttons, pressed, held) {
			continue
		}
		v := m.gate(a, false)
		if v.reason == 0 && press == wire.MaxPresses {
			v.reason = ability.Busy
		}
		switch {
		case v.reason == 0:
			m.command.Activate(press, i)
			m.activate(a, m.Generation(press), v, ability.Event{})
			press++
		// A combo's own button is pressed all through it, and its gauge says that it is busy.
		case pressed&buttons != 0 && a != combo && !m.match.Server:
			m.refuse(a, 0, v)
		}
	}
	if !m.match.Server {
		m.refuseUnbound(unbound)
	}
}

// refuseUnbound answers each button that starts nothing, in the name of the first
// ability that it would start if that were granted.
func (m *Machine) refuseUnbound(buttons ability.Button) {
	for i := 0; i < len(m.rules.Abilities.All) && buttons != 0; i++ {
		if a := &m.rules.Abilities.All[i]; a.Button&buttons != 0 {
			buttons &^= a.Button
			m.refuse(a, 0, verdict{reason: ability.NotGranted})
		}
	}
}

func (m *Machine) refuse(a *rules.Ability, g components.Generation, v verdict) {
	m.match.Counters.Refusals[v.reason]++
	m.host.Refuse(a, g, v.reason, v.over)
}
