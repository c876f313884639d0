package nettest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/internal/test/simlink"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func (r *rig) spectate(link transport.Link) *player {
	return r.connect(link, client.Config{Spectate: true})
}

// screen is what a frame showed of its own character and of another.
type screen struct {
	eye, other geom.Vec3
	yaw, gauge float32
}

func screenOf(f *client.Frame, other ecs.ID) screen {
	s := screen{eye: f.Eye, yaw: f.Character(f.Self.ID()).Yaw, gauge: f.Self.Cooldown("gun").Fraction}
	if c := f.Character(other); c != nil {
		s.other = c.Position
	}
	return s
}

// like fails unless a screen is close to one of those that a player had.
func (s screen) like(t *testing.T, own []screen) {
	t.Helper()
	if !slices.ContainsFunc(own, func(o screen) bool {
		turn, gauge := geom.WrapAngle(o.yaw-s.yaw), o.gauge-s.gauge
		return o.eye.Sub(s.eye).Len() < 0.2 && o.other.Sub(s.other).Len() < 0.2 && max(turn, -turn) < 0.1 && (max(gauge, -gauge) < 0.06 || max(o.gauge, s.gauge) > 0.9)
	}) {
		t.Fatalf("no frame of the player's was like %+v", s)
	}
}

func TestASpectatorFollowsAPlayerWithItsAimAndGaugesOrFliesFree(t *testing.T) {
	r := newRig(t, newGame(64), match.Config{Settings: afterblow.Settings{MaxPlayers: 2, MaxSpectators: 1}})
	ann, bob := r.join("Ann", transport.Link{RTT: 200 * ms}), r.join("Bob", transport.Link{})
	ann.brawling, bob.brawling = true, true
	var own []screen
	ann.onFrame = func(f *client.Frame) { own = append(own, screenOf(f, bob.character().ID())) }
	s, late := r.spectate(transport.Link{RTT: 80 * ms, Loss: 0.05}), r.spectate(transport.Link{RTT: 300 * ms})
	r.Advance(2 * time.Second)
	want(t, "one too many", errors.Is(late.err, client.ErrFull), true)
	f := s.frame
	want(t, "flying free", fmt.Sprint(f.Spectator, f.Watched, f.Self == nil, len(f.Characters), len(f.Players), r.Stats().Spectators), "true 0 true 2 2 1")
	want(t, "it may send", client.Send(s.Client, Say{}) == nil, false)

	systems.Send(r.World(), nil, Point{N: 1})
	systems.Send(r.World(), ann.seat(), Point{N: 2})
	r.Advance(time.Second)
	want(t, "messages", fmt.Sprint(eventsOf[client.Message](s)[0].Body, len(eventsOf[client.Message](s))), fmt.Sprint(Point{N: 1}, 1))
	between(t, "cues", len(eventsOf[client.Cue](s)), 3, 8)

	s.Follow(ann.frame.Player)
	frames := 0
	s.onFrame = func(f *client.Frame) {
		want(t, "whose view", [2]ecs.ID{f.Player, f.Watched}, [2]ecs.ID{ann.frame.Player, ann.character().ID()})
		screenOf(f, bob.character().ID()).like(t, own)
		frames++
	}
	r.Advance(4 * time.Second)
	between(t, "frames", frames, 250, 260)
	s.Close()
	r.Advance(time.Second)
	want(t, "spectators", r.Stats().Spectators, 0)
}

