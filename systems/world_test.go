package systems_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestMonsterPlaysByAPlayersRules(t *testing.T) {
	def := rifle(10)
	def.Repeat, def.Cooldown.Time = true, 500*ms
	d := newDuel(t, game(def), gametest.Config{Link: rtt(100 * ms)})
	monster := d.monster(geom.Vec3{Z: -20})
	monster.Drive(ability.Input{Forward: 1, Held: A})
	d.Run(1900 * ms)
	monster.Drive(ability.Input{})
	d.Run(time.Second)
	near(t, "where the client draws it", d.player.Frame().Character(monster.ID()).Position.Z, -20+6*1.9, 0.15)
	equal(t, "health after four headshots", d.client().Alive(), false)
	equal(t, "shots", d.Stats().Shots, 4)
	d.World().Entities().Despawn(monster.ID())
	d.Run(time.Second)
	equal(t, "characters drawn", len(d.player.Frame().Characters), 1)
}

func TestCharacterRunsJumpsAndCrouchesAmongWalls(t *testing.T) {
	g := game()
	g.Level = wall(t, 3)
	d := newDuel(t, g, gametest.Config{Link: transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}})
	var highest float32
	d.afterTick = func(_ int, c *systems.Character) { highest = max(highest, c.Position().Y) }
	d.on(110, func(c *systems.Character) { near(t, "the crouched eye", c.Eye().Y, 1.08, 0.01) })
	d.play(120, func(k int, in *ability.Input) {
		in.Forward, in.Pressed = 1, map[int]ability.Button{10: Jump}[k]
		if k > 80 {
			in.Held = Crouch
		}
	})
	near(t, "the jump", highest, 6.5*6.5/40, 0.07)
	near(t, "where the wall stops it", d.server().Position().Z, 2.65, 0.01)
	d.agreed()
}

func TestGameChoosesWhetherCharactersBlock(t *testing.T) {
	for _, solid := range []bool{false, true} {
		g := game()
		g.Kinds = []afterblow.Kind{{Name: "body", Movement: afterblow.Movement{Solid: solid}}}
		d := newDuel(t, g, gametest.Config{Link: rtt(150 * ms)})
		other := d.monster(geom.Vec3{X: 0.1, Z: 2})
		closest := float32(9)
		d.afterTick = func(_ int, c *systems.Character) { closest = min(closest, c.Position().Sub(other.Position()).Len()) }
		d.play(90, func(_ int, in *ability.Input) { in.Forward = 1 })
		equal(t, fmt.Sprint("kept apart, at ", closest), closest > 0.68, solid)
		d.agreed()
	}
}

type heat struct {
	Level float32 `net:"step=1/64"`
	Vents [2]bool
}

func heated(run func(*systems.Character, *heat)) afterblow.Game {
	g := game()
	g.Kinds = []afterblow.Kind{{Name: "hover", Movement: afterblow.Movement{Off: true}}}
	g.Components = []ecs.Component{ecs.Predicted[heat]("heat")}
	g.Systems = []systems.System{{Name: "hover", Predicted: func(w *systems.World) func(*systems.Character) {
		return func(c *systems.Character) { run(c, ecs.Get[heat](w.Entities(), c.ID())) }
	}}}
	return g
}

func TestGamesOwnMovementAndComponentArePredicted(t *testing.T) {
	g := heated(func(c *systems.Character, h *heat) {
		h.Level += c.Input().Forward * 0.1
		c.Slide(c.Input().Heading().Scale(h.Level))
	})
	g.Level = wall(t, 3)
	d := newDuel(t, g, gametest.Config{Link: transport.Link{RTT: 150 * ms, Loss: 0.1}})
	d.play(101, func(k int, in *ability.Input) { in.Forward = float32(min(100-k, 1)) })
	equal(t, "heat, in whole steps", ecs.Get[heat](d.player.Frame().Entities, d.client().ID()).Level, 100*6./64)
	near(t, "position", d.server().Position().Z, 2.65, 0.01)
	d.agreed()
	d.server().Push(geom.Vec3{X: 6}, ticks(10))
	d.Run(time.Second)
	near(t, "how far a push carries it", d.client().Position().X, 1, 0.01)
}

func TestRunTwiceNamesTheFieldThatImpureCodeWrites(t *testing.T) {
	calls := 0
	d := newDuel(t, heated(func(_ *systems.Character, h *heat) {
		calls++
		h.Vents[1] = calls%2 == 0
	}), gametest.Config{})
	if first := d.Mispredictions()[0]; !first.Rerun || !strings.Contains(first.String(), "heat.Vents[1]") || !strings.Contains(first.String(), "tick ") {
		t.Errorf("reported %v", first)
	}
}

func TestSystemsRunWhereTheyAreDeclared(t *testing.T) {
	var order []string
	g := game()
	for stage := ecs.Replication; stage >= ecs.Input; stage-- {
		note := func(name string) func(*systems.World) func() {
			return func(*systems.World) func() { return func() { order = append(order, name) } }
		}
		g.Systems = append(g.Systems,
			systems.System{Name: "after " + stage.String(), After: stage, Server: note(stage.String() + ">")},
			systems.System{Name: "before " + stage.String(), Before: stage, Server: note("<" + stage.String())})
	}
	newDuel(t, g, gametest.Config{})
	equal(t, "one tick", strings.Join(order[len(order)-16:], ""),
		"<inputinput><abilityability><movementmovement><animationanimation><snapshotsnapshot><rewindrewind><resolveresolve><replicationreplication>")
}

func TestTriggerReportsEachEntryAndLeaveOnce(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "dash", Button: A, Do: ability.Dash{Speed: 90, For: ticks(6)}}), gametest.Config{})
	w := d.World()
	place := func(z, half float32) ecs.ID {
		id := w.Entities().Spawn()
		ecs.Set(w.Entities(), id, components.Transform{Position: geom.Vec3{Y: 1, Z: z}})
		ecs.Set(w.Entities(), id, components.Trigger{HalfSize: geom.Vec3{X: 1, Y: 1, Z: half}})
		return id
	}
	names := map[ecs.ID]string{place(3.75, 0.01): "wire", place(9, 1): "zone"}
	var log []string
	w.OnTrigger(func(trigger ecs.ID, _ *systems.Character, entered bool) {
		log = append(log, fmt.Sprint(names[trigger], " ", entered))
	})
	d.play(40, presses(map[int]ability.Button{0: A}))
	w.Hurt(systems.Damage{Target: d.server(), Amount: 100})
	d.Run(100 * ms)
	same(t, "events", log, "wire true", "wire false", "zone true", "zone false")
}
