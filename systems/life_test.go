package systems_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// arsenal is a game at 128 Hz, of plain capsules, whose A button does something.
func arsenal(do ability.Action) afterblow.Game {
	g := game(ability.Def{Name: "weapon", Button: A, Repeat: true, Cooldown: ability.Cooldown{Time: 100 * ms}, Do: do})
	g.TickRate, g.Kinds = 128, []afterblow.Kind{{Name: "capsule"}}
	g.Effects = append(g.Effects, ability.Effect{Name: "burn", Duration: 2 * time.Second, Period: 500 * ms, Damage: 10, MaxStacks: 5},
		ability.Effect{Name: "zap", Damage: 60})
	g.Projectiles = []ability.Projectile{
		{Name: "rocket", Speed: 10, Impact: ability.Impact{Damage: 100}},
		{Name: "bolt", Speed: 200, Impact: ability.Impact{Damage: 100}},
	}
	return g
}

func (d *duel) respawnAt(at geom.Vec3) *[]systems.Death {
	var deaths []systems.Death
	d.World().OnDeath(func(death systems.Death) {
		death.Assists = append([]*systems.Character(nil), death.Assists...)
		deaths = append(deaths, death)
		death.Victim.Respawn(at, 0)
	})
	return &deaths
}

func TestWhatWasAimedAtOneLifeSparesTheNext(t *testing.T) {
	half := ability.Impact{Damage: 50}
	for name, do := range map[string]ability.Action{
		"rifle": ability.Shot{Impact: half}, "pellets": ability.Shot{Pellets: 8, Impact: half},
		"burst": ability.Burst{Radius: 12, Impact: half}, "bolt": ability.Launch("bolt"),
		"effects": ability.Shot{Pellets: 8, Impact: ability.Impact{Effects: []string{"zap"}}},
	} {
		for _, trip := range []time.Duration{40 * ms, 100 * ms, 200 * ms} {
			d := newDuel(t, arsenal(do), gametest.Config{Link: rtt(trip)})
			target, deaths := d.monster(geom.Vec3{Z: 10}), d.respawnAt(geom.Vec3{X: 70})
			d.play(128, hold(A))
			d.Run(time.Second)
			equal(t, name+": deaths", len(*deaths), 1)
			equal(t, name+": health", target.Attribute(ability.Health), 100)
		}
	}
}

func TestGamesOwnHitKnowsItsLife(t *testing.T) {
	d := newDuel(t, arsenal(nil), gametest.Config{Link: rtt(100 * ms)})
	target := d.monster(geom.Vec3{Z: 10})
	hit := d.server().Rewind().Find(ability.Query{Origin: geom.Vec3{Y: 1}, Direction: geom.Vec3{Z: 1}, Range: 20})[0]
	target.Teleport(geom.Vec3{X: 5}, 0)
	equal(t, "the victim after a teleport", d.World().Victim(hit), target)
	target.Respawn(geom.Vec3{Z: 10}, 0)
	equal(t, "the victim after a respawn", d.World().Victim(hit), nil)
}

func TestTeleportIsNotANewLife(t *testing.T) {
	d := newDuel(t, arsenal(ability.Shot{Impact: ability.Impact{Damage: 1, Effects: []string{"burn"}}}), gametest.Config{})
	target := d.monster(geom.Vec3{Z: 10})
	d.World().OnDamage(func(hit *systems.Damage) { hit.Target.Teleport(geom.Vec3{X: 9}, 0) })
	d.play(10, presses(map[int]ability.Button{0: A}))
	stacks, _ := target.Effect("burn")
	equal(t, "stacks", stacks, 1)
}

func TestBlowSparesTheLifeThatItsHookBegan(t *testing.T) {
	d := newDuel(t, arsenal(nil), gametest.Config{})
	d.World().OnDamage(func(hit *systems.Damage) { hit.Target.Respawn(geom.Vec3{}, 0) })
	equal(t, "landed", d.World().Hurt(systems.Damage{Target: d.server(), Amount: 30}), false)
	equal(t, "health", d.server().Attribute(ability.Health), 100)
}