func TestNoByteReachesASpectatorBeforeItsDelayAndTheEndIsNotLost(t *testing.T) {
	const delay = 20 * time.Second // longer than a client bears silence
	r := newRig(t, newGame(64), match.Config{Settings: afterblow.Settings{MaxSpectators: 2, SpectatorDelay: delay}})
	r.join("Ann", transport.Link{}).brawling = true
	samples, over := 0, false
	watch := func() *player {
		s := r.spectate(transport.Link{})
		s.far.Filter = func(how transport.Delivery, data []byte) bool {
			var playback wire.Playback
			if how != transport.Ordered || wire.Decode(data, &playback) != nil {
				want(t, "other than a playback", string(data), string(encode(wire.Welcome{Spectator: true})))
			}
			for _, part := range playback.Parts {
				var batch wire.Batch
				if wire.IsSample(part) {
					batch.Snapshot, samples = unpack(part).First, samples+1
				} else if err := wire.Decode(part, &batch); err != nil {
					t.Error(err)
				}
				if age := r.rules.Duration(history.Since(r.World().Tick(), r.rules.TickOf(batch.Snapshot))); age < delay && !over {
					t.Fatalf("it was sent what is %v old", age)
				}
			}
			return false
		}
		return s
	}
	early := watch()
	r.Advance(delay - time.Second)
	want(t, "ready before there is anything to show", fmt.Sprint(early.frame.Ready, early.err), "false <nil>")
	r.Advance(5 * time.Second)
	late := watch()
	r.Advance(2 * time.Second)
	between(t, "samples", samples, 150, 400)
	for _, s := range []*player{early, late} {
		between(t, "how far behind it draws", r.World().Elapsed()-s.frame.Elapsed, delay, delay+time.Second/2)
	}
	over = true
	end := r.World().Elapsed()
	r.Close(wire.CodeEnded, "")
	r.Advance(delay - time.Second)
	want(t, "the error while there is more to see", late.err, nil)
	r.Advance(2 * time.Second)
	want(t, "at the end", errors.Is(late.err, client.ErrMatchEnded), true)
	between(t, "what it missed", end-late.frame.Elapsed, 0, 50*ms)
}

func TestAKillCamIsTheKillersScreenWithoutItsHiddenTeam(t *testing.T) {
	const secret = 1_000_001
	g := walledGame(100)
	g.KillCam = 3 * time.Second
	r := newRig(t, g, match.Config{})
	ann, bob, eve := r.post("Ann", 1, 0, -30), r.post("Bob", 2, 0, -20), r.post("Eve", 2, 0, 20)
	ecs.Set(r.entities(), eve.character().ID(), Score{secret})
	bob.near.SetLink(transport.Link{RTT: 200 * ms})
	ann.brawling, bob.brawling, eve.brawling = true, true, true
	r.Advance(2 * time.Second)
	var own []screen
	bob.onFrame = func(f *client.Frame) { own = append(own, screenOf(f, ann.character().ID())) }
	r.Advance(4 * time.Second)
	want(t, "Bob has Eve", bob.has(eve), true)

	asked, frames, cues := r.World().Elapsed(), 0, 0
	var first, last time.Duration
	ann.seat().Replay(bob.character(), time.Hour)
	ann.onFrame = func(f *client.Frame) {
		between(t, "how far behind the live frame is", r.World().Elapsed()-f.Elapsed, 0, 150*ms)
		cam := f.Cam
		if cam == nil {
			return
		}
		if last, frames = cam.Elapsed, frames+1; frames == 1 {
			first = last
		}
		want(t, "whose view, past, characters", fmt.Sprint(cam.Watched, cam.Past, len(cam.Characters)), fmt.Sprint(bob.character().ID(), true, 2))
		want(t, "Eve's score", ecs.Get[Score](cam.Entities, eve.character().ID()), nil)
		for _, p := range cam.Projectiles {
			between(t, "a projectile's side of the wall", p.Position.Z, -100, 5)
		}
		for _, e := range cam.Events {
			if cue, ok := e.(client.Cue); ok {
				cues++
				want(t, "a cue's source", cue.Source, ann.character().ID(), bob.character().ID())
			}
		}
		screenOf(cam, ann.character().ID()).like(t, own)
	}
	r.Advance(5 * time.Second)
	between(t, "frames", frames, 185, 200)
	between(t, "cues", cues, 4, 8)
	between(t, "its start, as Bob drew the others", asked-first, 3*time.Second+150*ms, 3*time.Second+400*ms)
	between(t, "its end", asked-last, 150*ms, 400*ms)
	want(t, "afterwards", ann.frame.Cam, nil)

	for name, end := range map[string]func(){"a skip": ann.Skip, "a respawn": func() { ann.character().Respawn(geom.Vec3{Z: -30}, 0) }} {
		ann.onFrame = func(*client.Frame) {}
		ann.seat().Replay(bob.character(), 3*time.Second)
		r.Advance(time.Second)
		want(t, "playing before "+name, ann.frame.Cam != nil, true)
		end()
		r.Advance(100 * ms)
		want(t, "after "+name, ann.frame.Cam, nil)
	}
	want(t, "the error", ann.err, nil)
}

