// Package workload hands the benchmarks in bench/ the demo's level, mannequin,
// kit and bots, which Go's rule on internal packages keeps from them. It is no
// part of the stable API.
//
// The arena's rounds are left out, since nobody fights while buying or dead.
// Here combat never stops, and the fallen are back on the next tick.
package workload

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// Squad is how many players share one arena.
const Squad = 10

const (
	// arenas is how many copies of the level a Crowd has, and spacing how many
	// metres apart they stand. The view covers the whole of one.
	arenas, spacing, view = 10, 128, 60
)

// Arena returns the demo's game, for Bot.
func Arena(tickRate int) *afterblow.Game {
	g := arena.New(arena.Options{TickRate: tickRate})
	g.Levels = nil // or a game with no Level would be played in the yard
	g.Systems = []systems.System{{Name: "endless", Server: endless(Squad)}}
	return g
}

// Yard is Arena on the demo's other map, with its machinery running.
func Yard() *afterblow.Game {
	g := arena.New(arena.Options{})
	g.Level, g.Systems[0] = nil, systems.System{Name: "endless", Server: endless(Squad)}
	return g
}

// Battle is Arena with all its players in the one arena, however many they are. It is for Soldier.
func Battle() *afterblow.Game {
	g := Arena(0)
	g.Systems[0].Server = endless(math.MaxInt)
	return g
}

// Horde returns the demo's co-op in the arena, with its own rules, for Bot.
func Horde(monsters int) *afterblow.Game { return arena.New(arena.Options{Monsters: monsters}) }

// Gunfight returns the game on an open floor, where no wall spares anyone a
// test, and with a rifle that needs no ammunition. It is for Gunner.
func Gunfight() *afterblow.Game {
	g := Arena(0)
	g.Level = nil
	g.Abilities[slices.IndexFunc(g.Abilities, func(d ability.Def) bool { return d.Name == arena.Rifle })].Cost = nil
	return g
}

// Crowd returns the game with ten copies of the level, out of each other's
// view, which players fill a Squad at a time. It is for Soldier and Monsters.
func Crowd() *afterblow.Game {
	one, faces := level.Arena.Mesh().Triangles()
	var vertices []geom.Vec3
	var indices []uint32
	for n := range arenas {
		for _, i := range faces {
			indices = append(indices, i+uint32(len(vertices)))
		}
		for _, v := range one {
			vertices = append(vertices, v.Add(origin(n)))
		}
	}
	mesh, err := geom.NewMesh(vertices, indices)
	if err != nil {
		panic(err)
	}
	g := Arena(0)
	g.Level, g.ViewDistance = mesh, view
	return g
}

// origin returns the middle of the nth arena, and home that of the one around a point.
func origin(n int) geom.Vec3     { return geom.Vec3{X: float32(n * spacing)} }
func home(p geom.Vec3) geom.Vec3 { return origin(int(p.X+spacing/2) / spacing) }

func anywhere(random *rand.Rand) geom.Vec3 { return anywhereIn(level.Arena, random) }

func anywhereIn(ground *level.Map, random *rand.Rand) geom.Vec3 {
	spots := ground.Spots()
	return spots[random.IntN(len(spots))]
}

// endless is the rules: teams, a tally, a kill feed, medkits and respawns, for arenas of so many players.
func endless(squad int) func(*systems.World) func() {
	return func(w *systems.World) func() { return startEndless(w, squad) }
}

func startEndless(w *systems.World, squad int) func() {
	random, e, joined := rand.New(rand.NewPCG(1, 2)), w.Entities(), 0
	ground := level.Named(w.LevelDef().Name)
	ground.Spots() // works them out before the first tick
	ecs.Set(e, w.Match(), arena.Score{})
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if change != systems.Joined {
			return
		}
		at := origin(joined / squad)
		if joined%squad == 0 {
			stock(e, at)
		}
		p.SetTeam(uint8(1 + joined%2))
		joined++
		ecs.Set(e, p.ID(), arena.Tally{})
		w.SpawnCharacter(systems.Spawn{Player: p, Position: at.Add(anywhereIn(ground, random))})
	})
	w.OnTrigger(func(kit ecs.ID, c *systems.Character, entered bool) {
		if medkit := ecs.Get[arena.Medkit](e, kit); entered && medkit != nil {
			c.AddAttribute(ability.Health, float32(medkit.Health))
		}
	})
	w.OnDeath(func(d systems.Death) {
		if d.Victim.Player() == nil {
			return
		}
		kill := arena.Kill{Victim: d.Victim.Player().ID(), Cause: d.Cause, Hitbox: d.Hitbox}
		ecs.Get[arena.Tally](e, kill.Victim).Deaths++
		if d.Killer != nil && d.Killer.Player() != nil {
			kill.Killer = d.Killer.Player().ID()
			ecs.Get[arena.Tally](e, kill.Killer).Kills++
			ecs.Get[arena.Score](e, w.Match()).Kills[d.Killer.Team()]++
		}
		systems.Send(w, nil, kill)
	})
	return func() {
		for c := range w.Characters() {
			if !c.Alive() {
				c.Respawn(home(c.Position()).Add(anywhereIn(ground, random)), 0)
			}
		}
	}
}

func stock(e *ecs.World, at geom.Vec3) {
	for _, spot := range level.Arena.Pickups() {
		kit := e.Spawn()
		ecs.Set(e, kit, components.Transform{Position: at.Add(spot).Add(geom.Vec3{Y: 0.6})})
		ecs.Set(e, kit, components.Trigger{HalfSize: geom.Vec3{X: 0.4, Y: 0.4, Z: 0.4}})
		ecs.Set(e, kit, arena.Medkit{Health: 50})
	}
}
