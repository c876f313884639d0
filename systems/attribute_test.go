package systems_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
)

// bonuses are what each effect of pooled adds to Pool, and to its limit.
var bonuses = map[string][2]float32{"+50": {50, 0}, "+20": {20, 0}, "-50": {-50, 0}, "cap+50": {0, 50}, "cap-50": {0, -50}}

func pooled() afterblow.Game {
	g := afterblow.Game{TickRate: 128, Attributes: []ability.Attribute{
		{Name: "Pool", Initial: 100, Max: 170, Limit: "Cap"}, {Name: "Cap", Initial: 100, Max: 200},
	}, Abilities: []ability.Def{{Name: "spend", Button: A, Cost: ability.Amounts{"Pool": 30}}}}
	for _, name := range []string{"+50", "+20", "-50", "cap+50", "cap-50"} {
		g.Effects = append(g.Effects, ability.Effect{Name: name, Duration: time.Second, Bonus: ability.Amounts{"Pool": bonuses[name][0], "Cap": bonuses[name][1]}})
	}
	return g
}

func TestBonusLeavesNoTrace(t *testing.T) {
	for name, test := range map[string]struct {
		start                 float32
		effect                string
		change, during, after float32
	}{
		"a heal at the limit":        {100, "+50", 1, 100, 100},
		"a gain under a penalty":     {10, "-50", 1, 0, 11},
		"a loss at the limit":        {100, "+50", -30, 70, 70},
		"a bonus that is spent":      {10, "+50", -30, 30, 0},
		"a heal into a raised limit": {100, "cap+50", 80, 150, 100},
		"a lowered limit":            {100, "cap-50", 0, 50, 100},
		"a loss under that":          {100, "cap-50", -30, 20, 70},
	} {
		d := newDuel(t, pooled(), gametest.Config{})
		c := d.server()
		c.AddAttribute("Pool", test.start-100)
		c.ApplyEffect(test.effect, 0)
		c.AddAttribute("Pool", test.change)
		d.Run(500 * ms)
		equal(t, name+": meanwhile", d.client().Attribute("Pool"), test.during)
		d.Run(time.Second)
		equal(t, name+": afterwards", d.client().Attribute("Pool"), test.after)
		c.ApplyEffect("cap+50", 0)
		equal(t, name+": with more room", c.Attribute("Pool"), test.after)
	}
}

func TestHealAtFullHealthUnderABonusCostsNothing(t *testing.T) {
	g := game()
	g.Effects = []ability.Effect{{Name: "vigour", Duration: time.Second, Bonus: ability.Amounts{ability.Health: 50}}}
	d := newDuel(t, g, gametest.Config{})
	d.server().ApplyEffect("vigour", 0)
	d.server().AddAttribute(ability.Health, 1)
	d.Run(2 * time.Second)
	equal(t, "health", d.server().Attribute(ability.Health), 100)
}

// The model knows of no bonus on Pool: it is a number that is kept within its limit.
func TestNoOrderOfBonusesAndChangesMakesOrLosesValue(t *testing.T) {
	d, effects := newDuel(t, pooled(), gametest.Config{}), pooled().Effects
	for seed := range uint64(500) {
		random, c := rand.New(rand.NewPCG(seed, 1)), d.server()
		c.Respawn(c.Position(), 0)
		pool, limit, running := float32(100), float32(100), map[string]bool{}
		sum := func(i int) (total float32) {
			for name := range running {
				total += bonuses[name][i]
			}
			return total
		}
		for step := range 60 {
			name, amount, was := effects[random.IntN(len(effects))].Name, float32(random.IntN(161)-80), c.Attribute("Pool")
			where := fmt.Sprintf("seed %d, step %d", seed, step)
			switch random.IntN(6) {
			case 0:
				c.ApplyEffect(name, 0)
				running[name] = true
			case 1:
				c.RemoveEffect(name)
				delete(running, name)
			case 2:
				amount = min(max(limit+amount, 60), 140) - limit
				c.AddAttribute("Cap", amount)
				limit += amount
			default:
				c.AddAttribute("Pool", amount)
				if pool += amount; amount < 0 {
					equal(t, where+": what shows after a loss", c.Attribute("Pool"), max(was+amount, 0))
				} else if gained := c.Attribute("Pool") - was; gained < 0 || gained > amount {
					t.Errorf("%s: a gain of %v showed as %v", where, amount, gained)
				}
			}
			pool = min(max(pool, 0), limit+max(sum(1), 0), 170)
			equal(t, where+": the base", ecs.Get[components.Attributes](c.Entities(), c.ID()).Base[4], pool)
			if most := max(min(pool+sum(0), limit+sum(1), 170), 0); c.Attribute("Pool") > most {
				t.Errorf("%s: the value is %v, and there is only %v", where, c.Attribute("Pool"), most)
			}
			if len(running) == 0 {
				equal(t, where+": the value with no effect", c.Attribute("Pool"), pool)
			}
			if t.Failed() {
				return
			}
		}
	}
}

