package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/occlude"
	"github.com/afterblow/afterblow/internal/test/routes"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

const patrolRTT = 60 * time.Millisecond

// patrolScene is ten enemies who walk a real map's first ten routes, there and back.
func patrolScene(name string, sight bool, length time.Duration) (scene, error) {
	def, all, err := routes.Load(name)
	g := &afterblow.Game{
		Levels: []level.Def{def}, Sight: afterblow.Sight{On: sight},
		Kinds: []afterblow.Kind{{Name: "walker", Rig: mannequin.Rig(), Movement: afterblow.Movement{Jump: 1, Crouch: 2}}},
		Systems: []systems.System{{Name: "spawn", Server: func(w *systems.World) func() {
			rest := all
			w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
				if change == systems.Joined {
					w.SpawnCharacter(systems.Spawn{Player: p, Position: rest[0].From.Add(geom.Vec3{Y: 0.5})})
					rest = rest[1:]
				}
			})
			return nil
		}}},
	}
	return scene{game: g, players: workload.Squad, rtt: patrolRTT, warmUp: time.Second, length: length, player: func(seed uint64) workload.Player {
		corners, next := slices.Clone(all[seed].Corners), 1
		return func(f *client.Frame) (in ability.Input) {
			if f.Self == nil {
				return in
			}
			way := corners[next].Sub(f.Self.Position()).Flat()
			if in.Yaw, _ = way.Angles(); way.Len() < 0.3 {
				if next++; next == len(corners) {
					slices.Reverse(corners)
					next = 1
				}
			}
			in.Forward = 1
			return in
		}
	}}, err
}

// hiddenShare returns, of the enemies whom no ray from a frame's eye reaches, the share that the
// frame lacks. It fails at the first that a ray reaches and the frame lacks.
func hiddenShare(name string, length time.Duration) (figure, error) {
	s, err := patrolScene(name, true, length)
	if err != nil {
		return figure{}, err
	}
	m, err := gametest.New(gametest.Config{Game: s.game, Link: gametest.Link{RTT: s.rtt}})
	if err != nil {
		return figure{}, err
	}
	w, rig := m.World(), mannequin.Rig()
	poser, hitboxes := rig.NewEvaluator(), make([]geom.Capsule, len(rig.Hitboxes()))
	reaches := func(eye geom.Vec3, r *components.PoseRecord) bool {
		poser.Hitboxes(&r.Animation.State, &r.Animation.State, 0, hitboxes)
		return slices.ContainsFunc(hitboxes, func(h geom.Capsule) bool {
			return slices.ContainsFunc([]geom.Vec3{h.A, h.B, h.B.Add(geom.Vec3{Y: h.Radius})}, func(p geom.Vec3) bool {
				_, stopped := w.Level().Raycast(geom.Towards(eye, r.Transform.Position.Add(p.Turn(r.Transform.Yaw))))
				return !stopped
			})
		})
	}
	var covered, withheld float64
	from := time.Duration(math.MaxInt64)
	for i := range s.players {
		p, joinErr := m.Join(fmt.Sprint(i))
		if joinErr != nil {
			return figure{}, joinErr
		}
		play, frames := s.player(uint64(i)), 0
		p.OnFrame = func(f *client.Frame) {
			p.Input, frames = play(f), frames+1
			for c := range w.Characters() {
				lacks, sampled := f.Character(c.ID()) == nil, frames%6 == 0
				if m.Elapsed() < from || c == p.Character() || !lacks && !sampled {
					continue
				}
				if plain := reaches(f.Eye, ecs.Get[components.PoseHistory](w.Entities(), c.ID()).Records.At(f.Moment.Tick)); plain && lacks {
					err = fmt.Errorf("character %d popped in for player %d at %v", c.ID(), i, m.Elapsed())
				} else if !plain && sampled {
					if covered++; lacks {
						withheld++
					}
				}
			}
		}
	}
	from = m.Elapsed() + s.warmUp
	m.Run(s.warmUp + s.length)
	return noted(withheld/covered, "%.0f of %.0f sampled, and no pop-in", withheld, covered), err
}

func patrolCost(name string) (figure, error) {
	var recordings [2]*recording
	for i := range recordings {
		s, err := patrolScene(name, i == 0, 20*time.Second)
		if err == nil {
			recordings[i], err = record(s)
		}
		if err != nil {
			return figure{}, err
		}
	}
	return tickRatio(recordings[0], recordings[1], 9)
}

// sightPrepare returns the worst ratio over the real maps and a million triangles of hills.
func sightPrepare() (worst figure, _ error) {
	meshes := map[string]*geom.Mesh{"a million": hills(708)}
	for _, name := range []string{"undulating", "zdm2"} {
		def, _, err := routes.Load(name)
		if err != nil {
			return worst, err
		}
		meshes[name] = def.Static.(*geom.Mesh)
	}
	for _, name := range []string{"undulating", "zdm2", "a million"} {
		var p pairs
		vertices, indices := meshes[name].Triangles()
		for range 3 {
			runtime.GC()
			p.add(timed(func() { occlude.New(vertices, indices) }), timed(func() { _, _ = geom.NewMesh(vertices, indices) }))
		}
		worst.value = max(worst.value, median(p.ratios))
		worst.note += fmt.Sprintf("%s: %.0f ms over %.0f ms; ", name, median(p.over)/1e6, median(p.under)/1e6)
	}
	worst.note = worst.note[:len(worst.note)-2]
	return worst, nil
}

// hills returns a square of rolling ground, with two triangles to each square metre.
func hills(side uint32) *geom.Mesh {
	var vertices []geom.Vec3
	var indices []uint32
	for i := range (side + 1) * (side + 1) {
		x, z := float64(i%(side+1)), float64(i/(side+1))
		if vertices = append(vertices, geom.Vec3{X: float32(x), Y: float32(4 * math.Sin(x/9) * math.Cos(z/7)), Z: float32(z)}); x < float64(side) && z < float64(side) {
			indices = append(indices, i, i+side+1, i+1, i+1, i+side+1, i+side+2)
		}
	}
	mesh, _ := geom.NewMesh(vertices, indices) // which are all in range
	return mesh
}
