package systems_test

import (
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func (d *duel) kill(c *systems.Character) {
	d.t.Helper()
	d.World().Hurt(systems.Damage{Target: c, Amount: 1000})
	equal(d.t, "alive after a killing blow", c.Alive(), false)
}

func (d *duel) deaths() *[]systems.Death {
	var all []systems.Death
	d.World().OnDeath(func(death systems.Death) {
		death.Assists = slices.Clone(death.Assists)
		all = append(all, death)
	})
	return &all
}

func TestOnlyEffectsThatSurviveDeathStayOnACorpse(t *testing.T) {
	g := game()
	g.Effects = append(g.Effects, ability.Effect{Name: "curse", Duration: ability.Endless, SurvivesDeath: true, MaxStacks: 3, Grants: []string{"Cursed"}})
	d := newDuel(t, g, gametest.Config{})
	c := d.server()
	c.ApplyEffect("curse", 0)
	c.ApplyEffect("stun", 0)
	d.kill(c)
	same(t, "a stun and a curse take hold", []bool{c.ApplyEffect("stun", 0), c.ApplyEffect("curse", 0)}, false, true)
	same(t, "counts of stunned, cursed and dead", []int{c.TagCount("State.Stunned"), c.TagCount("Cursed"), c.TagCount(ability.Dead)}, 0, 2, 1)
}

func TestPoisonCreditsItsLatestSourceEvenIfDead(t *testing.T) {
	g := game()
	g.Effects = append(g.Effects, ability.Effect{Name: "poison", Duration: ticks(10), Period: ticks(10), Damage: 100})
	d := newDuel(t, g, gametest.Config{})
	victim, first, second := d.monster(geom.Vec3{Z: 2}), d.monster(geom.Vec3{Z: 4}), d.monster(geom.Vec3{Z: 6})
	victim.ApplyEffect("poison", first.ID())
	victim.ApplyEffect("poison", second.ID())
	d.kill(second)
	deaths := d.deaths()
	d.Run(time.Second)
	if len(*deaths) != 1 || (*deaths)[0].Killer != second {
		t.Errorf("want one kill by the second poisoner, got %+v", *deaths)
	}
}

func TestAssistsNameEachRecentAttackerOfThisLifeOnce(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	w, deaths := d.World(), d.deaths()
	spawn := func() *systems.Character { return w.SpawnCharacter(systems.Spawn{}) }
	victim, early, twice, killer := spawn(), spawn(), spawn(), spawn()
	hurt := func(by *systems.Character, amount float32) {
		w.Hurt(systems.Damage{Attacker: by, Target: victim, Amount: amount})
	}
	hurt(early, 1)
	d.Run(time.Second)
	hurt(twice, 1)
	hurt(twice, 1)
	d.Run(9500 * ms)
	hurt(killer, 100)
	victim.Respawn(geom.Vec3{}, 0)
	hurt(killer, 100)
	same(t, "assists in the first life", (*deaths)[0].Assists, twice)
	same(t, "in the second", (*deaths)[1].Assists)
}

func TestHealthSpentWithNoBlowStillKills(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	deaths := d.deaths()
	d.server().AddAttribute(ability.Health, -100)
	d.Run(100 * ms)
	equal(t, "alive", d.server().Alive(), false)
	equal(t, "deaths", len(*deaths), 1)
}

func TestCorpseNeitherTurnsNorSlides(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	c := d.monster(geom.Vec3{Z: 5})
	c.Push(geom.Vec3{X: 10}, time.Second)
	d.kill(c)
	c.Drive(ability.Input{Yaw: 2, Forward: 1})
	d.Run(time.Second)
	drawn := d.player.Frame().Character(c.ID())
	equal(t, "its place", drawn.Position, geom.Vec3{Z: 5})
	equal(t, "its yaw", drawn.Yaw, 0)
}

func TestCorpseBlocksNobodysWay(t *testing.T) {
	g := game()
	g.Kinds = []afterblow.Kind{{Name: "body", Movement: afterblow.Movement{Solid: true}}}
	d := newDuel(t, g, gametest.Config{})
	d.kill(d.monster(geom.Vec3{Z: 2}))
	d.play(60, func(_ int, in *ability.Input) { in.Forward = 1 })
	near(t, "metres walked", d.server().Position().Z, 5.7, 0.4)
}

func TestProjectileLandsAfterItsShootersDeath(t *testing.T) {
	d := newDuel(t, rocket(ability.Projectile{Speed: 20, SplashRadius: 2, Splash: ability.Impact{Damage: 3}}), gametest.Config{})
	struck, beside := d.monster(geom.Vec3{Z: 10}), d.monster(geom.Vec3{X: 1, Z: 10})
	d.on(5, d.kill)
	d.play(50, presses(map[int]ability.Button{0: A}))
	same(t, "health", healthOf(struck, beside), 90, 97)
}

func TestNeitherTheVictimNorOneWhoHasLeftAssists(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	w, deaths := d.World(), d.deaths()
	victim, leaver, helper := d.server(), w.SpawnCharacter(systems.Spawn{}), w.SpawnCharacter(systems.Spawn{})
	for _, by := range []*systems.Character{victim, leaver, helper} {
		w.Hurt(systems.Damage{Attacker: by, Target: victim, Amount: 1})
	}
	w.Entities().Despawn(leaver.ID())
	d.kill(victim)
	same(t, "assists", (*deaths)[0].Assists, helper)
}

func TestDeathStopsTheMontageOfAFinishedAbility(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "wave", Button: A, Montage: "marked"}), gametest.Config{})
	d.play(5, presses(map[int]ability.Button{0: A}))
	equal(t, "the montage in life", d.montage(), "marked")
	d.kill(d.server())
	d.Run(200 * ms)
	equal(t, "in death", d.montage(), "")
}

func TestAnOldWoundEarnsNoAssistInADeathWithNoBlow(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	deaths, old, recent := d.deaths(), d.monster(geom.Vec3{X: 5}), d.monster(geom.Vec3{X: 9})
	for _, by := range []*systems.Character{old, recent} {
		d.World().Hurt(systems.Damage{Attacker: by, Target: d.server(), Amount: 1})
		d.Run(6 * time.Second)
	}
	d.server().AddAttribute(ability.Health, -100)
	d.Run(100 * ms)
	same(t, "assists", (*deaths)[0].Assists, recent)
}
