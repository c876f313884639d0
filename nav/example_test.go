package nav_test

import (
	"fmt"
	"log"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/systems"
)

func ExampleCrowd() {
	dock := rooms(2).def()
	game := &afterblow.Game{
		Levels: []level.Def{dock},
		Kinds:  []afterblow.Kind{{Name: "hero"}, {Name: "zombie", Movement: afterblow.Movement{Solid: true}}},
	}
	meshes, err := nav.Load(game, nav.Options{Kinds: []string{"zombie"}})
	if err != nil {
		log.Fatal(err)
	}
	game.Systems = []systems.System{{Name: "zombies", Before: ecs.Input, Server: func(w *systems.World) func() {
		crowd := nav.NewCrowd(w, meshes, nav.CrowdOptions{})
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				hero := w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Vec3{X: 8, Z: 8}})
				zombie := w.SpawnCharacter(systems.Spawn{Kind: "zombie", Position: geom.Vec3{X: -8, Z: 8}})
				crowd.Chase(zombie, hero.ID(), 1.5)
			}
		})
		return crowd.Update
	}}}

	m := must(gametest.New(gametest.Config{Game: game}))
	hero := must(m.Join("ann"))
	m.Run(6 * time.Second)
	for c := range m.World().Characters() {
		fmt.Println(c.Kind(), c.Position().Sub(hero.Character().Position()).Len() < 1.7)
	}
	// Output:
	// hero true
	// zombie true
}

func ExampleQuery_Path() {
	mesh := must(nav.Build(rooms(2).def(), afterblow.Movement{}, nav.Options{}))
	from, to := geom.Vec3{X: -4, Z: 4}, geom.Vec3{X: 4, Z: 4}

	query, err := nav.NewQuery(nav.NewSurface(mesh), 0, nav.Costs{"mud": 3})
	if err != nil {
		log.Fatal(err)
	}
	var path nav.Path
	if query.Path(from, to, &path) == nav.Found {
		fmt.Printf("%.0f m\n", path.Length)
	}
	// Output: 11 m
}
