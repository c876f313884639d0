package afterblow_test

import (
	"fmt"
	"log"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const Fire ability.Button = 1

var Game = &afterblow.Game{
	Abilities: []ability.Def{{
		Name: "rifle", Button: Fire, Repeat: true,
		Cooldown: ability.Cooldown{Time: 250 * time.Millisecond},
		Do:       ability.Shot{Impact: ability.Impact{Damage: 10}},
	}},
	Systems: []systems.System{{Name: "spawn", Server: func(w *systems.World) func() {
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Vec3{Z: float32(p.ID())}})
			}
		})
		return nil
	}}},
}

// A whole game, played by two clients on a bad link in virtual time.
func Example() {
	match, err := gametest.New(gametest.Config{Game: Game, Link: transport.Link{RTT: 150 * time.Millisecond, Loss: 0.05}})
	if err != nil {
		log.Fatal(err)
	}
	ann, _ := match.Join("Ann")
	bob, _ := match.Join("Bob")

	ann.Input.Held = Fire
	match.Run(900 * time.Millisecond)
	ann.Input.Held = 0
	match.Run(time.Second)
	fmt.Println(bob.Frame().Self.Attribute(ability.Health))
	// Output: 60
}
