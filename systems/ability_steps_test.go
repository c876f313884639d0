package systems_test

import (
	"testing"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/systems/abilities"
)

func replacing(name string, step func(*systems.Character)) systems.System {
	return systems.System{Name: "own " + name, Replaces: "afterblow." + name, Predicted: func(*systems.World) func(*systems.Character) { return step }}
}

func TestAGamesOwnPressesRefuseByItsOwnRuleAndArePredicted(t *testing.T) {
	g := game(ability.Def{Name: "cheap", Button: A, Cost: ability.Amounts{ability.Health: 1}}, ability.Def{Name: "dear", Button: B, Cost: ability.Amounts{ability.Health: 10}})
	g.Systems = []systems.System{replacing("presses", func(c *systems.Character) {
		for press := range c.Abilities().Presses() {
			if press.Ability() == "dear" && c.Attribute(ability.Health) < 100 {
				c.Abilities().Refuse(press, ability.Blocked)
			} else {
				c.Abilities().Start(press)
			}
		}
	})}
	d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms), RunTwice: true})
	d.play(30, presses(map[int]ability.Button{0: B, 5: B, 10: A}))
	d.agreed()
	equal(t, "health", d.server().Attribute(ability.Health), 89)
	if told := eventsOf[client.Refusal](d); len(told) != 1 || told[0].Ability != "dear" || told[0].Reason != ability.Blocked {
		t.Errorf("the refusals are %v", told)
	}
}

func TestWrappedPressesStartEachOfAClientsChoicesOnce(t *testing.T) {
	g := game(ability.Def{Name: "cheap", Button: A, Cost: ability.Amounts{ability.Health: 1}})
	g.Systems = []systems.System{{Name: "twice", Replaces: "afterblow.presses", Predicted: func(w *systems.World) func(*systems.Character) {
		original := abilities.Presses(w)
		return func(c *systems.Character) {
			if original(c); c.Player() != nil {
				original(c)
			}
		}
	}}}
	d := newDuel(t, g, gametest.Config{})
	d.play(10, presses(map[int]ability.Button{0: A}))
	equal(t, "health", d.server().Attribute(ability.Health), 99)
}

func TestAGamesOwnEffectsAndActivationsArePredicted(t *testing.T) {
	g := game(ability.Def{Name: "sip", Button: A, Cast: ticks(3), Do: ability.Apply("poison")}, ability.Def{Name: "stuck", Button: B, Cast: ticks(3)})
	g.Effects = append(g.Effects, ability.Effect{Name: "poison", Duration: ticks(10), Period: ticks(2), Add: ability.Amounts{ability.Health: -1}})
	g.Systems = []systems.System{replacing("effects", func(c *systems.Character) {
		for e := range c.Abilities().Effects() {
			for range 2 * e.Pulses {
				c.Abilities().Pulse(e)
			}
		}
		c.Abilities().EndEffects(func(e ability.LastingEffect) bool { return e.Over })
	}), replacing("activations", func(c *systems.Character) {
		for name, generation := range c.Abilities().Running() {
			if name != "stuck" {
				c.Abilities().Advance(generation)
			}
		}
	})}
	d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms), RunTwice: true})
	d.play(40, presses(map[int]ability.Button{0: A | B}))
	d.agreed()
	cast, _ := d.server().Casting()
	equal(t, "health after five double pulses", d.server().Attribute(ability.Health), 90)
	equal(t, "what still runs", cast.Ability, "stuck")
}
