package systems_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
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
)

var peashooter = ability.Def{Name: "rifle", Button: A, Do: ability.Shot{Impact: ability.Impact{Damage: 1}}}

// judged returns the player's impacts as the server judged them, and fails unless it drew the same.
func (y *yard) judged() (all []client.Impact) {
	y.t.Helper()
	y.Run(time.Second)
	drawn := map[components.Generation]client.Impact{}
	for _, i := range eventsOf[client.Impact](y.duel) {
		if own := drawn[i.Generation]; i.Predicted {
			drawn[i.Generation] = i
		} else if all = append(all, i); own.Target != i.Target || own.Body != i.Body || own.Point != i.Point {
			y.t.Errorf("a shot was drawn as %+v, and judged as %+v", own, i)
		}
	}
	return all
}

func TestRiderIsShotAsDrawnFromAnotherBody(t *testing.T) {
	y := newYard(t, game(peashooter), lossy, deck("ferry", 10, 2, 0), deck("train", 0, 2, 15))
	y.watcher.Character().Teleport(geom.Vec3{Y: 2.1, Z: 15}, 0)
	corrections := y.put(geom.Vec3{X: 10, Y: 2.1})
	target := y.watcher.Character()
	y.World().OnDamage(func(d *systems.Damage) { d.Blocked = true })
	y.move = func() {
		y.at("ferry").Position.Y += 0.02
		y.at("train").Position.X += 20. / 60
	}
	y.play(100, func(k int, in *ability.Input) {
		if y.aim(in, y.player.Frame().Character(target.ID()).Position.Add(geom.Vec3{Y: 1.6})); k%5 == 0 {
			in.Pressed = A
		}
	})
	hits := y.judged()
	equal(t, "shots", len(hits), 20)
	for _, i := range hits {
		equal(t, "what was hit", i.Hitbox, "head")
	}
	equal(t, "corrections", corrections(), 0)
}

func TestShotsMeetADoorAsItWasDrawn(t *testing.T) {
	y := newYard(t, game(peashooter), lossy, slab("door", geom.Vec3{X: 10, Y: 1, Z: 5}, geom.Vec3{X: 1, Y: 1, Z: 0.1}))
	y.put(geom.Vec3{X: 10})
	target := y.monster(geom.Vec3{X: 10, Z: 10})
	y.move = func() { y.at("door").Position.X = 10 + 2*float32(math.Sin(8*y.Elapsed().Seconds())) }
	y.play(90, hold(0))
	y.play(90, func(_ int, in *ability.Input) { in.Pressed = A })
	var stopped, landed float32
	for _, i := range y.judged() {
		if i.Body == y.World().Named("door") {
			stopped++
		} else if i.Target == target.ID() {
			landed++
		}
	}
	near(t, "shots that the door stopped", stopped, 30, 6)
	equal(t, "shots that landed", landed, 90-stopped)
	equal(t, "health", target.Attribute(ability.Health), 100-landed)
}

func TestEveryAttackWearsABodyDown(t *testing.T) {
	hurt := ability.Impact{Damage: 10}
	for name, def := range map[string]ability.Def{
		"shot": {Do: ability.Shot{Impact: hurt}}, "burst": {Do: ability.Burst{Radius: 3, Impact: hurt}},
		"projectile": {Do: ability.Launch("bolt")}, "swing": swordplay(nil),
	} {
		t.Run(name, func(t *testing.T) {
			def.Name, def.Button = name, A
			g := game(def)
			g.Projectiles = []ability.Projectile{{Name: "bolt", Speed: 20, Impact: hurt}}
			cover := slab("cover", geom.Vec3{X: 10, Y: 1, Z: 0.9}, geom.Vec3{X: 3, Y: 1, Z: 0.1})
			cover.Body.Health = 15
			y := newYard(t, g, lossy, cover)
			y.put(geom.Vec3{X: 10})
			behind := y.monster(geom.Vec3{X: 10, Z: 1.5})
			var broken []systems.Death
			y.World().OnDeath(func(d systems.Death) { broken = append(broken, d) })
			strike := func() { y.play(90, presses(map[int]ability.Button{0: A})) }

			strike()
			equal(t, "its health", y.player.Frame().Bodies[0].Collider.Health, 5)
			strike()
			if len(broken) != 1 || broken[0].Body != y.World().Named("cover") || broken[0].Killer != y.server() || !y.body("cover").Off {
				t.Fatalf("deaths: %+v", broken)
			}
			if name != "swing" { // which may go on into the gap that it has made
				equal(t, "health behind it", behind.Attribute(ability.Health), 100)
			}
			before := behind.Attribute(ability.Health)
			strike()
			equal(t, "damage once it is broken", before-behind.Attribute(ability.Health), 10)
		})
	}
}

