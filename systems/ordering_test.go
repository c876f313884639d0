package systems_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// These tests change the world between two built-in systems.

// after runs f in each tick, just after a built-in system.
func after(system string, f func()) systems.System {
	return systems.System{Name: "after " + system, Follows: builtIns(system), Server: func(*systems.World) func() { return f }}
}

func TestACharacterMovedAfterHistoryIsDrawnAndHitWhereHistoryHasIt(t *testing.T) {
	var target *systems.Character
	moveTo := func(z float32) func() {
		return func() {
			if target != nil {
				ecs.Get[components.Transform](target.Entities(), target.ID()).Position.Z = z
			}
		}
	}
	g := game(ability.Def{Name: "gun", Button: A, Do: ability.Shot{Range: 5, Impact: ability.Impact{Damage: 10}}})
	g.Systems = []systems.System{after("quantise", moveTo(23)), after("history", moveTo(80))}
	d := newDuel(t, g, gametest.Config{})
	shooter := d.monster(geom.Vec3{Z: 20})
	target = d.monster(geom.Vec3{Z: 23})
	d.Run(100 * ms)
	shooter.Drive(ability.Input{Pressed: A})
	d.Run(500 * ms)
	equal(t, "where it is drawn", d.player.Frame().Character(target.ID()).Position.Z, 23)
	equal(t, "health", target.Attribute(ability.Health), 90)
}

func TestASwingOfAComboThatHasBeenStartedAgainStrikesNobody(t *testing.T) {
	// firstHit returns its tick, for a combo that starts again in another.
	firstHit := func(again uint32) uint32 {
		var d *duel
		var fighter *systems.Character
		sword := swordplay(nil)
		sword.Trigger = "Attack"
		g := game(sword)
		g.Systems = []systems.System{after("shots", func() {
			if fighter != nil && d.World().Tick() == again {
				fighter.Interrupt(ecs.Get[components.Combo](fighter.Entities(), fighter.ID()).Generation)
				fighter.Emit(ability.Event{Tag: "Attack"})
			}
		})}
		d = newDuel(t, g, gametest.Config{})
		target := d.monster(geom.Vec3{X: 9, Z: 1.2})
		fighter = d.monster(geom.Vec3{X: 9})
		fighter.Emit(ability.Event{Tag: "Attack"})
		if !d.RunUntil(time.Second, func() bool { return target.Attribute(ability.Health) < 100 }) {
			t.Fatal("no swing landed")
		}
		return d.World().Tick()
	}
	if usual := firstHit(0); firstHit(usual) < usual+6 {
		t.Error("the swing landed before the new combo's window")
	}
}

func TestTheServerGoesOnFromWhatItSentHoweverItsGameWroteIt(t *testing.T) {
	var c *systems.Character
	d := newDuel(t, afterblow.Game{Components: []ecs.Component{ecs.Predicted[Tank]("tank")}, Systems: []systems.System{
		{Name: "grow", Predicted: func(*systems.World) func(*systems.Character) {
			return func(c *systems.Character) { ecs.Get[Tank](c.Entities(), c.ID()).Fuel *= 4 }
		}},
		after("damage", func() {
			if c != nil {
				ecs.Get[Tank](c.Entities(), c.ID()).Fuel += 0.4 / 1024 // which is sent as nothing
			}
		}),
	}}, gametest.Config{Link: rtt(100 * ms)})
	c = d.server()
	d.agreed()
}

func TestEvaluatingPosesCountsAsAnimation(t *testing.T) {
	s := newDuel(t, game(), gametest.Config{}).Stats()
	equal(t, "the snapshot stage", s.StageTime[ecs.Snapshot], s.SystemTime.Of("afterblow.history")+s.SystemTime.Of("afterblow.bodies"))
	var want time.Duration
	for _, name := range append(builtIns("animation quantise poses"), "probe") {
		want += s.SystemTime.Of(name)
	}
	equal(t, "the animation stage", s.StageTime[ecs.Animation], want)
}
