package systems_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// tunable has numbers of every sort, most of which grow with n.
func tunable(n int) afterblow.Game {
	f := float32(n)
	return afterblow.Game{
		Tunable: true, TickRate: 60,
		Kinds: []afterblow.Kind{{
			Name: "dummy", Rig: dummy, Movement: afterblow.Movement{Jump: Jump, JumpSpeed: 4 + f}, Attributes: ability.Amounts{ability.MoveSpeed: 2 * f},
		}},
		Attributes: []ability.Attribute{{Name: "Mana", Initial: 500 / f, Max: 1000 / f}, {Name: "Uses", Max: 1000}},
		Effects: []ability.Effect{{
			Name: "haste", Duration: ticks(120 * n), MaxStacks: 6 / n, Bonus: ability.Amounts{"Mana": f}, Modifiers: ability.Modifiers{"Modifier.MoveSpeed.Haste": 1 + f/4},
		}},
		Projectiles: []ability.Projectile{{Name: "bolt", Speed: 10, Gravity: (f - 1) * 20, Impact: ability.Impact{Damage: 10 * f}}},
		Abilities: []ability.Def{
			{Name: "haste", Button: A, Repeat: true, Cooldown: ability.Cooldown{Time: ticks(100 * n)}, Cost: ability.Amounts{"Mana": f}, Do: ability.Apply("haste")},
			{Name: "cast", Button: B, Repeat: true, Cast: ticks(60 * n), Do: ability.All{ability.Add{Attribute: "Uses", Amount: f}, ability.Dash{Speed: f, For: ticks(n)}}},
			{Name: "bolt", Button: C, Do: ability.Launch("bolt")},
			func() ability.Def {
				a := swordplay(func(c *ability.Combo) { c.Window = ticks(5 * n) })
				a.Button, a.Repeat, a.InterruptedBy = D, true, nil
				return a
			}(),
		},
	}
}

// retune applies tunable(n), with the systems that newDuel adds.
func (d *duel) retune(n int, edit func(*afterblow.Game)) error {
	g := tunable(n)
	if g.Systems = d.player.Frame().Game.Systems; edit != nil {
		edit(&g)
	}
	return d.Retune(&g)
}

func (d *duel) retuneOn(k, n int) {
	earlier, done := d.afterTick, false
	d.afterTick = func(now int, c *systems.Character) {
		if earlier != nil {
			earlier(now, c)
		}
		if now >= k && !done {
			done = true
			equal(d.t, "the retune's error", d.retune(n, nil), nil)
		}
	}
}

func TestRetunesCorrectNobody(t *testing.T) {
	for seed := range uint64(4) {
		d := newDuel(t, tunable(1), gametest.Config{Link: transport.Link{RTT: 200 * ms, Jitter: 20 * ms, Loss: 0.05}, Seed: seed, RunTwice: true})
		for i, k := range []int{50, 130, 131, 135, 300, 470} {
			d.retuneOn(k, 1+(i+1)%3)
		}
		d.play(700, func(k int, in *ability.Input) {
			if in.Forward, in.Held = 1, A|B|D; k%45 == 0 {
				in.Pressed = Jump | C
			}
		})
		d.agreed()
		equal(t, "retunes", d.Stats().Retunes, 6)
		equal(t, "those that the client heard of", len(eventsOf[client.Retune](d)), 6)
	}
}

func TestWhatIsRunningAtARetune(t *testing.T) {
	d := newDuel(t, tunable(1), gametest.Config{Link: rtt(100 * ms)})
	target := d.monster(geom.Vec3{Z: 10})
	d.retuneOn(20, 2)
	hasted, _ := d.trace(func(c *systems.Character) bool { stacks, _ := c.Effect("haste"); return stacks > 0 })
	cooling, _ := d.trace(func(c *systems.Character) bool { return c.Cooldown("haste").Charges == 0 })
	casting, _ := d.trace(func(c *systems.Character) bool { _, ok := c.Casting(); return ok })
	d.play(200, presses(map[int]ability.Button{0: A | B | C}))
	d.agreed()
	same(t, "the effect keeps its end", hasted(), span(0, 120)...)
	equal(t, "the cooldown keeps its time, to within a tick", len(cooling())/2, 50)
	same(t, "the cast takes the new length", casting(), span(0, 120)...)
	equal(t, "and does the new thing", d.server().Attribute("Uses"), 2)
	equal(t, "the projectile keeps its path and its damage", target.Attribute(ability.Health), 90)
	for _, c := range []*systems.Character{d.client(), target} {
		equal(t, "what stood at its initial value follows it", c.Attribute(ability.MoveSpeed), 4)
	}
	equal(t, "what had moved stays", d.client().Attribute("Mana"), 499)
}