func TestOneWhoFollowsATeammateLearnsOnlyWhatThatOneMay(t *testing.T) {
	r := newRig(t, walledGame(100), match.Config{})
	ann, cat, bob, eve := r.post("Ann", 1, 0, 0), r.post("Cat", 1, 0, 10), r.post("Bob", 2, 0, 20), r.post("Eve", 2, 0, -10)
	ecs.Set(r.entities(), bob.character().ID(), Purse{5})
	want(t, "at first Ann has Bob, Eve", fmt.Sprint(ann.has(bob), ann.has(eve)), "false true")
	ann.seat().Follow(cat.seat())
	cat.in.Pressed = Fire
	r.Advance(800 * ms)
	cam := ann.frame.Cam
	has := func(p *player) bool { return cam.Character(p.character().ID()) != nil }
	want(t, "her own frame has Eve; the cam has Bob, Eve", fmt.Sprint(ann.has(eve), has(bob), has(eve)), "false true false")
	want(t, "whose view", fmt.Sprint(cam.Player, cam.Past), fmt.Sprint(cat.frame.Player, false))
	between(t, "Cat's gauge", cam.Self.Cooldown("gun").Fraction, 0.3, 0.8)
	want(t, "Bob's purse", ecs.Get[Purse](cam.Entities, bob.character().ID()), nil)
	want(t, "Bob's cooldowns", ecs.Get[components.Cooldowns](cam.Entities, bob.character().ID()), nil)

	bob.character().Teleport(geom.Vec3{Y: 0.01, Z: -20}, 0)
	eve.character().Teleport(geom.Vec3{Y: 0.01, Z: 30}, 0)
	r.Advance(400 * ms)
	want(t, "once they have changed sides", fmt.Sprint(has(bob), has(eve)), "false true")
	ann.seat().Follow(nil)
	r.Advance(300 * ms)
	want(t, "afterwards", fmt.Sprint(ann.frame.Cam, ann.has(bob)), "<nil> true")
}

// The input is pairs of a place and a byte to put there, in what a spectator was sent.
func FuzzWhatASpectatorIsSent(f *testing.F) {
	r := newRig(f, newGame(30), match.Config{Settings: afterblow.Settings{MaxSpectators: 1}})
	ann := r.join("Ann", transport.Link{})
	ann.brawling = true
	var sent [][]byte
	r.spectate(transport.Link{}).far.Filter = func(_ transport.Delivery, data []byte) bool {
		sent = append(sent, slices.Clone(data))
		return false
	}
	r.Advance(1500 * ms)
	random := rand.New(rand.NewPCG(1, 9))
	for range 30 {
		f.Add(binary.LittleEndian.AppendUint64(nil, random.Uint64()))
	}
	f.Fuzz(func(t *testing.T, edits []byte) {
		all := slices.Concat(sent...)
		for ; len(edits) >= 3; edits = edits[3:] {
			all[int(binary.LittleEndian.Uint16(edits))%len(all)] = edits[2]
		}
		withinMemory(t, func() {
			clock := simlink.NewClock()
			near, far := simlink.Pair(clock, 1, transport.Link{})
			p := &player{r: &rig{Clock: clock}, frame: &client.Frame{}, onFrame: render, Client: must(client.New(near, client.Config{Game: r.game}))}
			p.Follow(ann.frame.Player)
			for _, message := range sent {
				far.Send(transport.Ordered, all[:len(message)])
				all = all[len(message):]
				clock.Advance(66 * ms)
				p.draw()
			}
		})
	})
}

