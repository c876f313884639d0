package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/internal/test/simlink"
	"github.com/afterblow/afterblow/level"
	recorded "github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// lattice spawns players in a square, some metres apart.
func lattice(side int, apart float32) systems.System {
	return systems.System{Name: "spawn", Server: func(w *systems.World) func() {
		joined := 0
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Vec3{X: float32(joined % side), Z: float32(joined / side)}.Scale(apart)})
				joined++
			}
		})
		return nil
	}}
}

// solo is a match and its one client, whose frames are timed.
type solo struct {
	*match.Match
	rules  *compile.Game
	clock  *simlink.Clock
	client *client.Client
}

func newSolo(g *afterblow.Game, rtt time.Duration) (*solo, error) {
	g.Systems = append(g.Systems, lattice(1, 0))
	rules, err := compile.New(g)
	if err != nil {
		return nil, err
	}
	s := &solo{rules: rules, clock: simlink.NewClock()}
	if s.Match, err = match.New(rules, match.Config{}); err != nil {
		return nil, err
	}
	near, far := simlink.Pair(s.clock, 1, transport.Link{RTT: rtt})
	if s.client, err = client.New(near, client.Config{Game: g}); err != nil {
		return nil, err
	}
	s.clock.Advance(rtt)
	far.Receive() // the hello
	if err = (&host{Match: s.Match}).admit(far); err != nil {
		return nil, err
	}
	s.clock.Every(rules.Duration(1), func() bool { s.Tick(); return true })
	_, err = s.longestFrame(5 * time.Second)
	return s, err
}

// longestFrame runs round in a circle for some time, and returns that frame's nanoseconds.
func (s *solo) longestFrame(d time.Duration) (longest float64, err error) {
	for range d / (time.Second / fps) {
		s.clock.Advance(time.Second / fps)
		in, began := ability.Input{Forward: 1, Yaw: geom.WrapAngle(float32(s.World().Tick()%128) * math.Pi / 64)}, time.Now()
		_, failed := s.client.Frame(in, client.View{})
		longest, err = max(longest, float64(time.Since(began))), cmp.Or(err, failed)
	}
	return longest, err
}

// correctedFrame is a frame that runs 300 ms of commands again, with bodies that stand out of reach.
func correctedFrame() (figure, error) {
	return scaling(1000, 0, func(bodies int) (cost, error) {
		var nodes []level.Node
		for i := range bodies {
			at := geom.Vec3{X: 100 + 3*float32(i%32), Y: 1, Z: 3 * float32(i/32)}
			nodes = append(nodes, level.Node{Name: fmt.Sprint(i), Position: at, Body: &components.Body{HalfSize: geom.Vec3{X: 1, Y: 1, Z: 1}}})
		}
		s, err := newSolo(&afterblow.Game{Levels: []level.Def{{Name: "crates", Nodes: nodes}}}, 300*time.Millisecond)
		return func() (float64, error) {
			before := s.client.Stats().Corrections
			for c := range s.World().Characters() {
				c.Push(geom.Vec3{Y: 3}, 0)
			}
			took, failed := s.longestFrame(500 * time.Millisecond)
			if s.client.Stats().Corrections == before {
				failed = cmp.Or(failed, errors.New("the push corrected nothing"))
			}
			return took, failed
		}, err
	})
}

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc) / 1e6
}

// retunes changes one number in a game of 1,000 abilities sixteen times. It returns the megabytes that the
// server and the client each keep, and the milliseconds of the median frame that takes one up.
func retunes() (kept, frame figure, _ error) {
	game := func(damage int) *afterblow.Game {
		g := &afterblow.Game{Tunable: true}
		for i := range 1000 {
			g.Abilities = append(g.Abilities, ability.Def{
				Name: fmt.Sprint("a", i), Button: 1, Cooldown: ability.Cooldown{Time: time.Second}, Do: ability.Shot{Impact: ability.Impact{Damage: float32(1 + damage*(i/999))}},
			})
		}
		return g
	}
	s, err := newSolo(game(0), 50*time.Millisecond)
	if err != nil {
		return kept, frame, err
	}
	before, frames := liveHeap(), []float64(nil)
	for i := range 16 {
		next := game(1 + i)
		next.Systems = append(next.Systems, lattice(1, 0))
		t, failed := s.rules.Retuned(next)
		if failed != nil {
			return kept, frame, failed
		}
		s.Retune(t)
		runtime.GC()
		took, failed := s.longestFrame(250 * time.Millisecond)
		frames, err = append(frames, took/1e6), cmp.Or(err, failed)
	}
	kept = noted((liveHeap()-before)/2, "MB on each side")
	runtime.KeepAlive(s)
	return kept, noted(median(frames), "ms"), err
}

