package systems_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

var (
	bolt    = ability.Projectile{Speed: 10, Radius: 0.2, Life: time.Second, Impact: ability.Impact{Damage: 10}}
	grenade = ability.Projectile{Name: "p", Speed: 1, Gravity: 20, Bounce: 0.5, Life: time.Minute}
)

func passes(k *systems.Collision) { k.Outcome = systems.Passes }

// rangeAt is a yard at some tick rate in which the server launches a projectile.
func rangeAt(t *testing.T, rate int, p ability.Projectile, nodes ...level.Node) *yard {
	t.Helper()
	g := game()
	p.Name, g.TickRate = "p", rate
	g.Projectiles = []ability.Projectile{p}
	return newYard(t, g, gametest.Config{}, nodes...)
}

func (y *yard) launch(from, dir geom.Vec3) {
	y.World().Launch(y.watcher.Character().ID(), "p", geom.Ray{Origin: from, Dir: dir}, 0)
}

// projectile returns where the server has the only one.
func (y *yard) projectile() (at geom.Vec3, resting bool) {
	y.t.Helper()
	for e := range ecs.NewQuery[having[components.Projectile]](y.World().Entities()).ByID() {
		id, p := e.ID, e.Has
		return ecs.Get[components.Transform](y.World().Entities(), id).Position, p.Resting
	}
	y.t.Fatal("the projectile has gone")
	return at, false
}

func TestPassingBoltHitsEachOfTwoNeighboursOnce(t *testing.T) {
	y := rangeAt(t, 128, bolt)
	left, right := y.monster(geom.Vec3{X: 9.6, Z: 4}), y.monster(geom.Vec3{X: 10.4, Z: 4})
	y.World().OnImpact(passes)
	y.launch(geom.Vec3{X: 10, Y: 0.5}, geom.Vec3{Z: 1})
	y.Run(time.Second)
	same(t, "health", healths(left, right), 90, 90)
}

func TestPassingBoltLosesNoTimeInACrowd(t *testing.T) {
	fast := bolt
	fast.Speed, fast.Life = 300, 100*ms
	y := rangeAt(t, 30, fast)
	row := y.line(slices.Repeat([]uint8{2}, 12)...)
	y.World().OnImpact(passes)
	y.launch(geom.Vec3{X: 10, Y: 0.5}, geom.Vec3{Z: 1})
	y.Run(time.Second)
	same(t, "health", healths(row...), slices.Repeat([]float32{90}, 12)...)
}

func TestWhatGoesThroughAMeshHurtsItOnce(t *testing.T) {
	panes := func() level.Node {
		pane := func(z float32) geom.Box {
			return geom.Box{Min: geom.Vec3{X: -1, Z: z}, Max: geom.Vec3{X: 1, Y: 3, Z: z + 0.1}}
		}
		return level.Node{Name: "panes", Position: geom.Vec3{X: 10, Z: 3}, Mesh: boxes(t, pane(0), pane(1)), Body: &components.Body{Health: 100}}
	}
	y := throwing(t, bolt, panes())
	y.World().OnImpact(passes)
	y.fire(0)
	equal(t, "health after a bolt", y.body("panes").Health, 90)

	y = firing(t, game(), ability.Shot{Penetration: 1, Impact: bolt.Impact}, panes())
	y.fire(0)
	equal(t, "health after a bullet", y.body("panes").Health, 90)
}

func TestBallBouncesOffTheSameCharacterAgain(t *testing.T) {
	y := rangeAt(t, 60, ability.Projectile{Speed: 10, Radius: 0.1, Bounce: 1}, slab("wall", geom.Vec3{X: 10, Y: 1}, geom.Vec3{X: 1, Y: 1, Z: 0.1}))
	y.line(2)
	y.World().OnImpact(func(k *systems.Collision) { k.Outcome = systems.Bounces })
	y.launch(geom.Vec3{X: 10, Y: 0.5, Z: 1}, geom.Vec3{Z: 1})
	y.Run(2 * time.Second)
	at, _ := y.projectile()
	near(t, "where it is, between the wall and the character", at.Z, 2, 2)
}

func TestGrenadeSettlesOnALiftAndRidesIt(t *testing.T) {
	for _, rate := range []int{30, 60, 128} {
		for _, v := range []geom.Vec3{{Y: 4}, {Y: 6}, {Y: 8}, {Y: -3}, {X: 3, Y: 4}} {
			t.Run(fmt.Sprint(rate, v), func(t *testing.T) {
				y := rangeAt(t, rate, grenade, deck("lift", 10, 20, 0))
				y.drive("lift", v)
				y.launch(geom.Vec3{X: 10, Y: 22}, geom.Vec3{Y: -1})
				y.Run(3 * time.Second)
				at, resting := y.projectile()
				equal(t, "resting", resting, true)
				near(t, "its height over the lift", at.Y-y.at("lift").Position.Y, 0.12, 0.01)
				f := y.player.Frame()
				near(t, "as drawn", f.Projectiles[0].Position.Y-f.Bodies[0].Position.Y, 0.12, 0.02)
			})
		}
	}
}

