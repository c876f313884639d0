package abilities

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Cooldown returns the state of an ability's cooldown.
func (m *Machine) Cooldown(name string) ability.Gauge {
	i := m.named(name).Timer
	if i < 0 {
		return ability.Gauge{Charges: 1, Rate: 1}
	}
	def, at := m.rules.Timers[i], m.timerSlots().find(i)
	g := ability.Gauge{Charges: def.Charges, Rate: m.Modifiers.Products[def.Rate]}
	if at < 0 {
		return g
	}
	t := m.cooldowns.Timers[at]
	g.Generation = t.Generation
	if spent := min(m.spent(at), int64(def.Charges)); spent > 0 {
		span := max(int64(t.Span), 1)
		left := m.left(at) - (spent-1)*span
		g.Charges -= int(spent)
		g.Remaining, g.Fraction = anim.Time(left).Duration(), min(float32(left)/float32(span), 1)
	}
	return g
}

// ReduceCooldown takes time off an ability's running cooldown.
func (m *Machine) ReduceCooldown(ability string, by time.Duration) {
	m.reduce(m.timerOf(m.named(ability)), anim.TimeOf(max(by, 0)))
}

// ResetCooldown gives back all of an ability's charges.
func (m *Machine) ResetCooldown(ability string) { m.reduce(m.timerOf(m.named(ability)), 1<<31-1) }

// IgnoreCooldowns is a debug switch under which the character starts none.
func (m *Machine) IgnoreCooldowns(ignore bool) {
	if m.cooldowns.Ignored = ignore; ignore {
		clear(m.cooldowns.Timers)
	}
}

// Refund gives back the cost and the charge that an activation paid. It does
// nothing, and returns false, the second time, and once a newer activation has
// paid for the same ability or started the same cooldown.
func (m *Machine) Refund(g components.Generation) bool {
	paid := m.paidSlots()
	at := slices.Index(m.Abilities.Paid[:paid.len()], g)
	if g == 0 || at < 0 {
		return false
	}
	a := &m.rules.Abilities.All[paid.holder(at)]
	timer := m.timerOf(a)
	if a.Timer >= 0 && !m.cooldowns.Ignored && (timer < 0 || m.cooldowns.Timers[timer].Generation != g) {
		return false
	}
	m.Abilities.Paid[at] = 0
	for _, cost := range a.Costs {
		m.repay(cost)
	}
	if timer >= 0 {
		m.returnCharge(timer)
	}
	return true
}

// notePaid lets an activation be refunded. With no slot left, the oldest no longer can be.
func (m *Machine) notePaid(a *rules.Ability, g components.Generation) {
	paid := m.paidSlots()
	at := paid.find(a.Index)
	if at < 0 {
		at = paid.len()
	}
	if at == len(m.Abilities.Paid) {
		all := m.Abilities.Paid[:at]
		at = slices.Index(all, slices.MaxFunc(all, func(a, b components.Generation) int { return cmp.Compare(g-a, g-b) }))
	}
	paid.take(at, a.Index)
	m.Abilities.Paid[at] = g
}

// From here on, a timer is a slot in components.Cooldowns.

// timerOf returns an ability's timer, or -1 if it has none running.
func (m *Machine) timerOf(a *rules.Ability) int { return m.timerSlots().find(a.Timer) }

func (m *Machine) timerAt(timer int) *rules.Timer {
	return &m.rules.Timers[m.timerSlots().holder(timer)]
}

// roomFor returns the slot that one of the game's timers has or would take, or -1.
func (m *Machine) roomFor(i int) int {
	timers := m.timerSlots()
	if at := timers.find(i); at >= 0 {
		return at
	}
	if at := timers.len(); at < len(m.cooldowns.Timers) {
		return at
	}
	for at := range len(m.cooldowns.Timers) {
		if m.left(at) <= 0 {
			return at
		}
	}
	return -1
}

// claimTimer takes the slot that roomFor has found.
func (m *Machine) claimTimer(i int) int {
	at := m.roomFor(i)
	if m.timerSlots().take(at, i) {
		m.cooldowns.Timers[at] = components.Cooldown{}
	}
	return at
}

// crowded reports whether too many other cooldowns are running for an ability to start its own.
func (m *Machine) crowded(a *rules.Ability) bool { return a.Timer >= 0 && m.roomFor(a.Timer) < 0 }

func (m *Machine) named(ability string) *rules.Ability {
	return &m.rules.Abilities.All[m.rules.Abilities.Must(ability)]
}

// progress returns how far a timer runs in some time, at its present rate.
func (m *Machine) progress(timer int, elapsed int64) int64 {
	rate := wire.Quantise(m.Modifiers.Products[m.timerAt(timer).Rate] * modifierUnits)
	return min(elapsed, 1<<36) * int64(rate) / modifierUnits
}

