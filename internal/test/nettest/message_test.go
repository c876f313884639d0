package nettest

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestMessagesArriveOnceInOrderAndAfterWhatTheyName(t *testing.T) {
	inEachMode(t, func(t *testing.T, config match.Config) {
		config.Settings.SnapshotBytes = 150
		r := newRig(t, newGame(60), config)
		// The swarm keeps new entities waiting for their turn.
		_, r.afterTick = swarm(r.entities(), 60, here)
		rough := transport.Link{RTT: 150 * ms, Jitter: 60 * ms, Loss: 0.15, Duplicate: 0.1}
		p, other := r.join("ann", rough), r.join("bob", transport.Link{})
		var sentAt []uint32
		systems.OnMessage(r.World(), func(from *systems.Player, m Say) {
			want(t, "a request", m, Say{fmt.Sprint(len(sentAt)), p.character().ID(), 0.5})
			systems.Send(r.World(), from, Point{At: r.prop(geom.Vec3{}, int32(len(sentAt))), N: len(sentAt)})
			sentAt = append(sentAt, r.World().Tick())
		})
		got := 0
		p.onFrame = func(f *client.Frame) {
			for _, e := range f.Events {
				if m, ok := e.(client.Message); ok {
					point := m.Body.(Point)
					want(t, "its place in the order", point.N, got)
					want(t, "its tick", m.Tick, sentAt[got])
					between(t, "ticks from then to the frame", history.Since(f.Moment.Tick, m.Tick), 0, 90)
					if score := ecs.Get[Score](f.Entities, point.At); score == nil || int(score.N) != got {
						t.Errorf("message %d names %d, which has %v", got, point.At, score)
					}
					got++
				}
			}
		}
		for i := range 100 {
			want(t, "Send's error", client.Send(p.Client, Say{fmt.Sprint(i), p.frame.Self.ID(), 0.5}), nil)
			r.Advance(70 * ms)
		}
		r.Advance(3 * time.Second)
		want(t, "answers", got, 100)
		want(t, "messages to another player", len(eventsOf[client.Message](other)), 0)
	})
}

func TestMessageAboutAShortLivedEntityHoldsNothingUp(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p := r.join("ann", transport.Link{RTT: 100 * ms})
	spark := r.prop(geom.Vec3{}, 1)
	systems.Send(r.World(), nil, Point{At: spark})
	// The only snapshot that has it is lost.
	p.far.Filter = func(how transport.Delivery, _ []byte) bool { return how != transport.Ordered }
	r.ticks(2)
	p.far.Filter = nil
	r.entities().Despawn(spark)
	systems.Send(r.World(), nil, Point{N: 2})
	r.Advance(250 * ms)
	var got []any
	for _, m := range eventsOf[client.Message](p) {
		got = append(got, m.Body)
	}
	want(t, "messages", fmt.Sprint(got), fmt.Sprint([]Point{{}, {N: 2}}))
}

func TestReferenceIsZeroUnlessItsEntityIsThere(t *testing.T) {
	config := match.Config{}
	config.Settings.SnapshotBytes = 130
	g := newGame(60)
	g.ViewDistance = 50
	r := newRig(t, g, config)
	w := r.entities()
	_, r.afterTick = swarm(w, 60, here)
	p := r.join("ann", transport.Link{RTT: 100 * ms, Loss: 0.1})
	// A far entity has little priority, so the reference to it arrives first.
	dog, holders := r.prop(geom.Vec3{Z: 49}, 1), []ecs.ID{p.character().ID(), r.World().Match()}
	for _, id := range holders {
		ecs.Set(w, id, Leash{dog})
	}
	var seen []bool
	p.onFrame = func(f *client.Frame) {
		for _, id := range holders {
			if leash := ecs.Get[Leash](f.Entities, id); leash != nil {
				want(t, "the reference is set", leash.To == dog, f.Entities.Exists(dog))
				want(t, "the reference", leash.To, 0, dog)
				if n := len(seen); n == 0 || seen[n-1] != (leash.To != 0) {
					seen = append(seen, leash.To != 0)
				}
			}
		}
	}
	r.Advance(5 * time.Second)
	p.character().Teleport(geom.Vec3{Z: -5}, 0)
	r.Advance(time.Second)
	p.character().Teleport(geom.Vec3{}, 0)
	r.Advance(5 * time.Second)
	w.Despawn(dog)
	r.Advance(time.Second)
	want(t, "whether it was set, over time", fmt.Sprint(seen), "[false true false true false]")
}