func TestGrenadeThatCanBeShotIsDrawnOnItsLift(t *testing.T) {
	frail := grenade
	frail.Health, frail.Radius = 10, 0.1
	y := rangeAt(t, 30, frail, deck("lift", 10, 20, 0))
	y.drive("lift", geom.Vec3{Y: 8})
	y.launch(geom.Vec3{X: 10, Y: 22}, geom.Vec3{Y: -1})
	y.Run(3 * time.Second)
	f := y.player.Frame()
	near(t, "its height over the lift", f.Projectiles[0].Position.Y-f.Bodies[0].Position.Y, 0.12, 0.02)
}

func TestThrowerNeverDrawsItsGrenadeUnderARisingLift(t *testing.T) {
	fast := grenade
	fast.Speed = 20
	y := throwing(t, fast, deck("lift", 10, 0.2, 0))
	y.put(geom.Vec3{X: 10, Y: 0.3})
	y.drive("lift", geom.Vec3{Y: 8})
	y.Run(time.Second)
	lowest, earlier := float32(9), y.player.OnFrame
	y.player.OnFrame = func(f *client.Frame) {
		earlier(f)
		for _, p := range f.Projectiles {
			lowest = min(lowest, p.Position.Y-f.Bodies[0].Position.Y-0.1)
		}
	}
	y.fire(-1.5)
	y.Run(time.Second)
	near(t, "the lowest that it was drawn over the lift", lowest, 0, 0.15)
}

func TestBodyKnocksAwayAGrenadeThatLiesStill(t *testing.T) {
	for name, move := range map[string]func(*yard){
		"sliding": func(y *yard) { y.drive("bat", geom.Vec3{Z: 8}) },
		"turning": func(y *yard) { y.move = func() { y.at("bat").Yaw = max(y.at("bat").Yaw-0.1, -0.6) } },
	} {
		t.Run(name, func(t *testing.T) {
			y := rangeAt(t, 60, grenade, slab("bat", geom.Vec3{X: 10, Y: 0.5}, geom.Vec3{X: 3, Y: 1, Z: 0.02}))
			y.launch(geom.Vec3{X: 12, Y: 0.1, Z: 1}, geom.Vec3{Y: -1})
			y.Run(time.Second)
			move(y)
			y.Run(time.Second)
			at, _ := y.projectile()
			bat := y.at("bat")
			if ahead := at.Sub(bat.Position).Turn(-bat.Yaw).Z; ahead < 0 {
				t.Errorf("it lies at %v, %v m behind the bat", at, -ahead)
			}
		})
	}
}

func TestGrenadeLeavesItsBaseAsARiderDoes(t *testing.T) {
	for name, test := range map[string]struct {
		then func(*yard)
		want geom.Vec3
	}{
		"that sinks into the floor": {func(y *yard) { y.drive("lift", geom.Vec3{Y: -2}) }, geom.Vec3{X: 10}},
		"that teleports": {func(y *yard) {
			y.at("lift").Position.X += 50
			y.at("lift").Teleports++
		}, geom.Vec3{X: 10}},
		"that goes at speed": {func(y *yard) {
			y.drive("lift", geom.Vec3{Z: 5})
			y.Run(200 * ms)
			y.body("lift").Off = true
		}, geom.Vec3{X: 10, Z: 3.7}},
	} {
		t.Run(name, func(t *testing.T) {
			y := rangeAt(t, 60, grenade, deck("lift", 10, 1, 0))
			y.launch(geom.Vec3{X: 10, Y: 1.1}, geom.Vec3{Y: -1})
			y.Run(time.Second)
			test.then(y)
			y.Run(3 * time.Second)
			if at, _ := y.projectile(); at.Sub(test.want).Len() > 0.4 {
				t.Errorf("it lies at %v, want %v", at, test.want)
			}
		})
	}
}

