package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
)

func (d *duel) refused() (reasons []string) {
	for _, r := range eventsOf[client.Refusal](d) {
		reasons = append(reasons, r.Ability+": "+r.Reason.String())
	}
	return reasons
}

func TestRevokingAnAbilityInterruptsIt(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "cast", Button: A, Cast: ticks(20), Do: count}), gametest.Config{})
	d.on(10, func(c *systems.Character) { c.Revoke("cast") })
	d.play(30, presses(map[int]ability.Button{0: A}))
	equal(t, "casts done", d.server().Attribute("Count"), 0)
}

func TestFifthAbilityOfOneCommandIsRefusedOnce(t *testing.T) {
	var defs []ability.Def
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		defs = append(defs, ability.Def{Name: name, Button: A, Do: count})
	}
	d := newDuel(t, game(defs...), gametest.Config{Link: rtt(100 * ms)})
	d.play(5, presses(map[int]ability.Button{0: A}))
	d.agreed()
	equal(t, "abilities done", d.server().Attribute("Count"), 4)
	same(t, "refusals", d.refused(), "e: busy")
}

func TestOneCastTooManyIsRefusedAndDisplacesNone(t *testing.T) {
	const most = len(components.Abilities{}.Running)
	var defs []ability.Def
	for i := range most + 1 {
		defs = append(defs, ability.Def{Name: fmt.Sprint("cast", i), Button: Crouch << (i + 1), Cast: ticks(20), Do: count})
	}
	d := newDuel(t, game(defs...), gametest.Config{})
	d.play(40, func(k int, in *ability.Input) {
		if k < len(defs) {
			in.Pressed = defs[k].Button
		}
	})
	equal(t, "casts done", d.server().Attribute("Count"), float32(most))
	same(t, "refusals", d.refused(), defs[most].Name+": busy")
}

func TestLastOfTheManaCanBeSpent(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "spell", Button: A, Cost: ability.Amounts{"Mana": 50}, Do: count}), gametest.Config{})
	d.play(10, presses(map[int]ability.Button{0: A, 2: A, 4: A}))
	equal(t, "spells", d.server().Attribute("Count"), 2)
	same(t, "refusals", d.refused(), "spell: cannot afford")
}

func TestHolsteredWeaponIsSilentWhileAnotherHasItsButton(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "pistol", Button: A, Do: count}, ability.Def{Name: "rifle", Button: A, Do: count}), gametest.Config{})
	d.server().Revoke("rifle")
	d.play(5, presses(map[int]ability.Button{0: A}))
	equal(t, "shots", d.server().Attribute("Count"), 1)
	same(t, "refusals", d.refused())
}

func TestTradeWindowAdmitsOnlyInstantAbilities(t *testing.T) {
	g := game(ability.Def{Name: "instant", Button: A}, ability.Def{Name: "cast", Button: B, Cast: ticks(2)})
	g.Combat.TradeWindow = time.Second
	d := newDuel(t, g, gametest.Config{Link: rtt(200 * ms)})
	d.on(8, func(c *systems.Character) { d.World().Hurt(systems.Damage{Target: c, Amount: 100}) })
	d.play(40, presses(map[int]ability.Button{10: A | B}))
	d.Run(time.Second)
	same(t, "refusals", d.refused(), "cast: blocked")
}

func TestLocalRefusalIsNotRepeatedByACorrection(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "spell", Button: A, Cost: ability.Amounts{"Mana": 50}}), gametest.Config{Link: rtt(200 * ms)})
	d.on(5, func(c *systems.Character) { c.AddAttribute("Mana", -100) })
	d.play(40, presses(map[int]ability.Button{12: A}))
	d.Run(time.Second)
	same(t, "refusals", d.refused(), "spell: cannot afford")
}

func TestKeptPressTakesNoBranchOfAnotherButton(t *testing.T) {
	d := newDuel(t, game(swordplay(func(c *ability.Combo) { c.Steps[0].Next[0].NeedsHit = true })), gametest.Config{})
	steps := d.steps()
	d.play(50, presses(map[int]ability.Button{0: A, 5: A}))
	same(t, "steps", steps(), "one#1@0", "#0@40")
}

func TestCastBarShowsTheNewestCast(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "a", Button: A, Cast: time.Second}, ability.Def{Name: "b", Button: B, Cast: time.Second}), gametest.Config{})
	d.play(10, presses(map[int]ability.Button{0: B, 5: A}))
	cast, _ := d.server().Casting()
	equal(t, "the cast", cast.Ability, "a")
}

func TestMonsterPressesAButtonOnceByHoldingIt(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "spell", Button: A, Do: count}), gametest.Config{})
	c := d.World().SpawnCharacter(systems.Spawn{})
	for range 3 {
		c.Drive(ability.Input{Held: A})
		d.Run(100 * ms)
	}
	equal(t, "spells", c.Attribute("Count"), 1)
}