func TestTakingHoldAndLettingGoCostOneCorrectionEach(t *testing.T) {
	for _, on := range []string{"body", "character", "socket"} {
		t.Run(on, func(t *testing.T) {
			y := newYard(t, game(peashooter), lossy, deck("cart", 30, 1, 0))
			corrections := y.put(geom.Vec3{X: 10})
			carrier := y.watcher.Character()
			y.watcher.OnFrame = func(*client.Frame) { y.watcher.Input.Forward, y.watcher.Input.Yaw = 1, float32(y.Elapsed().Seconds()) }
			y.drive("cart", geom.Vec3{Z: 5})
			y.player.Input.Forward = 1
			a := map[string]systems.Attachment{
				"body": {To: y.World().Named("cart"), Offset: geom.Vec3{Y: 0.2}}, "character": {To: carrier.ID(), Offset: geom.Vec3{Y: 2}},
				"socket": {To: carrier.ID(), Socket: "sword", Offset: geom.Vec3{Y: 2}},
			}[on]
			equal(t, "Attach", y.server().Attach(a), true)
			y.play(120, presses(map[int]ability.Button{60: A, 90: A}))
			equal(t, "corrections for taking hold", corrections(), 1)
			equal(t, "shots", len(y.judged()), 2)
			if on != "body" {
				equal(t, "a carrier attached to its load", carrier.Attach(systems.Attachment{To: y.server().ID()}), false)
			}
			for _, p := range []*gametest.Player{y.player, y.watcher} {
				f := p.Frame()
				load, under := f.Character(y.server().ID()), f.Character(carrier.ID())
				origin := under.Position
				if sword, _ := under.Socket("sword"); on == "socket" {
					origin = sword.A
				} else if on == "body" {
					origin = f.Bodies[0].Position
				}
				near(t, "its distance from where it is held", load.Position.Sub(origin.Add(a.Offset)).Len(), 0, 0.005)
				equal(t, "Attached", load.Attached, true)
			}
			y.server().Detach()
			y.Run(time.Second)
			equal(t, "corrections in all", corrections(), 2)
			near(t, "height", y.server().Position().Y, 0, 0.005)
		})
	}
}

func TestPlacedWallIsShownAtOnceAndThenReplaced(t *testing.T) {
	g := game(ability.Def{Name: "wall", Button: A, Do: ability.Place{Prop: "wall", Offset: geom.Vec3{Y: 1, Z: 3}, Life: 2 * time.Second}})
	g.Props = []level.Node{slab("wall", geom.Vec3{}, geom.Vec3{X: 2, Y: 1, Z: 0.1})}
	y := newYard(t, g, gametest.Config{Link: rtt(150 * ms)})
	y.server().Player().SetTeam(2)
	corrections := y.put(geom.Vec3{X: 10})
	var shown []string
	y.player.OnFrame = func(f *client.Frame) {
		now := "nothing"
		for i, b := range f.Bodies {
			now = fmt.Sprintf("%d: %s of team %d at %.2f, predicted %v", i, b.Name, b.Team, b.Position.Z, b.Predicted)
		}
		shown = slices.Compact(append(shown, now))
	}
	y.player.Press(A)
	y.Run(time.Second / 30)
	equal(t, "bodies at once", len(y.player.Frame().Bodies), 1)
	y.player.Input.Forward = 1
	y.Run(1500 * ms)
	near(t, "where it stops its owner", y.server().Position().Z, 2.55, 0.01)
	equal(t, "corrections", corrections(), 0)
	same(t, "what was drawn", shown[slices.IndexFunc(shown, func(s string) bool { return s != "nothing" }):],
		"0: wall of team 2 at 3.00, predicted true", "0: wall of team 2 at 3.00, predicted false", "nothing")
}

func TestShapedTriggerRidesABody(t *testing.T) {
	zone := level.Node{Name: "zone", On: "cart", Position: geom.Vec3{X: 10, Y: 1, Z: -10}, Trigger: &components.Trigger{Radius: 2}}
	y := newYard(t, game(), lossy, slab("cart", geom.Vec3{X: 10, Y: 5, Z: -10}, geom.Vec3{X: 1, Y: 1, Z: 1}), zone)
	y.put(geom.Vec3{X: 11.5})
	var at []float32
	y.World().OnTrigger(func(ecs.ID, *systems.Character, bool) { at = append(at, y.at("zone").Position.Z) })
	y.drive("cart", geom.Vec3{Z: 3})
	y.Run(6 * time.Second)
	if len(at) != 2 {
		t.Fatalf("it reported at %v", at)
	}
	// A box would be met at 2.35.
	reach := float32(math.Sqrt(2.35*2.35 - 1.5*1.5))
	near(t, "entry", at[0], -reach, 0.06)
	near(t, "exit", at[1], reach, 0.11)
}

