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

func TestRootedCharacterCannotJump(t *testing.T) {
	g := game()
	g.Effects = append(g.Effects, ability.Effect{Name: "root", Duration: ability.Endless, Modifiers: ability.Modifiers{ability.MoveSpeedModifier: 0}})
	d := newDuel(t, g, gametest.Config{})
	d.server().ApplyEffect("root", 0)
	d.play(10, presses(map[int]ability.Button{0: Jump}))
	near(t, "height", d.server().Position().Y, 0, 0.01)
}

func TestCharacterStaysCrouchedUnderALowCeiling(t *testing.T) {
	// A floor, and a ceiling at 1.5 m from 1 m to 4 m ahead.
	level, err := geom.NewMesh([]geom.Vec3{
		{X: -50, Z: -50}, {X: 50, Z: -50}, {X: 50, Z: 50}, {X: -50, Z: 50},
		{X: -9, Y: 1.5, Z: 1}, {X: 9, Y: 1.5, Z: 1}, {X: 9, Y: 1.5, Z: 4}, {X: -9, Y: 1.5, Z: 4},
	}, []uint32{0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7})
	if err != nil {
		t.Fatal(err)
	}
	g := game()
	g.Level = level
	d := newDuel(t, g, gametest.Config{})
	d.on(60, func(c *systems.Character) { near(t, "the eye under the ceiling", c.Eye().Y, 1.08, 0.01) })
	d.play(120, func(k int, in *ability.Input) {
		if in.Forward = 1; k < 40 {
			in.Held = Crouch
		}
	})
	near(t, "the eye beyond it", d.server().Eye().Y, 1.62, 0.01)
}

func TestDashEndsAtRunningSpeed(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "dash", Button: A, Do: ability.Dash{Speed: 30, For: ticks(10)}}), gametest.Config{})
	d.play(60, presses(map[int]ability.Button{0: A}))
	// 5 m of dash, then a stop from 6 m/s at 50 m/s².
	near(t, "metres", d.server().Position().Z, 5+6*6/100., 0.1)
}

func TestSteeringIsWeakerInTheAir(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	d.on(16, func(c *systems.Character) { near(t, "speed after 12 ticks at 10 m/s²", c.Velocity().Z, 2, 0.05) })
	d.play(20, func(k int, in *ability.Input) {
		if presses(map[int]ability.Button{0: Jump})(k, in); k >= 5 {
			in.Forward = 1
		}
	})
}

func TestTriggerIsLeftBeforeTheNextIsEntered(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	w, names := d.World(), map[ecs.ID]string{}
	for i, name := range []string{"there", "here"} {
		id := w.Entities().Spawn()
		ecs.Set(w.Entities(), id, components.Transform{Position: geom.Vec3{Z: float32(10 - 10*i)}})
		ecs.Set(w.Entities(), id, components.Trigger{HalfSize: geom.Vec3{X: 1, Y: 1, Z: 1}})
		names[id] = name
	}
	var log []string
	w.OnTrigger(func(trigger ecs.ID, _ *systems.Character, entered bool) {
		log = append(log, fmt.Sprint(names[trigger], " ", entered))
	})
	d.Run(100 * ms)
	d.server().Teleport(geom.Vec3{Z: 10}, 0)
	d.Run(100 * ms)
	same(t, "events", log, "here true", "here false", "there true")
}
