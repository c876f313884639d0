package systems_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

var farAway = geom.Vec3{X: 70}

// endings are the ways in which a life ends, after which the character stands far away.
var endings = map[string]func(*duel, *systems.Character){
	"a death and a later respawn": func(d *duel, c *systems.Character) {
		kill(d, c)
		d.Run(500 * ms)
		c.Respawn(farAway, 0)
	},
	"a death and a respawn at once": func(d *duel, c *systems.Character) { kill(d, c); c.Respawn(farAway, 0) },
	"a respawn alone":               func(_ *duel, c *systems.Character) { c.Respawn(farAway, 0) },
}

func kill(d *duel, c *systems.Character) { d.World().Hurt(systems.Damage{Target: c, Amount: 1000}) }

func afterEachEnding(t *testing.T, test func(*testing.T, func(*duel, *systems.Character))) {
	for name, end := range endings {
		t.Run(name, func(t *testing.T) { test(t, end) })
	}
}

func TestARefEndsWithWhatItNames(t *testing.T) {
	afterEachEnding(t, func(t *testing.T, end func(*duel, *systems.Character)) {
		d := newDuel(t, game(), gametest.Config{})
		w, c := d.World(), d.monster(geom.Vec3{Z: 3})
		life := w.Ref(c.ID())
		c.Teleport(geom.Vec3{Z: 9}, 0)
		equal(t, "after a teleport", life.Character(w), c)
		end(d, c)
		equal(t, "the old life", life.Character(w), nil)
		equal(t, "its ID", life.ID(w), 0)
		equal(t, "the new life", w.Ref(c.ID()).Character(w), c)
	})
	d := newDuel(t, game(), gametest.Config{})
	w, guest := d.World(), d.join("guest")
	seat, thing := w.Ref(guest.Frame().Player), w.Ref(w.Entities().Spawn())
	equal(t, "a seat", seat.Player(w).Name(), "guest")
	guest.Client().Close()
	w.Entities().Despawn(thing.ID(w))
	d.Run(time.Second)
	same(t, "a seat that was left, a despawned entity and the zero Ref", []ecs.ID{seat.ID(w), thing.ID(w), systems.Ref{}.ID(w)}, 0, 0, 0)
}

func TestStickyBombStaysWithTheOldLife(t *testing.T) {
	afterEachEnding(t, func(t *testing.T, end func(*duel, *systems.Character)) {
		g := game(ability.Def{Name: "throw", Button: A, Do: ability.Launch("bomb")})
		g.Projectiles = []ability.Projectile{{
			Name: "bomb", Speed: 30, Radius: 0.2, Sticks: true, Fuse: 3 * time.Second, SplashRadius: 3, Splash: ability.Impact{Damage: 40},
		}}
		d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
		victim, bystander := d.monster(geom.Vec3{Z: 6}), d.monster(geom.Vec3{X: 1.5, Z: 6})
		d.play(40, presses(map[int]ability.Button{0: A}))
		end(d, victim)
		d.Run(3 * time.Second)
		equal(t, "the new life's health", victim.Attribute(ability.Health), 100)
		equal(t, "that of one beside the old", bystander.Attribute(ability.Health), 60)
	})
}

func TestMissileLosesItsLockWithTheLife(t *testing.T) {
	afterEachEnding(t, func(t *testing.T, end func(*duel, *systems.Character)) {
		g := game(ability.Def{Name: "fire", Button: A, Do: ability.Launch("missile")})
		g.Projectiles = []ability.Projectile{{Name: "missile", Speed: 15, Radius: 0.3, Homing: 4, Life: 12 * time.Second, Impact: ability.Impact{Damage: 40}}}
		d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
		victim := d.monster(geom.Vec3{Z: 40})
		d.play(20, presses(map[int]ability.Button{0: A}))
		end(d, victim)
		d.Run(10 * time.Second)
		equal(t, "the new life's health", victim.Attribute(ability.Health), 100)
	})
}

