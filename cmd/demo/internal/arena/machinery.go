package arena

import (
	"math"

	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

const (
	turntableSpeed = 0.5 // radians a second
	doorSpeed      = 6   // metres a second
	payloadSpeed   = 1.5
	liftPeriod     = 8 // seconds, of which it waits a third
)

// part is a body, and where it started.
type part struct {
	id   ecs.ID
	home geom.Vec3
}

// works is the bodies and triggers of one half of the yard.
type works struct {
	lift, door, payload part
	porch, escort       ecs.ID
	// slide is the way along Z that the door opens.
	slide float32
	// waiting counts those at the door, and push team 1's escorts less team 2's.
	waiting, push int
}

// machinery moves the yard's bodies. It never touches a character.
func machinery(w *systems.World) func() {
	var halves [2]works
	var turntable ecs.ID
	w.OnTrigger(func(trigger ecs.ID, c *systems.Character, entered bool) {
		if c.Player() == nil && trigger != halves[0].porch && trigger != halves[1].porch {
			return
		}
		change := -1
		if entered {
			change = 1
		}
		for i := range halves {
			if h := &halves[i]; trigger == h.porch {
				h.waiting += change
			} else if trigger == h.escort {
				h.push += change * (3 - 2*int(c.Team()))
			}
		}
	})
	at := func(id ecs.ID) *components.Transform { return ecs.Get[components.Transform](w.Entities(), id) }
	return func() {
		if w.LevelDef().Name != level.Yard.Name {
			return
		} else if at(turntable) == nil { // the level has begun afresh
			halves, turntable = [2]works{newWorks(w, 1), newWorks(w, 2)}, w.Named("turntable")
		}
		now, dt := w.Elapsed().Seconds(), float32(w.TickTime().Seconds())
		at(turntable).Yaw = float32(math.Remainder(turntableSpeed*now, 2*math.Pi))
		raised := min(max(0.5-0.6*float32(math.Cos(2*math.Pi*now/liftPeriod)), 0), 1)
		for i := range halves {
			h := &halves[i]
			at(h.lift.id).Position.Y = h.lift.home.Y + raised*level.LiftRise

			door, goal := &at(h.door.id).Position, h.door.home.Z+h.slide*level.DoorSlide*float32(min(h.waiting, 1))
			door.Z += min(max(goal-door.Z, -doorSpeed*dt), doorSpeed*dt)

			payload := &at(h.payload.id).Position
			payload.X = min(max(payload.X+float32(min(max(h.push, -1), 1))*payloadSpeed*dt, -level.TrackEnd), level.TrackEnd)
		}
	}
}

func newWorks(w *systems.World, half int) works {
	named := func(name string) ecs.ID { return w.Named(level.Part(name, half)) }
	body := func(name string) part { return part{named(name), w.Node(named(name)).Position} }
	return works{
		lift: body("lift"), door: body("door"), payload: body("payload"),
		porch: named("porch"), escort: named("escort"), slide: float32(2*half - 3),
	}
}
