package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

type Glide struct{ Velocity geom.Vec3 }

func gliding(t *testing.T, rate int, step func(c *systems.Character, own *geom.Vec3, dt float32)) *duel {
	return newDuel(t, afterblow.Game{
		TickRate: rate, Kinds: []afterblow.Kind{{Name: "skater", Movement: afterblow.Movement{Off: true}}},
		Components: []ecs.Component{ecs.Predicted[Glide]("glide")},
		Systems: []systems.System{{Name: "glide", Predicted: func(*systems.World) func(*systems.Character) {
			return func(c *systems.Character) { step(c, &ecs.Get[Glide](c.Entities(), c.ID()).Velocity, 1/float32(rate)) }
		}}},
	}, gametest.Config{Link: rtt(100 * ms)})
}

func TestFrictionBringsAGamesOwnMovementToRest(t *testing.T) {
	for _, rate := range []int{30, 128} {
		for _, grip := range []float32{0.5, 1.6, 8} {
			for _, kept := range []string{"by the framework", "by the game"} {
				d := gliding(t, rate, func(c *systems.Character, own *geom.Vec3, dt float32) {
					if kept == "by the framework" {
						*own = c.Velocity()
					}
					*own = own.Lerp(c.Input().Heading().Scale(6), grip*dt)
					c.Slide(*own)
				})
				d.play(2*rate, func(_ int, in *ability.Input) { in.Forward, in.Strafe = 1, 1 })
				d.player.Input = ability.Input{}
				d.Run(time.Duration(9 / grip * float32(time.Second)))
				d.Run(time.Second)
				what, c := fmt.Sprint(rate, " Hz, grip ", grip, ", kept ", kept), d.server()
				equal(t, what+": velocity", c.Velocity(), geom.Vec3{})
				equal(t, what+": the game's", ecs.Get[Glide](c.Entities(), c.ID()).Velocity, geom.Vec3{})
				d.agreed()
			}
		}
	}
}

func TestSlowDrainIsNeitherLostNorSwollen(t *testing.T) {
	d := gliding(t, 128, func(c *systems.Character, own *geom.Vec3, dt float32) {
		if own.X -= float32(0.01 * dt); c.Input().Held&A != 0 {
			own.X = 1
		}
	})
	d.play(1290, func(k int, in *ability.Input) {
		if k < 10 {
			in.Held = A
		}
	})
	near(t, "left", ecs.Get[Glide](d.server().Entities(), d.server().ID()).Velocity.X, 0.9, 0.003)
}

func TestValueSetBetweenTwoStepsHoldsStill(t *testing.T) {
	want := geom.Vec3{X: 10.7 / 1024, Y: -10.7 / 1024, Z: 10.2 / 1024}
	d := gliding(t, 128, func(_ *systems.Character, own *geom.Vec3, _ float32) { *own = want })
	values := map[geom.Vec3]bool{}
	d.afterTick = func(_ int, c *systems.Character) { values[ecs.Get[Glide](c.Entities(), c.ID()).Velocity] = true }
	d.Run(2 * time.Second)
	equal(t, "values taken", len(values), 1)
}
