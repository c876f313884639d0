package systems_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestServerSystemRunsOnceATickWhileAPlayerCatchesUp(t *testing.T) {
	var runs uint64
	g := game()
	g.Systems = []systems.System{{Name: "count", After: ecs.Movement, Server: func(*systems.World) func() { return func() { runs++ } }}}
	d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
	d.player.SetLink(transport.Link{Loss: 1})
	d.Run(100 * ms)
	d.player.SetLink(rtt(100 * ms))
	d.Run(time.Second)
	equal(t, "runs", runs, d.Stats().Ticks)
}

func TestPredictedSystemRunsAfterMovementByDefault(t *testing.T) {
	var seen geom.Vec3
	g := game()
	g.Systems = []systems.System{{Name: "watch", Predicted: func(*systems.World) func(*systems.Character) {
		return func(c *systems.Character) {
			if c.Player() != nil {
				seen = c.Position()
			}
		}
	}}}
	d := newDuel(t, g, gametest.Config{})
	d.play(30, func(_ int, in *ability.Input) { in.Forward = 1 })
	near(t, "where it last saw the runner", seen.Z, d.server().Position().Z, 0.01)
}

func TestCharacterDespawnedInMidTickRunsNoFurther(t *testing.T) {
	var doomed ecs.ID
	g := game(rifle(10))
	g.Systems = []systems.System{{Name: "reap", Before: ecs.Ability, Server: func(w *systems.World) func() {
		return func() { w.Entities().Despawn(doomed) }
	}}}
	d := newDuel(t, g, gametest.Config{})
	c := d.monster(geom.Vec3{Z: -5})
	c.Drive(ability.Input{Pressed: A})
	doomed = c.ID()
	d.Run(100 * ms)
	equal(t, "activations", d.Stats().Activations, 0)
}

// A tag gained after the snapshot stage is sent in that same tick.
func TestProtectionCountsAsSeenFromTheFirstFrameThatShowsIt(t *testing.T) {
	g := game()
	g.SendEvery = 1
	g.Effects, g.Combat.ProtectionAsSeen = append(g.Effects, invulnerable), true
	g.Abilities = []ability.Def{rifle(1)}
	d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
	target, exposed := d.monster(geom.Vec3{Z: 5}), 0
	d.on(10, func(*systems.Character) { target.ApplyEffect("invulnerable", 0) })
	d.play(40, func(k int, in *ability.Input) {
		if d.shooting(geom.Vec3{Y: 0.3, Z: 5}, k)(k, in); !d.player.Frame().Character(target.ID()).Has(ability.Invulnerable) {
			exposed++
		}
	})
	equal(t, "some shots saw it exposed, and some not", exposed > 10 && exposed < 40, true)
	same(t, "health", healthOf(target), float32(100-exposed))
}
