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

// box adds a trigger that reaches a metre each way.
func (d *duel) box(at geom.Vec3) ecs.ID {
	entities := d.World().Entities()
	id := entities.Spawn()
	ecs.Set(entities, id, components.Transform{Position: at})
	ecs.Set(entities, id, components.Trigger{HalfSize: geom.Vec3{X: 1, Y: 1, Z: 1}})
	return id
}

func TestTriggerIsLeftBeforeTheNextIsEntered(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	names := map[ecs.ID]string{d.box(geom.Vec3{Z: 10}): "there", d.box(geom.Vec3{}): "here"}
	var log []string
	d.World().OnTrigger(func(trigger ecs.ID, _ *systems.Character, entered bool) {
		log = append(log, fmt.Sprint(names[trigger], " ", entered))
	})
	d.Run(100 * ms)
	d.server().Teleport(geom.Vec3{Z: 10}, 0)
	d.Run(100 * ms)
	same(t, "events", log, "here true", "here false", "there true")
}

func TestPickupThatIsTakenIsNeitherEnteredNorLeftByASecond(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	d.monster(geom.Vec3{X: 0.5})
	var entries []bool
	d.World().OnTrigger(func(trigger ecs.ID, c *systems.Character, entered bool) {
		entries = append(entries, entered)
		c.Entities().Despawn(trigger)
	})
	d.box(geom.Vec3{})
	d.Run(100 * ms)
	same(t, "entered", entries, true, false)
}

func TestBlinkTouchesNoTriggerOnTheWay(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "blink", Button: A, Do: ability.Func(func(c ability.Context) {
		c.Self().Teleport(geom.Vec3{Z: 10}, 0)
	})}), gametest.Config{})
	var touched []ecs.ID
	d.World().OnTrigger(func(trigger ecs.ID, _ *systems.Character, _ bool) { touched = append(touched, trigger) })
	d.box(geom.Vec3{Z: 5})
	end := d.box(geom.Vec3{Z: 10})
	d.play(5, presses(map[int]ability.Button{0: A}))
	same(t, "triggers touched", touched, end)
}
