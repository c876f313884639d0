package ecs_test

import (
	"fmt"
	"log"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
)

type Fuse struct{ Ticks int32 }

func Example() {
	m, err := gametest.New(gametest.Config{Game: &afterblow.Game{
		Components: []ecs.Component{ecs.Replicated[Fuse]("fuse").To(ecs.Team)},
	}})
	if err != nil {
		log.Fatal(err)
	}
	world := m.World().Entities()
	for _, ticks := range []int32{1, 5, 1, 3} {
		ecs.Set(world, world.Spawn(), Fuse{ticks})
	}

	fuses := ecs.NewQuery[struct {
		ID   ecs.ID
		Fuse *Fuse
	}](world)
	for e := range fuses.All() {
		if e.Fuse.Ticks--; e.Fuse.Ticks == 0 {
			world.Despawn(e.ID)
		}
	}
	for e := range fuses.ByID() {
		fmt.Println(*e.Fuse)
	}
	// Output:
	// {4}
	// {2}
}
