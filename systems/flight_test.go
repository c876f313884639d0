package systems_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

func throwing(t *testing.T, p ability.Projectile, nodes ...level.Node) *yard {
	t.Helper()
	g := game()
	p.Name = "p"
	g.Projectiles = []ability.Projectile{p}
	return firing(t, g, ability.Launch("p"), nodes...)
}

// follow returns where a client has drawn projectiles, and fails if it draws two at once.
func (y *yard) follow(p *gametest.Player) *[]geom.Vec3 {
	path, earlier := new([]geom.Vec3), p.OnFrame
	p.OnFrame = func(f *client.Frame) {
		if earlier != nil {
			earlier(f)
		}
		if len(f.Projectiles) > 1 {
			y.t.Errorf("it draws %+v", f.Projectiles)
		}
		for _, each := range f.Projectiles {
			*path = append(*path, each.Position)
		}
	}
	return path
}

func longestStep(path []geom.Vec3) (longest float32) {
	for i := 1; i < len(path); i++ {
		longest = max(longest, path[i].Sub(path[i-1]).Len())
	}
	return longest
}

func TestGrenadeBouncesComesToRestAndBurstsOnItsFuse(t *testing.T) {
	splash := ability.Impact{Damage: 40, Falloff: ability.Falloff{From: 1, To: 1.2, Least: 0.5}}
	y := throwing(t, ability.Projectile{Speed: 6, Gravity: 20, Bounce: 0.5, Fuse: 2 * time.Second, Targets: ability.Bodies, Splash: splash, SplashRadius: 4})
	row, own, others := y.line(2, 2, 2, 2), y.follow(y.player), y.follow(y.watcher)
	var bounces int
	y.World().OnImpact(func(*systems.Collision) { bounces++ })
	y.fire(0)
	same(t, "health before the fuse", healths(row...), 100, 100, 100, 100)
	y.Run(2 * time.Second)
	same(t, "health", healths(row...), 60, 80, 80, 100)
	near(t, "bounces", float32(bounces), 4, 1)
	for _, path := range [][]geom.Vec3{*own, *others} {
		near(t, "where it was last drawn", path[len(path)-1].Sub(geom.Vec3{X: 10, Z: 4.1}).Len(), 0, 0.3)
		near(t, "its longest step in a frame", longestStep(path), 0, 0.45)
	}
}

func TestStickyBombRidesItsVictim(t *testing.T) {
	y := throwing(t, ability.Projectile{Speed: 30, Radius: 0.1, Sticks: true, Fuse: 2 * time.Second, Impact: ability.Impact{Damage: 5}, Splash: forty, SplashRadius: 1})
	row, drawn := y.line(2), y.follow(y.player)
	y.fire(0)
	same(t, "health", healths(row...), 95)
	row[0].Drive(ability.Input{Forward: 1})
	y.Run(500 * ms)
	row[0].Drive(ability.Input{})
	y.Run(2 * time.Second)
	same(t, "health", healths(row...), 55)
	near(t, "where it was last drawn", (*drawn)[len(*drawn)-1].Z, row[0].Position().Z, 0.4)
}

func TestHomingProjectileFindsWhomItWasAimedNear(t *testing.T) {
	y := throwing(t, ability.Projectile{Speed: 15, Radius: 0.2, Homing: 4, Targets: ability.Enemies, Impact: forty})
	ally, nearer, further := y.line(1)[0], y.monster(geom.Vec3{X: 13, Z: 7}), y.monster(geom.Vec3{X: 7, Z: 15})
	drawn := y.follow(y.player)
	further.Drive(ability.Input{Strafe: 0.5})
	y.fire(0)
	y.Run(time.Second)
	same(t, "health", healths(ally, nearer, further), 100, 100, 60)
	near(t, "its longest step in a frame", longestStep(*drawn), 0, 0.4)
}

