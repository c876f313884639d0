package systems_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func TestShotStopsAtTheNearestCharacterWithinItsRange(t *testing.T) {
	for reach, want := range map[float32][]float32{20: {100, 90, 100}, 3: {100, 100, 100}} {
		d := newDuel(t, game(ability.Def{Name: "rifle", Button: A, Do: ability.Shot{Range: reach, Impact: ability.Impact{Damage: 10}}}), gametest.Config{})
		// The nearest is neither the oldest nor the newest.
		line := []*systems.Character{d.monster(geom.Vec3{Z: 8}), d.monster(geom.Vec3{Z: 4}), d.monster(geom.Vec3{Z: 6})}
		d.play(5, presses(map[int]ability.Button{0: A}))
		same(t, fmt.Sprint("health at a range of ", reach), healthOf(line...), want...)
	}
}

func TestWithoutRewindAShotMissesWhatHasMovedOn(t *testing.T) {
	for mode, health := range map[systems.RewindMode]float32{systems.OnDemand: 90, systems.NoRewind: 100} {
		d := newDuel(t, game(rifle(10)), rewinding(mode, rtt(200*ms)))
		target := d.monster(geom.Vec3{Z: 5})
		d.on(7, func(*systems.Character) { target.Teleport(geom.Vec3{X: 5}, 0) })
		d.play(20, d.shooting(geom.Vec3{Y: 0.3, Z: 5}, 10))
		same(t, fmt.Sprint("health in mode ", mode), healthOf(target), health)
	}
}

func TestSwingStrikesOnlyInItsWindow(t *testing.T) {
	d := newDuel(t, game(swordplay(nil)), gametest.Config{})
	// The sword comes back through the middle at tick 40, long after its window.
	target := d.monster(geom.Vec3{Z: 20})
	d.on(15, func(*systems.Character) { target.Teleport(geom.Vec3{X: 0.8, Z: 1.2}, 0) })
	d.play(50, presses(map[int]ability.Button{0: A}))
	same(t, "health", healthOf(target), 100)
}

func TestSwingInterruptedBeforeItIsJudgedStrikesNobody(t *testing.T) {
	g := game(swordplay(nil))
	g.Systems = []systems.System{{Name: "parry", Before: ecs.Rewind, Server: func(w *systems.World) func() {
		return func() {
			for c := range w.Characters() {
				// The hit window opens after 6 ticks of 40.
				if step, ok := c.Combo(); ok && step.Progress > 5.5/40 {
					c.ApplyEffect("stun", 0)
				}
			}
		}
	}}}
	d := newDuel(t, g, gametest.Config{})
	swordsman, target := d.monster(geom.Vec3{X: 10}), d.monster(geom.Vec3{X: 9.3, Z: 1})
	swordsman.Drive(ability.Input{Pressed: A})
	d.Run(ticks(20))
	equal(t, "parried", swordsman.Has("State.Stunned"), true)
	same(t, "health", healthOf(target), 100)
}

func TestThickProjectileHitsWhatAThinOneMisses(t *testing.T) {
	for radius, health := range map[float32]float32{0: 100, 0.5: 90} {
		d := newDuel(t, rocket(ability.Projectile{Speed: 30, Radius: radius}), gametest.Config{})
		target := d.monster(geom.Vec3{X: 0.5, Z: 5})
		d.play(30, presses(map[int]ability.Button{0: A}))
		same(t, fmt.Sprint("health at a radius of ", radius), healthOf(target), health)
	}
}

func TestSplashStaysOnItsSideOfAWall(t *testing.T) {
	g := rocket(ability.Projectile{Speed: 30, SplashRadius: 3, Splash: ability.Impact{Damage: 3}})
	g.Level = wall(t, 5)
	d := newDuel(t, g, gametest.Config{})
	before, behind := d.monster(geom.Vec3{X: 1, Z: 4}), d.monster(geom.Vec3{X: 1, Z: 6})
	d.play(30, presses(map[int]ability.Button{0: A}))
	same(t, "health before the wall and behind it", healthOf(before, behind), 97, 100)
}

func TestDespawnedProjectileHurtsNobody(t *testing.T) {
	d := newDuel(t, rocket(ability.Projectile{Speed: 20}), gametest.Config{})
	target := d.monster(geom.Vec3{Z: 10})
	d.on(10, func(c *systems.Character) { c.Entities().Despawn(d.projectile()) })
	d.play(50, presses(map[int]ability.Button{0: A}))
	same(t, "health", healthOf(target), 100)
}

func TestOwnProjectileEndsWhenTheServerSaysThatItHit(t *testing.T) {
	d := newDuel(t, rocket(ability.Projectile{Speed: 30}), gametest.Config{Link: rtt(100 * ms)})
	target := d.monster(geom.Vec3{Z: 5})
	d.play(30, presses(map[int]ability.Button{0: A}))
	same(t, "health", healthOf(target), 90)
	equal(t, "projectiles drawn", len(d.player.Frame().Projectiles), 0)
}