func TestAJoinerTakesTheServersNumbers(t *testing.T) {
	d := newDuel(t, tunable(1), gametest.Config{Link: rtt(100 * ms)})
	for n := range 40 {
		equal(t, "the retune's error", d.retune(2+n%2, nil), nil)
	}
	late := d.join("late")
	late.Input.Forward, late.Input.Held = 1, A|B
	d.Run(2 * time.Second)
	equal(t, "its cast", late.Frame().Game.Abilities[1].Cast, ticks(180))
	equal(t, "its speed", late.Frame().Self.Attribute(ability.MoveSpeed), 6)
	same(t, "its retunes", gametest.Events[client.Retune](late))
	equal(t, "its corrections", late.Client().Stats().Corrections, 0)
}

func TestAJoinerDrawsAnOldProjectileOnItsOwnPath(t *testing.T) {
	d := newDuel(t, tunable(1), gametest.Config{Link: rtt(50 * ms)})
	d.play(1, presses(map[int]ability.Button{0: C}))
	equal(t, "the retune's error", d.retune(3, nil), nil)
	d.Run(3500 * ms)
	drawn := d.join("late").Frame().Projectiles
	if len(drawn) != 1 || drawn[0].Velocity.Y != 0 {
		t.Errorf("it draws %+v", drawn)
	}
}

func TestABadRetuneChangesNothingAndSaysWhy(t *testing.T) {
	d := newDuel(t, tunable(1), gametest.Config{})
	for want, edit := range map[string]func(*afterblow.Game){
		`ability "haste": Charges must lie`:                    func(g *afterblow.Game) { g.Abilities[0].Cooldown.Charges = -1 },
		`restart: "abilities.cast is instant" is new`:          func(g *afterblow.Game) { g.Abilities[1].Cast = 0 },
		`restart: "abilities.bolt has a cooldown" is new`:      func(g *afterblow.Game) { g.Abilities[2].Cooldown.Time = ms },
		`restart: "effects.haste is endless" is new`:           func(g *afterblow.Game) { g.Effects[0].Duration = ability.Endless },
		`restart: "abilities.haste.repeat: true" is gone`:      func(g *afterblow.Game) { g.Abilities[0].Repeat = false },
		`restart: "abilities.haste.cost.Uses" is new`:          func(g *afterblow.Game) { g.Abilities[0].Cost["Uses"] = 0 },
		`restart: "abilities.bolt.do" has changed`:             func(g *afterblow.Game) { g.Abilities[2].Do = ability.Cue("bolt") },
		`restart: "kinds.dummy.movement.height: 3" is new`:     func(g *afterblow.Game) { g.Kinds[0].Movement.Height = 3 },
		`restart: "kinds.dummy has the abilities`:              func(g *afterblow.Game) { g.Kinds[0].Abilities = []string{} },
		`restart: its entries are in another order`:            func(g *afterblow.Game) { g.Abilities[0], g.Abilities[1] = g.Abilities[1], g.Abilities[0] },
		`restart: its slots, or something outside its kit, di`: func(g *afterblow.Game) { g.Version = "2" },
	} {
		if err := d.retune(2, edit); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	equal(t, "the same numbers again", d.retune(1, nil), nil)
	d.Run(time.Second)
	equal(t, "retunes", d.Stats().Retunes, 0)
	equal(t, "the speed", d.server().Attribute(ability.MoveSpeed), 2)

	plain := newDuel(t, game(), gametest.Config{})
	equal(t, "a game that is not Tunable", strings.Contains(fmt.Sprint(plain.retune(1, nil)), "set Game.Tunable"), true)
}
