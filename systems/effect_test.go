package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func TestAnothersEffectEndsWithoutASecondCorrection(t *testing.T) {
	g := game()
	g.Effects = append(g.Effects, ability.Effect{
		Name: "slow", Duration: ticks(60), Grants: []string{"State.Slowed"}, Modifiers: ability.Modifiers{"Modifier.MoveSpeed.Slow": 0.5},
	})
	d := newDuel(t, g, gametest.Config{Link: rtt(200 * ms)})
	var changes []string
	d.World().OnTag(func(_ *systems.Character, tag string, has bool) { changes = append(changes, fmt.Sprint(tag, " ", has)) })
	d.on(20, func(c *systems.Character) { c.ApplyEffect("slow", 0) })
	_, onServer := d.trace(func(c *systems.Character) bool { return c.Has("State") })
	d.play(120, func(_ int, in *ability.Input) { in.Forward = 1 })
	same(t, "slowed", onServer(), span(21, 80)...)
	equal(t, "corrections", len(d.Mispredictions()), 1)
	want := []string{"State true", "State.Slowed true", "State false", "State.Slowed false"}
	same(t, "the server's tag changes", changes, want...)
	changes = nil
	for _, e := range eventsOf[client.TagChange](d) {
		changes = append(changes, fmt.Sprint(e.Tag, " ", e.Has))
	}
	same(t, "the client's", changes, want...)
}

func TestEffectRules(t *testing.T) {
	type taps = map[int]ability.Button
	regen := ability.Effect{Duration: ticks(30), Period: ticks(10), Add: ability.Amounts{"Count": 1}}
	with := func(edit func(*ability.Effect)) ability.Effect {
		e := regen
		edit(&e)
		return e
	}
	for name, test := range map[string]struct {
		effect  ability.Effect
		presses taps
		pulses  []int
		total   float32
	}{
		"instant":            {ability.Effect{Add: ability.Amounts{"Count": 5}}, taps{3: A}, []int{3}, 5},
		"periodic":           {regen, taps{0: A}, []int{10, 20, 30}, 3},
		"refreshed in phase": {regen, taps{0: A, 25: A}, []int{10, 20, 30, 40, 50}, 5},
		"not refreshed":      {with(func(e *ability.Effect) { e.KeepTimer = true }), taps{0: A, 25: A}, []int{10, 20, 30}, 3},
		"stacked to a limit": {with(func(e *ability.Effect) { e.MaxStacks = 2 }), taps{0: A, 1: A, 2: A}, []int{10, 20, 30}, 6},
		"endless, dispelled": {with(func(e *ability.Effect) { e.Duration, e.Grants = ability.Endless, []string{"Magic.Regen"} }), taps{0: A, 45: B}, []int{10, 20, 30, 40}, 4},
		"immune":             {with(func(e *ability.Effect) { e.BlockedBy = []string{"Ward"} }), taps{0: B, 5: A}, nil, 0},
	} {
		t.Run(name, func(t *testing.T) {
			g := game(ability.Def{Name: "it", Button: A, Do: ability.Apply("it")}, ability.Def{Name: "ward", Button: B, Do: ability.Apply("ward")})
			test.effect.Name = "it"
			g.Effects = append(g.Effects, test.effect, ability.Effect{Name: "ward", Duration: time.Second, Grants: []string{"Ward.Full"}, Dispels: []string{"Magic"}})
			d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
			pulses := d.counting()
			d.play(70, presses(test.presses))
			same(t, "pulses", pulses(), test.pulses...)
			equal(t, "total", d.server().Attribute("Count"), test.total)
			d.agreed()
		})
	}
}

func TestModifiersMultiplyAndBonusesAdd(t *testing.T) {
	g := game()
	endless := func(name string, m ability.Modifiers) ability.Effect {
		return ability.Effect{Name: name, Duration: ability.Endless, MaxStacks: 2, Modifiers: m, Grants: []string{"Buff." + name}}
	}
	g.Attributes = []ability.Attribute{{Name: ability.Health, Initial: 100, Max: 1000, Limit: "MaxHealth"}, {Name: "MaxHealth", Initial: 100, Max: 1000}}
	g.Effects = []ability.Effect{
		endless("boots", ability.Modifiers{"Modifier.MoveSpeed.Gear.Boots": 1.5}), endless("mud", ability.Modifiers{"Modifier.MoveSpeed.Mud": 0.5}),
		endless("root", ability.Modifiers{"Modifier.MoveSpeed.Root": -2}),
		{Name: "giant", Duration: ability.Endless, Bonus: ability.Amounts{"MaxHealth": 50, ability.MoveSpeed: 2}},
	}
	d := newDuel(t, g, gametest.Config{})
	c := d.server()
	for _, effect := range []string{"boots", "boots", "mud", "giant"} {
		c.ApplyEffect(effect, 0)
	}
	c.AddAttribute(ability.Health, 500)
	d.player.Input.Forward = 1
	d.Run(time.Second)
	same(t, "gear, all, unknown, speed, health, tags", []float32{
		c.Modifier("Modifier.MoveSpeed.Gear"), c.Modifier("Modifier.MoveSpeed"), c.Modifier("Other"), speed(c), c.Attribute(ability.Health), float32(c.TagCount("Buff")),
	}, 2.25, 1.125, 1, 9, 150, 3)
	c.ApplyEffect("root", 0)
	c.ApplyEffect("root", 0)
	c.RemoveEffect("giant")
	same(t, "two negative factors, and health", []float32{c.Modifier("Modifier.MoveSpeed"), c.Attribute(ability.Health)}, 0, 100)
}

