// Package level has the demo's two maps, [Arena] and [Yard]. Each is 44 by 32 metres, and the same for
// both teams under a half turn. Team 1 starts at -X and team 2 at +X.
//
// [Load] reads any other. [Map.Mesh] collides, [Map.Solids] are drawn, [Map.Spawns] and [Map.Pickups] place
// things, and [Map.Ways] leads bots. Slices that these return are shared, and must not be changed.
package level

import (
	"math"
	"sync"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/nav"
)

// Sizes in metres. The floor is at Y = 0, and the arena's middle at the origin.
const (
	HalfLength    = 22  // along X, to the walls
	HalfWidth     = 16  // along Z
	PassageHeight = 1.4 // headroom in the two low passages

	wallHeight = 5.5 // out of reach of a jump from anything that can be climbed
	deckHeight = 1.5
	stepRise   = 0.25
	stepRun    = 0.6
	waistHigh  = 1.2 // hides a crouching character
	paint      = 0.01
)

// Map is a level, and what the demo knows of it.
type Map struct {
	// Name is the level's, as a frame has it.
	Name string
	Def  level.Def
	// Rides are the bodies that bots go and stand on.
	Rides []Ride

	// opening begins the names of the bodies that open by themselves.
	opening string
	solids  []Solid
	mesh    *geom.Mesh
	lowest  float32
	spawns  [2][]Spawn
	pickups []geom.Vec3
	ways    func() (*nav.Mesh, error)
	spots   func() []geom.Vec3
}

// Maps has each of the demo's own by the name that players know.
var Maps = map[string]*Map{"arena": Arena, "yard": Yard}

// loaded has those from files, by their meshes.
var loaded sync.Map

// Named returns the demo's own map of a frame's level.
func Named(name string) *Map {
	if name == Yard.Name {
		return Yard
	}
	return Arena
}

// In returns the map of one of a game's levels, which may be from a file.
func In(g *afterblow.Game, name string) *Map {
	for i := range g.Levels {
		if g.Levels[i].Name == name {
			return Of(&g.Levels[i])
		}
	}
	return Arena
}

// Of returns a level's map.
func Of(def *level.Def) *Map {
	if m, ok := loaded.Load(def.Static); ok {
		return m.(*Map)
	}
	return Named(def.Name)
}

func (m *Map) ready() *Map {
	m.ways, m.spots = sync.OnceValues(m.findWays), sync.OnceValue(m.findSpots)
	vertices, _ := m.mesh.Triangles()
	for _, v := range vertices {
		m.lowest = min(m.lowest, v.Y)
	}
	return m
}

// Fallen reports whether a place is far below all of the map.
func (m *Map) Fallen(p geom.Vec3) bool { return p.Y < m.lowest-20 }

// newMap walls in team 1's half and its twin, and what stands between them.
func newMap(m Map, half func() []Solid, middle ...Solid) *Map {
	m.solids = append([]Solid{block(Floor, -HalfLength-1, HalfLength+1, -1, 0, -HalfWidth-1, HalfWidth+1)}, middle...)
	for _, s := range append([]Solid{
		block(Wall, -HalfLength-1, -HalfLength, 0, wallHeight, -HalfWidth-1, HalfWidth+1),
		block(Wall, -HalfLength, HalfLength, 0, wallHeight, HalfWidth, HalfWidth+1),
	}, half()...) {
		m.solids = append(m.solids, s, s.twin())
	}
	m.mesh, m.spawns, m.pickups = meshOf(m.solids), spawns, []geom.Vec3{{Z: 13}, {Z: -13}}
	m.Def.Name, m.Def.Static = m.Name, m.mesh
	return m.ready()
}

// Solids returns everything there is to draw, the floor first.
func (m *Map) Solids() []Solid { return m.solids }

// Mesh returns the map's collision.
func (m *Map) Mesh() *geom.Mesh { return m.mesh }

func meshOf(solids []Solid) *geom.Mesh {
	var vertices []geom.Vec3
	var indices []uint32
	for _, s := range solids {
		for i := 0; i < len(s.Triangles) && s.Material != Trim; i += 3 {
			// Nothing can reach an underside that rests on the floor, yet every step near it would test it.
			t := s.Triangles[i : i+3]
			if s.Material != Floor && max(t[0].Y, t[1].Y, t[2].Y) == 0 || s.Material == Floor && min(t[0].Y, t[1].Y, t[2].Y) < 0 {
				continue
			}
			n := uint32(len(vertices))
			vertices, indices = append(vertices, t...), append(indices, n, n+1, n+2)
		}
	}
	m, err := geom.NewMesh(vertices, indices)
	if err != nil {
		panic(err) // only a mistake in the maps' numbers
	}
	return m
}

// Spawn is where a character starts.
type Spawn struct {
	Position geom.Vec3 // of the feet
	Yaw      float32
}

var spawns = func() (teams [2][]Spawn) {
	for _, x := range []float32{-18.5, -20.5} {
		for _, z := range []float32{0, -1.5, 1.5, -3, 3} {
			at := geom.Vec3{X: x, Z: z}
			teams[0] = append(teams[0], Spawn{at, math.Pi / 2})
			teams[1] = append(teams[1], Spawn{opposite(at), -math.Pi / 2})
		}
	}
	return teams
}()

// Spawns returns those of team 1 or 2, and nil for any other. The demo's own maps have ten for each, the
// front row first, and none is in sight of the other team's.
func (m *Map) Spawns(team int) []Spawn {
	if team != 1 && team != 2 {
		return nil
	}
	return m.spawns[team-1]
}

// Pickups returns two spots on the floor for pickups.
func (m *Map) Pickups() []geom.Vec3 { return m.pickups }
