package systems

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Gauge is a cooldown as a HUD shows it.
type Gauge struct {
	// Charges is how many uses are ready. With any, the cooldown allows a press.
	Charges int
	// Remaining is the time until the next charge is back, at a rate of one,
	// and Fraction is that as a share of a whole charge.
	Remaining time.Duration
	Fraction  float32
	// Rate is how fast Remaining falls.
	Rate float32
	// Generation is the activation that last started the cooldown.
	Generation components.Generation
}

// Cooldown returns the state of an ability's cooldown.
func (c *Character) Cooldown(ability string) Gauge {
	i := c.named(ability).Timer
	if i < 0 {
		return Gauge{Charges: 1, Rate: 1}
	}
	def, at := c.rules.Timers[i], c.timerPlaces().find(i)
	g := Gauge{Charges: def.Charges, Rate: c.modifiers.Products[def.Rate]}
	if at < 0 {
		return g
	}
	t := c.cooldowns.Timers[at]
	g.Generation = t.Generation
	if spent := min(c.spent(at), int64(def.Charges)); spent > 0 {
		span := max(int64(t.Span), 1)
		left := c.left(at) - (spent-1)*span
		g.Charges -= int(spent)
		g.Remaining, g.Fraction = anim.Time(left).Duration(), min(float32(left)/float32(span), 1)
	}
	return g
}

// ReduceCooldown takes time off an ability's running cooldown.
func (c *Character) ReduceCooldown(ability string, by time.Duration) {
	c.reduce(c.timerOf(c.named(ability)), anim.TimeOf(max(by, 0)))
}

// ResetCooldown gives back all of an ability's charges.
func (c *Character) ResetCooldown(ability string) { c.reduce(c.timerOf(c.named(ability)), 1<<31-1) }

// IgnoreCooldowns is a debug switch under which the character starts none.
func (c *Character) IgnoreCooldowns(ignore bool) {
	if c.cooldowns.Ignored = ignore; ignore {
		clear(c.cooldowns.Timers[:])
	}
}

// Refund gives back the cost and the charge that an activation paid. It does
// nothing, and returns false, the second time, and once a newer activation has
// paid for the same ability or started the same cooldown.
func (c *Character) Refund(g components.Generation) bool {
	paid := c.paidPlaces()
	at := slices.Index(c.abilities.Paid[:paid.len()], g)
	if g == 0 || at < 0 {
		return false
	}
	a := &c.rules.Abilities.All[paid.holder(at)]
	timer := c.timerOf(a)
	if a.Timer >= 0 && !c.cooldowns.Ignored && (timer < 0 || c.cooldowns.Timers[timer].Generation != g) {
		return false
	}
	c.abilities.Paid[at] = 0
	for _, cost := range a.Costs {
		c.repay(cost)
	}
	if timer >= 0 {
		c.returnCharge(timer)
	}
	return true
}

// notePaid lets an activation be refunded. With no place left, the oldest no longer can be.
func (c *Character) notePaid(a *rules.Ability, g components.Generation) {
	paid := c.paidPlaces()
	at := paid.find(a.Index)
	if at < 0 {
		at = paid.len()
	}
	if paid.keys != nil && at == len(paid.keys) {
		all := c.abilities.Paid[:at]
		at = slices.Index(all, slices.MaxFunc(all, func(a, b components.Generation) int { return cmp.Compare(g-a, g-b) }))
	}
	paid.take(at, a.Index)
	c.abilities.Paid[at] = g
}

// From here on, a timer is a place in components.Cooldowns.

// timerOf returns an ability's timer, or -1 if it has none running.
func (c *Character) timerOf(a *rules.Ability) int { return c.timerPlaces().find(a.Timer) }

func (c *Character) timerAt(timer int) *rules.Timer {
	return &c.rules.Timers[c.timerPlaces().holder(timer)]
}

// roomFor returns the place that one of the game's timers has or would take, or -1.
func (c *Character) roomFor(i int) int {
	timers := c.timerPlaces()
	if at := timers.find(i); at >= 0 {
		return at
	}
	if at := timers.len(); at < rules.Keyed {
		return at
	}
	for at := range rules.Keyed {
		if c.left(at) <= 0 {
			return at
		}
	}
	return -1
}

// claimTimer takes the place that roomFor has found.
func (c *Character) claimTimer(i int) int {
	at := c.roomFor(i)
	if c.timerPlaces().take(at, i) {
		c.cooldowns.Timers[at] = components.Cooldown{}
	}
	return at
}