func rifle(damage float32) ability.Def {
	return ability.Def{Name: "rifle", Button: A, Do: ability.Shot{Impact: ability.Impact{Damage: damage, Hitboxes: map[string]float32{"head": 3}}}}
}

var invulnerable = ability.Effect{Name: "invulnerable", Duration: ability.Endless, Grants: []string{ability.Invulnerable}}

func TestDamagePath(t *testing.T) {
	g := game()
	g.Effects = append(g.Effects, invulnerable, ability.Effect{Name: "poison", Duration: ticks(30), Period: ticks(10), Damage: 20})
	d := newDuel(t, g, gametest.Config{})
	w := d.World()
	spawn := func(team uint8) *systems.Character { return w.SpawnCharacter(systems.Spawn{Team: team}) }
	victim, friend, helper, killer := spawn(1), spawn(1), spawn(2), spawn(2)
	var deaths []string
	w.OnDamage(func(d *systems.Damage) {
		if d.Cause == "armoured" {
			d.Amount /= 2
		}
	})
	w.OnDeath(func(d systems.Death) {
		deaths = append(deaths, fmt.Sprint(d.Victim == victim, d.Killer == killer, len(d.Assists) == 1 && d.Assists[0] == helper, " ", d.Cause))
	})
	hurt := func(by *systems.Character) bool {
		return w.Hurt(systems.Damage{Attacker: by, Target: victim, Amount: 100, Cause: "armoured"})
	}
	equal(t, "a teammate's blow", hurt(friend), false)
	victim.ApplyEffect("invulnerable", 0)
	equal(t, "a blow on the invulnerable", hurt(helper), false)
	victim.Dispel("State")
	equal(t, "an enemy's", hurt(helper), true)
	equal(t, "health", victim.Attribute(ability.Health), 50)
	victim.ApplyEffect("poison", killer.ID())
	d.Run(time.Second)
	same(t, "deaths", deaths, "true true true poison")
	equal(t, "a blow on the dead", hurt(helper), false)
}

func TestGameChoosesWhetherProtectionCountsAsSeen(t *testing.T) {
	for asSeen, health := range map[bool]float32{false: 100, true: 90} {
		g := game(rifle(10))
		g.Effects, g.Combat.ProtectionAsSeen = append(g.Effects, invulnerable), asSeen
		d := newDuel(t, g, gametest.Config{Link: rtt(200 * ms)})
		target := d.monster(geom.Vec3{Z: 5})
		d.on(7, func(*systems.Character) { target.ApplyEffect("invulnerable", 0) })
		d.play(20, func(k int, in *ability.Input) {
			d.aim(in, geom.Vec3{Y: 0.3, Z: 5})
			presses(map[int]ability.Button{10: A})(k, in)
		})
		equal(t, fmt.Sprint("health with ProtectionAsSeen ", asSeen), target.Attribute(ability.Health), health)
	}
}

func TestGameChoosesWhetherKillsTrade(t *testing.T) {
	for _, test := range []struct {
		window, after time.Duration
		dead          int
	}{{0, 0, 1}, {0, 80 * ms, 1}, {time.Second, 0, 2}, {time.Second, 80 * ms, 2}, {time.Second, 400 * ms, 1}, {30 * ms, 120 * ms, 1}} {
		g := game(rifle(100))
		g.Combat = afterblow.Combat{TradeWindow: test.window}
		d := newDuel(t, g, gametest.Config{Link: rtt(200 * ms)})
		other := d.join("other")
		other.Character().Teleport(geom.Vec3{Z: 5}, 0)
		other.Input.Yaw = 3.1416
		d.Run(5 * time.Second)
		d.player.Press(A)
		d.Run(test.after)
		other.Press(A)
		d.Run(time.Second)
		dead := 0
		for c := range d.World().Characters() {
			if !c.Alive() {
				dead++
			}
		}
		equal(t, fmt.Sprintf("dead with %+v", test), dead, test.dead)
	}
}
