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
	"github.com/afterblow/afterblow/transport"
)

func gun(cooldown time.Duration) ability.Def {
	return ability.Def{Name: "gun", Button: A, Repeat: true, Cooldown: ability.Cooldown{Time: cooldown}, Do: count}
}

func TestHeldFireRateIgnoresPing(t *testing.T) {
	for _, ping := range []time.Duration{0, 100 * ms, 250 * ms} {
		d := newDuel(t, game(gun(ticks(30))), gametest.Config{Link: rtt(ping)})
		d.play(600, hold(A))
		equal(t, fmt.Sprint("activations at ", ping), d.server().Attribute("Count"), 20)
		d.agreed()
	}
}

func TestFasterSecondPressIsStillAccepted(t *testing.T) {
	d := newDuel(t, game(gun(ticks(60))), gametest.Config{Link: rtt(160 * ms)})
	d.play(61, func(k int, in *ability.Input) {
		if k == 30 {
			d.player.SetLink(rtt(60 * ms))
		}
		presses(map[int]ability.Button{0: A, 60: A})(k, in)
	})
	equal(t, "activations", d.server().Attribute("Count"), 2)
	d.agreed()
}

func rated(factor float32, d time.Duration) ability.Effect {
	return ability.Effect{Name: "rate", Duration: d, Modifiers: ability.Modifiers{"Modifier.CooldownRate.Test": factor}}
}

func TestChangeOfRateBanksProgress(t *testing.T) {
	g := game(gun(ticks(600)))
	g.Effects = append(g.Effects, rated(2, ability.Endless))
	d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
	d.on(300, func(c *systems.Character) { c.ApplyEffect("rate", 0) })
	onClient, onServer := d.trace(func(c *systems.Character) bool { return c.Cooldown("gun").Charges == 0 })
	d.play(500, presses(map[int]ability.Button{0: A}))
	same(t, "cooling on the client", onClient(), span(0, 450)...)
	same(t, "cooling on the server", onServer(), span(0, 450)...)
}

func TestToleranceCoversAnUnseenRateAndNoMore(t *testing.T) {
	for early, accepted := range map[int]bool{3: true, 7: false} {
		g := game(gun(ticks(600)))
		g.Effects = append(g.Effects, rated(0, ticks(early)))
		d := newDuel(t, g, gametest.Config{Link: rtt(250 * ms)})
		d.on(592, func(c *systems.Character) { c.ApplyEffect("rate", 0) })
		var left time.Duration
		d.on(600, func(c *systems.Character) { left = c.Cooldown("gun").Remaining })
		d.play(640, presses(map[int]ability.Button{0: A, 600: A}))
		d.Run(time.Second)
		if accepted {
			equal(t, "activations", d.server().Attribute("Count"), 2)
			equal(t, "the next cooldown, with the debt", left.Round(ms), ticks(600+early).Round(ms))
			continue
		}
		refusals := eventsOf[client.Refusal](d)
		if len(refusals) != 1 || refusals[0].Local || refusals[0].Reason != ability.OnCooldown {
			t.Errorf("refusals: %+v", refusals)
		}
		equal(t, "what is left of the first cooldown", left.Round(ms), ticks(early).Round(ms))
		for _, c := range []*systems.Character{d.client(), d.server()} {
			equal(t, "activations", c.Attribute("Count"), 1)
			equal(t, "charges", c.Cooldown("gun").Charges, 1)
		}
	}
}

func TestHeldFireKeepsTheSubTickRemainder(t *testing.T) {
	for _, rate := range []int{30, 60, 128} {
		g := game(gun(110 * ms))
		g.TickRate = rate
		d := newDuel(t, g, gametest.Config{Link: rtt(50 * ms)})
		d.play(11*rate, hold(A))
		near(t, fmt.Sprint("shots at ", rate), d.server().Attribute("Count"), 100, 1)
		d.Run(3 * time.Second)
		before := d.server().Attribute("Count")
		d.play(rate/10, hold(A))
		equal(t, "shots in the first 100 ms after a rest", d.server().Attribute("Count")-before, 1)
		d.agreed()
	}
}

func TestRefusalUndoesOnlyItsOwnActivation(t *testing.T) {
	g := game(ability.Def{
		Name: "beam", Button: A, Channel: 5 * time.Second, Cost: ability.Amounts{"Mana": 10}, Cooldown: ability.Cooldown{Time: 10 * time.Second},
		Owns: []string{"State.Beaming"}, Cancels: []string{"State.Beaming"}, BlockedBy: []string{"State.Dazed"},
	}, ability.Def{Name: "reset", Button: B, Do: ability.Func(func(c ability.Context) { c.Self().ResetCooldown("beam") })})
	g.Effects = append(g.Effects, ability.Effect{Name: "daze", Duration: ticks(4), Grants: []string{"State.Dazed"}})
	d := newDuel(t, g, gametest.Config{Link: transport.Link{RTT: 300 * ms, Duplicate: 1}})
	d.on(8, func(c *systems.Character) { c.ApplyEffect("daze", 0) })
	var first, second components.Generation
	d.play(60, func(k int, in *ability.Input) {
		switch presses(map[int]ability.Button{10: A, 13: B, 15: A})(k, in); k {
		case 11:
			first = d.client().Cooldown("beam").Generation
		case 16:
			second = d.client().Cooldown("beam").Generation
			equal(t, "mana before the refusal", d.client().Attribute("Mana"), 80)
		}
	})
	if refusals := eventsOf[client.Refusal](d); len(refusals) != 1 || refusals[0].Generation != first || refusals[0].Over != "State.Dazed" {
		t.Errorf("refusals: %+v", refusals)
	}
	equal(t, "a refund of the refused one", d.server().Refund(first), false)
	for _, c := range []*systems.Character{d.client(), d.server()} {
		equal(t, "mana", c.Attribute("Mana"), 90)
		equal(t, "holders of the tag", c.TagCount("State"), 1)
		equal(t, "the cooldown's generation", c.Cooldown("beam").Generation, second)
		equal(t, "charges", c.Cooldown("beam").Charges, 0)
	}
}

