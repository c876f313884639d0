package abilities

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// An action is the game's code, which may end any activation or move the
// components. So nothing here keeps a pointer to a slot across one.

// Casting returns the newest running ability that is not a combo.
func (m *Machine) Casting() (cast ability.Cast, ok bool) {
	for slot := range m.rules.Slots {
		a, act := m.runningIn(slot), &m.Abilities.Running[slot]
		if a == nil || a.Combo != nil || ok && int32(act.Generation-cast.Generation) < 0 {
			continue
		}
		elapsed, length := int(m.clock.Command-act.Started), a.CastTicks
		if act.Committed {
			length = a.ChannelTicks
		}
		cast, ok = ability.Cast{Ability: a.Name, Generation: act.Generation, Channelling: act.Committed, Elapsed: m.rules.Duration(elapsed), Progress: 1}, true
		if elapsed < length {
			cast.Progress = float32(elapsed) / float32(length)
		}
	}
	return cast, ok
}

// Interrupt ends an activation without completing it. It does nothing, and
// returns false, if that activation has already ended.
func (m *Machine) Interrupt(g components.Generation) bool {
	slot := m.slotOf(g)
	if slot >= 0 {
		m.end(slot, true)
	}
	return slot >= 0
}

// Emit completes the running abilities that await an event, then starts those that it triggers.
func (m *Machine) Emit(e ability.Event) {
	r := m.rules
	if !r.Listens || m.gone() {
		return
	}
	for slot := range r.Slots {
		a, act := m.runningIn(slot), &m.Abilities.Running[slot]
		if a != nil && !act.Committed && rules.Matches(e.Tag, a.Await) && int(m.clock.Command-act.Started) >= a.CastTicks {
			act.Entity, act.Amount, act.Point = e.Entity, e.Amount, e.Point
			m.complete(slot, a, e.Tag)
		}
	}
	had := Had(r, m.Abilities).And(&r.Triggered)
	for i := range had.Below(len(r.Abilities.All)) {
		a, slot := &r.Abilities.All[i], wire.MaxPresses+int(m.clock.Triggered)
		if !rules.Matches(e.Tag, a.Trigger) {
			continue
		}
		switch v := m.gate(a, false); {
		case v.reason != 0:
		case slot+1 >= GenerationSlots:
			m.match.Caller.Mistake("its events started %d abilities in one command, which is the limit, so %q did not start", m.clock.Triggered, a.Name)
		default:
			m.clock.Triggered++
			m.activate(a, m.Generation(slot), v, e)
		}
	}
}

// runningIn returns the ability in a slot, or nil.
func (m *Machine) runningIn(slot int) *rules.Ability {
	// On a client the index comes from the server.
	act := &m.Abilities.Running[slot]
	if i := int(act.Ability); act.Generation != 0 && i < len(m.rules.Abilities.All) {
		return &m.rules.Abilities.All[i]
	}
	return nil
}

// activate starts an ability that the gate has passed.
func (m *Machine) activate(a *rules.Ability, g components.Generation, v verdict, e ability.Event) {
	m.match.Counters.Activations++
	in := m.input
	act := components.Activation{
		Generation: g, Ability: uint16(a.Index), Started: m.clock.Command, Debt: v.debt,
		Forward: in.Forward, Strafe: in.Strafe, Yaw: in.Yaw, Pitch: in.Pitch, Target: in.Target,
		Axes: [components.MaxAxes]int32(m.command[wire.CmdAxes:]), Entity: e.Entity, Amount: e.Amount, Point: e.Point,
	}
	free := 0
	for slot := m.rules.Slots - 1; slot >= 0; slot-- {
		if v.ends&(1<<slot) != 0 {
			m.end(slot, true)
		}
		if m.runningIn(slot) == nil {
			free = slot
		}
	}
	if montage := m.kind.Montages[a.Index]; montage >= 0 && a.Combo == nil && !m.life.Dead {
		m.kind.Rig.Play(&m.animation.State, montage, 0)
	}
	if a.Instant {
		m.pay(a, &act)
		m.host.Run(a.Start, a, act, e.Tag)
		act.Pulses++
		m.finish(a, act, e.Tag)
		return
	}
	m.Abilities.Running[free] = act
	m.derive()
	m.host.Run(a.Start, a, act, e.Tag)
	switch {
	case m.Abilities.Running[free].Generation != g:
	case a.Combo != nil:
		m.pay(a, &m.Abilities.Running[free])
		*m.Combo = components.Combo{Generation: g}
		m.beginStep(free, a, 0)
	default:
		m.advance(free)
	}
}

