package nettest

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// swarm spawns props, and returns what gives each a new score of 5 bytes.
func swarm(w *ecs.World, n int, place func(i int) geom.Vec3) (props []ecs.ID, stir func()) {
	for i := range n {
		props = append(props, w.Spawn())
		ecs.Set(w, props[i], components.Transform{Position: place(i)})
		ecs.Set(w, props[i], Score{})
	}
	random := rand.New(rand.NewPCG(5, 6))
	return props, func() {
		for _, id := range props {
			ecs.Get[Score](w, id).N = random.Int32()
		}
	}
}

func here(int) geom.Vec3 { return geom.Vec3{} }

func TestPrioritySharesOutTheBudgetAndStarvesNothing(t *testing.T) {
	config := match.Config{}
	config.Settings.SnapshotBytes = 150
	r := newRig(t, newGame(60), config)
	// Of each three, one is near, one is far, and one is far but wanted by the game.
	props, stir := swarm(r.entities(), 90, func(i int) geom.Vec3 { return geom.Vec3{Z: float32(min(i%3, 1) * 60)} })
	r.World().OnInterest(func(_ *systems.Player, id ecs.ID) float32 { return float32(1 + int(id-props[0])%3/2*2) })
	r.afterTick = stir
	p := r.join("ann", transport.Link{RTT: 100 * ms})
	r.Advance(2 * time.Second)
	onSnapshot(p.far, func(_ wire.SnapshotHeader, data []byte) bool {
		between(t, "a snapshot's bytes", len(data), 120, 150)
		return false
	})
	var updates [3]float32
	last, each := scores(p.frame.Entities), map[ecs.ID]int{}
	p.onFrame = func(f *client.Frame) {
		for e := range ecs.NewQuery[having[Score]](f.Entities).ByID() {
			id, score := e.ID, e.Has
			if score.N != last[id] {
				last[id] = score.N
				updates[(id-props[0])%3]++
				each[id]++
			}
		}
	}
	r.Advance(10 * time.Second)
	between(t, "near updates to far", updates[0]/updates[1], 5, 7.5)
	between(t, "wanted updates to far", updates[2]/updates[1], 2.5, 3.3)
	for _, id := range props {
		between(t, "updates of one prop", each[id], 10, 300)
	}
	between(t, "deferrals", r.Stats().EntitiesDeferred, 20_000, 40_000)
	p.undisturbed()
}

func TestRewindRebuildsWhatWasDrawnWhileEntitiesAreDeferred(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		for _, crowd := range []int{20, 40, 200} {
			config.Settings.SnapshotBytes, config.Settings.Rewind = 130, systems.OnDemand
			g := newGame(60)
			g.Abilities[gun-1].Cooldown = ability.Cooldown{}
			r := newRig(t, g, config)
			var monsters []*systems.Character
			for i := range crowd {
				monsters = append(monsters, r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: float32(i), Z: float32(10 + i)}}))
			}
			r.afterTick = func() {
				for i, m := range monsters {
					// Every fourth stands still now and then.
					m.Drive(ability.Input{Forward: float32(min(i%4+int(r.seconds())%2, 1)), Yaw: geom.WrapAngle(2*r.seconds() + float32(i))})
				}
			}
			p := r.join("ann", transport.Link{RTT: 150 * ms, Jitter: 30 * ms, Loss: 0.1})
			r.Advance(3 * time.Second)

			views, drawn, frames := map[components.Generation]client.View{}, map[client.View][]client.Character{}, 0
			p.onFrame = func(f *client.Frame) {
				drawn[f.View] = append([]client.Character(nil), f.Characters...)
				for _, e := range f.Events {
					if i, ok := e.(client.Impact); ok && i.Predicted {
						views[i.Generation] = i.View
					}
				}
				frames++
				to := f.Characters[frames%(len(f.Characters)-1)].Position.Add(geom.Vec3{Y: 1}).Sub(f.Eye)
				p.in.Yaw, p.in.Pitch = to.Angles()
				p.in.Pressed = Fire
			}
			compared, wrong, worst := 0, 0, float32(0)
			r.World().OnJudge(func(j *systems.Judgement) {
				seen := client.Frame{Characters: drawn[views[j.Generation]]}
				for _, c := range j.Candidates {
					compared++
					off := seen.Character(c.ID).Hitboxes(nil)[0].A.Sub(c.Rewound[0].A).Len()
					if worst = max(worst, off); off > 0 {
						wrong++
					}
				}
			})
			r.Advance(5 * time.Second)
			between(t, "heads compared", compared, 270, 50_000)
			between(t, "deferrals", r.Stats().EntitiesDeferred, 300, 100_000)
			want(t, fmt.Sprintf("heads in a crowd of %d that differ, by up to %v m", crowd, worst), wrong, 0)
			want(t, "shots clamped", r.Stats().ShotsClamped, 0)
		}
	})
}

