package systems_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func healthOf(all ...*systems.Character) (health []float32) {
	for _, c := range all {
		health = append(health, c.Attribute(ability.Health))
	}
	return health
}

// shooting is a script that fires A at a point on the given commands.
func (d *duel) shooting(at geom.Vec3, on ...int) func(int, *ability.Input) {
	return func(k int, in *ability.Input) {
		if d.aim(in, at); slices.Contains(on, k) {
			in.Pressed = A
		}
	}
}

// A monster presses at the very end of its tick, so a player's press is earlier.
func TestEarlierPressWinsWhenTwoKillEachOtherInOneTick(t *testing.T) {
	for _, monsterIsOlder := range []bool{false, true} {
		d := newDuel(t, game(ability.Def{Name: "rifle", Button: A, Do: ability.Shot{Impact: ability.Impact{Damage: 100, Lands: ability.AtOnce}}}), gametest.Config{})
		monster := d.monster(geom.Vec3{Z: 5})
		if monsterIsOlder {
			d.World().SpawnCharacter(systems.Spawn{Player: d.server().Player()})
			d.Run(time.Second)
		}
		d.on(9, func(*systems.Character) { monster.Drive(ability.Input{Yaw: math.Pi, Pressed: A}) })
		d.play(20, presses(map[int]ability.Button{10: A}))
		if v := d.verdicts; len(v) != 2 || v[0].Tick != v[1].Tick || v[0].Hit.Target == 0 || v[1].Hit.Target == 0 {
			t.Fatalf("want two hits in one tick, got %+v", v)
		}
		same(t, "health of the player and the monster", healthOf(d.server(), monster), 100, 0)
	}
}

func TestKillingBlowLeavesTheNextLifeAlone(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "rifle", Button: A, Do: ability.Shot{Impact: ability.Impact{
		Damage: 100, Effects: []string{"stun"}, Knockback: 6, KnockbackFor: ticks(10),
	}}}), gametest.Config{})
	target, home := d.monster(geom.Vec3{Z: 5}), geom.Vec3{X: 20}
	d.World().OnDeath(func(death systems.Death) { death.Victim.Respawn(home, 0) })
	d.play(10, presses(map[int]ability.Button{0: A}))
	equal(t, "where it is", target.Position(), home)
	equal(t, "stunned", target.Has("State.Stunned"), false)
	same(t, "health", healthOf(target), 100)
}

func TestShotPassesThroughACorpse(t *testing.T) {
	for name, mode := range modes {
		d := newDuel(t, game(rifle(10)), rewinding(mode, rtt(100*ms)))
		corpse, behind := d.monster(geom.Vec3{Z: 3}), d.monster(geom.Vec3{Z: 3.6})
		d.World().Hurt(systems.Damage{Target: corpse, Amount: 100})
		d.play(20, d.shooting(geom.Vec3{Y: 0.3, Z: 3.3}, 10))
		same(t, name+": health behind the corpse", healthOf(behind), 90)
	}
}

func TestCastThatCanNoLongerBePaidForDoesNothing(t *testing.T) {
	d := newDuel(t, game(
		ability.Def{Name: "slow", Button: A, Cast: ticks(20), Cost: ability.Amounts{"Mana": 60}, Cooldown: ability.Cooldown{Time: time.Minute}, Do: count},
		ability.Def{Name: "quick", Button: B, Cost: ability.Amounts{"Mana": 60}},
	), gametest.Config{Link: rtt(100 * ms)})
	d.play(30, presses(map[int]ability.Button{0: A, 5: B}))
	c := d.server()
	equal(t, "casts done", c.Attribute("Count"), 0)
	equal(t, "mana", c.Attribute("Mana"), 40)
	equal(t, "charges", c.Cooldown("slow").Charges, 1)
	_, casting := c.Casting()
	equal(t, "still casting", casting, false)
	equal(t, "mispredictions", len(d.Mispredictions()), 0)
}

func TestEachStackOfAPoisonHurts(t *testing.T) {
	g := game()
	g.Effects = append(g.Effects, ability.Effect{Name: "poison", Duration: ticks(20), Period: ticks(10), Damage: 5, MaxStacks: 3})
	d := newDuel(t, g, gametest.Config{})
	target := d.monster(geom.Vec3{Z: 5})
	for range 4 {
		target.ApplyEffect("poison", 0)
	}
	d.Run(time.Second)
	same(t, "health after two periods of three stacks", healthOf(target), 70)
}

func TestDirectHitIsSparedTheSplash(t *testing.T) {
	d := newDuel(t, rocket(ability.Projectile{Speed: 30, SplashRadius: 2, Splash: ability.Impact{Damage: 3}}), gametest.Config{})
	struck, beside := d.monster(geom.Vec3{Z: 5}), d.monster(geom.Vec3{X: 1, Z: 5})
	d.play(30, presses(map[int]ability.Button{0: A}))
	same(t, "health of the struck and of its neighbour", healthOf(struck, beside), 90, 97)
}

func TestWhoMayHurtWhom(t *testing.T) {
	for _, friendlyFire := range []bool{false, true} {
		g := game()
		g.Combat.FriendlyFire = friendlyFire
		w := newDuel(t, g, gametest.Config{}).World()
		c, friend := w.SpawnCharacter(systems.Spawn{Team: 1}), w.SpawnCharacter(systems.Spawn{Team: 1})
		hurt := func(by *systems.Character) bool { return w.Hurt(systems.Damage{Attacker: by, Target: c, Amount: 1}) }
		equal(t, "a teammate's blow", hurt(friend), friendlyFire)
		equal(t, "its own", hurt(c), true)
		w.SetCombat(false)
		equal(t, "the game's, with combat off", hurt(nil), false)
	}
}

func TestBlockedBlowNeitherStunsNorPushes(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "rifle", Button: A, Do: ability.Shot{Impact: ability.Impact{
		Damage: 10, Effects: []string{"stun"}, Knockback: 6, KnockbackFor: ticks(10),
	}}}), gametest.Config{})
	target, blocked := d.monster(geom.Vec3{Z: 5}), 0
	d.World().OnDamage(func(blow *systems.Damage) { blow.Blocked, blocked = true, blocked+1 })
	d.play(10, presses(map[int]ability.Button{0: A}))
	equal(t, "blows blocked", blocked, 1)
	equal(t, "stunned", target.Has("State.Stunned"), false)
	equal(t, "where it is", target.Position(), geom.Vec3{Z: 5})
}

func TestBlowDoesNotLandOnOneThatItsHookRemoved(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	w, target := d.World(), d.monster(geom.Vec3{Z: 5})
	w.OnDamage(func(blow *systems.Damage) { w.Entities().Despawn(blow.Target.ID()) })
	equal(t, "it landed", w.Hurt(systems.Damage{Target: target, Amount: 10}), false)
}

func TestNaNLeavesAnAttributeAlone(t *testing.T) {
	c := newDuel(t, game(), gametest.Config{}).server()
	c.AddAttribute(ability.Health, float32(math.NaN()))
	same(t, "health", healthOf(c), 100)
}

func TestNegativeDamageDoesNotHeal(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	for _, amount := range []float32{30, -10} {
		d.World().Hurt(systems.Damage{Target: d.server(), Amount: amount})
	}
	same(t, "health", healthOf(d.server()), 70)
}