func (m *Machine) pay(a *rules.Ability, act *components.Activation) {
	for _, cost := range a.Costs {
		m.Add(cost.Attribute, -cost.Value)
	}
	m.startCooldown(a, act)
	if act.Committed = true; a.Timer >= 0 || len(a.Costs) > 0 {
		m.notePaid(a, act.Generation)
	}
}

// complete pays for an ability, then does it or begins its channel.
func (m *Machine) complete(slot int, a *rules.Ability, eventTag string) {
	if v := m.payable(a); v.reason != 0 {
		if m.match.Server { // a client may learn of it only by a correction
			m.refuse(a, m.Abilities.Running[slot].Generation, v)
		}
		m.end(slot, true)
		return
	}
	m.pay(a, &m.Abilities.Running[slot])
	if a.Channel > 0 {
		m.Abilities.Running[slot].Started = m.clock.Command
		return
	}
	act := m.Abilities.Running[slot]
	act.Pulses++
	m.vacate(slot, false)
	m.derive()
	m.finish(a, act, eventTag)
}

func (m *Machine) finish(a *rules.Ability, act components.Activation, eventTag string) {
	m.host.Run(a.Do, a, act, eventTag)
	m.host.Completed(a, act.Generation, act.Target)
}

func (m *Machine) end(slot int, interrupted bool) {
	if act := &m.Abilities.Running[slot]; !interrupted {
		m.host.Completed(m.runningIn(slot), act.Generation, act.Target)
	}
	m.vacate(slot, interrupted)
	m.derive()
}

// vacate frees a slot, and leaves it to the caller to derive.
func (m *Machine) vacate(slot int, interrupted bool) {
	a := m.runningIn(slot)
	if a == nil {
		return
	}
	m.Abilities.Running[slot] = components.Activation{}
	if a.Combo != nil {
		*m.Combo = components.Combo{}
	}
	if (interrupted || a.Combo != nil) && m.playing(a) {
		m.kind.Rig.Stop(&m.animation.State)
	} else if m.sustains(a) && a.Sustain.Loop {
		m.kind.NextSection(&m.animation.State)
	}
}

func (m *Machine) playing(a *rules.Ability) bool {
	montage := m.kind.Montages[a.Index]
	return montage >= 0 && int(m.animation.State.Montage) == montage+1
}

// Running visits the name and the generation of each activation.
func (m *Machine) Running(yield func(string, components.Generation) bool) {
	for slot := range m.rules.Slots {
		if a := m.runningIn(slot); a != nil && !yield(a.Name, m.Abilities.Running[slot].Generation) {
			return
		}
	}
}

// slotOf returns that of an activation, or -1 once it has ended.
func (m *Machine) slotOf(g components.Generation) int {
	for slot := range m.rules.Slots {
		if g != 0 && m.Abilities.Running[slot].Generation == g {
			return slot
		}
	}
	return -1
}

// Advance moves an activation on by one command.
func (m *Machine) Advance(g components.Generation) {
	if slot := m.slotOf(g); slot >= 0 {
		m.advance(slot)
	}
}

func (m *Machine) advance(slot int) {
	a := m.runningIn(slot)
	if a == nil {
		return
	}
	act := &m.Abilities.Running[slot]
	elapsed := int(m.clock.Command - act.Started)
	// A button that is pressed again has been let go, however briefly.
	released := a.Hold && (m.input.Held&m.buttons(a) == 0 || elapsed > 0 && m.input.Pressed&m.buttons(a) != 0)
	switch {
	case a.Combo != nil:
		m.advanceCombo(slot, a)
	case a.Hold && m.command[wire.CmdNeutral] != 0, released && (act.Committed || elapsed < a.CastTicks):
		m.end(slot, true)
	case act.Committed:
		m.advanceChannel(slot, a, elapsed)
	case elapsed < a.CastTicks:
	case a.Await == "" && (!a.Hold || released || a.Channel > 0):
		m.complete(slot, a, a.Trigger)
	case a.Timeout > 0 && elapsed >= a.TimeoutTicks:
		m.end(slot, true)
	}
}

func (m *Machine) advanceChannel(slot int, a *rules.Ability, elapsed int) {
	g := m.Abilities.Running[slot].Generation
	due := m.periods(uint32(elapsed), a.PulseTime) - m.periods(uint32(max(elapsed-1, 0)), a.PulseTime)
	for ; due > 0 && m.Abilities.Running[slot].Generation == g; due-- {
		m.Abilities.Running[slot].Pulses++
		m.host.Run(a.Do, a, m.Abilities.Running[slot], a.Trigger)
	}
	if elapsed >= a.ChannelTicks && m.Abilities.Running[slot].Generation == g {
		m.end(slot, false)
	}
}
