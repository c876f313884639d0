package systems

import (
	"math"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// A change moves an attribute's base just as it would with no effect running, so
// a bonus leaves no trace. What the base cannot give comes out of the bonus, and
// that debt ends with the bonus.

// attributeUnits is the precision of a base and a bonus.
const attributeUnits = 256

// Attribute returns the value of an attribute, with the bonuses of effects.
func (c *Character) Attribute(name string) float32 { return c.value(c.w.rules.Attributes.Must(name)) }

// AddAttribute changes an attribute, within its limits. Health taken this way
// passes no hook, but can still kill.
func (c *Character) AddAttribute(name string, amount float32) {
	c.add(c.w.rules.Attributes.Must(name), amount)
}

func (c *Character) value(attribute int) float32 { return c.w.rules.Value(c.attributes, attribute) }

// affords forgives the rounding of the carry, so that ten costs of 0.1 fit in 1.
func (c *Character) affords(cost rules.Amount) bool {
	i := cost.Attribute
	return c.value(i)+max(c.attributes.Carry[i], 0)-cost.Value >= c.w.rules.Attributes.All[i].Min-1.0/(1<<14)
}

func wholeSteps(v float64) float32 {
	return float32(math.Floor(float64(v*attributeUnits)+0.5) / attributeUnits)
}

func (c *Character) add(i int, amount float32) {
	if amount != amount { // NaN
		return
	}
	a, floor, ceiling := c.attributes, c.w.rules.Attributes.All[i].Min, c.ceiling(i)
	exact := float64(a.Base[i]) + float64(a.Carry[i]) + float64(min(max(amount, -1e7), 1e7))
	base := wholeSteps(exact)
	if base < a.Base[i] {
		// A loss is taken from the value that shows, so first goes what a limit hides.
		c.spend(i, max(a.Base[i]+a.Bonus[i]-c.value(i), 0)+max(floor-base, 0))
	} else {
		c.spend(i, min(ceiling-base, 0))
	}
	a.Base[i], a.Carry[i] = min(max(base, floor), ceiling), float32(exact-float64(base))
	if exact >= float64(ceiling) && a.Spent[i] == 0 || exact <= float64(floor) && a.Spent[i] == c.temporary(i) {
		a.Carry[i] = 0
	}
	for j, def := range c.w.rules.Attributes.All {
		if def.Limit == i {
			c.settle(j, 0)
		}
	}
}

// repay gives back a cost, to the bonus as far as that paid it.
func (c *Character) repay(cost rules.Amount) {
	a, i := c.attributes, cost.Attribute
	whole := a.Base[i] + a.Bonus[i] + a.Spent[i] + cost.Value
	hidden := max(whole-c.w.rules.Clamp(a, i, whole), 0)
	toBonus := max(min(wholeSteps(float64(cost.Value)), a.Spent[i]-hidden), 0)
	c.spend(i, -toBonus)
	c.add(i, cost.Value-toBonus)
}

// ceiling returns the most that the base may be. A bonus can raise the limit for
// a time, but one that lowers it only hides the rest.
func (c *Character) ceiling(i int) float32 {
	def := &c.w.rules.Attributes.All[i]
	if def.Limit < 0 {
		return def.Max
	}
	return min(max(c.value(def.Limit), c.attributes.Base[def.Limit], def.Min), def.Max)
}

// temporary returns the most that can be Spent: the bonuses, and what a lowered
// limit hides.
func (c *Character) temporary(i int) float32 {
	a := c.attributes
	most := max(a.Bonus[i]+a.Spent[i], 0)
	if limit := c.w.rules.Attributes.All[i].Limit; limit >= 0 {
		most += max(a.Base[limit]-c.value(limit), 0)
	}
	return most
}

func (c *Character) spend(i int, amount float32) {
	a := c.attributes
	spent := min(max(a.Spent[i]+amount, 0), c.temporary(i))
	a.Bonus[i], a.Spent[i] = a.Bonus[i]+a.Spent[i]-spent, spent
}

// settle follows a change to an attribute's bonuses or limit, before which so
// much was temporary. A bonus that has ended takes with it what was spent of it.
func (c *Character) settle(i int, temporary float32) {
	c.spend(i, min(c.temporary(i)-temporary, 0))
	if ceiling := c.ceiling(i); c.attributes.Base[i] > ceiling {
		c.attributes.Base[i], c.attributes.Carry[i] = ceiling, 0
	}
}

// setBonuses takes the sums over the running effects.
func (c *Character) setBonuses(sums *[components.MaxAttributes]float32) {
	var temporary [components.MaxAttributes]float32
	for i := range c.w.rules.Attributes.All {
		temporary[i] = c.temporary(i)
	}
	for i := range c.w.rules.Attributes.All {
		c.attributes.Bonus[i] = wholeSteps(float64(sums[i])) - c.attributes.Spent[i]
	}
	// A limit is settled before what it limits.
	for _, limited := range [...]bool{false, true} {
		for i, def := range c.w.rules.Attributes.All {
			if def.Limit >= 0 == limited {
				c.settle(i, temporary[i])
			}
		}
	}
}
