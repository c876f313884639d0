package gametest_test

import (
	"fmt"
	"log"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const Shout ability.Button = 1

var game = &afterblow.Game{
	Abilities: []ability.Def{{
		Name: "shout", Button: Shout, Cooldown: ability.Cooldown{Time: 10 * time.Second}, Do: ability.Cue("roar"),
	}},
	Systems: []systems.System{{Name: "spawn", Server: func(w *systems.World) func() {
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				w.SpawnCharacter(systems.Spawn{Player: p})
			}
		})
		return nil
	}}},
}

// Dropping and coming back does not reset a cooldown.
func Example() {
	match, err := gametest.New(gametest.Config{Game: game, Link: transport.Link{RTT: 150 * time.Millisecond, Loss: 0.05}})
	if err != nil {
		log.Fatal(err)
	}
	ann, _ := match.Join("Ann")
	bob, _ := match.Join("Bob")

	ann.Press(Shout)
	match.Run(time.Second)
	ann.Drop()
	match.Run(3 * time.Second)
	if err := ann.Resume(); err != nil {
		log.Fatal(err)
	}
	ann.Press(Shout)
	match.Run(time.Second)

	fmt.Println("Ann's second shout:", gametest.Events[client.Refusal](ann)[0].Reason)
	fmt.Println("roars that Bob heard:", len(gametest.Events[client.Cue](bob)))
	fmt.Println("mispredictions:", len(match.Mispredictions()))
	// Output:
	// Ann's second shout: on cooldown
	// roars that Bob heard: 1
	// mispredictions: 0
}

// Where nobody acts on anybody else, a game that is deterministic has no mispredictions.
func Example_determinism() {
	match, err := gametest.New(gametest.Config{Game: game, RunTwice: true})
	if err != nil {
		log.Fatal(err)
	}
	ann, _ := match.Join("Ann")
	ann.Press(Shout)
	match.Run(time.Second)
	for _, m := range match.Mispredictions() {
		fmt.Println(m) // its tick, component and field
	}
	// Output:
}
