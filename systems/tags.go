package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// modifierUnits is the precision of components.Modifiers.
const modifierUnits = 65536

// Has reports whether the character has the tag, or one under it. Tags come
// from running abilities and from effects; for one that the game sets and
// clears, declare an endless effect.
func (c *Character) Has(tag string) bool { return c.w.hasTag(c.tags.Bits, tag) }

// TagCount returns how many running abilities and stacks of effects give the
// character the tag, or one under it.
func (c *Character) TagCount(tag string) (n int) {
	r := c.w.rules
	i, known := c.w.lookUp(&r.Tags, tag)
	if !known {
		return 0
	}
	if c.life.Dead && r.Dead.Has(i) {
		n++
	}
	for slot := range r.Slots {
		if a := c.runningIn(slot); a != nil && a.Owned.Has(i) {
			n++
		}
	}
	for effect := range r.Effects.All {
		if r.Effects.All[effect].Granted.Has(i) {
			n += int(c.effects.Slots[effect].Stacks)
		}
	}
	return n
}

// Modifier returns the product of the factors at and under a category.
func (c *Character) Modifier(category string) float32 {
	if i, ok := c.w.lookUp(&c.w.rules.Modifiers, category); ok {
		return c.modifiers.Products[i]
	}
	return 1
}

// OnTag adds a hook for tags, parents included, that a character has gained or
// lost over a tick. It runs at the end of the resolve stage.
func (w *World) OnTag(f func(c *Character, tag string, has bool)) { w.hooks.tag.Add(w.caller, f) }

// tagsWithout returns the tags that there would be without one activation.
func (c *Character) tagsWithout(skipped int) (tags rules.TagSet) {
	r := c.w.rules
	if c.life.Dead {
		tags = r.Dead
	}
	for slot := range r.Slots {
		if a := c.runningIn(slot); a != nil && slot != skipped {
			tags = tags.Or(a.Owned)
		}
	}
	for i := range r.Effects.All {
		if c.effects.Slots[i].Stacks > 0 {
			tags = tags.Or(r.Effects.All[i].Granted)
		}
	}
	return tags
}

// derive rebuilds tags, modifiers and bonuses from the activations and
// effects, after any change to those. Nothing is ever added to or taken from
// them, so no end, however late, can disturb another's.
func (c *Character) derive() {
	r := c.w.rules
	tags := c.tagsWithout(-1)
	for slot := range r.Slots {
		if a := c.runningIn(slot); a != nil && tags.Any(a.Interrupting) {
			c.vacate(slot, true)
		}
	}
	c.tags.Bits = c.tagsWithout(-1)

	var products [components.MaxModifiers]float32
	for i := range r.Modifiers.All {
		products[i] = 1
	}
	multiply := func(factors []rules.Factor) {
		for _, f := range factors {
			for _, key := range f.Keys {
				products[key] = min(products[key]*f.Value, 1e12)
			}
		}
	}
	for slot := range r.Slots {
		if a := c.runningIn(slot); a != nil {
			multiply(a.Factors)
		}
	}
	var bonuses [components.MaxAttributes]float32
	for i := range r.Effects.All {
		for range c.effects.Slots[i].Stacks {
			multiply(r.Effects.All[i].Factors)
			for _, bonus := range r.Effects.All[i].Bonuses {
				bonuses[bonus.Attribute] += bonus.Value
			}
		}
	}
	c.setBonuses(&bonuses)
	for i := range r.Modifiers.All {
		products[i] = float32(wire.Quantise(min(products[i], 1000)*modifierUnits)) / modifierUnits
	}
	for i, timer := range r.Timers {
		if products[timer.Rate] != c.modifiers.Products[timer.Rate] {
			c.bank(i)
		}
	}
	c.modifiers.Products = products
}
