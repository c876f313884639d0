package systems_test

import (
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

type (
	Tank   struct{ Fuel float32 }
	Breath struct{ Count int32 }
)

// jetGame has a Tank for one kind, which fills by an amount that needs rounding.
func jetGame(own ...systems.System) afterblow.Game {
	return afterblow.Game{
		Kinds:      []afterblow.Kind{{Name: "jet", Predicted: []string{"tank"}}, {Name: "walker"}},
		Components: []ecs.Component{ecs.Predicted[Breath]("breath"), ecs.Predicted[Tank]("tank").To(ecs.Everyone)},
		Systems: append(own, systems.System{Name: "refuel", Predicted: func(w *systems.World) func(*systems.Character) {
			tanks := ecs.NewQuery[struct{ *Tank }](w.Entities())
			return func(c *systems.Character) {
				if e, ok := tanks.Get(c.ID()); ok {
					e.Fuel += 0.0107
				}
			}
		}}),
	}
}

func has[T any](c *systems.Character) bool { return ecs.Get[T](c.Entities(), c.ID()) != nil }

func TestOnlyTheKindsThatListAPredictedComponentHaveIt(t *testing.T) {
	d := newDuel(t, jetGame(), gametest.Config{Link: transport.Link{RTT: 150 * ms, Loss: 0.05}})
	for _, kind := range []string{"jet", "walker", "jet"} {
		d.World().SpawnCharacter(systems.Spawn{Kind: kind, Player: d.server().Player()})
		d.agreed()
		for _, c := range []*systems.Character{d.server(), d.client()} {
			same(t, "a "+kind+"'s breath and tank", []bool{has[Breath](c), has[Tank](c)}, true, kind == "jet")
		}
	}
	ahead := ecs.Get[Tank](d.client().Entities(), d.client().ID()).Fuel - ecs.Get[Tank](d.World().Entities(), d.server().ID()).Fuel
	near(t, "commands that the client's tank is ahead", ahead/(11./1024), float32(d.command(d.client())-d.command(d.server())), 0.01)
	same(t, "mistakes", d.Mistakes())

	ecs.Remove[Tank](d.World().Entities(), d.server().ID())
	equal(t, "a jet keeps its tank, and that is a mistake", has[Tank](d.server()) && len(d.Mistakes()) == 1, true)
}

func TestAPredictedComponentThatIsPickedUpIsPredictedUntilItIsDropped(t *testing.T) {
	d := newDuel(t, jetGame(), gametest.Config{Link: rtt(150 * ms)})
	c := d.World().SpawnCharacter(systems.Spawn{Kind: "walker", Player: d.server().Player()})
	d.Run(time.Second)
	ecs.Set(c.Entities(), c.ID(), Tank{5})
	d.Run(time.Second)
	wrong := len(d.Mispredictions())
	d.Run(time.Second)
	if own := ecs.Get[Tank](d.client().Entities(), c.ID()); own == nil || own.Fuel <= ecs.Get[Tank](c.Entities(), c.ID()).Fuel {
		t.Errorf("the client has %v, which is not ahead of the server", own)
	}
	equal(t, "later mispredictions", len(d.Mispredictions()), wrong)
	ecs.Remove[Tank](c.Entities(), c.ID())
	d.Run(time.Second)
	equal(t, "the client has a tank", has[Tank](d.client()), false)
	same(t, "mistakes", d.Mistakes())
}

func TestAKindMayListOnlyTheGamesPredictedComponents(t *testing.T) {
	for _, name := range []string{"tnak", "transform", "plain"} {
		g := jetGame()
		g.Components, g.Kinds[0].Predicted = append(g.Components, ecs.Replicated[struct{}]("plain")), []string{name}
		if _, err := gametest.New(gametest.Config{Game: &g}); err == nil || !strings.Contains(err.Error(), `kind "jet"`) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAPredictedSystemThatChangesWhatNoClientPredictsIsReported(t *testing.T) {
	d := newDuel(t, jetGame(systems.System{Name: "leak", Predicted: func(w *systems.World) func(*systems.Character) {
		return func(*systems.Character) {
			for e := range ecs.NewQuery[having[Tank]](w.Entities()).ByID() {
				tank := e.Has
				tank.Fuel--
			}
		}
	}}), gametest.Config{})
	same(t, "mistakes while only a character has one", d.Mistakes())
	w := d.World().Entities()
	gone, barrel := w.Spawn(), w.Spawn()
	ecs.Set(w, gone, Tank{})
	ecs.Set(w, barrel, Tank{128})
	w.Despawn(gone)
	d.Run(time.Second)
	if got := d.Mistakes(); len(got) != 1 || !strings.HasPrefix(got[0], `system "leak"`) || !strings.Contains(got[0], "not a character") {
		t.Errorf("the mistakes are %q", got)
	}
	ecs.Remove[Tank](w, barrel)
	before := d.Stats().Mistakes
	d.Run(time.Second)
	equal(t, "mistakes once it is removed", d.Stats().Mistakes, before)
}

func TestServerCodeMayChangeAPredictedComponentOnAnyEntity(t *testing.T) {
	var barrel ecs.ID
	g := jetGame(systems.System{Name: "barrel", Follows: []string{"afterblow.movement"}, Server: func(w *systems.World) func() {
		barrel = w.Entities().Spawn()
		ecs.Set(w.Entities(), barrel, Tank{})
		w.OnDamage(func(*systems.Damage) { ecs.Get[Tank](w.Entities(), barrel).Fuel += 1000 })
		return func() { ecs.Get[Tank](w.Entities(), barrel).Fuel++ }
	}})
	g.Effects = []ability.Effect{{Name: "burn", Duration: 200 * ms, Period: 100 * ms, Damage: 1}}
	d := newDuel(t, g, gametest.Config{})
	d.server().ApplyEffect("burn", 0)
	d.Run(time.Second)
	near(t, "the fuel that the client draws", ecs.Get[Tank](d.player.Frame().Entities, barrel).Fuel, 2000+float32(d.Stats().Ticks), 10)
	same(t, "mistakes", d.Mistakes())
}
