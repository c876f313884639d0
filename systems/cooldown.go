package systems

import (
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
	t, def := c.cooldowns.Timers[i], c.w.rules.Timers[i]
	g := Gauge{Charges: def.Charges, Rate: c.modifiers.Products[def.Rate], Generation: t.Generation}
	if spent := min(c.spent(i), int64(def.Charges)); spent > 0 {
		span := max(int64(t.Span), 1)
		left := c.left(i) - (spent-1)*span
		g.Charges -= int(spent)
		g.Remaining, g.Fraction = anim.Time(left).Duration(), min(float32(left)/float32(span), 1)
	}
	return g
}

// ReduceCooldown takes time off an ability's running cooldown.
func (c *Character) ReduceCooldown(ability string, by time.Duration) {
	c.reduce(c.named(ability).Timer, anim.TimeOf(max(by, 0)))
}

// ResetCooldown gives back all of an ability's charges.
func (c *Character) ResetCooldown(ability string) { c.reduce(c.named(ability).Timer, 1<<31-1) }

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
	for i := range c.w.rules.Abilities.All {
		a := &c.w.rules.Abilities.All[i]
		if g == 0 || c.abilities.Paid[i] != g || a.Timer >= 0 && !c.cooldowns.Ignored && c.cooldowns.Timers[a.Timer].Generation != g {
			continue
		}
		c.abilities.Paid[i] = 0
		for _, cost := range a.Costs {
			c.repay(cost)
		}
		if a.Timer >= 0 {
			c.returnCharge(a.Timer)
		}
		return true
	}
	return false
}

func (c *Character) named(ability string) *rules.Ability {
	return &c.w.rules.Abilities.All[c.w.rules.Abilities.Must(ability)]
}

// progress returns how far a timer runs in some time, at its present rate.
func (c *Character) progress(timer int, elapsed int64) int64 {
	rate := wire.Quantise(c.modifiers.Products[c.w.rules.Timers[timer].Rate] * modifierUnits)
	return min(elapsed, 1<<36) * int64(rate) / modifierUnits
}

// left returns the time on a timer now. It goes below zero, to tell how long
// ago the timer ran out.
func (c *Character) left(timer int) int64 {
	t := &c.cooldowns.Timers[timer]
	return int64(t.Left) - c.progress(timer, int64(c.clock.Command-t.At)*int64(c.w.rules.Tick))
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
	if a.Timer < 0 {
		return 0, true
	}
	t, charges := c.cooldowns.Timers[a.Timer], int64(c.w.rules.Timers[a.Timer].Charges)
	if charges > 1 && c.spent(a.Timer) < charges {
		return 0, true
	}
	early := c.left(a.Timer) - (charges-1)*int64(t.Span)
	if early > 0 && (!tolerant || early > min(c.progress(a.Timer, int64(c.w.rules.Tolerance)), int64(t.Span)/10)) {
		return 0, false
	}
	// With several charges the debt is still on the timer when the next is added.
	if charges > 1 || early <= -c.progress(a.Timer, int64(c.w.rules.Tick)) {
		return 0, true
	}
	return anim.Time(early), true
}

func (c *Character) startCooldown(a *rules.Ability, act *components.Activation) {
	if a.Timer < 0 || c.cooldowns.Ignored {
		return
	}
	span := int64(a.CooldownTime)
	if c.w.rules.Timers[a.Timer].Rate == rules.CooldownRateModifier {
		const units = attributeUnits
		span -= int64(wire.Quantise(c.value(rules.CooldownFlat)*units)) * int64(anim.Second/units)
		kept := 100*units - int64(wire.Quantise(c.value(rules.CooldownPercent)*units))
		span = min(max(span, 0)*max(kept, 0)/(100*units), 1<<31-1)
	}
	t, spent := &c.cooldowns.Timers[a.Timer], c.spent(a.Timer)
	left := min(max(c.left(a.Timer), int64(act.Debt))+span, 1<<31-1)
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
