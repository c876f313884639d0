package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// crushes lists the bodies that have crushed anyone, each once.
func (y *yard) crushes() *[]ecs.ID {
	bodies := new([]ecs.ID)
	y.World().OnCrush(func(_ *systems.Character, body ecs.ID) {
		if !slices.Contains(*bodies, body) {
			*bodies = append(*bodies, body)
		}
	})
	return bodies
}

func yardAt(t *testing.T, rate int, config gametest.Config, nodes ...level.Node) *yard {
	t.Helper()
	g := game()
	g.TickRate = rate
	return newYard(t, g, config, nodes...)
}

func ram() level.Node {
	return slab("ram", geom.Vec3{X: 10, Y: 5, Z: -1}, geom.Vec3{X: 20, Y: 5, Z: 0.1})
}

// kerb begins two metres ahead of the player.
func kerb(height float32) level.Node {
	return slab("ground", geom.Vec3{X: 10, Z: 12}, geom.Vec3{X: 3, Y: height, Z: 10})
}

func TestBodyPushesACharacterClearOverWhatItCouldWalk(t *testing.T) {
	turned := func(axis geom.Vec3, degrees float32, half geom.Vec3) level.Node {
		n := slab("ground", geom.Vec3{X: 10, Z: 2}, half)
		n.Body.Rotation = geom.AxisAngle(axis, degrees*math.Pi/180)
		return n
	}
	for name, ground := range map[string]level.Node{
		"15 cm": kerb(0.15), "25 cm": kerb(0.25), "33 cm": kerb(0.33),
		"ramp":         turned(geom.Vec3{X: 1}, -35, geom.Vec3{X: 3, Y: 0.01, Z: 10}),
		"slanted wall": turned(geom.Vec3{Y: 1}, 45, geom.Vec3{X: 0.1, Y: 3, Z: 10}),
	} {
		for _, rate := range []int{30, 128} {
			for _, speed := range []float32{1, 4, 12} {
				t.Run(fmt.Sprint(name, rate, speed), func(t *testing.T) {
					y := yardAt(t, rate, lossy, ram(), ground)
					corrections, crushes := y.put(geom.Vec3{X: 10}), y.crushes()
					y.drive("ram", geom.Vec3{Z: speed})
					y.RunUntil(time.Minute, func() bool { return y.at("ram").Position.Z > 4 })
					y.move = nil
					equal(t, "corrections", corrections(), 0)
					same(t, "crushed by", *crushes)
					equal(t, "it is ahead of the ram", y.server().Position().Z > y.at("ram").Position.Z+0.4, true)
				})
			}
		}
	}
}

func TestBodyCrushesACharacterAgainstWhatItCouldNotWalk(t *testing.T) {
	y := newYard(t, game(), lossy, ram(), kerb(0.5))
	y.put(geom.Vec3{X: 10})
	crushes := y.crushes()
	y.drive("ram", geom.Vec3{Z: 4})
	y.Run(2 * time.Second)
	equal(t, "crushed by the ram", slices.Contains(*crushes, y.World().Named("ram")), true)
}

func TestEachOfTwoBodiesThatCrushAtOnceIsReported(t *testing.T) {
	half := geom.Vec3{X: 1, Y: 0.1, Z: 1}
	y := newYard(t, game(), lossy, slab("left", geom.Vec3{X: 9.1, Y: 3}, half), slab("right", geom.Vec3{X: 10.9, Y: 3}, half))
	y.put(geom.Vec3{X: 10})
	crushes := y.crushes()
	y.move = func() {
		if len(*crushes) == 0 {
			y.at("left").Position.Y -= 0.2
			y.at("right").Position.Y -= 0.2
		}
	}
	y.Run(time.Second)
	same(t, "crushed by", *crushes, y.World().Named("left"), y.World().Named("right"))
}

// stroke moves a node out at a velocity and back, after a delay.
func (y *yard) stroke(name string, velocity geom.Vec3, after, each time.Duration) {
	start, home := y.World().Elapsed()+after, y.at(name).Position
	y.move = func() {
		since := y.World().Elapsed() - start
		y.at(name).Position = home.Add(velocity.Scale(float32(max(min(since, 2*each-since), 0).Seconds())))
	}
}

func (y *yard) silence(d time.Duration) {
	link := rtt(100 * ms)
	link.Loss = 1
	y.player.SetLink(link)
	y.Run(d)
	y.player.SetLink(rtt(100 * ms))
	y.Run(time.Second)
}

func TestCrusherGetsItsVictimWhileTheLinkIsSilent(t *testing.T) {
	for after := 0 * ms; after <= 400*ms; after += 20 * ms {
		y := yardAt(t, 128, gametest.Config{Link: rtt(100 * ms)}, deck("crusher", 10, 2.6, 0))
		y.put(geom.Vec3{X: 10})
		crushes := y.crushes()
		y.stroke("crusher", geom.Vec3{Y: -12}, after, 80*ms)
		y.Run(100 * ms)
		y.silence(400 * ms)
		same(t, fmt.Sprint("after ", after, ", crushed by"), *crushes, y.World().Named("crusher"))
	}
}

