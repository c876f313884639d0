package nettest

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// overhearEvents collects the events that a player is sent, as they travel: a
// client blanks the entities that it lacks, but a modified one need not.
func overhearEvents(p *player) *[]wire.Event {
	var heard []wire.Event
	p.far.Filter = func(how transport.Delivery, data []byte) bool {
		if how == transport.Ordered {
			var batch wire.Batch
			if err := wire.Decode(slices.Clone(data), &batch); err != nil {
				p.r.t.Error(err)
			}
			heard = append(heard, batch.Events...)
		}
		return false
	}
	return &heard
}

func (r *rig) cloak(c *systems.Character) {
	r.World().OnInterest(func(_ *systems.Player, id ecs.ID) float32 {
		if id == c.ID() {
			return 0
		}
		return 1
	})
}

func TestHitNamesNeitherAHiddenVictimNorAHiddenShooter(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	seen := r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: 5}})
	ghost := r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: 5, Z: 5}})
	r.cloak(ghost)
	verdicts := r.verdicts()
	heard := overhearEvents(r.join("ann", transport.Link{RTT: 50 * ms}))
	seen.Drive(ability.Input{Pressed: Fire, Pitch: -0.1})
	r.Advance(200 * ms)
	ghost.Drive(ability.Input{Pressed: Fire, Pitch: -0.1, Yaw: math.Pi})
	r.Advance(200 * ms)

	shots := slices.DeleteFunc(*heard, func(e wire.Event) bool { return e.Kind != wire.EventShot })
	if len(shots) != 2 || len(*verdicts) != 2 {
		t.Fatalf("want two shots, got %+v", shots)
	}
	want(t, "whom the first shot hit", (*verdicts)[0].Hit.Target, ghost.ID())
	if e := shots[0]; e.Source != seen.ID() || e.Target != 0 || e.Hitbox != 0 {
		t.Errorf("want a shot that hit nobody, got %+v", e)
	}
	if e := shots[1]; e.Source != 0 || e.Generation != 0 || e.Target != seen.ID() {
		t.Errorf("want a hit from nobody, got %+v", e)
	}
}

func TestAFullLinkStillTellsAVictimOfEachBlow(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	ann, bob := r.join("Ann", transport.Link{}), r.join("Bob", transport.Link{})
	r.choked = true
	for _, victim := range []*player{ann, bob} {
		r.World().Hurt(systems.Damage{Target: victim.character(), Amount: 1})
	}
	r.ticks(4)
	r.choked = false
	r.Advance(time.Second)
	impacts := eventsOf[client.Impact](ann)
	want(t, "her impacts, and those shed", fmt.Sprint(len(impacts), r.Stats().EventsShed), "1 2")
	want(t, "its target", impacts[0].Target, ann.character().ID())
}

func TestAVictimHearsOfEachBlowHoweverLateAndWhatIsDroppedIsCounted(t *testing.T) {
	for _, c := range []struct {
		blows   int
		despawn bool
		want    string
	}{{16000, false, "16000 0 <nil>"}, {16000, true, "16000 0 <nil>"}, {20000, false, "12288 7712 <nil>"}} {
		m := must(gametest.New(gametest.Config{Game: &afterblow.Game{}, Link: gametest.Link{RTT: 150 * ms, Loss: 0.05}}))
		ann, bob := must(m.Join("Ann")), must(m.Join("Bob"))
		for _, p := range []*gametest.Player{ann, bob} {
			m.RunUntil(5*time.Second, func() bool { return p.Frame().Ready })
			m.World().SpawnCharacter(systems.Spawn{Player: m.World().Player(p.Frame().Player)})
		}
		m.Run(time.Second)
		for range c.blows {
			m.World().Hurt(systems.Damage{Target: ann.Character(), Amount: 0.001})
		}
		if m.Run(100 * ms); c.despawn {
			m.World().Entities().Despawn(ann.Character().ID())
		}
		m.Run(25 * time.Second)
		want(t, "her impacts, those dropped and her error", fmt.Sprint(len(gametest.Events[client.Impact](ann)), ann.Client().Stats().EventsShed, ann.Err()), c.want)
		want(t, "his, heard or counted", len(gametest.Events[client.Impact](bob))+int(bob.Client().Stats().EventsShed+m.Stats().EventsShed), c.blows)
	}
}