func TestBonusThatEndsTakesItsDebtAlong(t *testing.T) {
	c := newDuel(t, pooled(), gametest.Config{}).server()
	c.AddAttribute("Pool", -100)
	c.ApplyEffect("+50", 0)
	c.ApplyEffect("+20", 0)
	c.AddAttribute("Pool", -50)
	c.RemoveEffect("+50")
	equal(t, "what the other bonus gives", c.Attribute("Pool"), 20)
}

func TestRefundGoesBackWhereTheCostCameFrom(t *testing.T) {
	for _, start := range []float32{0, 10, 80, 100} {
		d := newDuel(t, pooled(), gametest.Config{})
		c := d.server()
		c.AddAttribute("Pool", start-100)
		c.ApplyEffect("+50", 0)
		d.play(2, presses(map[int]ability.Button{0: A}))
		equal(t, "refunded", c.Refund(ecs.Get[components.Abilities](c.Entities(), c.ID()).Paid[0]), true)
		equal(t, "meanwhile", c.Attribute("Pool"), min(start+50, 100))
		d.Run(time.Second)
		equal(t, "afterwards", c.Attribute("Pool"), start)
	}
}

func TestSmallChangesAddUp(t *testing.T) {
	for _, start := range []float32{50, 500_000} {
		for _, rate := range []float32{0.2, 0.7, 1.2, -0.2} {
			g := afterblow.Game{TickRate: 128, Attributes: []ability.Attribute{{Name: "Mana", Initial: start, Max: 1e6}}}
			g.Systems = []systems.System{{Name: "regain", Predicted: func(*systems.World) func(*systems.Character) {
				return func(c *systems.Character) {
					if c.Input().Held&A != 0 {
						c.AddAttribute("Mana", rate/128)
					}
				}
			}}}
			d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
			d.play(1280, hold(A))
			near(t, fmt.Sprint("gained at ", rate), d.server().Attribute("Mana")-start, 10*rate, 0.04)
			d.agreed()
		}
	}
}

func TestCostsBetweenTwoStepsAddUp(t *testing.T) {
	for cost, uses := range map[float32]float32{0.1: 10, 0.2: 5, 0.004: 250} {
		g := game(ability.Def{Name: "sip", Button: A, Repeat: true, Cost: ability.Amounts{"Mana": cost}, Do: count})
		g.Attributes[1].Initial = 1
		d := newDuel(t, g, gametest.Config{})
		d.play(400, hold(A))
		equal(t, fmt.Sprint("uses at ", cost), d.server().Attribute("Count"), uses)
	}
}

func TestChargesAreCountedWhateverTheirLengths(t *testing.T) {
	for name, test := range map[string]struct{ percent, more, first, second float32 }{
		"shorter": {0, 40, 10, 6}, "longer": {90, -90, 1, 10},
	} {
		d := newDuel(t, game(ability.Def{Name: "blink", Button: A, Cooldown: ability.Cooldown{Time: 10 * time.Second, Charges: 3}}), gametest.Config{})
		d.server().AddAttribute(ability.CooldownPercent, test.percent)
		d.on(3, func(c *systems.Character) { c.AddAttribute(ability.CooldownPercent, test.more) })
		d.play(13, presses(map[int]ability.Button{0: A, 12: A}))
		gauge := d.server().Cooldown("blink")
		equal(t, name+": charges", gauge.Charges, 1)
		equal(t, name+": a third press", d.server().Refusal("blink"), 0)
		near(t, name+": until the next", float32(gauge.Remaining.Seconds()), test.first-0.2, 0.05)
		d.Run(gauge.Remaining + 50*ms)
		gauge = d.server().Cooldown("blink")
		equal(t, name+": charges then", gauge.Charges, 2)
		near(t, name+": until the last", float32(gauge.Remaining.Seconds()), test.second, 0.1)
	}
}