func TestStateLargerThanAPacketReachesALateJoiner(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		r := newRig(t, newGame(60), config)
		w, random := r.entities(), rand.New(rand.NewPCG(7, 8))
		_, stir := swarm(w, 1000, here)
		stir()
		murals := []ecs.ID{w.Spawn(), w.Spawn()}
		for _, id := range murals {
			var m Mural
			for i := range m.Tiles {
				m.Tiles[i] = random.Int32()
			}
			ecs.Set(w, id, m)
		}
		busy := r.prop(geom.Vec3{}, 0)
		r.afterTick = func() { ecs.Set(w, busy, Glide{X: r.seconds()}) }
		r.Advance(3 * time.Second)
		r.World().SetPhase(2)
		r.Advance(time.Second)

		p := r.connect(transport.Link{RTT: 150 * ms, Loss: 0.05}, client.Config{})
		p.in.Forward = 1
		same := func() bool {
			for _, id := range murals {
				if got := ecs.Get[Mural](p.frame.Entities, id); got == nil || *got != *ecs.Get[Mural](w, id) {
					return false
				}
			}
			return fmt.Sprint(scores(p.frame.Entities)) == fmt.Sprint(scores(w))
		}
		r.until("the first frame", time.Second, func() bool { return p.frame.Ready })
		want(t, "the first frame's phase, players and character", fmt.Sprint(p.frame.Phase, len(p.frame.Players), p.frame.Self != nil), "2 1 true")
		between(t, "the match's age", p.frame.Elapsed, 4*time.Second, r.World().Elapsed())
		between(t, "the phase's age", p.frame.Elapsed-p.frame.PhaseElapsed, 3*time.Second-ms, 3*time.Second+ms)
		r.until("everything has arrived", 4*time.Second, same)

		r.Advance(time.Second)
		before := r.Stats()
		ecs.Get[Mural](w, murals[0]).Tiles[899]++
		r.Advance(time.Second)
		want(t, "after a change to one tile", same(), true)
		between(t, "bytes a snapshot", (r.Stats().SnapshotBytes-before.SnapshotBytes)/(r.Stats().Snapshots-before.Snapshots), 15, 50)
		p.undisturbed()
	})
}

func TestPoorLinkGetsSmallerSnapshotsThenFewerAndNeverOldOnes(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		r := newRig(t, newGame(60), config)
		_, r.afterTick = swarm(r.entities(), 100, here)
		link := transport.Link{RTT: 100 * ms}
		p := r.join("ann", link)
		p.in.Forward = 1
		for _, step := range []struct {
			capacity             int
			smallest, largest    uint64 // bytes
			fewest, most, oldest int    // snapshots a second, and ticks
		}{
			{0, 700, 1100, 30, 30, 5},
			{12_000, 300, 400, 30, 30, 7},
			{5000, 120, 140, 30, 30, 7},
			{3000, 110, 170, 12, 22, 11},
			{0, 700, 1100, 30, 30, 5},
		} {
			link.BytesPerSecond = step.capacity
			p.near.SetLink(link)
			r.Advance(2 * time.Second)
			before, oldest := r.Stats(), 0
			for range 240 {
				r.ticks(1)
				oldest = max(oldest, history.Since(r.World().Tick(), p.Stats().Newest))
			}
			sent, at := r.Stats().Snapshots-before.Snapshots, fmt.Sprint("at ", step.capacity, " B/s, ")
			between(t, at+"bytes a snapshot", (r.Stats().SnapshotBytes-before.SnapshotBytes)/sent, step.smallest, step.largest)
			between(t, at+"snapshots a second", int(sent/4), step.fewest, step.most)
			want(t, at+"those skipped", r.Stats().SnapshotsSkipped-before.SnapshotsSkipped, 120-sent)
			between(t, at+"the newest's age", oldest, 3, step.oldest)
		}
		p.undisturbed()
	})
}

// having is a query for one component.
type having[T any] struct {
	ID  ecs.ID
	Has *T
}
