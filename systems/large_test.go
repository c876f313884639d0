package systems_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow/components"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func nth(prefix string, i int) string { return fmt.Sprint(prefix, i) }

// largest has 1,024 abilities, each with a cooldown, an effect, a tag and a modifier of
// its own, and 128 attributes. Its one slot is on A.
func largest() afterblow.Game {
	g := afterblow.Game{Slots: []ability.Slot{{Name: "hand", Button: A}}}
	for i := range 128 {
		g.Attributes = append(g.Attributes, ability.Attribute{Name: nth("pool", i), Initial: 50, Max: 100, Visibility: ecs.Visibility(i % 2 * int(ecs.Owner))})
	}
	for i := range 1024 {
		pool, tag := nth("pool", i%128), nth("Tag.T", i)
		g.Effects = append(g.Effects, ability.Effect{
			Name: nth("effect", i), Duration: ticks(600), Grants: []string{tag}, Bonus: ability.Amounts{pool: 7},
			Modifiers: ability.Modifiers{nth("Modifier.MoveSpeed.M", i): 0.5},
		})
		g.Abilities = append(g.Abilities, ability.Def{
			Name: nth("ability", i), Cast: ticks(1), Cooldown: ability.Cooldown{Time: ticks(900)}, Cost: ability.Amounts{pool: 10},
			BlockedBy: []string{tag}, Do: ability.Apply(nth("effect", i)),
		})
	}
	return g
}

// use has both sides equip and press each of some abilities, four commands apart.
func (d *duel) use(abilities ...int) {
	d.afterCommand = func(k int, c *systems.Character, _ bool) {
		if k >= 0 && k%4 == 0 && k/4 < len(abilities) {
			c.Equip("hand", nth("ability", abilities[k/4]))
		}
	}
	d.play(4*len(abilities), func(k int, in *ability.Input) {
		if k >= 0 && k%4 == 1 && k/4 < len(abilities) {
			in.Pressed = A
		}
	})
	d.agreed()
}

func TestTheLastOfAThousandAbilitiesWorksLikeTheFirst(t *testing.T) {
	d := newDuel(t, largest(), gametest.Config{Link: rtt(100 * ms), RunTwice: true})
	watcher := d.join("watcher")
	d.use(0, 300, 1022, 1023)
	for _, c := range []*systems.Character{d.server(), d.client()} {
		for _, i := range []int{0, 300, 1022, 1023} {
			stacks, _ := c.Effect(nth("effect", i))
			equal(t, "stacks", stacks, 1)
			equal(t, "the tag", c.Has(nth("Tag.T", i)), true)
			equal(t, "the pool", c.Attribute(nth("pool", i%128)), 47)
			equal(t, "the modifier", c.Modifier(nth("Modifier.MoveSpeed.M", i)), 0.5)
			equal(t, "charges", c.Cooldown(nth("ability", i)).Charges, 0)
		}
		equal(t, "their product", c.Modifier(ability.MoveSpeedModifier), 1.0/16)
		equal(t, "another's tag", c.Has("Tag.T1021"), false)
		equal(t, "another's charges", c.Cooldown("ability1021").Charges, 1)
		equal(t, "a second press", c.Refusal("ability1023"), ability.Blocked)
	}
	seen := watcher.Frame().Character(d.server().ID())
	equal(t, "the tag, to another", seen.Has("Tag.T1023"), true)
	equal(t, "an open pool, to another", seen.Attribute("pool126"), 47)
	equal(t, "a private pool, to another", seen.Attribute("pool127"), 0)

	c := d.server()
	equal(t, "refunded", c.Refund(c.Cooldown("ability1023").Generation), true)
	equal(t, "the refunded pool", c.Attribute("pool127"), 57)
	d.Run(11 * time.Second)
	var changes []bool
	for _, e := range gametest.Events[client.TagChange](watcher) {
		if e.Tag == "Tag.T1023" {
			changes = append(changes, e.Has)
		}
	}
	same(t, "the tag's changes, to another", changes, true, false)
	c.Respawn(geom.Vec3{}, 0)
	equal(t, "a pool after a respawn", c.Attribute("pool126"), 50)
	equal(t, "charges after a respawn", c.Cooldown("ability1022").Charges, 1)
}

func TestACharacterHasRoomFor64CooldownsAndEffectsAtOnce(t *testing.T) {
	d := newDuel(t, largest(), gametest.Config{Link: rtt(100 * ms)})
	d.use(span(500, 565)...)
	c := d.server()
	equal(t, "the 65th ability", c.Refusal("ability564"), ability.Busy)
	equal(t, "the 65th effect", c.ApplyEffect("effect564", 0), false)
	equal(t, "mistakes", len(d.Mistakes()), 1)
	equal(t, "the first's charges", c.Cooldown("ability500").Charges, 0)

	d.Run(15 * time.Second)
	d.use(span(700, 764)...)
	equal(t, "tags of the next 64", c.TagCount("Tag"), 64)
	equal(t, "charges of one that gave up its place", c.Cooldown("ability500").Charges, 1)
	equal(t, "charges of one that took it", c.Cooldown("ability700").Charges, 0)
}