// crowded reports whether too many other cooldowns are running for an ability to start its own.
func (c *Character) crowded(a *rules.Ability) bool { return a.Timer >= 0 && c.roomFor(a.Timer) < 0 }

func (c *Character) named(ability string) *rules.Ability {
	return &c.rules.Abilities.All[c.rules.Abilities.Must(ability)]
}

// progress returns how far a timer runs in some time, at its present rate.
func (c *Character) progress(timer int, elapsed int64) int64 {
	rate := wire.Quantise(c.modifiers.Products[c.timerAt(timer).Rate] * modifierUnits)
	return min(elapsed, 1<<36) * int64(rate) / modifierUnits
}

// left returns the time on a timer now. It goes below zero, to tell how long
// ago the timer ran out.
func (c *Character) left(timer int) int64 {
	t := &c.cooldowns.Timers[timer]
	return int64(t.Left) - c.progress(timer, int64(c.clock.Command-t.At)*int64(c.rules.Tick))
}

// spent returns how many charges are out now.
func (c *Character) spent(timer int) int64 {
	t := &c.cooldowns.Timers[timer]
	span := max(int64(t.Span), 1)
	return min((max(c.left(timer), 0)+span-1)/span, int64(t.Spent))
}

// returnCharge gives back the one that was spent last.
func (c *Character) returnCharge(timer int) {
	t, spent := &c.cooldowns.Timers[timer], c.spent(timer)
	if spent > 1 {
		c.reduce(timer, t.Span)
		t.Spent = uint16(spent - 1)
	} else {
		c.reduce(timer, t.Left)
	}
}

// bank writes down the progress made at the present rate, before it changes.
func (c *Character) bank(timer int) { c.reduce(timer, 0) }

func (c *Character) reduce(timer int, by anim.Time) {
	if timer >= 0 && c.cooldowns.Timers[timer].Left > 0 {
		t := &c.cooldowns.Timers[timer]
		t.Left, t.At = anim.Time(max(c.left(timer)-int64(by), 0)), c.clock.Command
	}
}

// ready reports whether a cooldown allows a press, and what the press owes to
// the next cooldown: the time by which it was early, or less than zero for the
// part of a tick by which it was late, which keeps a held button's rate exact.
func (c *Character) ready(a *rules.Ability, tolerant bool) (debt anim.Time, ok bool) {
	timer := c.timerOf(a)
	if timer < 0 {
		return 0, true
	}
	t, charges := c.cooldowns.Timers[timer], int64(c.rules.Timers[a.Timer].Charges)
	if charges > 1 && c.spent(timer) < charges {
		return 0, true
	}
	early := c.left(timer) - (charges-1)*int64(t.Span)
	if early > 0 && (!tolerant || early > min(c.progress(timer, int64(c.rules.Tolerance)), int64(t.Span)/10)) {
		return 0, false
	}
	// With several charges the debt is still on the timer when the next is added.
	if charges > 1 || early <= -c.progress(timer, int64(c.rules.Tick)) {
		return 0, true
	}
	return anim.Time(early), true
}

func (c *Character) startCooldown(a *rules.Ability, act *components.Activation) {
	if a.Timer < 0 || c.cooldowns.Ignored {
		return
	}
	span := int64(a.CooldownTime)
	if c.rules.Timers[a.Timer].Rate == rules.CooldownRateModifier {
		const units = attributeUnits
		span -= int64(wire.Quantise(c.value(rules.CooldownFlat)*units)) * int64(anim.Second/units)
		kept := 100*units - int64(wire.Quantise(c.value(rules.CooldownPercent)*units))
		span = min(max(span, 0)*max(kept, 0)/(100*units), 1<<31-1)
	}
	timer := c.claimTimer(a.Timer)
	t, spent := &c.cooldowns.Timers[timer], c.spent(timer)
	left := min(max(c.left(timer), int64(act.Debt))+span, 1<<31-1)
	if spent > 0 {
		if span == 0 {
			return // the charge is back at once
		}
		// The next charge keeps its time. Those that wait behind it share theirs evenly.
		span = ((spent-1)*int64(t.Span) + span) / spent
	}
	*t = components.Cooldown{
		Left: anim.Time(left), At: c.clock.Command, Generation: act.Generation, Span: anim.Time(span), Spent: uint16(spent + 1),
	}
}
