package systems_test

import (
	"fmt"
	"log"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func Example() {
	rules := systems.System{Name: "rules", Server: func(w *systems.World) func() {
		w.OnDamage(func(d *systems.Damage) {
			if d.TargetHas("State.Shielded") {
				d.Amount /= 4
			}
		})
		w.OnDeath(func(d systems.Death) {
			fmt.Println("died of", d.Cause, "with", len(d.Assists), "assists")
			d.Victim.Respawn(geom.Vec3{}, 0)
		})
		return nil
	}}
	match, err := gametest.New(gametest.Config{Game: &afterblow.Game{Systems: []systems.System{rules}}})
	if err != nil {
		log.Fatal(err)
	}
	monster := match.World().SpawnCharacter(systems.Spawn{})
	match.World().Hurt(systems.Damage{Target: monster, Amount: 150, Cause: "lava"})
	fmt.Println(monster.Attribute(ability.Health))
	// Output:
	// died of lava with 0 assists
	// 100
}

func ExampleCharacter_Rewind() {
	match, err := gametest.New(gametest.Config{Game: &afterblow.Game{}})
	if err != nil {
		log.Fatal(err)
	}
	c := match.World().SpawnCharacter(systems.Spawn{})
	match.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 10}})
	match.Run(time.Second)

	thick := ability.Query{Origin: c.Eye(), Direction: c.Input().Aim(), Range: 30, Radius: 0.2}
	if hit := c.Rewind().Find(thick)[0]; hit.Target != 0 {
		fmt.Printf("%s at %.1f m\n", hit.Hitbox, hit.Distance)
	}
	// Output: body at 9.5 m
}