func TestBurstNamesTheHitboxThatItReachesDeepest(t *testing.T) {
	// The sphere touches all three hitboxes, and its centre is in the head.
	d := newDuel(t, game(ability.Def{Name: "blast", Button: A, Do: ability.Func(func(c ability.Context) {
		c.Burst(ability.Burst{Radius: 2}, geom.Vec3{Y: 1.6, Z: 5})
	})}), gametest.Config{})
	d.monster(geom.Vec3{Z: 5})
	d.play(5, presses(map[int]ability.Button{0: A}))
	same(t, "hitboxes", d.hitboxes(), "head")
}

func TestShotOnTheRunLeavesFromTheEyeAsItWasDrawn(t *testing.T) {
	d := newDuel(t, game(rifle(10)), gametest.Config{})
	var eye geom.Vec3
	d.play(40, func(k int, in *ability.Input) {
		if in.Strafe = 1; k == 30 {
			in.Pressed, eye = A, d.player.Frame().Eye
		}
	})
	near(t, "metres from the drawn eye", d.verdicts[0].Ray.Origin.Sub(eye).Len(), 0, 0.005)
}

func TestEachPulseOfAChannelSpreadsItsOwnWay(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "spray", Button: A, Channel: ticks(10), Pulse: ticks(5), Do: ability.Shot{Spread: 0.2}}), gametest.Config{})
	d.play(15, presses(map[int]ability.Button{0: A}))
	equal(t, "the two shots went the same way", d.verdicts[0].Ray.Dir == d.verdicts[1].Ray.Dir, false)
}

func TestWithoutRewindAProjectileGetsNoHeadStart(t *testing.T) {
	d := newDuel(t, rocket(ability.Projectile{Speed: 30}), rewinding(systems.NoRewind, rtt(200*ms)))
	d.play(5, presses(map[int]ability.Button{0: A}))
	near(t, "metres after five ticks", ecs.Get[components.Transform](d.World().Entities(), d.projectile()).Position.Z, 2.5, 0.01)
}

// projectile returns the only one that flies on the server.
func (d *duel) projectile() ecs.ID {
	d.t.Helper()
	var flying []ecs.ID
	for e := range ecs.NewQuery[having[components.Projectile]](d.World().Entities()).ByID() {
		id := e.ID
		flying = append(flying, id)
	}
	if len(flying) != 1 {
		d.t.Fatalf("%d projectiles fly, want one", len(flying))
	}
	return flying[0]
}

func TestProjectileBelongsToItsShootersPlayerAndTeam(t *testing.T) {
	d := newDuel(t, rocket(ability.Projectile{Speed: 30}), gametest.Config{})
	p := d.server().Player()
	p.SetTeam(2)
	d.play(5, presses(map[int]ability.Button{0: A}))
	equal(t, "its identity", *ecs.Get[components.Identity](d.World().Entities(), d.projectile()), components.Identity{Player: p.ID(), Team: 2})
}

func TestProjectileReachesNoFurtherThanItsLife(t *testing.T) {
	for z, health := range map[float32]float32{19.5: 90, 21: 100} {
		d := newDuel(t, rocket(ability.Projectile{Speed: 20}), gametest.Config{})
		target := d.monster(geom.Vec3{Z: z})
		d.play(80, presses(map[int]ability.Button{0: A}))
		same(t, fmt.Sprint("health at ", z), healthOf(target), health)
	}
}

func TestWideSplashReachesFarFromThePath(t *testing.T) {
	d := newDuel(t, rocket(ability.Projectile{Speed: 30, SplashRadius: 10, Splash: ability.Impact{Damage: 3}}), gametest.Config{})
	struck, within, beyond := d.monster(geom.Vec3{Z: 5}), d.monster(geom.Vec3{X: 9, Z: 5}), d.monster(geom.Vec3{X: 11, Z: 5})
	d.play(30, presses(map[int]ability.Button{0: A}))
	same(t, "health", healthOf(struck, within, beyond, d.server()), 90, 97, 100, 100)
}

// having is a query for one component.
type having[T any] struct {
	ID  ecs.ID
	Has *T
}

func TestTheNearestOfAQueryIsTheFirstOfAll(t *testing.T) {
	d, random := newDuel(t, game(rifle(10)), gametest.Config{}), rand.New(rand.NewPCG(1, 2))
	anywhere := func() geom.Vec3 { return geom.Vec3{X: 60 * random.Float32(), Z: 60 * random.Float32()} }
	for range 40 {
		d.monster(anywhere())
	}
	d.Run(ticks(2))
	var met int
	for range 200 {
		q := ability.Query{Origin: anywhere().Add(geom.Vec3{Y: 1}), Direction: geom.Vec3{Z: 1}, Radius: 12, Angle: 2 * random.Float32()}
		all := slices.Clone(d.World().Find(0, q))
		q.Nearest, met = true, met+min(len(all), 1)
		if one := d.World().Find(0, q); len(one) != min(len(all), 1) || len(one) == 1 && one[0].Target != all[0].Target {
			t.Fatalf("%+v meets %v, of %v", q, one, all)
		}
	}
	if met < 100 {
		t.Errorf("only %d of 200 queries met anybody", met)
	}
}
