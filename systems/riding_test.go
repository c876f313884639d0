package systems_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// yard is a duel with one watcher, at 150 ms and 5% loss, in a level of some nodes.
type yard struct {
	*duel
	watcher *gametest.Player
	// move runs on the server before each tick's commands.
	move func()
	// corrections counts those since it was set up for firing.
	corrections func() int
}

func slab(name string, at, half geom.Vec3) level.Node {
	return level.Node{Name: name, Position: at, Body: &components.Body{HalfSize: half}}
}

// deck is a slab whose top is at a height.
func deck(name string, x, top, z float32) level.Node {
	return slab(name, geom.Vec3{X: x, Y: top - 0.1, Z: z}, geom.Vec3{X: 3, Y: 0.1, Z: 3})
}

var lossy = gametest.Config{Link: transport.Link{RTT: 150 * ms, Jitter: 5 * ms, Loss: 0.05}, Settings: afterblow.Settings{Rewind: systems.OnDemand}}

func newYard(t *testing.T, g afterblow.Game, config gametest.Config, nodes ...level.Node) *yard {
	t.Helper()
	y := new(yard)
	g.Levels = append([]level.Def{{Name: "yard", Nodes: nodes}}, g.Levels...)
	g.Systems = append(g.Systems, systems.System{Name: "machinery", Before: ecs.Input, Server: func(*systems.World) func() {
		return func() {
			if y.move != nil {
				y.move()
			}
		}
	}})
	y.duel = newDuel(t, g, config)
	y.watcher = y.join("watcher")
	y.watcher.Character().Teleport(geom.Vec3{X: -20}, 0)
	y.Run(time.Second)
	t.Cleanup(func() { same(t, "mistakes", y.Mistakes()) })
	return y
}

func (y *yard) at(name string) *components.Transform {
	return ecs.Get[components.Transform](y.World().Entities(), y.World().Named(name))
}

func (y *yard) body(name string) *components.Body {
	return ecs.Get[components.Body](y.World().Entities(), y.World().Named(name))
}

// drive moves a node at a velocity from now on.
func (y *yard) drive(name string, velocity geom.Vec3) {
	y.move = func() {
		y.at(name).Position = y.at(name).Position.Add(velocity.Scale(float32(y.World().TickTime().Seconds())))
	}
}

// put teleports the player, and returns a function that counts the corrections since.
func (y *yard) put(at geom.Vec3) (corrections func() int) {
	y.server().Teleport(at, 0)
	y.Run(time.Second)
	before := len(y.Mispredictions())
	return func() int {
		y.Run(time.Second)
		for _, m := range y.Mispredictions()[before:] {
			y.t.Log(m)
		}
		return len(y.Mispredictions()) - before
	}
}

// watchFeet returns the farthest that either client has drawn the player from the top of a deck.
func (y *yard) watchFeet(name string) *float32 {
	worst, id, base := new(float32), y.server().ID(), y.World().Named(name)
	for _, p := range []*gametest.Player{y.player, y.watcher} {
		earlier := p.OnFrame
		p.OnFrame = func(f *client.Frame) {
			if earlier != nil {
				earlier(f)
			}
			gap := f.Character(id).Position.Y - f.Body(base).Position.Y - 0.1
			*worst = max(*worst, gap, -gap)
		}
	}
	return worst
}

func TestLiftThatReversesAtRandomIsRiddenExactly(t *testing.T) {
	y := newYard(t, game(), lossy, deck("lift", 10, 20, 0))
	corrections := y.put(geom.Vec3{X: 10, Y: 20.1})
	random, speed := rand.New(rand.NewPCG(1, 2)), float32(0)
	y.move = func() {
		if random.IntN(15) == 0 {
			speed = random.Float32()*12 - 6
		}
		y.at("lift").Position.Y += speed / 60
	}
	worst := y.watchFeet("lift")
	y.play(600, func(k int, in *ability.Input) { in.Forward, in.Yaw = 0.5, float32(k)/10 })
	y.player.Input.Forward = 0
	equal(t, "base", y.server().Base(), y.World().Named("lift"))
	equal(t, "corrections", corrections(), 0)
	near(t, "the feet's distance from the lift", *worst, 0, 0.01)
}

func TestPlatformAtTwentyMetresASecondKeepsItsRiderThroughAJump(t *testing.T) {
	y := newYard(t, game(), lossy, deck("train", 10, 2, 0))
	corrections := y.put(geom.Vec3{X: 10, Y: 2.1})
	y.drive("train", geom.Vec3{Z: 20})
	var highest float32
	y.afterTick = func(_ int, c *systems.Character) { highest = max(highest, c.Position().Y) }
	y.play(180, presses(map[int]ability.Button{60: Jump}))
	near(t, "the jump", highest, 3.05, 0.1)
	near(t, "the place on the train", y.server().Position().Z, y.at("train").Position.Z, 0.01)
	f := y.watcher.Frame()
	near(t, "as another draws it", f.Character(y.server().ID()).Position.Z, f.Bodies[0].Position.Z, 0.01)
	equal(t, "the base in the frame", f.Character(y.server().ID()).Base, f.Bodies[0].ID)

	var left geom.Vec3
	y.afterTick = func(_ int, c *systems.Character) {
		if left == (geom.Vec3{}) && c.Base() == 0 {
			left = c.Velocity()
		}
	}
	y.play(60, func(_ int, in *ability.Input) { in.Strafe = 1 })
	near(t, "the speed that it left with", left.Z, 20, 0.1)
	equal(t, "corrections", corrections(), 0)
}