func TestGamesSlipInAMessageDisconnectsNobody(t *testing.T) {
	type Ratio struct {
		Of   string
		Rate float32
	}
	g := newGame(60)
	g.Messages = append(g.Messages, afterblow.ToClient[Ratio]("ratio"))
	r := newRig(t, g, match.Config{})
	p := r.join("ann", transport.Link{})
	// Text cut inside a character, and kills divided by no deaths.
	systems.Send(r.World(), nil, Ratio{"Zoë"[:3], float32(math.Inf(1))})
	r.ticks(10)
	p.undisturbed()
	want(t, "messages", len(eventsOf[client.Message](p)), 1)
}

func TestCongestedLinkIsSparedOthersCuesButNotMessages(t *testing.T) {
	r := newRig(t, newGame(60), match.Config{})
	p, other := r.join("ann", transport.Link{}), r.join("bob", transport.Link{})
	for _, r.choked = range []bool{true, false} {
		p.in.Pressed, other.in.Pressed = Fire, Fire
		systems.Send(r.World(), nil, Point{})
		r.Advance(1100 * ms)
	}
	cues := map[bool]int{}
	for _, cue := range eventsOf[client.Cue](p) {
		if own := cue.Source == p.frame.Self.ID(); !own || cue.State == client.CueConfirmed {
			cues[own]++
		}
	}
	want(t, "messages", len(eventsOf[client.Message](p)), 2)
	want(t, "own cues confirmed", cues[true], 2)
	want(t, "the other's cues", cues[false], 1)
}

func TestFarFightLeavesANarrowLinkRoomForSnapshotsAndNearCues(t *testing.T) {
	g := newGame(60)
	g.Abilities[gun-1].Cooldown = ability.Cooldown{Time: 250 * ms}
	r := newRig(t, g, match.Config{})
	link := transport.Link{RTT: 50 * ms}
	p := r.join("ann", link)
	var crowd []*systems.Character
	for i := range 60 { // the last is the nearest, and all fire at the sky
		crowd = append(crowd, r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: float32(62 - i), Z: 3}}))
	}
	r.afterTick = func() {
		for i, c := range crowd {
			tick := int(r.World().Tick())
			in := ability.Input{Yaw: float32(tick%600) / 100, Pitch: 1}
			if (tick+i)%20 == 0 {
				in.Pressed = Fire
			}
			c.Drive(in)
		}
	}
	play := func(capacity int) (near, all int, bytes uint64) {
		link.BytesPerSecond = capacity
		p.near.SetLink(link)
		r.Advance(3 * time.Second)
		had, before := len(eventsOf[client.Cue](p)), r.Stats().SnapshotBytes
		r.Advance(5 * time.Second)
		for _, cue := range eventsOf[client.Cue](p)[had:] {
			if all++; cue.Source == crowd[59].ID() {
				near++
			}
		}
		return near, all, (r.Stats().SnapshotBytes - before) / 5
	}
	near, all, bytes := play(8000)
	between(t, "bytes of snapshots a second, of 8,000", bytes, 2500, 8000)
	between(t, "cues, of 900", all, 100, 600)
	want(t, "cues of the nearest", near, 15)
	late := 0 // the link is full, so some sends are skipped
	for range 200 {
		if r.Advance(20 * ms); p.frame.Character(crowd[59].ID()).Lag > 35*ms {
			late++
		}
	}
	between(t, "frames of 200 in which the nearest trails the view by over 35 ms", late, 0, 2)
	_, all, _ = play(0)
	between(t, "cues once the link is back", all, 885, 915)
}
