package systems_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

func TestCharacterIsDeadOnceTheReportedBlowsAddUpToItsHealth(t *testing.T) {
	for _, damage := range []float32{19.9985, 100. / 3, 0.9985, 12.3} {
		d := newDuel(t, arsenal(ability.Shot{Impact: ability.Impact{Damage: damage}}), gametest.Config{})
		target := d.monster(geom.Vec3{Z: 5})
		d.play(1500, hold(A))
		var reported float32
		for _, i := range eventsOf[client.Impact](d) {
			if reported += i.Amount; reported >= 100 && i.Amount > 0 && !i.Killed {
				t.Errorf("blows of %v were reported as %v in all, and did not kill", damage, reported)
			}
		}
		equal(t, "alive", target.Alive(), false)
	}
}

func TestSmokeBlindsARayThatStartsInsideIt(t *testing.T) {
	smoke := components.Body{Radius: 6, Characters: components.BlocksNone, Attacks: components.BlocksNone}
	y := newYard(t, game(), gametest.Config{}, level.Node{Name: "smoke", Position: geom.Vec3{X: 20, Y: 1}, Body: &smoke})
	for name, test := range map[string]struct {
		passage     systems.Passage
		from, limit float32
		stopped     bool
	}{
		"a look from the middle": {systems.Seeing, 20, 30, true}, "one at arm's length": {systems.Seeing, 20, 0.5, false},
		"one from the very edge": {systems.Seeing, 25.5, 30, false}, "a shot": {systems.Attacking, 20, 30, false},
	} {
		_, stopped := y.World().Obstacles(test.passage, 0).Raycast(geom.Ray{Origin: geom.Vec3{X: test.from, Y: 1}, Dir: geom.Vec3{X: 1}}, test.limit)
		equal(t, name+" is stopped", stopped, test.stopped)
	}
}

func TestProjectileFliesOnForTheRestOfTheTickInWhichItMeetsAWall(t *testing.T) {
	for _, rate := range []int{30, 128} {
		for outcome, want := range map[systems.Outcome]float32{systems.Bounces: 5.1 - (30 - 5.1), systems.Passes: 30} {
			g := arsenal(ability.Launch("ball"))
			g.TickRate, g.Projectiles = rate, []ability.Projectile{{Name: "ball", Speed: 60, Bounce: 1}}
			g.Level = slabs(geom.Box{Min: geom.Vec3{X: -9, Y: -1, Z: -9}, Max: geom.Vec3{X: 9, Z: 9}}, geom.Box{Min: geom.Vec3{X: -9, Z: 5.1}, Max: geom.Vec3{X: 9, Y: 9, Z: 5.3}})
			d := newDuel(t, g, gametest.Config{})
			w := d.World()
			w.OnImpact(func(k *systems.Collision) { k.Outcome = outcome })
			w.Launch(w.Match(), "ball", geom.Ray{Origin: geom.Vec3{X: 3, Y: 2}, Dir: geom.Vec3{Z: 1}}, 0)
			until := w.Tick() + uint32(rate/2)
			d.RunUntil(1000*ms, func() bool { return w.Tick() == until })
			var at []float32
			for e := range ecs.NewQuery[having[components.Projectile]](w.Entities()).ByID() {
				id := e.ID
				at = append(at, ecs.Get[components.Transform](w.Entities(), id).Position.Z)
			}
			near(t, fmt.Sprint("its place after half a second at ", rate, " Hz"), at[0], want, 0.05)
		}
	}
}

func TestThrowerSeesItsProjectileLoseNoTimeInABounce(t *testing.T) {
	g := arsenal(ability.Launch("ball"))
	g.TickRate, g.Projectiles = 30, []ability.Projectile{{Name: "ball", Speed: 60, Bounce: 1}}
	g.Level = slabs(geom.Box{Min: geom.Vec3{X: -9, Y: -1, Z: -9}, Max: geom.Vec3{X: 9, Z: 9}}, geom.Box{Min: geom.Vec3{X: -9, Z: 4.3}, Max: geom.Vec3{X: 9, Y: 9, Z: 5}})
	d := newDuel(t, g, gametest.Config{Link: rtt(400 * ms), FPS: 30})
	var flown []float32 // along its path
	d.player.Press(A)
	d.player.OnFrame = func(f *client.Frame) {
		for _, p := range f.Projectiles {
			if flown = append(flown, p.Position.Z); p.Velocity.Z < 0 {
				flown[len(flown)-1] = 2*4.3 - p.Position.Z
			}
		}
	}
	d.Run(300 * ms)
	near(t, "the metres flown in six frames", flown[7]-flown[1], 12, 0.1)
}

func TestSwordMeetsACharacterWhoCrossesItBetweenTwoFrames(t *testing.T) {
	g := game(swordplay(nil))
	g.TickRate, g.Kinds = 128, []afterblow.Kind{{Name: "dummy", Rig: dummy}, {Name: "bat", Abilities: []string{}, Movement: afterblow.Movement{Off: true, Height: 0.4, Radius: 0.2}}}
	for i := range 8 {
		d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms), FPS: 20, Settings: afterblow.Settings{Rewind: systems.OnDemand}})
		// The sword points at one of them, wherever in its arc it is. They fall 2.5 m in a frame.
		bats := make([]*systems.Character, 9)
		for k := range bats {
			bats[k] = d.World().SpawnCharacter(systems.Spawn{Kind: "bat", Position: geom.Vec3{Z: 1, Y: 60 + 0.3*float32(i)}.Turn(0.35 * float32(k-4))})
		}
		d.afterTick = func(int, *systems.Character) {
			for _, bat := range bats {
				ecs.Get[components.Transform](bat.Entities(), bat.ID()).Position.Y -= 50. / 128
			}
		}
		d.RunUntil(3000*ms, func() bool { bat := d.player.Frame().Character(bats[0].ID()); return bat != nil && bat.Position.Y < 9 })
		d.player.Press(A)
		d.agreed()
		equal(t, fmt.Sprint("the least health, from height ", i), slices.Min(healths(bats...)), 90)
	}
}

func TestStackOfBasesThatIsTooTallIsAMistake(t *testing.T) {
	for _, fromTheTop := range []bool{false, true} {
		d := newDuel(t, game(), gametest.Config{})
		tower := d.throng(10, inFile)
		for n := range 9 {
			equal(t, "mistakes", len(d.Mistakes()), 0)
			if fromTheTop {
				n = 8 - n
			}
			tower[n+1].Attach(systems.Attachment{To: tower[n].ID(), Offset: geom.Vec3{Y: 2}})
			d.Run(100 * ms)
		}
		equal(t, "mistakes with nine bases", len(d.Mistakes()), 1)
	}
}

func TestOthersNeverDrawAProjectileBeyondTheWallThatItBouncesOff(t *testing.T) {
	for i := range 6 {
		g := arsenal(nil)
		g.Projectiles = []ability.Projectile{{Name: "ball", Speed: 60, Bounce: 1}}
		d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
		lowest := float32(99)
		d.player.OnFrame = func(f *client.Frame) {
			for _, p := range f.Projectiles {
				lowest = min(lowest, p.Position.Y)
			}
		}
		d.World().Launch(d.World().Match(), "ball", geom.Ray{Origin: geom.Vec3{X: 3, Y: 9 + 0.15*float32(i)}, Dir: geom.Vec3{Y: -1}}, 0)
		d.Run(600 * ms)
		near(t, "the lowest that it was drawn", lowest, 0.3, 0.3)
	}
}
