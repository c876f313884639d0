package ecs_test

import (
	"fmt"
	"log"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

type (
	Burning   struct{ Fuel float32 }
	Soaked    struct{}
	Sheltered struct{}
	Route     struct{ Waypoints []geom.Vec3 }
	Weather   struct{ Rain float32 }
)

type fire struct {
	ID      ecs.ID
	Burning *Burning
	Wet     *Soaked `ecs:"optional"`
	_       ecs.Without[Sheltered]
}

func burn(w *systems.World) func() {
	world, dt := w.Entities(), float32(w.TickTime().Seconds())
	fires, weather := ecs.NewQuery[fire](world), ecs.Resource[Weather](world)
	return func() {
		for f := range fires.All() {
			f.Burning.Fuel -= (1 + weather.Rain) * dt
			if f.Burning.Fuel <= 0 || f.Wet != nil {
				world.Despawn(f.ID)
			}
		}
	}
}

var campsite = &afterblow.Game{
	Components: []ecs.Component{
		ecs.Interpolated[Burning]("burning"), ecs.Replicated[Soaked]("soaked"),
		ecs.Replicated[Sheltered]("sheltered"), ecs.Server[Route]("route"),
	},
	Systems: []systems.System{{Name: "burn", Precedes: []string{"afterblow.damage"}, Server: burn}},
}

func ExampleQuery() {
	m, err := gametest.New(gametest.Config{Game: campsite})
	if err != nil {
		log.Fatal(err)
	}
	ann, err := m.Join("Ann")
	if err != nil {
		log.Fatal(err)
	}
	world := m.World().Entities()
	ecs.OnRemove(world, func(_ ecs.ID, b *Burning) { fmt.Println("a fire is out") })

	campfire, smoke := world.Spawn(), world.Spawn()
	ecs.Set(world, campfire, Burning{Fuel: 1})
	ecs.Set(world, smoke, components.Transform{})
	ecs.Set(world, smoke, ecs.Parent{ID: campfire})

	m.Run(time.Second / 2)
	seen := ecs.NewQuery[fire](ann.Frame().Entities)
	fmt.Println(seen.Count(), "on Ann's screen")
	m.Run(time.Second)
	fmt.Println("smoke:", world.Exists(smoke))
	// Output:
	// 1 on Ann's screen
	// a fire is out
	// smoke: false
}
