package nettest

import (
	"testing"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/level"
)

// passesDoor reports whether a client gets through a door that closed some ticks
// before the client reached it, while it keeps its view as far back as it can.
func passesDoor(t *testing.T, settings afterblow.Settings, closedFor int, hold func(c *cheat, cmd *wire.Command, open uint32)) bool {
	g := newGame(60)
	g.Levels = []level.Def{{Name: "hall", Nodes: []level.Node{
		{Name: "door", Position: geom.Vec3{X: 100, Y: 10, Z: 1}, Body: &components.Body{HalfSize: geom.Vec3{X: 2, Y: 2, Z: 0.05}}},
	}}}
	r := newRig(t, g, match.Config{Settings: settings})
	c := newCheat(r)
	c.character().Teleport(geom.Vec3{X: 100, Z: 0.5}, 0)
	c.play(30, func(*wire.Command) {})
	open := c.header.Number - 1
	door := ecs.Get[components.Transform](r.entities(), r.World().Named("door"))
	door.Position.Y, door.Teleports = 2, 1
	c.play(closedFor, func(cmd *wire.Command) { hold(c, cmd, open) })
	c.play(90, func(cmd *wire.Command) { hold(c, cmd, open); cmd[wire.CmdForward] = 128 })
	want(t, "the connection's error", c.Err(), nil)
	return c.character().Position().Z > 1
}

func TestHeldBackViewPassesAClosedDoorOnlyWithinTheBodyCap(t *testing.T) {
	frozen := func(c *cheat, cmd *wire.Command, open uint32) {
		cmd[wire.CmdViewFrom], c.deafness = int32(open), c.header.Number-open-1
	}
	honest := func(*cheat, *wire.Command, uint32) {}
	blind := func(_ *cheat, cmd *wire.Command, _ uint32) { cmd[wire.CmdViewFrom] -= 10_000 }
	tight := afterblow.Settings{BodyCap: 100 * ms}
	want(t, "an honest client passes", passesDoor(t, afterblow.Settings{}, 5, honest), false)
	want(t, "just after it closed", passesDoor(t, afterblow.Settings{}, 5, frozen), true)
	want(t, "after the default cap", passesDoor(t, afterblow.Settings{}, 27, frozen), false)
	want(t, "after a tighter one", passesDoor(t, tight, 5, frozen), false)
	want(t, "with a view that was never sent", passesDoor(t, afterblow.Settings{}, 27, blind), false)
}
