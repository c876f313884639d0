package systems_test

import (
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/systems/abilities"
)

func zero[T any](c ability.Character) { *ecs.Get[T](c.Entities(), c.ID()) = *new(T) }

func TestEffectsThatAGameOverwritesLeaveNothingBehind(t *testing.T) {
	for name, wipe := range map[string]func(ability.Character){
		"with Set":            func(c ability.Character) { ecs.Set(c.Entities(), c.ID(), components.Effects{}) },
		"through its pointer": zero[components.Effects],
	} {
		g := game()
		g.Effects = []ability.Effect{{
			Name: "root", Duration: time.Minute, Grants: []string{"Rooted"}, Bonus: ability.Amounts{ability.Health: -30},
			Modifiers: ability.Modifiers{ability.MoveSpeedModifier: 0},
		}}
		c := newDuel(t, g, gametest.Config{}).server()
		c.ApplyEffect("root", 0)
		wipe(c)
		equal(t, name+": the tag", c.Has("Rooted"), false)
		equal(t, name+": the modifier", c.Modifier(ability.MoveSpeedModifier), 1)
		equal(t, name+": health", c.Attribute(ability.Health), 100)
	}
}

func TestCooldownsThatAreZeroedThroughTheirPointerAreOver(t *testing.T) {
	slow := ability.Def{Name: "slow", Button: 1, Cooldown: ability.Cooldown{Time: time.Minute}}
	reset := ability.Def{Name: "reset", Button: 2, Do: ability.Func(func(c ability.Context) { zero[components.Cooldowns](c.Self()) })}
	d := newDuel(t, game(slow, reset), gametest.Config{Link: rtt(100 * ms)})
	d.play(30, presses(map[int]ability.Button{1: 1, 5: 2, 10: 1}))
	d.agreed()
	equal(t, "activations", d.Stats().Activations, 3)
	zero[components.Cooldowns](d.server())
	equal(t, "charges", d.server().Cooldown("slow").Charges, 1)
	d.Run(time.Second)
	equal(t, "charges on the client", d.client().Cooldown("slow").Charges, 1)
}

func TestAServerSystemIsToldThatItCannotTakeACommandsSteps(t *testing.T) {
	g := game()
	g.Systems = []systems.System{{Name: "late", Replaces: "afterblow.presses", Server: func(w *systems.World) func() {
		start := abilities.Presses(w)
		return func() {
			for c := range w.Characters() {
				start(c)
			}
		}
	}}}
	d := newDuel(t, g, gametest.Config{})
	d.Run(100 * ms)
	equal(t, "a mistake that says why", strings.Contains(strings.Join(d.Mistakes(), ""), "belong to one command"), true)
}

func TestALaunchThatNoSystemTakesLeavesItsShootersScreen(t *testing.T) {
	for _, off := range [][]string{nil, {"afterblow.projectiles"}} {
		for _, kept := range []int{0, 1} {
			g := game(ability.Def{Name: "throw", Button: 1, Do: ability.All{ability.Launch("dart"), ability.Launch("dart")}})
			g.Projectiles, g.SystemsOff = []ability.Projectile{{Name: "dart", Speed: 20}}, off
			g.Systems = []systems.System{{Name: "jam", Before: ecs.Rewind, Server: func(w *systems.World) func() {
				q := &w.Queues().Launches
				return func() { q.Waiting = q.Waiting[:min(len(q.Waiting), kept)] }
			}}}
			d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
			d.play(60, presses(map[int]ability.Button{1: 1}))
			equal(t, "darts drawn", len(d.player.Frame().Projectiles), kept*(1-len(off)))
		}
	}
}
