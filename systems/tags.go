package systems

import (
	"iter"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// modifierUnits is the precision of components.Modifiers.
const modifierUnits = 65536

// Has reports whether the character has the tag, or one under it. Tags come
// from running abilities and from effects; for one that the game sets and
// clears, declare an endless effect.
func (c *Character) Has(tag string) bool { return c.w.hasTag(c.tagSet(), tag) }

func (c *Character) tagSet() (s rules.TagSet) {
	s.Load(c.tags, c.overflow)
	return s
}

// TagCount returns how many running abilities and stacks of effects give the
// character the tag, or one under it.
func (c *Character) TagCount(tag string) (n int) {
	r := c.rules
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
	for at, e := range c.lasting() {
		if e.Granted.Has(i) {
			n += int(c.effects.Slots[at].Stacks)
		}
	}
	return n
}

// Modifier returns the product of the factors at and under a category.
func (c *Character) Modifier(category string) float32 {
	i, ok := c.w.lookUp(&c.rules.Modifiers, category)
	if ok && c.rules.Products[i] >= 0 {
		return c.modifiers.Products[c.rules.Products[i]]
	}
	product := float32(1)
	for f := range c.factors() {
		if ok && slices.Contains(f.Keys, i) {
			product = min(product*f.Value, 1e12)
		}
	}
	return roundProduct(product)
}

func roundProduct(v float32) float32 {
	return float32(wire.Quantise(min(v, 1000)*modifierUnits)) / modifierUnits
}

// factors visits those of the running abilities, and of each stack of an effect.
func (c *Character) factors() iter.Seq[rules.Factor] {
	return func(yield func(rules.Factor) bool) {
		all := func(factors []rules.Factor, times uint8) bool {
			for i := range int(times) * len(factors) {
				if !yield(factors[i%len(factors)]) {
					return false
				}
			}
			return true
		}
		for slot := range c.rules.Slots {
			if a := c.runningIn(slot); a != nil && !all(a.Factors, 1) {
				return
			}
		}
		for at, e := range c.lasting() {
			if !all(e.Factors, c.effects.Slots[at].Stacks) {
				return
			}
		}
	}
}

// OnTag adds a hook for tags, parents included, that a character has gained or
// lost over a tick. It runs at the end of the resolve stage.
func (w *World) OnTag(f func(c *Character, tag string, has bool)) { w.hooks.tag.Add(w.caller, f) }

// tagsWithout returns the tags that there would be without one activation.
func (c *Character) tagsWithout(skipped int) (tags rules.TagSet) {
	r := c.rules
	if c.life.Dead {
		tags.Add(r.Dead)
	}
	for slot := range r.Slots {
		if a := c.runningIn(slot); a != nil && slot != skipped {
			tags.Add(a.Owned)
		}
	}
	for _, e := range c.lasting() {
		tags.Add(e.Granted)
	}
	return tags
}

// derive rebuilds tags, modifiers and bonuses from the activations and
// effects, after any change to those. Nothing is ever added to or taken from
// them, so no end, however late, can disturb another's.
func (c *Character) derive() {
	r := c.rules
	tags := c.tagsWithout(-1)
	for slot := range r.Slots {
		if a := c.runningIn(slot); a != nil && tags.Any(a.Interrupting) {
			c.vacate(slot, true)
		}
	}
	tags = c.tagsWithout(-1)
	tags.Store(c.tags, c.overflow)
	c.setBonuses()

	var products [components.MaxModifiers]float32
	for i := range r.Stored {
		products[i] = 1
	}
	for f := range c.factors() {
		for _, key := range f.Keys {
			if at := r.Products[key]; at >= 0 {
				products[at] = min(products[at]*f.Value, 1e12)
			}
		}
	}
	for i := range r.Stored {
		products[i] = roundProduct(products[i])
	}
	for timer := range c.timerPlaces().len() {
		if rate := c.timerAt(timer).Rate; products[rate] != c.modifiers.Products[rate] {
			c.bank(timer)
		}
	}
	c.modifiers.Products = products
}