func TestLevelChangesBetweenRounds(t *testing.T) {
	g := game()
	g.Levels = []level.Def{{Name: "tower", Nodes: []level.Node{deck("top", 0, 50, 0)}}}
	y := newYard(t, g, lossy, deck("ferry", 10, 2, 0))
	corrections := y.put(geom.Vec3{X: 10, Y: 2.1})
	y.World().SetLevel("tower")
	y.server().Respawn(geom.Vec3{Y: 55}, 0)
	y.watcher.Character().Respawn(geom.Vec3{X: 1, Y: 50.1}, 0)
	y.Run(2 * time.Second)
	equal(t, "corrections, one for each", corrections(), 2)
	near(t, "height", y.server().Position().Y, 50, 0.01)
	near(t, "the other's", y.watcher.Character().Position().Y, 50, 0.01)
	f := y.player.Frame()
	if f.Level != "tower" || len(f.Bodies) != 1 || f.Bodies[0].Name != "top" || y.World().Named("ferry") != 0 {
		t.Errorf("the frame has the level %q and %+v", f.Level, f.Bodies)
	}
}

func TestMatchChoosesItsLevel(t *testing.T) {
	g := &afterblow.Game{Levels: []level.Def{{Name: "yard"}, {Name: "tower"}}}
	m, err := gametest.New(gametest.Config{Game: g, Settings: afterblow.Settings{Level: "tower"}})
	if err != nil || m.World().LevelDef().Name != "tower" {
		t.Errorf("choosing the second: %v", err)
	}
	if _, err := gametest.New(gametest.Config{Game: g, Settings: afterblow.Settings{Level: "towr"}}); err == nil || !strings.Contains(err.Error(), `"tower"`) {
		t.Errorf("a misspelt level: %v", err)
	}
}

func TestPredictedRayMeetsABodyInTheCommandsView(t *testing.T) {
	g := game()
	g.Systems = []systems.System{{Name: "rangefinder", Predicted: func(*systems.World) func(*systems.Character) {
		return func(c *systems.Character) {
			if hit, ok := c.Obstacles(systems.Seeing).Raycast(geom.Ray{Origin: c.Eye(), Dir: geom.Vec3{Z: 1}}, 100); ok {
				c.AddAttribute("Count", hit.Distance-c.Attribute("Count"))
			}
		}
	}}}
	y := newYard(t, g, lossy, slab("sail", geom.Vec3{X: 10, Y: 1, Z: 5}, geom.Vec3{X: 1, Y: 1, Z: 0.1}))
	corrections := y.put(geom.Vec3{X: 10})
	y.drive("sail", geom.Vec3{Z: 10})
	equal(t, "corrections", corrections(), 0)
	near(t, "how far the view trails", y.at("sail").Position.Z-0.1-y.server().Attribute("Count"), 2.7, 1)
}

func TestLargeBodyIsSentFromBeyondTheViewDistance(t *testing.T) {
	g := game()
	g.ViewDistance = 30
	y := newYard(t, g, lossy, slab("bridge", geom.Vec3{X: 10, Y: 1, Z: 90}, geom.Vec3{X: 2, Y: 0.1, Z: 100}), deck("far", 200, 1, 0))
	corrections := y.put(geom.Vec3{X: 10, Y: 1.2})
	equal(t, "corrections", corrections(), 0)
	equal(t, "bodies", len(y.player.Frame().Bodies), 1)
	equal(t, "base", y.server().Base(), y.World().Named("bridge"))
}

func TestMisspeltNodeIsAMistake(t *testing.T) {
	m, err := gametest.New(gametest.Config{Game: &afterblow.Game{Levels: []level.Def{{Name: "yard", Nodes: []level.Node{deck("lift", 0, 0, 0)}}}}, OnMistake: t.Log})
	if err != nil {
		t.Fatal(err)
	}
	if m.World().Named("lifts"); len(m.Mistakes()) != 1 || !strings.Contains(m.Mistakes()[0], `"lift"`) {
		t.Errorf("the mistakes are %q", m.Mistakes())
	}
}

func TestNodeTurnsWithABaseThatLiesOnItsSide(t *testing.T) {
	disc, flag := slab("disc", geom.Vec3{X: 10}, geom.Vec3{X: 3, Y: 3, Z: 0.1}), slab("flag", geom.Vec3{X: 12, Y: 1}, geom.Vec3{Y: 1, Z: 1})
	disc.Body.Rotation, flag.On = geom.AxisAngle(geom.Vec3{X: 1}, math.Pi/2), "disc"
	y := newYard(t, game(), gametest.Config{}, disc, flag)
	y.at("disc").Yaw = 2
	y.Run(100 * ms)
	near(t, "its yaw", y.at("flag").Yaw, 2, 0.001)
}