func TestProjectileIsShotDownAsDrawn(t *testing.T) {
	g := game()
	g.Projectiles = []ability.Projectile{{Name: "orb", Speed: 8, Radius: 0.15, Health: 30, Impact: forty}}
	y := firing(t, g, ability.Shot{Impact: forty})
	y.World().Launch(y.monster(geom.Vec3{X: 30}).ID(), "orb", geom.Ray{Origin: geom.Vec3{X: 20, Y: 1.6, Z: 10}, Dir: geom.Vec3{X: -1}}, 0)
	y.play(30, func(k int, in *ability.Input) {
		if k == 20 {
			y.aim(in, y.player.Frame().Projectiles[0].Position)
			in.Pressed = A
		}
	})
	y.Run(500 * ms)
	if i := eventsOf[client.Impact](y.duel); len(i) != 2 || i[0].Body == 0 || i[0].Point != i[1].Point || !i[1].Killed {
		t.Errorf("impacts: %+v", i)
	}
	equal(t, "projectiles", len(y.player.Frame().Projectiles), 0)
}

func TestHookDecidesEachImpact(t *testing.T) {
	for name, test := range map[string]struct {
		hook func(*systems.Collision)
		want []float32
	}{
		"bursts":   {func(*systems.Collision) {}, []float32{100, 60, 100}},
		"passes":   {func(k *systems.Collision) { k.Outcome = systems.Passes }, []float32{100, 60, 60}},
		"vanishes": {func(k *systems.Collision) { k.Outcome = systems.Vanishes }, []float32{100, 100, 100}},
		"deflected": {func(k *systems.Collision) {
			if k.Team == 1 {
				k.Deflect(k.Target, k.Hit.Direction.Scale(-1))
			}
		}, []float32{60, 100, 100}},
	} {
		t.Run(name, func(t *testing.T) {
			y := throwing(t, ability.Projectile{Speed: 10, Life: time.Second, Impact: forty})
			row := y.line(2, 2)
			y.World().OnImpact(test.hook)
			y.fire(0)
			y.Run(time.Second)
			same(t, "health", healths(y.server(), row[0], row[1]), test.want...)
			equal(t, "projectiles", len(y.player.Frame().Projectiles), 0)
		})
	}
}

var jumpRocket = ability.Projectile{
	Speed: 25, SplashRadius: 3, SplashTargets: ability.Enemies | ability.Self, Splash: ability.Impact{Damage: 20, Impulse: 12},
}

func TestRocketJumpCorrectsNobody(t *testing.T) {
	y := throwing(t, jumpRocket)
	var highest float32
	y.afterTick = func(_ int, c *systems.Character) { highest = max(highest, c.Position().Y) }
	y.player.Input.Forward = 1
	y.fire(-1.5)
	y.Run(time.Second)
	y.fire(-1.2)
	equal(t, "corrections", y.corrections(), 0)
	near(t, "height", highest, 3.4, 0.3)
	same(t, "health", healths(y.server(), y.client()), 60, 60)
}

func TestRocketThatEndsSoonerThanForeseenSplashesItsShooterOnce(t *testing.T) {
	y := throwing(t, jumpRocket, slab("crate", geom.Vec3{X: 10, Y: 0.5, Z: 1.5}, geom.Vec3{X: 1, Y: 0.5, Z: 0.5}))
	y.fire(-0.6)
	same(t, "health", healths(y.server()), 80)

	y.put(geom.Vec3{X: 20})
	y.World().OnImpact(func(k *systems.Collision) { k.Outcome = systems.Vanishes })
	y.fire(-1.5)
	same(t, "health after a dud", healths(y.server()), 80)
}

func TestRocketThatHitsSomeoneShortOfItsWallCorrectsNobody(t *testing.T) {
	rocket := jumpRocket
	rocket.Impact = forty
	y := throwing(t, rocket)
	struck := y.line(2)[0]
	before := y.corrections()
	y.fire(-0.25)
	same(t, "health", healths(struck), 60)
	equal(t, "corrections", y.corrections(), before)
}