// left returns the time on a timer now. It goes below zero, to tell how long
// ago the timer ran out.
func (m *Machine) left(timer int) int64 {
	t := &m.cooldowns.Timers[timer]
	return int64(t.Left) - m.progress(timer, int64(m.clock.Command-t.At)*int64(m.rules.Tick))
}

// spent returns how many charges are out now.
func (m *Machine) spent(timer int) int64 {
	t := &m.cooldowns.Timers[timer]
	span := max(int64(t.Span), 1)
	return min((max(m.left(timer), 0)+span-1)/span, int64(t.Spent))
}

// returnCharge gives back the one that was spent last.
func (m *Machine) returnCharge(timer int) {
	t, spent := &m.cooldowns.Timers[timer], m.spent(timer)
	if spent > 1 {
		m.reduce(timer, t.Span)
		t.Spent = uint16(spent - 1)
	} else {
		m.reduce(timer, t.Left)
	}
}

// bank writes down the progress made at the present rate, before it changes.
func (m *Machine) bank(timer int) { m.reduce(timer, 0) }

func (m *Machine) reduce(timer int, by anim.Time) {
	if timer >= 0 && m.cooldowns.Timers[timer].Left > 0 {
		t := &m.cooldowns.Timers[timer]
		t.Left, t.At = anim.Time(max(m.left(timer)-int64(by), 0)), m.clock.Command
	}
}

// ready reports whether a cooldown allows a press, and what the press owes to
// the next cooldown: the time by which it was early, or less than zero for the
// part of a tick by which it was late, which keeps a held button's rate exact.
func (m *Machine) ready(a *rules.Ability, tolerant bool) (debt anim.Time, ok bool) {
	timer := m.timerOf(a)
	if timer < 0 {
		return 0, true
	}
	t, charges := m.cooldowns.Timers[timer], int64(m.rules.Timers[a.Timer].Charges)
	if charges > 1 && m.spent(timer) < charges {
		return 0, true
	}
	early := m.left(timer) - (charges-1)*int64(t.Span)
	if early > 0 && (!tolerant || early > min(m.progress(timer, int64(m.rules.Tolerance)), int64(t.Span)/10)) {
		return 0, false
	}
	// With several charges the debt is still on the timer when the next is added.
	if charges > 1 || early <= -m.progress(timer, int64(m.rules.Tick)) {
		return 0, true
	}
	return anim.Time(early), true
}

func (m *Machine) startCooldown(a *rules.Ability, act *components.Activation) {
	if a.Timer < 0 || m.cooldowns.Ignored {
		return
	}
	span := int64(a.CooldownTime)
	if m.rules.Timers[a.Timer].Rate == rules.CooldownRateModifier {
		const units = AttributeUnits
		span -= int64(wire.Quantise(m.Value(rules.CooldownFlat)*units)) * int64(anim.Second/units)
		kept := 100*units - int64(wire.Quantise(m.Value(rules.CooldownPercent)*units))
		span = min(max(span, 0)*max(kept, 0)/(100*units), 1<<31-1)
	}
	timer := m.claimTimer(a.Timer)
	t, spent := &m.cooldowns.Timers[timer], m.spent(timer)
	left := min(max(m.left(timer), int64(act.Debt))+span, 1<<31-1)
	if spent > 0 {
		if span == 0 {
			return // the charge is back at once
		}
		// The next charge keeps its time. Those that wait behind it share theirs evenly.
		span = ((spent-1)*int64(t.Span) + span) / spent
	}
	*t = components.Cooldown{
		Left: anim.Time(left), At: m.clock.Command, Generation: act.Generation, Span: anim.Time(span), Spent: uint16(spent + 1),
	}
}

// KeptCooldown is one that a player brings to its next character.
type KeptCooldown struct {
	timer int
	components.Cooldown
}

// KeepCooldowns appends those that survive death.
func (m *Machine) KeepCooldowns(kept []KeptCooldown) []KeptCooldown {
	timers := m.timerSlots()
	for at := range timers.len() {
		if m.timerAt(at).SurvivesDeath {
			m.bank(at)
			kept = append(kept, KeptCooldown{timers.holder(at), m.cooldowns.Timers[at]})
		}
	}
	return kept
}

// ResumeCooldowns takes over what KeepCooldowns returned for an earlier character.
func (m *Machine) ResumeCooldowns(kept []KeptCooldown) {
	for _, k := range kept {
		m.cooldowns.Timers[m.claimTimer(k.timer)] = k.Cooldown
	}
}