func TestFastDescentKeepsTheRiderOnItsFeet(t *testing.T) {
	y := newYard(t, game(), lossy, deck("lift", 10, 200, 0))
	corrections := y.put(geom.Vec3{X: 10, Y: 200.1})
	y.drive("lift", geom.Vec3{Y: -40})
	worst := y.watchFeet("lift")
	onClient, _ := y.trace(func(c *systems.Character) bool { return !ecs.Get[components.Motion](c.Entities(), c.ID()).Grounded })
	y.play(120, hold(0))
	same(t, "commands in the air", onClient())
	equal(t, "corrections", corrections(), 0)
	near(t, "the feet's distance from the lift", *worst, 0, 0.01)
}

func TestLiftThatSinksIntoTheFloorLeavesItsRiderOnIt(t *testing.T) {
	for _, speed := range []float32{10, 0.2} {
		y := newYard(t, game(), lossy, deck("lift", 10, 0.3*speed, 0))
		corrections := y.put(geom.Vec3{X: 10, Y: 0.3*speed + 0.1})
		y.drive("lift", geom.Vec3{Y: -speed})
		var onServer, drawn float32
		y.afterTick = func(_ int, c *systems.Character) {
			onServer, drawn = min(onServer, c.Position().Y), min(drawn, y.watcher.Frame().Character(c.ID()).Position.Y)
		}
		y.play(120, hold(0))
		near(t, "height", y.server().Position().Y, 0, 0.005)
		near(t, "the lowest that the server had it", onServer, 0, 0.005)
		near(t, "the lowest that another drew it", drawn, 0, 0.012)
		equal(t, "base", y.server().Base(), 0)
		equal(t, "corrections", corrections(), 0)
	}
}

// Its player still sees the cart under the floor.
func TestRiderLetGoOnABodyThatHasJustComeThroughTheLevelStaysAboveIt(t *testing.T) {
	g := game()
	g.Levels = []level.Def{{Name: "shaft", Static: boxes(t, geom.Box{Min: geom.Vec3{X: -50, Y: -0.1, Z: -50}, Max: geom.Vec3{X: 50, Z: 50}}), Nodes: []level.Node{deck("cart", 10, -20, 0)}}}
	y := newYard(t, g, lossy)
	y.World().SetLevel("shaft")
	y.put(geom.Vec3{X: 10, Y: 0.1})
	y.server().Attach(systems.Attachment{To: y.World().Named("cart"), Offset: geom.Vec3{Y: 0.11}})
	y.drive("cart", geom.Vec3{Y: 20})
	y.RunUntil(2*time.Second, func() bool { return y.at("cart").Position.Y > 0.5 })
	y.move = nil
	y.server().Detach()
	var lowest float32
	y.afterTick = func(_ int, c *systems.Character) { lowest = min(lowest, c.Position().Y) }
	y.play(60, hold(0))
	near(t, "the lowest that it was", lowest, 0, 0.005)
	near(t, "height", y.server().Position().Y, y.at("cart").Position.Y+0.1, 0.01)
}

func TestSteppingFromOneBodyToAnother(t *testing.T) {
	y := newYard(t, game(), lossy, deck("ferry", 10, 2, 0), deck("disc", 10, 2, 5.8))
	corrections := y.put(geom.Vec3{X: 10, Y: 2.1})
	y.move = func() {
		y.at("ferry").Position.X += 2. / 60
		y.at("disc").Position.X += 2.5 / 60
	}
	var bases []ecs.ID
	y.afterTick = func(_ int, c *systems.Character) { bases = slices.Compact(append(bases, c.Base())) }
	y.play(60, func(_ int, in *ability.Input) { in.Forward = 1 })
	y.player.Input.Forward = 0
	same(t, "bases", bases, y.World().Named("ferry"), y.World().Named("disc"))
	equal(t, "corrections", corrections(), 0)
	near(t, "height", y.server().Position().Y, 2, 0.01)
}

func TestTurningPlatformCarriesItsRiderRound(t *testing.T) {
	y := newYard(t, game(), lossy, deck("disc", 10, 2, 0))
	corrections := y.put(geom.Vec3{X: 10, Y: 2.1, Z: 2})
	var turned float32
	y.player.OnFrame = func(f *client.Frame) { turned += f.Turned }
	y.move = func() { y.at("disc").Yaw = min(y.at("disc").Yaw+0.02, math.Pi/2) }
	y.Run(2 * time.Second)
	equal(t, "corrections", corrections(), 0)
	near(t, "the distance from a quarter turn", y.server().Position().Sub(geom.Vec3{X: 12, Y: 2}).Len(), 0, 0.01)
	near(t, "Frame.Turned", turned, math.Pi/2, 0.001)
}