func TestPistonPushesWhileTheLinkIsSilent(t *testing.T) {
	for after := 0 * ms; after <= 400*ms; after += 40 * ms {
		y := yardAt(t, 128, gametest.Config{Link: rtt(100 * ms)}, ram())
		y.put(geom.Vec3{X: 10})
		y.stroke("ram", geom.Vec3{Z: 20}, after, 80*ms)
		y.Run(100 * ms)
		y.silence(400 * ms)
		near(t, fmt.Sprint("after ", after, ", where it stands"), y.server().Position().Z, 1.05, 0.25)
	}
}

func TestBodyThatGoesRoundASilentPlayerLeavesItAlone(t *testing.T) {
	y := yardAt(t, 128, gametest.Config{Link: rtt(100 * ms)}, slab("moon", geom.Vec3{X: 12, Y: 1}, geom.Vec3{X: 0.7, Y: 1, Z: 0.7}))
	y.put(geom.Vec3{X: 10})
	y.move = func() {
		y.at("moon").Position = geom.Vec3{X: 2, Y: 1}.Turn(float32(9 * y.World().Elapsed().Seconds())).Add(geom.Vec3{X: 10})
	}
	y.at("moon").Teleports++
	y.Run(time.Second)
	y.silence(400 * ms)
	near(t, "how far it was moved", y.server().Position().Sub(geom.Vec3{X: 10}).Len(), 0, 0.01)
}

func (d *duel) entries() *int {
	n := new(int)
	d.World().OnTrigger(func(_ ecs.ID, _ *systems.Character, entered bool) {
		if entered {
			*n++
		}
	})
	return n
}

func TestCharacterThatIsPushedThroughATriggerEntersIt(t *testing.T) {
	y := yardAt(t, 30, gametest.Config{}, ram())
	y.put(geom.Vec3{X: 10})
	for i := range 5 {
		ecs.Get[components.Trigger](y.World().Entities(), y.box(geom.Vec3{X: 10, Y: 1, Z: 5 + 3.3*float32(i)})).HalfSize.Z = 0.01
	}
	entries := y.entries()
	y.drive("ram", geom.Vec3{Z: 60})
	y.Run(time.Second)
	equal(t, "entries", *entries, 5)
}

func TestSpinningBeamMeetsACharacterOnEveryPass(t *testing.T) {
	y := yardAt(t, 30, gametest.Config{})
	y.put(geom.Vec3{X: 10})
	entities, beam := y.World().Entities(), y.box(geom.Vec3{X: 2, Y: 1})
	ecs.Set(entities, beam, components.Trigger{HalfSize: geom.Vec3{X: 0.01, Y: 0.01, Z: 8.5}, Turns: true})
	entries, turned := y.entries(), float32(0)
	y.Run(100 * ms)
	y.move = func() {
		turned = min(turned+0.37, 10*math.Pi)
		ecs.Get[components.Transform](entities, beam).Yaw = geom.WrapAngle(turned)
	}
	y.Run(4 * time.Second)
	equal(t, "entries", *entries, 10)
}

func TestSwordMeetsWhatCrossesItBetweenTwoCommands(t *testing.T) {
	g := game(swordplay(nil))
	g.TickRate = 30
	for i := range 8 {
		// A plate that covers the sword's arc falls through it, a metre in each tick.
		y := newYard(t, g, lossy, slab("plate", geom.Vec3{X: 10, Y: 50, Z: 0.7}, geom.Vec3{X: 2, Y: 0.02, Z: 1}))
		y.body("plate").Health, y.body("plate").Characters = 100, components.BlocksNone
		corrections := y.put(geom.Vec3{X: 10})
		y.at("plate").Position.Y = 30.1 + 0.1*float32(i)
		y.move = func() {
			if y.script != nil {
				y.at("plate").Position.Y--
			}
		}
		pressed := false
		y.play(40, func(_ int, in *ability.Input) {
			if !pressed && y.player.Frame().Bodies[0].Position.Y < 5.5 {
				in.Pressed, pressed = A, true
			}
		})
		equal(t, "corrections", corrections(), 0)
		equal(t, "its health", y.body("plate").Health, 90)
	}
}

func TestSwordMeetsACharacterWhoFallsThroughItsArc(t *testing.T) {
	g := game(swordplay(nil))
	g.TickRate = 30
	g.Kinds = []afterblow.Kind{{Name: "dummy", Rig: dummy}, {Name: "bat", Rig: dummy, Movement: afterblow.Movement{Off: true}}}
	for i := range 8 {
		y := newYard(t, g, lossy)
		corrections := y.put(geom.Vec3{X: 10})
		// The sword points at one of them, wherever in its arc it is.
		var bats []*systems.Character
		for k := range 7 {
			at := geom.Vec3{Z: 1}.Turn(0.4 * float32(k-3)).Add(geom.Vec3{X: 10, Y: 60 + 0.25*float32(i)})
			bats = append(bats, y.World().SpawnCharacter(systems.Spawn{Kind: "bat", Position: at}))
		}
		y.move = func() {
			for _, bat := range bats {
				if y.script != nil {
					ecs.Get[components.Transform](bat.Entities(), bat.ID()).Position.Y -= 2
				}
			}
		}
		pressed := false
		y.play(40, func(_ int, in *ability.Input) {
			if bat := y.player.Frame().Character(bats[0].ID()); !pressed && bat != nil && bat.Position.Y < 10 {
				in.Pressed, pressed = A, true
			}
		})
		equal(t, "corrections", corrections(), 0)
		equal(t, "one was hit", slices.Min(healths(bats...)), 90)
	}
}
