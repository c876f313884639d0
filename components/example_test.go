package components_test

import (
	"fmt"
	"log"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
)

// An entity with a Transform is interpolated on every client that sees it.
func Example() {
	m, err := gametest.New(gametest.Config{Game: &afterblow.Game{}})
	if err != nil {
		log.Fatal(err)
	}
	world := m.World().Entities()
	flag := world.Spawn()
	ecs.Set(world, flag, components.Transform{Position: geom.Vec3{X: 4}})

	ann, err := m.Join("Ann")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ecs.Get[components.Transform](ann.Frame().Entities, flag).Position)
	// Output: {4 0 0}
}
