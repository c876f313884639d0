package abilities

import (
	"math"

	"github.com/afterblow/afterblow/components"

	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// A change moves an attribute's base just as it would with no effect running, so
// a bonus leaves no trace. What the base cannot give comes out of the bonus, and
// that debt ends with the bonus.

// AttributeUnits is the precision of a base and a bonus.
const AttributeUnits = 256

func (m *Machine) values() *rules.Values {
	return &rules.Values{Rules: m.rules, Kind: m.kind, Base: m.Attributes.Base, Bonus: m.Attributes.Bonus}
}

// attribute returns the component, and the index in it of an attribute that the kind has.
func (m *Machine) attribute(i int) (*components.Attributes, int) {
	m.touched = true
	return m.Attributes, m.rules.Attributes.All[i].Place
}

// TakeTouched reports whether an attribute may have changed since it last did so.
func (m *Machine) TakeTouched() (touched bool) {
	touched, m.touched = m.touched || m.exposed(), false
	return touched
}

// Value returns an attribute, with its bonus.
func (m *Machine) Value(attribute int) float32 { return m.values().Value(attribute) }

// affords allows for the rounding of the carry, so that ten costs of 0.1 fit in 1.
func (m *Machine) affords(cost rules.Amount) bool {
	i, carry := cost.Attribute, float32(0)
	if m.kind.Has[i] {
		a, at := m.attribute(i)
		carry = max(a.Carry[at], 0)
	}
	return m.Value(i)+carry-cost.Value >= m.rules.Attributes.All[i].Min-1.0/(1<<14)
}

// WholeSteps rounds to the precision of an attribute.
func WholeSteps(v float64) float32 {
	return float32(math.Floor(float64(v*AttributeUnits)+0.5) / AttributeUnits)
}

// Add changes an attribute, within its limits.
func (m *Machine) Add(i int, amount float32) {
	if amount != amount || !m.kind.Has[i] { // NaN
		return
	}
	a, at := m.attribute(i)
	floor, ceiling := m.rules.Attributes.All[i].Min, m.ceiling(i)
	exact := float64(a.Base[at]) + float64(a.Carry[at]) + float64(min(max(amount, -1e7), 1e7))
	base := WholeSteps(exact)
	if base < a.Base[at] {
		// A loss is taken from the value that shows, so first goes what a limit hides.
		m.spend(i, max(a.Base[at]+a.Bonus[at]-m.Value(i), 0)+max(floor-base, 0))
	} else {
		m.spend(i, min(ceiling-base, 0))
	}
	a.Base[at], a.Carry[at] = min(max(base, floor), ceiling), float32(exact-float64(base))
	if exact >= float64(ceiling) && a.Spent[at] == 0 || exact <= float64(floor) && a.Spent[at] == m.temporary(i) {
		a.Carry[at] = 0
	}
	for _, j := range m.rules.Attributes.All[i].Limits {
		if m.kind.Has[j] {
			m.settle(j, 0)
		}
	}
}

// repay gives back a cost, to the bonus as far as that paid it.
func (m *Machine) repay(cost rules.Amount) {
	i := cost.Attribute
	if !m.kind.Has[i] {
		return
	}
	a, at := m.attribute(i)
	whole := a.Base[at] + a.Bonus[at] + a.Spent[at] + cost.Value
	hidden := max(whole-m.values().Clamp(i, whole), 0)
	toBonus := max(min(WholeSteps(float64(cost.Value)), a.Spent[at]-hidden), 0)
	m.spend(i, -toBonus)
	m.Add(i, cost.Value-toBonus)
}

// The rest take only attributes that the kind has.

func (m *Machine) baseOf(i int) float32 {
	a, at := m.attribute(i)
	return a.Base[at]
}

// ceiling returns the most that the base may be. A bonus can raise the limit for
// a time, but one that lowers it only hides the rest.
func (m *Machine) ceiling(i int) float32 {
	def := &m.rules.Attributes.All[i]
	if def.Limit < 0 {
		return def.Max
	}
	return min(max(m.Value(def.Limit), m.baseOf(def.Limit), def.Min), def.Max)
}

// temporary returns the most that can be Spent: the bonuses, and what a lowered
// limit hides.
func (m *Machine) temporary(i int) float32 {
	a, at := m.attribute(i)
	most := max(a.Bonus[at]+a.Spent[at], 0)
	if limit := m.rules.Attributes.All[i].Limit; limit >= 0 {
		most += max(m.baseOf(limit)-m.Value(limit), 0)
	}
	return most
}

func (m *Machine) spend(i int, amount float32) {
	a, at := m.attribute(i)
	spent := min(max(a.Spent[at]+amount, 0), m.temporary(i))
	a.Bonus[at], a.Spent[at] = a.Bonus[at]+a.Spent[at]-spent, spent
}

// settle follows a change to an attribute's bonuses or limit, before which so
// much was temporary. A bonus that has ended takes with it what was spent of it.
func (m *Machine) settle(i int, temporary float32) {
	m.spend(i, min(m.temporary(i)-temporary, 0))
	a, at := m.attribute(i)
	if ceiling := m.ceiling(i); a.Base[at] > ceiling {
		a.Base[at], a.Carry[at] = ceiling, 0
	}
}

// setBonuses takes the sums over the running effects.
func (m *Machine) setBonuses() {
	var sums, temporary [rules.MaxAttributes]float32
	for at, e := range m.lasting() {
		for range m.effects.Slots[at].Stacks {
			for _, bonus := range e.Bonuses {
				sums[bonus.Attribute] += float32(bonus.Value * (1 + m.effects.Slots[at].Extra))
			}
		}
	}
	for _, i := range m.kind.Attributes {
		temporary[i] = m.temporary(i)
	}
	for _, i := range m.kind.Attributes {
		a, at := m.attribute(i)
		a.Bonus[at] = WholeSteps(float64(sums[i])) - a.Spent[at]
	}
	// A limit is settled before what it limits.
	for _, limited := range [...]bool{false, true} {
		for _, i := range m.kind.Attributes {
			if m.rules.Attributes.All[i].Limit >= 0 == limited {
				m.settle(i, temporary[i])
			}
		}
	}
}

// TakeDamage takes an amount from the attributes that absorb it, and the rest from health.
func (m *Machine) TakeDamage(left float32) {
	r, kind := m.Rules()
	for _, i := range kind.Attributes {
		if def := &r.Attributes.All[i]; def.Absorbs > 0 {
			absorbed := min(float32(left*def.Absorbs), m.Value(i)-def.Min)
			m.Add(i, -absorbed)
			left -= absorbed
		}
	}
	m.Add(rules.Health, -left)
}

// Reported returns a blow's amount in whole steps. It is rounded down, so that blows which are
// reported as all of a target's health have taken it all.
func Reported(amount float32) int32 {
	return wire.Quantise(float32(math.Trunc(float64(amount * AttributeUnits))))
}

// RoundBlow makes a whole step of damage that just misses one, so that five blows which show as
// 20 take 100. Smaller blows are left exact, since they may come on every tick.
func RoundBlow(amount float32) float32 {
	if amount < 1 {
		return amount
	}
	return max(amount, WholeSteps(float64(amount)))
}