func TestAFollowEndsWithTheSeatThatItNames(t *testing.T) {
	for name, end := range map[string]func(mate *player){
		"it leaves":       func(mate *player) { mate.Close() },
		"it drops":        func(mate *player) { mate.near.SetLink(transport.Link{Loss: 1}) },
		"it changes team": func(mate *player) { mate.seat().SetTeam(2) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, walledGame(100), match.Config{Settings: afterblow.Settings{Silence: time.Second}})
			dead, mate, enemy := r.post("Ann", 1, 0, 0), r.post("Bob", 1, 0, 20), r.post("Eve", 2, 5, 0)
			r.World().Hurt(systems.Damage{Target: dead.character(), Amount: 100})
			dead.seat().Follow(mate.seat())
			r.Advance(time.Second)
			want(t, "a cam, whom it follows, and the enemy by its own body", fmt.Sprint(dead.frame.Cam != nil, dead.seat().Following() == mate.seat(), dead.has(enemy)), "true true false")
			end(mate)
			r.Advance(2 * time.Second)
			want(t, "the same afterwards", fmt.Sprint(dead.frame.Cam != nil, dead.seat().Following() != nil, dead.has(enemy)), "false false true")
		})
	}
}

func TestAKillCamShowsOnlyTheTimeInWhichItsSubjectExisted(t *testing.T) {
	for _, test := range []struct {
		lived, gone time.Duration
		least, most int
	}{{time.Second, 0, 55, 70}, {100 * ms, 0, 3, 9}, {time.Second, time.Second, 55, 70}, {0, time.Second, 0, 0}} {
		g := newGame(64)
		g.KillCam = 3 * time.Second
		r := newRig(t, g, match.Config{})
		ann := r.join("Ann", transport.Link{})
		r.Advance(4 * time.Second)
		killer := r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: 9}})
		id := killer.ID()
		if r.Advance(test.lived); test.gone > 0 {
			r.entities().Despawn(id)
			r.Advance(test.gone)
		}
		ann.seat().Replay(killer, 3*time.Second)
		asked, frames := r.World().Elapsed(), 0
		ann.onFrame = func(f *client.Frame) {
			if f.Cam == nil {
				return
			}
			if frames++; frames == 1 && test.gone == 0 {
				between(t, "the wait for it", r.World().Elapsed()-asked, 0, 700*ms)
			}
			want(t, "whose view", f.Cam.Watched, id)
			between(t, "its eye", f.Cam.Eye.X, 8.5, 9.5)
		}
		r.Advance(4 * time.Second)
		between(t, fmt.Sprint("frames of ", test), frames, test.least, test.most)
	}
}

func TestALaterKillCamTakesTheMemoryOfTheLastAndNothingThatItShowed(t *testing.T) {
	g := newGame(64)
	g.KillCam = time.Second
	r := newRig(t, g, match.Config{})
	ann := r.join("Ann", transport.Link{})
	var mob []*systems.Character
	for range 30 {
		mob = append(mob, r.World().SpawnCharacter(systems.Spawn{}))
	}
	allocations := 0
	for cam := range 2 {
		for i, c := range mob {
			c.Teleport(geom.Vec3{X: float32(10*cam + 5), Z: float32(i)}, 0)
			c.Drive(ability.Input{Forward: 0.2})
		}
		r.Advance(2 * time.Second)
		drawn := 0
		ann.onFrame = func(f *client.Frame) {
			for i := 0; f.Cam != nil && i < len(mob); i++ {
				if c := f.Cam.Character(mob[i].ID()); c != nil && c.Position.X == float32(10*cam+5) {
					drawn++
				}
			}
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		ann.seat().Replay(mob[0], time.Second)
		r.Advance(2 * time.Second)
		runtime.ReadMemStats(&after)
		allocations = int(after.Mallocs - before.Mallocs)
		between(t, "monsters drawn in their places", drawn, 55*len(mob), 70*len(mob))
	}
	if !testing.Short() { // the race detector allocates
		between(t, "allocations during the second", allocations, 0, 100*len(mob))
	}
}
