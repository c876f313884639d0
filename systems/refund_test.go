package systems_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// paid is a duel just after one use of a spell that costs 30 mana.
func paid(t *testing.T, cooldown ability.Cooldown) (*systems.Character, components.Generation) {
	t.Helper()
	var g components.Generation
	d := newDuel(t, game(ability.Def{
		Name: "spell", Button: A, Cost: ability.Amounts{"Mana": 30}, Cooldown: cooldown,
		Do: ability.Func(func(c ability.Context) { g = c.Generation() }),
	}), gametest.Config{})
	d.play(5, presses(map[int]ability.Button{0: A}))
	equal(t, "mana after the spell", d.server().Attribute("Mana"), 70)
	return d.server(), g
}

func TestCostIsRefundedOnceAndOnlyInTheLifeThatPaid(t *testing.T) {
	c, g := paid(t, ability.Cooldown{})
	same(t, "two refunds", []bool{c.Refund(g), c.Refund(g)}, true, false)
	c, g = paid(t, ability.Cooldown{})
	c.Respawn(geom.Vec3{}, 0)
	equal(t, "a refund after a respawn", c.Refund(g), false)
}

func TestNegativeReductionLeavesACooldownAlone(t *testing.T) {
	c, _ := paid(t, ability.Cooldown{Time: time.Minute})
	before := c.Cooldown("spell")
	c.ReduceCooldown("spell", -time.Second)
	equal(t, "the cooldown", c.Cooldown("spell"), before)
}

func TestIgnoringCooldownsEndsThoseThatRun(t *testing.T) {
	c, _ := paid(t, ability.Cooldown{Time: time.Minute})
	c.IgnoreCooldowns(true)
	equal(t, "charges", c.Cooldown("spell").Charges, 1)
}

func TestCooldownReductionLeavesFireRateAlone(t *testing.T) {
	d := newDuel(t, game(
		ability.Def{Name: "spell", Button: A, Cooldown: ability.Cooldown{Time: 10 * time.Second}},
		ability.Def{Name: "gun", Button: A, Cooldown: ability.Cooldown{Time: 10 * time.Second, Rate: ability.FireRateModifier}},
	), gametest.Config{})
	d.server().AddAttribute(ability.CooldownPercent, 50)
	d.play(1, presses(map[int]ability.Button{0: A}))
	near(t, "the spell's seconds", float32(d.server().Cooldown("spell").Remaining.Seconds()), 5, 0.1)
	near(t, "the gun's", float32(d.server().Cooldown("gun").Remaining.Seconds()), 10, 0.1)
}

// The client thinks that the cooldown runs at twice its rate, and so presses
// 5 ticks early: inside the tolerance of 6, but past a tenth of 20.
func TestToleranceIsAtMostATenthOfTheCooldown(t *testing.T) {
	g := game(ability.Def{Name: "spell", Button: A, Cooldown: ability.Cooldown{Time: ticks(20)}, Do: count})
	g.Effects = append(g.Effects, ability.Effect{Name: "haste", Duration: ability.Endless, Modifiers: ability.Modifiers{ability.CooldownRateModifier: 2}})
	d := newDuel(t, g, gametest.Config{Link: rtt(300 * ms)})
	d.server().ApplyEffect("haste", 0)
	d.Run(time.Second)
	d.on(5, func(c *systems.Character) { c.RemoveEffect("haste") })
	d.play(20, presses(map[int]ability.Button{0: A, 10: A}))
	equal(t, "spells", d.server().Attribute("Count"), 1)
	equal(t, "refusals by the server", d.refusals(), 1)
}
