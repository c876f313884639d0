package systems_test

import (
	"testing"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// armoury fires with A, swaps with B and reloads with C.
func armoury() afterblow.Game {
	g := afterblow.Game{
		Slots: []ability.Slot{{Name: "hand", Button: A}, {Name: "back"}, {Name: "reload", Button: C}, {Name: "spare"}},
		Kinds: []afterblow.Kind{{
			Name: "soldier", Rig: dummy, Abilities: []string{"swap"},
			Slots: map[string]string{"hand": "rifle", "back": "cannon", "reload": "rifle.reload", "spare": "cannon.reload"},
		}},
		Abilities: []ability.Def{
			{Name: "swap", Button: B, Do: ability.All{ability.Swap{Slot: "hand", With: "back"}, ability.Swap{Slot: "reload", With: "spare"}}},
			swordplay(nil),
		},
	}
	g.Abilities[1].Button = 0
	for i, name := range []string{"rifle", "cannon", "pistol"} {
		g.Attributes = append(g.Attributes, ability.Attribute{Name: name, Initial: 100, Max: 100})
		g.Abilities = append(g.Abilities,
			ability.Def{Name: name, Repeat: true, Cooldown: ability.Cooldown{Time: ticks([]int{2, 100, 10}[i])}, Cost: ability.Amounts{name: 1}},
			ability.Def{Name: name + ".reload", Cast: ticks(30), Do: ability.Add{Attribute: name, Amount: 100}})
	}
	return g
}

func TestSwappedWeaponsKeepTheirOwnAmmunitionAndCooldown(t *testing.T) {
	d := newDuel(t, armoury(), gametest.Config{Link: transport.Link{RTT: 200 * ms, Loss: 0.05}, RunTwice: true})
	d.play(120, func(k int, in *ability.Input) {
		if k >= 0 && k < 100 {
			in.Held = A
		}
		if k > 0 && k < 100 && k%20 == 0 {
			in.Pressed = B
		}
	})
	d.agreed()
	for _, c := range []*systems.Character{d.server(), d.client()} {
		equal(t, "in hand", c.Equipped("hand"), "rifle")
		equal(t, "the rifle's ammunition", c.Attribute("rifle"), 70)
		equal(t, "the cannon's, which was still cooling when it came back", c.Attribute("cannon"), 99)
		equal(t, "the holstered one", c.Refusal("cannon"), ability.NotGranted)
	}
	same(t, "refusals", eventsOf[client.Refusal](d))
}

func TestASwapInterruptsAReload(t *testing.T) {
	d := newDuel(t, armoury(), gametest.Config{Link: rtt(200 * ms)})
	d.play(120, presses(map[int]ability.Button{0: A, 5: C, 20: B, 25: A, 30: C}))
	d.agreed()
	same(t, "ammunition", []float32{d.server().Attribute("rifle"), d.server().Attribute("cannon")}, 99, 100)
}

func TestAPickupUnderAHeldTriggerIsNotRefused(t *testing.T) {
	d := newDuel(t, armoury(), gametest.Config{Link: rtt(250 * ms)})
	d.on(19, func(c *systems.Character) { c.Equip("hand", "pistol") })
	d.play(140, func(k int, in *ability.Input) {
		if k >= 0 && k < 120 {
			in.Held = A
		}
	})
	equal(t, "refusals", d.refusals(), 0)
	equal(t, "corrections", len(d.Mispredictions()), 1)
	same(t, "ammunition", []float32{d.client().Attribute("rifle"), d.client().Attribute("pistol")}, 90, 90)
}

func TestAComboInASlotChainsOnTheSlotsButton(t *testing.T) {
	g := armoury()
	g.Kinds[0].Slots["hand"] = "combo"
	d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
	d.play(120, presses(map[int]ability.Button{0: A, 10: A, 30: A}))
	d.agreed()
	equal(t, "steps", d.Stats().ComboSteps, 3)
	same(t, "refusals", eventsOf[client.Refusal](d))
}

func TestAnActionGrantsAndRevokesWithNoCorrection(t *testing.T) {
	g := armoury()
	g.Kinds[0].Abilities = []string{"drop"}
	g.Abilities = append(g.Abilities, ability.Def{Name: "drop", Button: D, Do: ability.All{
		ability.Revoke("rifle"), ability.Grant("swap"), ability.Equip{Slot: "back", Ability: "pistol"},
	}})
	d := newDuel(t, g, gametest.Config{Link: rtt(200 * ms), RunTwice: true})
	d.play(40, presses(map[int]ability.Button{0: B, 2: D, 4: A, 6: B, 8: A}))
	d.agreed()
	same(t, "ammunition", []float32{d.server().Attribute("rifle"), d.server().Attribute("pistol")}, 100, 99)
	equal(t, "on the back", d.server().Equipped("back"), "")
	equal(t, "refusals, of the swap before its grant", len(eventsOf[client.Refusal](d)), 1)
}