func TestThe65thDeclaredTakesNoRoomFromTheOthers(t *testing.T) {
	for _, declared := range []int{64, 65} {
		g := largest()
		g.Abilities, g.Effects = g.Abilities[:declared], g.Effects[:declared]
		d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms), OnMistake: t.Error})
		d.use(span(declared-64, declared)...)
		equal(t, "effects at once", d.client().TagCount("Tag"), 64)
		for _, i := range span(declared-64, declared) {
			equal(t, "charges", d.client().Cooldown(nth("ability", i)).Charges, 0)
		}
	}
}

func TestNoTwoCharactersShareAComponentsSlices(t *testing.T) {
	d := newDuel(t, largest(), gametest.Config{})
	w := d.World()
	gone, copied := w.SpawnCharacter(systems.Spawn{}), w.SpawnCharacter(systems.Spawn{})
	gone.AddAttribute("pool100", 10)
	ecs.Set(w.Entities(), copied.ID(), *ecs.Get[components.Attributes](w.Entities(), gone.ID()))
	gone.AddAttribute("pool100", 10)
	equal(t, "the copy", copied.Attribute("pool100"), 60)

	gone = w.SpawnCharacter(systems.Spawn{})
	w.Entities().Despawn(gone.ID())
	next := w.SpawnCharacter(systems.Spawn{})
	gone.AddAttribute("pool100", 10)
	same(t, "the one that has gone, and the next", []float32{gone.Attribute("pool100"), next.Attribute("pool100")}, 60, 50)
}

func TestALargeGamesCooldownFollowsItsPlayer(t *testing.T) {
	g := largest()
	g.Abilities[900].Cooldown.SurvivesDeath = true
	d := newDuel(t, g, gametest.Config{})
	d.use(800, 900)
	next := d.World().SpawnCharacter(systems.Spawn{Player: d.server().Player()})
	equal(t, "the one that survives", next.Cooldown("ability900").Charges, 0)
	equal(t, "the other", next.Cooldown("ability800").Charges, 1)
}

func TestALateTagProtectsAsItWasSeen(t *testing.T) {
	g := largest()
	g.Combat.ProtectionAsSeen = true
	g.Abilities[0] = ability.Def{Name: "gun", Button: B, Do: ability.Shot{Impact: ability.Impact{Damage: 10}}}
	d := newDuel(t, g, gametest.Config{Link: rtt(200 * ms)})
	target := d.monster(geom.Vec3{Z: 5})
	var shielded []bool
	d.World().OnDamage(func(blow *systems.Damage) { shielded = append(shielded, blow.TargetHas("Tag.T1000")) })
	d.on(0, func(*systems.Character) { target.ApplyEffect("effect1000", 0) })
	d.play(80, func(k int, in *ability.Input) {
		if d.aim(in, geom.Vec3{Y: 0.5, Z: 5}); k == 2 || k == 40 {
			in.Pressed = B
		}
	})
	same(t, "shielded", shielded, false, true)
}

func TestAKindHasOnlyThePerKindAttributesThatItLists(t *testing.T) {
	g := afterblow.Game{
		Attributes: []ability.Attribute{{Name: "Mana", Max: 100, PerKind: true}, {Name: "Rage", Max: 100, PerKind: true}},
		Abilities:  []ability.Def{{Name: "spell", Button: A, Cost: ability.Amounts{"Mana": 10}}},
		Kinds:      []afterblow.Kind{{Name: "mage", Attributes: ability.Amounts{"Mana": 80}}, {Name: "brute", Attributes: ability.Amounts{"Rage": 30}}},
	}
	d := newDuel(t, g, gametest.Config{})
	brute := d.World().SpawnCharacter(systems.Spawn{Kind: "brute"})
	brute.AddAttribute("Mana", 50)
	d.play(10, presses(map[int]ability.Button{0: A}))
	d.agreed()
	seen := d.player.Frame().Character(brute.ID())
	same(t, "the mage", []float32{d.client().Attribute("Mana"), d.client().Attribute("Rage")}, 70, 0)
	same(t, "the brute", []float32{seen.Attribute("Mana"), seen.Attribute("Rage")}, 0, 30)
	equal(t, "the brute's spell", brute.Refusal("spell"), ability.CannotAfford)
}

func TestOneAbilityTooManyIsNamed(t *testing.T) {
	g := largest()
	g.Abilities = append(g.Abilities, ability.Def{Name: "more"})
	if _, err := gametest.New(gametest.Config{Game: &g}); err == nil || !strings.Contains(err.Error(), `"more": a game may declare at most 1024`) {
		t.Errorf("got %v", err)
	}
}
