package level_test

import (
	"fmt"
	"log"
	"math"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

var Game = &afterblow.Game{
	Levels: []level.Def{{Name: "shaft", Nodes: []level.Node{
		{Name: "lift", Body: &components.Body{HalfSize: geom.Vec3{X: 2, Y: 0.1, Z: 2}}},
	}}},
	Systems: []systems.System{{Name: "lift", Before: ecs.Input, Server: func(w *systems.World) func() {
		lift := w.Named("lift")
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				at := ecs.Get[components.Transform](w.Entities(), lift).Position
				w.SpawnCharacter(systems.Spawn{Player: p, Position: at.Add(geom.Vec3{Y: 0.2})})
			}
		})
		return func() {
			height := 3 - 3*math.Cos(w.Elapsed().Seconds())
			ecs.Get[components.Transform](w.Entities(), lift).Position.Y = float32(height)
		}
	}}},
}

// A player rides a lift on a bad link, and is never corrected.
func Example() {
	match, err := gametest.New(gametest.Config{Game: Game, Link: transport.Link{RTT: 150 * time.Millisecond, Loss: 0.05}})
	if err != nil {
		log.Fatal(err)
	}
	player, err := match.Join("Ann")
	if err != nil {
		log.Fatal(err)
	}
	match.Run(10 * time.Second)
	f := player.Frame()
	feet := f.Character(f.Self.ID()).Position
	fmt.Printf("%.2f m above the %s's middle, with %d corrections\n", feet.Y-f.Bodies[0].Position.Y, f.Bodies[0].Name, len(match.Mispredictions()))
	// Output: 0.10 m above the lift's middle, with 0 corrections
}