func TestWhatStopsAtAnOncomingWallStopsInFrontOfIt(t *testing.T) {
	wall := func() level.Node { return slab("wall", geom.Vec3{X: 10, Y: 2, Z: 12}, geom.Vec3{X: 5, Y: 2, Z: 0.02}) }
	y := rangeAt(t, 30, ability.Projectile{Speed: 5, Sticks: true}, wall())
	y.drive("wall", geom.Vec3{Z: -20})
	y.launch(geom.Vec3{X: 10, Y: 1}, geom.Vec3{Z: 1})
	y.Run(time.Second)
	at, _ := y.projectile()
	near(t, "a limpet's distance in front", y.at("wall").Position.Z-at.Z, 0.04, 0.01)

	y = rangeAt(t, 30, ability.Projectile{Speed: 5, Splash: forty, SplashRadius: 4}, wall())
	before, behind := y.monster(geom.Vec3{X: 11}), y.monster(geom.Vec3{X: 11, Z: 4})
	y.body("wall").Characters = components.BlocksNone
	y.drive("wall", geom.Vec3{Z: -20})
	y.launch(geom.Vec3{X: 10, Y: 1}, geom.Vec3{Z: 1})
	y.Run(time.Second)
	same(t, "health before and behind it, after a rocket", healths(before, behind), 60, 100)
}

func TestBallBouncesAheadOfWhoeverRunsIntoIt(t *testing.T) {
	y := rangeAt(t, 60, ability.Projectile{Speed: 0.5, Radius: 0.1, Bounce: 0.5})
	runner := y.monster(geom.Vec3{X: 10})
	y.World().OnImpact(func(k *systems.Collision) { k.Outcome = systems.Bounces })
	y.launch(geom.Vec3{X: 10, Y: 0.5, Z: 3}, geom.Vec3{Z: 1})
	runner.Drive(ability.Input{Forward: 1})
	y.Run(2 * time.Second)
	if at, _ := y.projectile(); at.Z < runner.Position().Z {
		t.Errorf("the ball is at %v, and the runner at %v", at, runner.Position())
	}
}

func TestDeflectedProjectileIsDrawnOnceUnderOneName(t *testing.T) {
	for _, distance := range []float32{1.5, 4, 8} {
		y := throwing(t, ability.Projectile{Speed: 10, Life: 1200 * ms, Impact: forty})
		parrier := y.monster(geom.Vec3{X: 10, Z: distance})
		y.World().OnImpact(func(k *systems.Collision) { k.Deflect(k.Target, geom.Vec3{X: 1}) })
		var drawn []int
		var last client.Projectile
		earlier := y.player.OnFrame
		y.player.OnFrame = func(f *client.Frame) {
			earlier(f)
			drawn = slices.Compact(append(drawn, len(f.Projectiles)))
			for _, last = range f.Projectiles {
				if last.Shooter != f.Self.ID() {
					t.Fatalf("at %v m, its Shooter became %v", distance, last.Shooter)
				}
			}
		}
		y.fire(0)
		y.Run(time.Second)
		same(t, "how many were drawn", drawn, 0, 1, 0)
		equal(t, "it ended sideways", last.Position.X > 12, true)
		equal(t, "its Deflector", last.Deflector, parrier.ID())
	}
}

func TestThrowerStopsDrawingWhatIsDeflectedIntoAWallAtOnce(t *testing.T) {
	y := throwing(t, ability.Projectile{Speed: 60, Impact: forty}, slab("wall", geom.Vec3{X: 11, Y: 1, Z: 4}, geom.Vec3{X: 0.1, Y: 1, Z: 1}))
	y.line(2)
	y.World().OnImpact(func(k *systems.Collision) {
		if k.Target != nil {
			k.Deflect(k.Target, geom.Vec3{X: 1})
		}
	})
	y.fire(0)
	equal(t, "projectiles", len(y.player.Frame().Projectiles), 0)
}

// The two are launched on commands of the same number, and so share a Generation.
func TestDeflectedProjectileIsNotTakenForTheDeflectorsOwn(t *testing.T) {
	y := throwing(t, ability.Projectile{Speed: 10, Impact: forty})
	y.watcher.Character().Teleport(geom.Vec3{X: 10, Z: -4}, 0)
	y.Run(time.Second)
	y.World().OnImpact(func(k *systems.Collision) {
		if k.Target == y.server() {
			k.Deflect(k.Target, geom.Vec3{Y: -1})
		}
	})
	pressed := false
	y.watcher.OnFrame = func(f *client.Frame) {
		if !pressed && y.script != nil && y.command(f.Self) >= -1 {
			y.watcher.Input.Pressed, pressed = A, true
		}
	}
	y.fire(0)
	own := y.player.Frame().Projectiles[0]
	y.Run(2 * time.Second)
	impacts := eventsOf[client.Impact](y.duel)
	if len(impacts) != 1 || impacts[0].Generation != own.Generation || impacts[0].Kind != systems.ProjectileAttack || impacts[0].Cause != "p" {
		t.Errorf("impacts: %+v, want one of generation %v", impacts, own.Generation)
	}
	equal(t, "projectiles", len(y.player.Frame().Projectiles), 1)
}
