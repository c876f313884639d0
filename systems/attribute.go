package systems

import (
	"math"

	"github.com/afterblow/afterblow/internal/core/rules"
)

// A change moves an attribute's base just as it would with no effect running, so
// a bonus leaves no trace. What the base cannot give comes out of the bonus, and
// that debt ends with the bonus.

// attributeUnits is the precision of a base and a bonus.
const attributeUnits = 256

// Attribute returns the value of an attribute, with the bonuses of effects.
func (c *Character) Attribute(name string) float32 { return c.value(c.rules.Attributes.Must(name)) }

// AddAttribute changes an attribute, within its limits. Health taken this way
// passes no hook, but can still kill.
func (c *Character) AddAttribute(name string, amount float32) {
	if amount != amount {
		c.w.caller.Mistake("it added NaN to the attribute %q", name)
	}
	c.add(c.rules.Attributes.Must(name), amount)
}

func (c *Character) values() rules.Values {
	return rules.Values{Rules: c.rules, Kind: c.kind, First: c.attributes, More: c.overflow}
}

func (c *Character) value(attribute int) float32 {
	c.read(attribute)
	return c.values().Value(attribute)
}

// read tells a client that its prediction depends on an attribute.
func (c *Character) read(attribute int) {
	if !c.w.core.Server {
		c.w.core.Reads.Attribute(c.rules, attribute)
	}
}

// affords forgives the rounding of the carry, so that ten costs of 0.1 fit in 1.
func (c *Character) affords(cost rules.Amount) bool {
	i, carry := cost.Attribute, float32(0)
	if c.kind.Has[i] {
		a, at := c.values().At(i)
		carry = max(a.Carry[at], 0)
	}
	return c.value(i)+carry-cost.Value >= c.rules.Attributes.All[i].Min-1.0/(1<<14)
}

func wholeSteps(v float64) float32 {
	return float32(math.Floor(float64(v*attributeUnits)+0.5) / attributeUnits)
}

func (c *Character) add(i int, amount float32) {
	if amount != amount || !c.kind.Has[i] { // NaN
		return
	}
	c.read(i)
	a, at := c.values().At(i)
	floor, ceiling := c.rules.Attributes.All[i].Min, c.ceiling(i)
	exact := float64(a.Base[at]) + float64(a.Carry[at]) + float64(min(max(amount, -1e7), 1e7))
	base := wholeSteps(exact)
	if base < a.Base[at] {
		// A loss is taken from the value that shows, so first goes what a limit hides.
		c.spend(i, max(a.Base[at]+a.Bonus[at]-c.value(i), 0)+max(floor-base, 0))
	} else {
		c.spend(i, min(ceiling-base, 0))
	}
	a.Base[at], a.Carry[at] = min(max(base, floor), ceiling), float32(exact-float64(base))
	if exact >= float64(ceiling) && a.Spent[at] == 0 || exact <= float64(floor) && a.Spent[at] == c.temporary(i) {
		a.Carry[at] = 0
	}
	for _, j := range c.rules.Attributes.All[i].Limits {
		if c.read(j); c.kind.Has[j] {
			c.settle(j, 0)
		}
	}
}

// repay gives back a cost, to the bonus as far as that paid it.
func (c *Character) repay(cost rules.Amount) {
	i := cost.Attribute
	if !c.kind.Has[i] {
		return
	}
	a, at := c.values().At(i)
	whole := a.Base[at] + a.Bonus[at] + a.Spent[at] + cost.Value
	hidden := max(whole-c.values().Clamp(i, whole), 0)
	toBonus := max(min(wholeSteps(float64(cost.Value)), a.Spent[at]-hidden), 0)
	c.spend(i, -toBonus)
	c.add(i, cost.Value-toBonus)
}

// The rest take only attributes that the kind has.

func (c *Character) baseOf(i int) float32 {
	a, at := c.values().At(i)
	return a.Base[at]
}

// ceiling returns the most that the base may be. A bonus can raise the limit for
// a time, but one that lowers it only hides the rest.
func (c *Character) ceiling(i int) float32 {
	def := &c.rules.Attributes.All[i]
	if def.Limit < 0 {
		return def.Max
	}
	return min(max(c.value(def.Limit), c.baseOf(def.Limit), def.Min), def.Max)
}

// temporary returns the most that can be Spent: the bonuses, and what a lowered
// limit hides.
func (c *Character) temporary(i int) float32 {
	a, at := c.values().At(i)
	most := max(a.Bonus[at]+a.Spent[at], 0)
	if limit := c.rules.Attributes.All[i].Limit; limit >= 0 {
		most += max(c.baseOf(limit)-c.value(limit), 0)
	}
	return most
}

func (c *Character) spend(i int, amount float32) {
	a, at := c.values().At(i)
	spent := min(max(a.Spent[at]+amount, 0), c.temporary(i))
	a.Bonus[at], a.Spent[at] = a.Bonus[at]+a.Spent[at]-spent, spent
}

// settle follows a change to an attribute's bonuses or limit, before which so
// much was temporary. A bonus that has ended takes with it what was spent of it.
func (c *Character) settle(i int, temporary float32) {
	c.spend(i, min(c.temporary(i)-temporary, 0))
	a, at := c.values().At(i)
	if ceiling := c.ceiling(i); a.Base[at] > ceiling {
		a.Base[at], a.Carry[at] = ceiling, 0
	}
}

// setBonuses takes the sums over the running effects.
func (c *Character) setBonuses() {
	var sums, temporary [rules.MaxAttributes]float32
	for at, e := range c.lasting() {
		for range c.effects.Slots[at].Stacks {
			for _, bonus := range e.Bonuses {
				sums[bonus.Attribute] += bonus.Value
			}
		}
	}
	// What follows leaves an attribute as it is, unless its bonus or its limit's changes.
	reads := c.w.core.Reads
	defer func() { c.w.core.Reads = reads }()
	for _, i := range c.kind.Attributes {
		temporary[i] = c.temporary(i)
	}
	for _, i := range c.kind.Attributes {
		a, at := c.values().At(i)
		if bonus := wholeSteps(float64(sums[i])) - a.Spent[at]; bonus != a.Bonus[at] {
			a.Bonus[at] = bonus
			reads.Attribute(c.rules, i)
			for _, limited := range c.rules.Attributes.All[i].Limits {
				reads.Attribute(c.rules, limited)
			}
		}
	}
	// A limit is settled before what it limits.
	for _, limited := range [...]bool{false, true} {
		for _, i := range c.kind.Attributes {
			if c.rules.Attributes.All[i].Limit >= 0 == limited {
				c.settle(i, temporary[i])
			}
		}
	}
}
