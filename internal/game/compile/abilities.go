package compile

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
)

func (c *compiler) builtInNames() {
	c.Modifiers.Add(ability.MoveSpeedModifier, struct{}{})
	c.Modifiers.Add(ability.CooldownRateModifier, struct{}{})
	c.Dead = c.held([]string{ability.Dead})
	c.Invulnerable = c.asked([]string{ability.Invulnerable})
}

// lineage returns the index of a dotted name, then those of its parents.
func (c *compiler) lineage(t *rules.Table[struct{}], name, what string, limit int) (indices []int) {
	c.require(!slices.Contains(strings.Split(name, "."), "") && !strings.ContainsAny(name, " \t\n"),
		"the %s %q is not words joined by dots", what, name)
	for _, name := range withParents(name) {
		i, ok := t.Index[name]
		if !ok {
			c.fits(len(t.All) < limit, "the %s %q is past the limit of %d, counting parents", what, name, limit)
			i = t.Add(name, struct{}{})
		}
		indices = append(indices, i)
	}
	return indices
}

// tagList takes the first depth entries of each tag's lineage.
func (c *compiler) tagList(tags []string, depth int) (l rules.TagList) {
	for _, tag := range tags {
		line := c.lineage(&c.Tags, tag, "tag", rules.MaxTags)
		l = append(l, line[:min(depth, len(line))]...)
	}
	slices.Sort(l)
	return slices.Compact(l)
}

func (c *compiler) held(tags []string) rules.TagList {
	c.note(&c.uses.given, tags...)
	return c.tagList(tags, math.MaxInt)
}

func (c *compiler) asked(tags []string) rules.TagList {
	c.note(&c.uses.asked, tags...)
	return c.tagList(tags, 1)
}

func (c *compiler) modifier(key string) []int {
	return c.lineage(&c.Modifiers, key, "modifier", rules.MaxModifiers)
}

// factors and amounts sort by name, since floats multiply and add differently
// in another order.
func (c *compiler) factors(m ability.Modifiers) (out []rules.Factor) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		c.require(m[key] <= 1000, "the factor of %q must be a number up to 1,000, not %v", key, m[key])
		c.note(&c.uses.scaled, key)
		out = append(out, rules.Factor{Keys: c.modifier(key), Value: max(m[key], 0)})
	}
	return out
}

func (c *compiler) amounts(m ability.Amounts) (out []rules.Amount) {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		c.require(m[name] >= -1e6 && m[name] <= 1e6, "the amount of %q must lie within a million of zero, not %v", name, m[name])
		out = append(out, rules.Amount{Attribute: find(c, &c.Attributes, name), Value: m[name]})
	}
	return out
}

func (c *compiler) effects() {
	for _, def := range c.declaredEffects() {
		e := declare(c, &c.Effects, def.Name, rules.MaxEffects, rules.Effect{Effect: def})
		if def.Duration != ability.Endless {
			c.durations("Duration", def.Duration)
			e.Ticks = max(c.Ticks(def.Duration), 1)
		}
		c.durations("Period", def.Period)
		c.positive("Damage and Heal", def.Damage, def.Heal)
		c.require(def.MaxStacks >= 0 && def.MaxStacks <= 255, "MaxStacks must lie from 0 to 255")
		c.require(def.Duration != 0 || def.Period == 0 && len(def.Bonus)+len(def.Grants)+len(def.Modifiers) == 0,
			"Period, Bonus, Grants and Modifiers need a Duration")
		c.require(def.Period == 0 || def.Period >= time.Millisecond, "Period must be at least a millisecond")
		if def.Duration > 0 && def.Duration != ability.Endless {
			c.brief("Period", def.Period, def.Duration)
		}
		pulses, lasts := len(def.Add) > 0 || def.Damage+def.Heal > 0, len(def.Bonus)+len(def.Grants)+len(def.Modifiers) > 0 || def.MaxStacks > 1
		if def.Duration == ability.Endless && def.Period == 0 && pulses && !lasts {
			c.warn(use{where: c.where}, "its Duration is endless but it has no Period, so it acts only once, as it is applied")
		}
		e.PeriodTime, e.MaxStacks = anim.TimeOf(def.Period), max(def.MaxStacks, 1)
		e.Adds, e.Bonuses, e.Factors = c.amounts(def.Add), c.amounts(def.Bonus), c.factors(def.Modifiers)
		for _, name := range slices.Concat(slices.Collect(maps.Keys(def.Add)), slices.Collect(maps.Keys(def.Bonus))) {
			if def.Add[name] > 0 || def.Bonus[name] > 0 {
				c.note(&c.uses.raised, name)
			}
		}
		e.Granted, e.Blocking, e.Dispelled = c.held(def.Grants), c.asked(def.BlockedBy), c.asked(def.Dispels)
	}
}

