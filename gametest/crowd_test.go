package gametest_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// crowd is 200 monsters at 60 Hz, who walk in circles at 6 m/s, and a harmless gun.
var crowd = &afterblow.Game{
	TickRate:  60,
	Abilities: []ability.Def{{Name: "gun", Button: 1, Repeat: true, Cooldown: ability.Cooldown{Time: 50 * time.Millisecond}, Do: ability.Shot{}}},
	Systems: []systems.System{{Name: "crowd", Server: func(w *systems.World) func() {
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				w.SpawnCharacter(systems.Spawn{Player: p})
			}
		})
		for i := range 200 {
			w.SpawnCharacter(systems.Spawn{Position: geom.Direction(float32(i), 0).Scale(15 + float32(i)/10)})
		}
		return func() {
			for c := range w.Characters() {
				if c.Player() == nil {
					c.Drive(ability.Input{Forward: 1, Yaw: float32(w.Elapsed().Seconds()) + float32(c.ID())})
				}
			}
		}
	}}},
}

func joinCrowd(t *testing.T, config gametest.Config) (*gametest.Match, *gametest.Player) {
	t.Helper()
	config.Game = cmp.Or(config.Game, crowd)
	m, err := gametest.New(config)
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Join("ann")
	if err != nil {
		t.Fatal(err)
	}
	m.Run(3 * time.Second)
	return m, p
}

func TestCrowdSentAtALowRateMovesSmoothlyAndIsHitAsDrawn(t *testing.T) {
	for _, test := range []struct {
		loss, rough float64
		// With all of them near, the budget sets their rate. By default their distance does.
		near    float32
		waiting uint64
		bytes   int
	}{{0, 0.01, 0, 0, 600}, {0.05, 0.08, 0, 0, 600}, {0, 0.01, 100, 100, 250}, {0.05, 0.08, 100, 100, 250}} {
		game := *crowd
		game.DetailDistance = test.near
		m, p := joinCrowd(t, gametest.Config{
			Game: &game, Settings: afterblow.Settings{SnapshotBytes: test.bytes}, Link: transport.Link{RTT: 150 * time.Millisecond, Loss: test.loss},
		})
		last, steps, rough := map[ecs.ID]geom.Vec3{}, 0, 0
		drawn, hits := map[components.Generation]client.Impact{}, 0
		p.Input = ability.Input{Held: 1, Pitch: -0.02}
		p.OnFrame = func(f *client.Frame) {
			p.Input.Yaw += 0.03
			for _, c := range f.Characters {
				if was, ok := last[c.ID]; ok && c.Player == 0 {
					steps++
					if speed := c.Position.Sub(was).Len() * 60; speed < 3 || speed > 10 {
						rough++
					}
				}
				if last[c.ID] = c.Position; ecs.Get[components.Transform](f.Entities, c.ID).Position.Sub(c.Position).Len() > 0.001 && c.Player == 0 {
					t.Fatalf("the Transform of %d is not where it is drawn", c.ID)
				}
			}
			for _, e := range f.Events {
				i, ok := e.(client.Impact)
				if own, fired := drawn[i.Generation]; ok && i.Predicted {
					drawn[i.Generation] = i
				} else if ok && fired && (own.Target != i.Target || own.Point != i.Point) {
					t.Errorf("at loss %v a shot was drawn as %+v, and judged as %+v", test.loss, own, i)
				} else if ok && fired && i.Target != 0 {
					hits++
				}
			}
		}
		before := m.Stats()
		m.Run(20 * time.Second)
		s := m.Stats()
		deferred, share := (s.EntitiesDeferred-before.EntitiesDeferred)/(s.Snapshots-before.Snapshots), float64(rough)/float64(steps)
		t.Logf("loss %v: %d wait at each send; %.3f of steps are rough; %d hits", test.loss, deferred, share, hits)
		if deferred < test.waiting || hits < 100 || share > test.rough {
			t.Errorf("want at least %d waiting, 100 hits, and at most %v rough", test.waiting, test.rough)
		}
	}
}