func TestRefundNamesItsGeneration(t *testing.T) {
	def := gun(ticks(20))
	def.Cost = ability.Amounts{"Mana": 10}
	d := newDuel(t, game(def), gametest.Config{})
	var first components.Generation
	d.on(5, func(c *systems.Character) { first = c.Cooldown("gun").Generation })
	d.play(25, hold(A))
	c := d.server()
	second := c.Cooldown("gun").Generation
	same(t, "refunds", []bool{c.Refund(first), c.Refund(second), c.Refund(second)}, false, true, false)
	equal(t, "mana", c.Attribute("Mana"), 90)
	equal(t, "charges", c.Cooldown("gun").Charges, 1)
}

func TestCooldownRules(t *testing.T) {
	twin := gun(ticks(60))
	twin.Name, twin.Button = "twin", B
	for name, test := range map[string]struct {
		edit  func(gun, twin *ability.Def)
		setUp func(*systems.Character)
		want  []int // the commands that fire, with both buttons held
	}{
		"charges come back one by one": {edit: func(g, _ *ability.Def) { g.Cooldown.Charges = 3 }, want: []int{0, 1, 2, 60, 120}},
		"a group shares one timer": {edit: func(g, twin *ability.Def) {
			g.Cooldown.Group, twin.Cooldown.Group, twin.Do = "both", "both", count
		}, want: []int{0, 60, 120}},
		"flat reduction comes before percent": {setUp: func(c *systems.Character) {
			c.AddAttribute(ability.CooldownFlat, 0.25)
			c.AddAttribute(ability.CooldownPercent, 20)
		}, want: []int{0, 36, 72, 108}},
		"fire rate reads its own modifier": {
			edit:  func(g, _ *ability.Def) { g.Cooldown.Rate = ability.FireRateModifier },
			setUp: func(c *systems.Character) { c.ApplyEffect("rapid", 0) }, want: []int{0, 40, 80, 120},
		},
		"the cooldown starts when the cast completes": {edit: func(g, _ *ability.Def) { g.Cast = ticks(10) }, want: []int{10, 80}},
		"a cost stops the fire":                       {edit: func(g, _ *ability.Def) { g.Cost = ability.Amounts{"Mana": 45} }, want: []int{0, 60}},
		"reduce takes time off": {edit: func(_, twin *ability.Def) {
			twin.Do = ability.Func(func(c ability.Context) { c.Self().ReduceCooldown("gun", ticks(10)) })
		}, want: []int{0, 50, 100}},
		"the debug switch": {setUp: func(c *systems.Character) { c.IgnoreCooldowns(true) }, want: span(0, 130)},
	} {
		t.Run(name, func(t *testing.T) {
			g := game(gun(ticks(60)), twin)
			g.Abilities[1].Do = nil
			g.Effects = append(g.Effects, ability.Effect{Name: "rapid", Duration: ability.Endless, Modifiers: ability.Modifiers{"Modifier.FireRate.Rapid": 1.5}})
			if test.edit != nil {
				test.edit(&g.Abilities[0], &g.Abilities[1])
			}
			d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
			if test.setUp != nil {
				test.setUp(d.server())
				d.Run(time.Second)
			}
			fired := d.counting()
			d.play(130, hold(A|B))
			same(t, "fired on", fired(), test.want...)
			equal(t, "refusals", d.refusals(), 0)
		})
	}
}

// counting returns the commands on which the server's count rose.
func (d *duel) counting() func() []int {
	last := d.server().Attribute("Count")
	_, onServer := d.trace(func(c *systems.Character) bool {
		if c.Player() == nil {
			return false
		}
		was := last
		last = c.Attribute("Count")
		return last > was
	})
	return onServer
}

func TestLocalRefusalsGiveTheirReasonAtOnce(t *testing.T) {
	d := newDuel(t, game(
		gun(time.Second),
		ability.Def{Name: "dear", Button: B, Cost: ability.Amounts{"Mana": 101}},
		ability.Def{Name: "needy", Button: C, Requires: []string{"State.Stunned"}},
	), gametest.Config{Link: rtt(300 * ms)})
	d.play(10, func(k int, in *ability.Input) {
		presses(map[int]ability.Button{0: A, 2: A, 3: B, 4: C})(k, in)
		if k != 5 {
			return
		}
		var got []string
		for _, r := range eventsOf[client.Refusal](d) {
			got = append(got, fmt.Sprintf("%v %s %v %s", r.Local, r.Ability, r.Reason, r.Over))
		}
		same(t, "refusals", got, "true gun on cooldown ", "true dear cannot afford Mana", "true needy missing tag State.Stunned")
		near(t, "the gauge", d.client().Cooldown("gun").Fraction, 56./60, 1e-4)
	})
	d.agreed()
}