func retuneMemory() (figure, error) { kept, _, err := retunes(); return kept, err }
func retuneFrame() (figure, error)  { _, frame, err := retunes(); return frame, err }

// solidPlayers is what being solid adds to a tick for each of 100 players in one view, over that for each of 25.
func solidPlayers() (figure, error) {
	var scenes [2][2]*recording
	for i, side := range []int{10, 5} {
		for k := range scenes[i] {
			var err error
			scenes[i][k], err = record(scene{
				game:    &afterblow.Game{Kinds: []afterblow.Kind{{Name: "runner", Movement: afterblow.Movement{Solid: k == 0}}}, Systems: []systems.System{lattice(side, 4)}},
				players: side * side, warmUp: 2 * time.Second, length: 2 * time.Second,
				player: func(seed uint64) workload.Player {
					return func(f *client.Frame) ability.Input {
						return ability.Input{Forward: 1, Yaw: geom.WrapAngle(3*float32(f.Elapsed.Seconds()) + float32(seed))}
					}
				},
			})
			if err != nil {
				return figure{}, err
			}
		}
	}
	var p pairs
	for range 15 {
		added, err := addedBySolidity(scenes)
		if err != nil {
			return figure{}, err
		}
		p.add(added[0], added[1])
	}
	return noted(median(p.ratios), "%.2f µs over %.2f µs", median(p.over)/1e3, median(p.under)/1e3), nil
}

// addedBySolidity returns the nanoseconds for each player and tick, at each size. They are small differences of large times,
// so the four replays take turns of a quarter second, and a change in the machine's speed falls on all.
func addedBySolidity(scenes [2][2]*recording) (added [2]float64, err error) {
	var replays [4]replay
	for i := range replays {
		if replays[i], err = scenes[i/2][i%2].replay(); err != nil {
			return added, err
		}
	}
	for runtime.GC(); !replays[0].over(); {
		for i, p := range replays {
			took := timed(func() {
				for n := 0; n < 32 && !p.over(); n++ {
					p.step()
				}
			})
			added[i/2] += took * float64(1-2*(i%2)) / float64(p.of.players) / float64(p.of.ticks())
		}
	}
	for _, p := range replays {
		err = cmp.Or(err, p.verify())
	}
	return added, err
}

// recordingSize is the megabytes of an hour, from a minute of the demo's bots. The rigs and the levels are in a file once.
func recordingSize() (figure, error) {
	opening, _, err := recordFight(0)
	minute, shots, minuteErr := recordFight(time.Minute)
	return noted((opening+60*(minute-opening))/1e6, "MB an hour, with %d shots a minute", shots), cmp.Or(err, minuteErr)
}

func recordFight(length time.Duration) (size float64, shots uint64, _ error) {
	var file bytes.Buffer
	recorder := recorded.NewWriter(&file)
	m, err := gametest.New(gametest.Config{Game: workload.Arena(0), Link: gametest.Link{RTT: 100 * time.Millisecond}, Recorder: recorder})
	for i := 0; err == nil && length > 0 && i < workload.Squad; i++ {
		var p *gametest.Player
		if p, err = m.Join(fmt.Sprint(i)); err == nil {
			play := workload.Bot(uint64(i))
			p.OnFrame = func(f *client.Frame) { p.Input = play(f) }
		}
	}
	if err != nil {
		return 0, 0, err
	}
	m.Run(length)
	err = recorder.Close()
	return float64(file.Len()), m.Stats().Shots, err
}

// killCamMemory is the megabytes that a kill-cam of 30 s adds to a server with 1,000 monsters who run about.
func killCamMemory() (figure, error) {
	var heaps [2]float64
	for i, length := range []time.Duration{30 * time.Second, 0} {
		before := liveHeap()
		s, err := newSolo(&afterblow.Game{KillCam: length}, 50*time.Millisecond)
		if err != nil {
			return figure{}, err
		}
		var monsters []*systems.Character
		for k := range 1000 {
			monsters = append(monsters, s.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: float32(k%32 - 16), Z: float32(k/32 - 16)}.Scale(3)}))
		}
		for turn := 0; err == nil && turn < 140; turn++ {
			for k, c := range monsters {
				c.Drive(ability.Input{Forward: 1, Yaw: geom.WrapAngle(float32(turn + k))})
			}
			_, err = s.longestFrame(250 * time.Millisecond)
		}
		if heaps[i] = liveHeap() - before; err != nil {
			return figure{}, err
		}
		runtime.KeepAlive(s)
	}
	return noted(heaps[0]-heaps[1], "MB, beside %.0f MB with none", heaps[1]), nil
}