func TestTheDeadLandNoShotEvenIfRespawnedAtOnce(t *testing.T) {
	d := newDuel(t, arsenal(ability.Shot{Impact: ability.Impact{Damage: 100}}), gametest.Config{})
	a, b := d.monster(geom.Vec3{X: 9}), d.monster(geom.Vec3{X: 9, Z: 5})
	deaths := d.respawnAt(geom.Vec3{X: 70})
	a.Drive(ability.Input{Pressed: A})
	b.Drive(ability.Input{Pressed: A, Yaw: 3.14159})
	d.Run(100 * ms)
	equal(t, "deaths", len(*deaths), 1)
}

func TestWhatIsInFlightKeepsItsTeamAndOwner(t *testing.T) {
	for name, test := range map[string]struct {
		do   ability.Action
		team uint8
		hurt bool
	}{
		"a rocket at a friend": {ability.Launch("rocket"), 1, false},
		"a rocket at a foe":    {ability.Launch("rocket"), 2, true},
		"a burn on a friend":   {nil, 1, false},
		"a burn on a foe":      {nil, 2, true},
	} {
		d := newDuel(t, arsenal(test.do), gametest.Config{})
		w, player := d.World(), d.server().Player()
		player.SetTeam(1)
		target := w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 10}, Team: test.team})
		d.play(5, presses(map[int]ability.Button{0: A}))
		if test.do == nil {
			target.ApplyEffect("burn", d.server().ID())
		}
		var last systems.Damage
		w.OnDamage(func(hit *systems.Damage) { last = *hit })
		w.Entities().Despawn(d.server().ID())
		d.player.OnFrame = nil
		d.Run(2 * time.Second)
		equal(t, name+": hurt", target.Attribute(ability.Health) < 100, test.hurt)
		equal(t, name+": attacker", last.Attacker, nil)
		equal(t, name+": owner", last.Owner, player)
		equal(t, name+": team", last.Team, 1)
	}
}

func TestCooldownsAndCreditFollowAPlayerToItsNextCharacter(t *testing.T) {
	for _, gap := range []time.Duration{0, 250 * ms} {
		g := arsenal(ability.Launch("rocket"))
		g.Abilities[0].Cooldown = ability.Cooldown{Time: 10 * time.Second, SurvivesDeath: true}
		g.Abilities = append(g.Abilities, ability.Def{Name: "plain", Button: B, Cooldown: ability.Cooldown{Time: 10 * time.Second}})
		d := newDuel(t, g, gametest.Config{Link: rtt(60 * ms)})
		w, player := d.World(), d.server().Player()
		d.monster(geom.Vec3{Z: 10})
		bystander, deaths := d.monster(geom.Vec3{X: 9}), d.respawnAt(geom.Vec3{X: 70})
		d.play(2, presses(map[int]ability.Button{0: A | B}))
		w.Hurt(systems.Damage{Attacker: d.server(), Target: bystander, Amount: 1})
		if d.player.OnFrame = nil; gap > 0 {
			w.Entities().Despawn(d.server().ID())
			d.Run(gap)
		}
		// It stands in the rocket's way, and is as safe from it as the shooter was.
		next := w.SpawnCharacter(systems.Spawn{Player: player, Position: geom.Vec3{Z: 6}})
		d.Run(2*time.Second - gap)
		w.Hurt(systems.Damage{Target: bystander, Amount: 100})

		near(t, "seconds left", float32(d.client().Cooldown("weapon").Remaining.Seconds()), 8, 0.2)
		equal(t, "charges of the other", next.Cooldown("plain").Charges, 1)
		if equal(t, "deaths", len(*deaths), 2); len(*deaths) == 2 {
			equal(t, "killer", (*deaths)[0].Killer, next)
			same(t, "assists", (*deaths)[1].Assists, next)
		}
	}
}

func TestPetsKillIsItsOwners(t *testing.T) {
	d := newDuel(t, arsenal(ability.Launch("rocket")), gametest.Config{})
	pet, deaths := d.monster(geom.Vec3{X: 9}), d.respawnAt(geom.Vec3{X: 70})
	d.monster(geom.Vec3{X: 9, Z: 5})
	ecs.Get[components.Identity](pet.Entities(), pet.ID()).Player = d.server().Player().ID()
	pet.Drive(ability.Input{Pressed: A})
	d.Run(100 * ms)
	pet.Entities().Despawn(pet.ID())
	d.Run(time.Second)
	if equal(t, "deaths", len(*deaths), 1); len(*deaths) == 1 {
		equal(t, "killer", (*deaths)[0].Killer, nil)
		equal(t, "owner", (*deaths)[0].Owner, d.server().Player())
	}
}
