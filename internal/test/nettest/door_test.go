package nettest

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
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

func TestWhatACommandCanMeetNeverWaitsForRoomOnTheLink(t *testing.T) {
	var item ecs.ID
	for name, change := range map[string]func(w *systems.World, p *player, on bool){
		"a zone": func(w *systems.World, _ *player, on bool) {
			ecs.Get[components.Transform](w.Entities(), w.Named("zone")).Position.Y = map[bool]float32{true: 1, false: 4}[on]
		},
		"a door that stops nobody once it is open": func(w *systems.World, p *player, _ bool) {
			if p.in.Forward = 1; w.Elapsed() > 5*time.Second {
				ecs.Get[components.Body](w.Entities(), w.Named("door")).Characters = components.BlocksNone
			}
		},
		"an item": func(w *systems.World, p *player, _ bool) {
			if p.in.Held = Fire; w.Elapsed() > 5*time.Second && p.character().Equipped("hand") == "" {
				ecs.Get[components.Transform](w.Entities(), item).Position.Z = 0.5
			} else if item == 0 {
				item = w.SpawnProp("pistol", geom.Vec3{Y: 1, Z: -3.5}, 0)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(60)
			g.Kinds, g.Slots, g.Abilities = nil, []ability.Slot{{Name: "hand"}}, []ability.Def{
				{Name: "pistol", Item: &ability.Item{}},
				{Name: "take", Button: Fire, Repeat: true, Cooldown: ability.Cooldown{Time: 200 * ms}, Do: ability.PickUp{Slots: []string{"hand"}}},
			}
			g.Levels = []level.Def{{Name: "hall", Nodes: []level.Node{
				{Name: "door", Position: geom.Vec3{Y: 2, Z: 1}, Body: &components.Body{HalfSize: geom.Vec3{X: 2, Y: 2, Z: 0.05}}},
				{Name: "zone", Position: geom.Vec3{Y: 4}, Trigger: &components.Trigger{HalfSize: geom.Vec3{X: 1, Y: 1, Z: 1}}, Zone: &level.Zone{Tag: "Zone.Site"}},
			}}}
			r := newRig(t, g, match.Config{Settings: afterblow.Settings{SnapshotBytes: 120}})
			_, r.afterTick = swarm(r.entities(), 500, here)
			p := r.join("ann", transport.Link{RTT: 200 * ms})
			for i := range 8 {
				change(r.World(), p, i%2 == 0)
				r.Advance(time.Second)
			}
			between(t, "deferrals", r.Stats().EntitiesDeferred, 10_000, 1e6)
			p.undisturbed()
		})
	}
}

func TestSkippedSnapshotsDoNotPutTheBodyUnderfootBehindTheView(t *testing.T) {
	g := newGame(60)
	g.Levels = []level.Def{{Name: "river", Nodes: []level.Node{{Name: "raft", Body: &components.Body{HalfSize: geom.Vec3{X: 50, Y: 0.01, Z: 3}}}}}}
	g.Systems = append(g.Systems, systems.System{Name: "drift", Before: ecs.Input, Server: func(w *systems.World) func() {
		return func() {
			ecs.Get[components.Transform](w.Entities(), w.Named("raft")).Position.X = float32(w.Tick()) / 16
		}
	}})
	r := newRig(t, g, match.Config{})
	p, worst := r.join("ann", transport.Link{RTT: 300 * ms}), float32(0)
	p.onFrame = func(f *client.Frame) {
		worst = max(worst, float32(f.Moment.Tick)+f.Moment.Fraction-16*f.Bodies[0].Position.X)
	}
	r.afterTick = func() { r.choked = r.World().Tick()%30 < 6 }
	r.Advance(5 * time.Second)
	between(t, "snapshots skipped", r.Stats().SnapshotsSkipped, 25, 35)
	between(t, "ticks by which the raft is drawn behind the view", worst, 0, 0.1)
}

func TestARiderStaysOnACarrierThatAWallHoldsBack(t *testing.T) {
	r := newRig(t, walledGame(100), match.Config{})
	spawn := func(z float32) *systems.Character {
		return r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{Y: 0.01, Z: z}})
	}
	rider, held, holder := spawn(0), spawn(2), spawn(3)
	seat := r.prop(geom.Vec3{Z: 20}, 0) // beyond the wall
	ecs.Set(r.entities(), seat, components.Body{Radius: 0.1})
	holder.Attach(systems.Attachment{To: seat, Offset: geom.Vec3{Y: 1}})
	rider.Attach(systems.Attachment{To: held.ID(), Offset: geom.Vec3{Y: 1}})
	held.Attach(systems.Attachment{To: holder.ID(), Offset: geom.Vec3{Z: 1}})
	ecs.Get[components.Motion](r.entities(), held.ID()).GrabbedFor = 100
	r.ticks(10)
	between(t, "the Z of the one who is grabbed", held.Position().Z, 4, 5)
	between(t, "the Z of its rider", rider.Position().Z, 4, 5)
}