func TestWhatALifeCarriesIsLeftWhereItEnds(t *testing.T) {
	afterEachEnding(t, func(t *testing.T, end func(*duel, *systems.Character)) {
		d := newDuel(t, game(), gametest.Config{Link: rtt(100 * ms)})
		world, at := d.World().Entities(), geom.Vec3{Z: 5}
		carrier, flag, aura := d.monster(at), world.Spawn(), world.Spawn()
		for _, id := range []ecs.ID{flag, aura} {
			ecs.Set(world, id, components.Transform{})
			ecs.Set(world, id, components.Base{Entity: carrier.ID()})
		}
		ecs.Set(world, aura, ecs.Parent{ID: carrier.ID()})
		equal(t, "attached", d.server().Attach(systems.Attachment{To: carrier.ID(), Offset: geom.Vec3{X: 1}}), true)
		d.Run(500 * ms)
		end(d, carrier)
		d.Run(time.Second)
		near(t, "the carried player from the old place", d.server().Position().Sub(at).Len(), 1, 0.05)
		equal(t, "its base", d.server().Base(), 0)
		near(t, "the flag from the old place", ecs.Get[components.Transform](world, flag).Position.Sub(at).Len(), 0, 0.05)
		near(t, "a child from the new place", ecs.Get[components.Transform](world, aura).Position.Sub(farAway).Len(), 0, 0.05)
	})
}

func TestEachLifeEntersAndLeavesATriggerOnce(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	w := d.World()
	zone := func(at geom.Vec3) ecs.ID {
		id := w.Entities().Spawn()
		ecs.Set(w.Entities(), id, components.Transform{Position: at})
		ecs.Set(w.Entities(), id, components.Trigger{HalfSize: geom.Vec3{X: 1, Y: 1, Z: 1}})
		return id
	}
	names := map[ecs.ID]string{zone(geom.Vec3{}): "home", zone(geom.Vec3{Z: 9}): "lava", zone(geom.Vec3{Z: 9}): "coin"}
	var story []string
	w.OnTrigger(func(trigger ecs.ID, c *systems.Character, entered bool) {
		story = append(story, map[bool]string{true: "+", false: "-"}[entered]+names[trigger])
		if entered && names[trigger] == "lava" {
			kill(d, c)
			c.Respawn(geom.Vec3{}, 0)
		}
	})
	d.Run(100 * ms)
	d.server().Respawn(geom.Vec3{}, 0)
	d.Run(100 * ms)
	d.server().Teleport(geom.Vec3{Z: 9}, 0)
	d.Run(100 * ms)
	same(t, "contacts", story, "+home", "-home", "+home", "-home", "+lava", "-lava", "+home")
}

func TestNoHookIsHandedTheNextLife(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	w, fell := d.World(), geom.Vec3{Z: 3}
	c := d.monster(fell)
	w.OnDamage(func(blow *systems.Damage) {
		if blow.Cause == "doom" {
			kill(d, blow.Target)
		}
	})
	var causes []string
	w.OnDamage(func(blow *systems.Damage) { causes = append(causes, blow.Cause) })
	w.OnDeath(func(death systems.Death) { death.Victim.Respawn(farAway, 0) })
	var loot geom.Vec3
	w.OnDeath(func(death systems.Death) { loot = death.Position })
	w.Hurt(systems.Damage{Target: c, Amount: 1, Cause: "doom"})
	same(t, "blows that the second hook saw", causes, "")
	near(t, "the loot from where it fell", loot.Sub(fell).Len(), 0, 0.05)
	equal(t, "the new life's health", c.Attribute(ability.Health), 100)
}

func TestAnEffectFromATurretCreditsItsOwner(t *testing.T) {
	g := game()
	g.Effects = []ability.Effect{{Name: "acid", Damage: 200}}
	d := newDuel(t, g, gametest.Config{})
	w, victim := d.World(), d.monster(geom.Vec3{Z: 3})
	turret := w.Entities().Spawn()
	ecs.Set(w.Entities(), turret, components.Identity{Player: d.player.Frame().Player})
	var owner *systems.Player
	w.OnDeath(func(death systems.Death) { owner = death.Owner })
	victim.ApplyEffect("acid", turret)
	d.Run(100 * ms)
	equal(t, "the owner", owner, d.server().Player())
}

func TestOneWhoIsSnappedToASeatMeetsNothingOnTheWay(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	w, carrier := d.World(), d.monster(geom.Vec3{Z: 15})
	for _, z := range []float32{7, 30} {
		id := w.Entities().Spawn()
		ecs.Set(w.Entities(), id, components.Transform{Position: geom.Vec3{Z: z}})
		ecs.Set(w.Entities(), id, components.Trigger{HalfSize: geom.Vec3{X: 2, Y: 2, Z: 1}})
	}
	w.OnTrigger(func(_ ecs.ID, c *systems.Character, _ bool) { t.Errorf("a trigger met the one at %v", c.Position()) })
	d.server().Attach(systems.Attachment{To: carrier.ID()})
	d.Run(200 * ms)
	carrier.Teleport(geom.Vec3{Z: 45}, 0)
	d.Run(200 * ms)
	near(t, "where the rider is", d.server().Position().Z, 45, 0.01)
}
