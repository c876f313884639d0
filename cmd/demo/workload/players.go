package workload

import (
	"math/rand/v2"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/systems"
)

// Player returns the input for the frame after the one given.
type Player func(*client.Frame) ability.Input

// Bot returns the demo's bot, which knows only the first arena.
func Bot(seed uint64) Player { return bot.New(seed).Play }

// Gunner returns a player who runs about with the trigger held, aiming at the
// nearest enemy.
func Gunner(seed uint64) Player { return newScript(seed, nil).play }

// Soldier returns a Gunner who also reloads, and uses the rest of the kit at random.
func Soldier(seed uint64) Player { return newScript(seed, kit).play }

// Monsters spawns soldiers that have no client, evenly over the first few
// arenas. Call the result before each tick to drive them.
func Monsters(w *systems.World, count, arenas int) (drive func()) {
	monsters, scripts := make([]*systems.Character, count), make([]*script, count)
	for i := range monsters {
		scripts[i] = newScript(uint64(1<<32+i), kit)
		at := origin(i % arenas).Add(anywhere(scripts[i].random))
		monsters[i] = w.SpawnCharacter(systems.Spawn{Team: uint8(1 + i/arenas%2), Position: at})
	}
	return func() {
		for i, c := range monsters {
			enemy := monsters[(i+arenas)%count]
			c.Drive(scripts[i].steer(w.Elapsed(), c, enemy.Position()))
		}
	}
}

var kit = []ability.Button{arena.Jump, arena.Dash, arena.Throw, arena.Light, arena.Heal, arena.Shield, arena.Haste}

// script needs no frame, so that it can drive a monster too.
type script struct {
	random *rand.Rand
	kit    []ability.Button
	due    time.Duration
	// The way to its goal is from the arena's middle, and next is an index in its corners.
	query *nav.Query
	way   nav.Path
	next  int
}

func newScript(seed uint64, kit []ability.Button) *script {
	s := &script{random: rand.New(rand.NewPCG(seed, 0x5c)), kit: kit}
	mesh, _ := level.Arena.Ways() // its tests show that it has them
	s.query, _ = nav.NewQuery(nav.NewSurface(mesh), 0, nil)
	s.way.Corners = append(make([]nav.Corner, 0, 32), nav.Corner{Position: anywhere(s.random)})
	return s
}

func (s *script) play(f *client.Frame) ability.Input {
	if !f.Ready || f.Self == nil {
		return ability.Input{}
	}
	here := f.Self.Position()
	enemy := here.Add(geom.Vec3{Z: spacing})
	for i := range f.Characters {
		if c := &f.Characters[i]; c.Team != f.Self.Team() && c.Position.Sub(here).Len() < enemy.Sub(here).Len() {
			enemy = c.Position
		}
	}
	return s.steer(f.Elapsed, f.Self, enemy)
}

func (s *script) steer(now time.Duration, self *systems.Character, enemy geom.Vec3) ability.Input {
	in := ability.Input{Held: arena.Fire}
	here := self.Position().Sub(home(self.Position()))
	if now >= s.due {
		s.due = now + 100*time.Millisecond + time.Duration(s.random.Int64N(int64(100*time.Millisecond)))
		goal := s.way.Corners[len(s.way.Corners)-1].Position
		if here.Sub(goal).Len() < 1.5 {
			goal = anywhere(s.random)
		}
		if s.query.Path(here, goal, &s.way); len(s.way.Corners) == 0 {
			s.way.Corners = append(s.way.Corners, nav.Corner{Position: goal})
		}
		s.next = 0
		if self.Attribute(arena.Ammo) < 1 {
			in.Pressed = arena.Reload
		} else if len(s.kit) > 0 && s.random.IntN(8) == 0 {
			in.Pressed = s.kit[s.random.IntN(len(s.kit))]
		}
	}
	in.Yaw, in.Pitch = enemy.Add(geom.Vec3{Y: 1.15}).Sub(self.Eye()).Angles()
	for s.next+1 < len(s.way.Corners) && (s.next == 0 || s.way.Corners[s.next].Position.Sub(here).Flat().Len() < 0.3) {
		s.next++
	}
	in.SetHeading(s.way.Corners[s.next].Position.Sub(here).Flat().Unit())
	return in
}
