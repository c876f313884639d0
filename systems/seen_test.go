package systems_test

import (
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

type dial struct {
	Level float32
	Tick  uint32
}

func TestAGamesOwnComponentIsReadAsThePlayerSawIt(t *testing.T) {
	for name, host := range map[string]func(*systems.World) ecs.ID{
		"a monster": func(w *systems.World) ecs.ID { return w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 3}}).ID() },
		"its own character": func(w *systems.World) (own ecs.ID) {
			for c := range w.Characters() {
				own = c.ID()
			}
			return own
		},
		"the match": (*systems.World).Match,
		"a prop": func(w *systems.World) ecs.ID {
			id := w.Entities().Spawn()
			ecs.Set(w.Entities(), id, components.Transform{})
			return id
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := game()
			g.Components = []ecs.Component{ecs.Interpolated[dial]("dial").Rewound()}
			d := newDuel(t, g, gametest.Config{Link: transport.Link{RTT: 200 * ms, Jitter: 20 * ms, Loss: 0.05}})
			w := d.World()
			id, ticks := host(w), 0
			d.afterTick = func(int, *systems.Character) {
				// It rests now and then, and at last is gone.
				if ticks++; ticks == 240 {
					ecs.Remove[dial](w.Entities(), id)
					if id != w.Match() && id != d.server().ID() {
						w.Entities().Despawn(id)
					}
				} else if ticks < 240 && ticks%60 < 30 {
					ecs.Set(w.Entities(), id, dial{float32(ticks) / 7, w.Tick()})
				}
			}
			seen, old := map[bool]map[int]dial{false: {}, true: {}}, 0
			d.afterCommand = func(k int, c *systems.Character, server bool) {
				if seen[server][k], _ = systems.Seen[dial](c, id); server && seen[true][k].Tick != 0 && history.Since(w.Tick(), seen[true][k].Tick) >= 12 {
					old++
				}
			}
			d.Run(6 * time.Second)
			for k, onServer := range seen[true] {
				if onClient, ran := seen[false][k]; ran && onClient != onServer {
					t.Fatalf("on command %d the client read %v, and the server %v", k, onClient, onServer)
				}
			}
			near(t, "commands that saw it a round trip old", float32(old), 240, 8)
		})
	}
}

func TestOnlyARewoundComponentThatAllSeeCanBeSeen(t *testing.T) {
	_, err := gametest.New(gametest.Config{Game: &afterblow.Game{Components: []ecs.Component{ecs.Predicted[dial]("dial").Rewound()}}})
	equal(t, "an error that says why", err != nil && strings.Contains(err.Error(), "everyone must be able to see it"), true)
	g := game()
	g.Components = []ecs.Component{ecs.Replicated[dial]("dial")}
	d := newDuel(t, g, gametest.Config{})
	systems.Seen[dial](d.server(), d.World().Match())
	equal(t, "a mistake that says why", strings.Contains(strings.Join(d.Mistakes(), ""), "not declared as Rewound"), true)
}
