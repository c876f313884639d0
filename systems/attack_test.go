package systems_test

import (
	"fmt"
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
	target, flying := d.monster(geom.Vec3{Z: 10}), []ecs.ID{}
	d.on(10, func(c *systems.Character) {
		for id := range ecs.Each[components.Projectile](c.Entities()) {
			flying = append(flying, id)
		}
		for _, id := range flying {
			c.Entities().Despawn(id)
		}
	})
	d.play(50, presses(map[int]ability.Button{0: A}))
	equal(t, "projectiles despawned", len(flying), 1)
	same(t, "health", healthOf(target), 100)
}

func TestOwnProjectileEndsWhenTheServerSaysThatItHit(t *testing.T) {
	d := newDuel(t, rocket(ability.Projectile{Speed: 30}), gametest.Config{Link: rtt(100 * ms)})
	target := d.monster(geom.Vec3{Z: 5})
	d.play(30, presses(map[int]ability.Button{0: A}))
	same(t, "health", healthOf(target), 90)
	equal(t, "projectiles drawn", len(d.player.Frame().Projectiles), 0)
}
