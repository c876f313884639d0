// Package scenes has a small game for each feature of the manual, at any size. The bench plays each
// through every interface. All players follow one script: they run in circles, and hold Use.
package scenes

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// Use is the one button.
const Use ability.Button = 1

// Players is how many play in each scene.
const Players = 4

// Input is what a player or a monster does, some seconds into the match.
func Input(seconds float32, who int) ability.Input {
	return ability.Input{Forward: 1, Yaw: geom.WrapAngle(3*seconds + float32(who)), Held: Use}
}

// Feature makes a scene with n of something.
type Feature struct {
	Name, Of string
	Usual    int
	build    func(s *Scene, n int)
}

// Scene is a game that serves for one match.
type Scene struct {
	afterblow.Game
	// Monsters run about the players, at the same density whatever their count, on two teams.
	Monsters   int
	Spectators int
	Recorded   bool
	// Retuned, if set, returns the game with other numbers, for a retune every half second.
	Retuned func(revision int) *afterblow.Game

	// armed monsters hold Use too.
	armed bool
	// steered monsters are left to the scene's own rules.
	steered  bool
	monsters []*systems.Character
	random   *rand.Rand
	// worked counts the times that the feature did its job. With hurts, that is each blow. With no
	// proof of its own, a scene has only to run.
	worked        int
	proves, hurts bool
	err           error
}

// At returns the feature's scene at a size.
func (f Feature) At(n int) (*Scene, error) {
	s := &Scene{Monsters: 6, random: rand.New(rand.NewPCG(uint64(n), 9)), Game: afterblow.Game{
		Name:       f.Name,
		Kinds:      []afterblow.Kind{{Name: "runner", Rig: mannequin.Rig()}},
		Attributes: []ability.Attribute{{Name: ability.Health, Initial: 1e5, Max: 1e5}},
	}}
	s.Systems = []systems.System{{Name: "cast", Before: ecs.Input, Server: s.cast}}
	f.build(s, n)
	return s, s.err
}

// Load returns the game that a client's data names, such as "pellets=100". With no data it is the gunfight.
func Load(data []byte) (*afterblow.Game, error) {
	if len(data) == 0 {
		return workload.Gunfight(), nil
	}
	for _, f := range All {
		var n int
		if _, err := fmt.Sscanf(string(data), f.Name+"=%d", &n); err == nil {
			s, err := f.At(n)
			return &s.Game, err
		}
	}
	return nil, fmt.Errorf("there is no scene %q", data)
}

// Settings returns those of the scene's match.
func (s *Scene) Settings() afterblow.Settings { return afterblow.Settings{MaxSpectators: s.Spectators} }

// Check returns an error if the match that has been played did not use the feature.
func (s *Scene) Check(stats afterblow.Stats) error {
	switch {
	case stats.Mistakes > 0:
		return errors.New("the scene made mistakes")
	case len(s.Abilities) > 0 && stats.Activations == 0, (s.proves || s.hurts) && s.worked == 0,
		stats.Spectators != s.Spectators, s.Retuned != nil && stats.Retunes == 0:
		return errors.New("the feature did no work")
	}
	return nil
}

func (s *Scene) cast(w *systems.World) func() {
	joined := 0
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if change == systems.Joined {
			p.SetTeam(uint8(1 + joined%2))
			w.SpawnCharacter(systems.Spawn{Player: p, Position: s.place(joined, Players)})
			joined++
		}
	})
	if s.hurts {
		w.OnDamage(func(*systems.Damage) { s.worked++ })
	}
	for i := range s.Monsters {
		s.monsters = append(s.monsters, w.SpawnCharacter(systems.Spawn{Team: uint8(1 + i%2), Position: s.place(i, s.Monsters)}))
	}
	return func() {
		for i := 0; i < len(s.monsters) && !s.steered; i++ {
			in := Input(float32(w.Elapsed().Seconds()), i)
			// They begin in turn, so that their work is spread over the ticks.
			if !s.armed || int(w.Elapsed()/time.Millisecond) < i*37%500 {
				in.Held = 0
			}
			s.monsters[i].Drive(in)
		}
	}
}

// apart is the metres between neighbours.
const apart = 3

// place returns where the i-th of n things stands, in a rough square round the origin.
func (*Scene) place(i, n int) geom.Vec3 {
	side := int(math.Ceil(math.Sqrt(float64(n))))
	rough := func(cell, salt int) float32 { return apart*(float32(cell)-float32(side-1)/2) + float32(i*salt%17)/17 }
	return geom.Vec3{X: rough(i%side, 5), Z: rough(i/side, 11)}
}

// rule adds a server system.
func (s *Scene) rule(server func(w *systems.World) func()) {
	s.Systems = append(s.Systems, systems.System{Name: fmt.Sprint("rule", len(s.Systems)), Before: ecs.Input, Server: server})
}

// prove has the scene fail its check unless the first player's or monster's character is at some time seen to be so.
func (s *Scene) prove(so func(c *systems.Character) bool) {
	s.proves = true
	s.rule(func(w *systems.World) func() {
		return func() {
			if s.worked == 0 && slices.ContainsFunc(slices.Collect(w.Characters()), so) {
				s.worked++
			}
		}
	})
}

// use adds an ability that repeats while Use is held.
func (s *Scene) use(every time.Duration, d ability.Def) {
	d.Name, d.Button, d.Repeat, d.Cooldown.Time = cmp.Or(d.Name, fmt.Sprint("a", len(s.Abilities))), Use, true, every
	s.Abilities = append(s.Abilities, d)
}

// fight has n monsters use an attack too.
func (s *Scene) fight(n int, every time.Duration, d ability.Def) {
	s.Monsters, s.armed, s.hurts = n, true, true
	s.use(every, d)
}