func (c *compiler) abilities() {
	groups := map[string]int{}
	c.Abilities.All = make([]rules.Ability, 0, min(len(c.game.Abilities), rules.MaxAbilities))
	for i, def := range c.game.Abilities {
		a := declare(c, &c.Abilities, def.Name, rules.MaxAbilities, rules.Ability{Def: def, Index: i})
		c.durations("Cast, Timeout, Channel and Pulse", def.Cast, def.Timeout, def.Channel, def.Pulse)
		a.CastTicks, a.TimeoutTicks, a.ChannelTicks = c.Ticks(def.Cast), c.Ticks(def.Timeout), c.Ticks(def.Channel)
		a.PulseTime = anim.TimeOf(max(cmp.Or(def.Pulse, def.Channel), time.Millisecond))
		phased := def.Cast > 0 || def.Hold || def.Await != "" || def.Channel > 0
		if a.Instant = !phased && def.Combo == nil; !a.Instant {
			c.Slots = min(c.Slots+1, components.MaxActivations)
		}
		c.Listens = c.Listens || def.Trigger != "" || def.Await != ""
		if i < rules.MaxAbilities && def.Trigger != "" {
			c.Triggered.Add(i)
		}
		for bit := range c.ByButton {
			if i < rules.MaxAbilities && def.Button>>bit&1 != 0 {
				c.ByButton[bit].Add(i)
			}
		}

		c.note(&c.uses.events, def.Trigger, def.Await)
		if c.brief("Cast", def.Cast, time.Minute); def.Repeat {
			c.brief("Time", def.Cooldown.Time, time.Minute)
		}

		for _, name := range slices.Sorted(maps.Keys(def.Cost)) {
			if def.Cost[name] < 0 {
				c.warn(use{where: c.where}, "its Cost of %v gives %q, and takes none: if that is meant, use Add", def.Cost[name], name)
			}
		}
		a.Costs, a.Factors = c.amounts(def.Cost), c.factors(def.While)
		a.Required, a.Owned, a.Cancelled = c.asked(def.Requires), c.held(def.Owns), c.asked(def.Cancels)
		a.Interrupting = c.asked(def.InterruptedBy)
		a.Blocking = c.asked(slices.Concat(def.BlockedBy, def.InterruptedBy))
		c.cooldown(a, groups)
		c.guard(a)
		c.item(a)
		c.Sustains = c.Sustains || def.Sustain != nil

		pressed := def.Button != 0 || len(c.game.Slots) > 0
		c.require(pressed || def.Trigger != "", "nothing starts it: it needs a Button or a Trigger, or a slot to go in")
		c.require(pressed || !def.Repeat && !def.Hold, "Repeat and Hold need a Button")
		c.require(!def.Hold || def.Await == "", "it may Hold or Await, not both")
		c.require(def.Pulse <= def.Channel, "Pulse must fit in Channel")
		c.require(def.Combo == nil || !phased && def.Montage == "", "a Combo has no Cast, Hold, Await, Channel or Montage")
		c.require(!a.Instant || len(def.Owns)+len(def.While) == 0,
			"it is instant, so Owns and While would last no time: give it a Channel, or Apply an effect")
		c.require(!a.Owned.Any(a.Interrupting), "it is InterruptedBy a tag that it Owns")
	}
	// An action may name a later ability.
	for _, def := range c.game.Abilities {
		c.where = "ability " + strconv.Quote(def.Name)
		clear(c.entered)
		c.action(def.Start)
		c.action(def.Do)
	}
}

func (c *compiler) slots() {
	for _, s := range c.game.Slots {
		declare(c, &c.SlotButtons, s.Name, components.MaxSlots, s.Button)
	}
}

// placeModifiers stores every modifier if they all fit, and else only those that
// the framework reads.
func (c *compiler) placeModifiers() {
	for i := range c.Modifiers.All {
		place := -1
		if len(c.Modifiers.All) <= components.MaxModifiers || i <= rules.CooldownRateModifier ||
			slices.ContainsFunc(c.Timers, func(t rules.Timer) bool { return t.Rate == i }) {
			place, c.Stored = c.Stored, c.Stored+1
		}
		c.Products = append(c.Products, place)
	}
	c.require(c.Stored <= components.MaxModifiers, "its cooldowns may have at most %d different Rates", components.MaxModifiers-2)
	for i := range c.Timers {
		c.Timers[i].Rate = c.Products[c.Timers[i].Rate]
	}
}

func (c *compiler) cooldown(a *rules.Ability, groups map[string]int) {
	def := a.Cooldown
	if a.Timer = -1; def == (ability.Cooldown{}) {
		return
	}
	timer := rules.Timer{Charges: cmp.Or(def.Charges, 1), SurvivesDeath: def.SurvivesDeath}
	timer.Rate = c.modifier(cmp.Or(def.Rate, ability.CooldownRateModifier))[0]
	c.note(&c.uses.rates, cmp.Or(def.Rate, ability.CooldownRateModifier))
	c.require(def.Time > 0, "its Cooldown needs a Time")
	c.require(timer.Charges >= 1 && timer.Charges <= 255, "Charges must lie from 0 to 255")
	c.require(def.Time <= longest/time.Duration(min(max(timer.Charges, 1), 255)), "Cooldown.Time, times its charges, may be at most 30m0s, so it cannot be %v", def.Time)
	a.CooldownTime = anim.TimeOf(def.Time)
	if i, ok := groups[def.Group]; ok && def.Group != "" {
		c.require(c.Timers[i] == timer, "the cooldown group %q must agree on Charges, Rate and SurvivesDeath", def.Group)
		a.Timer = i
		return
	}
	a.Timer, groups[def.Group] = len(c.Timers), len(c.Timers)
	c.Timers = append(c.Timers, timer)
}