func TestBaseTakenFromUnderItsRider(t *testing.T) {
	for name, remove := range map[string]func(*yard){
		"despawned":      func(y *yard) { y.World().Entities().Despawn(y.World().Named("ferry")) },
		"off":            func(y *yard) { y.body("ferry").Off = true },
		"no longer body": func(y *yard) { ecs.Remove[components.Body](y.World().Entities(), y.World().Named("ferry")) },
		"teleported": func(y *yard) {
			y.at("ferry").Position.X += 100
			y.at("ferry").Teleports++
		},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t, game(), lossy, deck("ferry", 10, 3, 0))
			corrections := y.put(geom.Vec3{X: 10, Y: 3.1})
			y.drive("ferry", geom.Vec3{Z: 3})
			y.Run(time.Second)
			y.move = nil
			remove(y)
			equal(t, "corrections", corrections(), 0)
			equal(t, "base", y.server().Base(), 0)
			near(t, "height", y.server().Position().Y, 0, 0.005)
			near(t, "across", y.server().Position().X, 10, 0.005)
		})
	}
}

func TestResumeWhileRiding(t *testing.T) {
	y := newYard(t, game(), lossy, deck("ferry", 10, 3, 0))
	y.put(geom.Vec3{X: 11, Y: 3.1})
	y.drive("ferry", geom.Vec3{Y: 1, Z: 8})
	y.Run(time.Second)
	y.player.Drop()
	y.Run(2 * time.Second)
	worst := y.watchFeet("ferry")
	if err := y.player.Resume(); err != nil {
		t.Fatal(err)
	}
	before := len(y.Mispredictions())
	y.Run(3 * time.Second)
	equal(t, "corrections", len(y.Mispredictions())-before, 0)
	near(t, "the distance from its place", y.server().Position().Sub(y.at("ferry").Position).Sub(geom.Vec3{X: 1, Y: 0.1}).Len(), 0, 0.01)
	near(t, "the feet's distance from the ferry", *worst, 0, 0.01)
}

func TestWallPushesAndThenCrushes(t *testing.T) {
	y := newYard(t, game(), lossy,
		slab("ram", geom.Vec3{X: 10, Y: 1, Z: -3}, geom.Vec3{X: 3, Y: 1, Z: 0.05}), slab("anvil", geom.Vec3{X: 10, Y: 1, Z: 20}, geom.Vec3{X: 3, Y: 1, Z: 1}))
	corrections := y.put(geom.Vec3{X: 10})
	var crushedAt []geom.Vec3
	y.World().OnCrush(func(c *systems.Character, body ecs.ID) {
		equal(t, "what crushed it", body, y.World().Named("ram"))
		crushedAt = append(crushedAt, c.Position())
	})
	y.drive("ram", geom.Vec3{Z: 12})
	y.Run(1500 * ms)
	if z := y.server().Position().Z; z < 10 || len(crushedAt) > 0 {
		t.Fatalf("it was pushed to %v, and crushed %d times", z, len(crushedAt))
	}
	equal(t, "corrections", corrections(), 0)
	if len(crushedAt) == 0 {
		t.Fatal("no crush")
	}
	near(t, "where it was crushed", crushedAt[0].Z, 19-0.35, 0.01)
	near(t, "where the ram has left it, short of the anvil", y.server().Position().Z, 18.4, 0.26)
}

func TestBodyBlocksByTeam(t *testing.T) {
	for _, test := range []struct {
		rule   components.Blocks
		team   uint8
		passes bool
	}{
		{components.BlocksAll, 1, false}, {components.BlocksEnemies, 1, true}, {components.BlocksEnemies, 2, false},
		{components.BlocksAllies, 1, false}, {components.BlocksAllies, 2, true}, {components.BlocksNone, 2, true},
	} {
		gate := slab("gate", geom.Vec3{X: 10, Y: 1, Z: 2}, geom.Vec3{X: 3, Y: 1, Z: 0.1})
		gate.Team, gate.Body.Characters, gate.Body.Attacks, gate.Body.Sight = 1, test.rule, test.rule, test.rule
		y := newYard(t, game(), lossy, gate)
		y.server().Player().SetTeam(test.team)
		corrections := y.put(geom.Vec3{X: 10})
		for _, p := range []systems.Passage{systems.Walking, systems.Attacking, systems.Seeing} {
			_, stopped := y.World().Obstacles(p, test.team).Raycast(geom.Ray{Origin: geom.Vec3{X: 10, Y: 1}, Dir: geom.Vec3{Z: 1}}, 10)
			equal(t, "a ray passes", !stopped, test.passes)
		}
		y.play(60, func(_ int, in *ability.Input) { in.Forward = 1 })
		equal(t, "it passes", y.server().Position().Z > 2, test.passes)
		equal(t, "corrections", corrections(), 0)
	}
}
