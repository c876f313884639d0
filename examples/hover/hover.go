// Package hover is a game that replaces the built-in movement with flight.
package hover

import (
	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// The buttons.
const (
	Rise ability.Button = 1 << iota
	Sink
)

// Altitude is the height that a craft seeks.
type Altitude struct{ Metres float32 }

// Game has one kind of character, which hovers.
var Game = &afterblow.Game{
	Name:       "hover",
	Components: []ecs.Component{ecs.Predicted[Altitude]("altitude")},
	Systems: []systems.System{
		{Name: "hover", Replaces: "afterblow.movement", Predicted: hover},
		{Name: "launch", Server: launch},
	},
}

func hover(w *systems.World) func(*systems.Character) {
	const climb, spring, grip = 4, 3, 5 // metres a second; then per second
	dt := float32(w.TickTime().Seconds())
	return func(c *systems.Character) {
		in, altitude := c.Input(), ecs.Get[Altitude](c.Entities(), c.ID())
		if in.Held&Rise != 0 {
			altitude.Metres += float32(climb * dt)
		}
		if in.Held&Sink != 0 {
			altitude.Metres -= float32(climb * dt)
		}
		altitude.Metres = min(max(altitude.Metres, 1), 30)
		wish := in.Heading().Scale(c.Attribute(ability.MoveSpeed))
		wish.Y = spring * (altitude.Metres - c.Position().Y)
		c.Slide(c.Velocity().Lerp(wish, grip*dt))
	}
}

func launch(w *systems.World) func() {
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if change == systems.Joined {
			w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Vec3{X: float32(p.ID()), Y: 1}})
		}
	})
	return nil
}
