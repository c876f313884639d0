package compile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/rules"
)

func (c *compiler) compileAttributes() {
	c.attributes = []ability.Attribute{
		rules.Health:          {Name: ability.Health, Initial: 100, Max: 100},
		rules.MoveSpeed:       {Name: ability.MoveSpeed, Initial: 6, Max: 100, Visibility: ecs.Owner},
		rules.CooldownFlat:    {Name: ability.CooldownFlat, Max: 1800, Visibility: ecs.Owner},
		rules.CooldownPercent: {Name: ability.CooldownPercent, Max: 100, Visibility: ecs.Owner},
	}
	builtIn, replaced := len(c.attributes), map[string]bool{}
	for _, a := range c.game.Attributes {
		i := slices.IndexFunc(c.attributes[:builtIn], func(b ability.Attribute) bool { return b.Name == a.Name })
		if i >= 0 && !replaced[a.Name] {
			c.where = "attribute " + strconv.Quote(a.Name)
			c.require(!a.PerKind, "every kind has it, so it cannot be PerKind")
			if i == rules.Health {
				c.attributes[i].Initial = a.Max
			}
			a.Initial = initialOr(a, c.attributes[i].Initial)
			c.attributes[i], replaced[a.Name] = a, true
		} else {
			c.attributes = append(c.attributes, a)
		}
	}
	for i := range c.attributes {
		a := &c.attributes[i]
		for _, capped := range c.attributes[:min(i, builtIn)] {
			if capped.Limit == a.Name {
				a.Initial = initialOr(*a, capped.Initial)
			}
		}
		if a.Initial == ability.Zero {
			a.Initial = 0
		}
		declare(c, &c.Attributes, a.Name, rules.MaxAttributes, rules.Attribute{Min: a.Min, Max: a.Max, Absorbs: a.Absorbs, Limit: -1})
		for _, b := range c.attributes[:builtIn] {
			if i >= builtIn && !replaced[b.Name] && strings.EqualFold(strings.ReplaceAll(a.Name, "_", ""), b.Name) {
				c.warn(use{where: c.where}, "it is a new attribute, and leaves the built-in %q as it was: spell it so, if that is meant", b.Name)
			}
		}
		c.shares("Absorbs", a.Absorbs)
		c.require(a.Absorbs == 0 || a.Name != ability.Health, "damage comes out of it last, so it Absorbs none")
		if c.require(a.Min >= -1e6 && a.Min <= 1e6, "its Min must lie within a million of zero, not %v", a.Min) &&
			c.require(a.Min < a.Max && a.Max <= 1e6, "it needs a Max above its Min and within a million of zero, not %v", a.Max) {
			c.require(a.Min <= a.Initial && a.Initial <= a.Max, "its Initial must lie between Min and Max, not %v", a.Initial)
		}
		c.require(a.Visibility < ecs.ServerOnly, "its owner predicts it, so it cannot be ServerOnly")
	}
	c.OpenHealth = c.attributes[rules.Health].Visibility == ecs.Everyone
	for i, a := range c.attributes {
		if a.Limit != "" {
			c.where = "attribute " + strconv.Quote(a.Name)
			limit := find(c, &c.Attributes, a.Limit)
			c.require(c.attributes[limit].Limit == "", "its Limit may not have a Limit of its own")
			c.require(c.attributes[limit].Visibility <= a.Visibility, "its Limit must be at least as visible as it is")
			c.Attributes.All[i].Limit, c.Attributes.All[limit].Limits = limit, append(c.Attributes.All[limit].Limits, i)
		}
	}
}

// initialOr returns an attribute's Initial, or if that is unset the nearest that it allows to a default.
func initialOr(a ability.Attribute, unset float32) float32 {
	return cmp.Or(a.Initial, min(max(unset, a.Min), a.Max))
}

// placeAttributes gives each the first place that is free in every kind that has it.
// A place is a column on the wire, and so has one audience.
func (c *compiler) placeAttributes() {
	for i, a := range c.attributes {
		clashes := func(other int) bool {
			b := c.attributes[other]
			return !a.PerKind || !b.PerKind || a.Visibility != b.Visibility || slices.ContainsFunc(c.game.Kinds, func(k afterblow.Kind) bool {
				return kindHas(k, a) && kindHas(k, b)
			})
		}
		place := slices.IndexFunc(c.places, func(sharing []int) bool { return !slices.ContainsFunc(sharing, clashes) })
		if place < 0 {
			place, c.places = len(c.places), append(c.places, nil)
		}
		c.Attributes.All[i].Place, c.places[place] = place, append(c.places[place], i)
	}
}

func kindHas(k afterblow.Kind, a ability.Attribute) bool {
	_, listed := k.Attributes[a.Name]
	return listed || !a.PerKind
}

// kindAttributes works out which a kind has, and their initial values.
func (c *compiler) kindAttributes(k *rules.Kind, def afterblow.Kind) {
	k.Initial = make([]float32, len(c.places))
	c.amounts(def.Attributes)
	for i, a := range c.attributes[:min(len(c.attributes), rules.MaxAttributes)] {
		if k.Has = append(k.Has, kindHas(def, a)); !k.Has[i] {
			continue
		}
		initial, listed := def.Attributes[a.Name]
		if !listed {
			initial = a.Initial
		}
		c.require(!listed || initial >= a.Min && initial <= a.Max, "its %q is outside that attribute's Min and Max, at %v", a.Name, initial)
		if limit := c.Attributes.All[i].Limit; limit >= 0 {
			c.require(kindHas(def, c.attributes[limit]), "it has the attribute %q, and so must list its Limit, %q", a.Name, a.Limit)
		}
		k.Initial[c.Attributes.All[i].Place], k.Attributes = initial, append(k.Attributes, i)
	}
}
