// Package level has the demo's two maps, [Arena] and [Yard]. Each is 44 by 32 metres, and the same for
// both teams under a half turn. Team 1 starts at -X and team 2 at +X.
//
// [Map.Mesh] collides, [Map.Solids] are drawn, [Spawns] and [Pickups] place things, and [Map.Toward] steers
// bots. Slices that these return are shared, and must not be changed.
package level

import (
	"math"
	"sync"

	"github.com/afterblow/afterblow/geom"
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

// Map is the part of a level that stands still, and what bots know of the rest. Whatever stands in
// the way fills whole one-metre cells, or nearly, which the bots' routes rely on.
type Map struct {
	// Name is the level's, as a frame has it.
	Name string
	// Rides are the bodies that bots go and stand on.
	Rides []Ride

	// shafts are where a lift comes and goes.
	shafts []shaft
	solids []Solid
	mesh   *geom.Mesh
	graph  func() *routes
}

// Maps has each map by the name that players know.
var Maps = map[string]*Map{"arena": Arena, "yard": Yard}

// Named returns the map of a frame's level.
func Named(name string) *Map {
	if name == Yard.Name {
		return Yard
	}
	return Arena
}

// newMap walls in team 1's half and its twin, and what stands between them.
func newMap(m Map, half func() []Solid, middle ...Solid) *Map {
	m.solids = append([]Solid{block(Floor, -HalfLength-1, HalfLength+1, -1, 0, -HalfWidth-1, HalfWidth+1)}, middle...)
	for _, s := range append([]Solid{
		block(Wall, -HalfLength-1, -HalfLength, 0, wallHeight, -HalfWidth-1, HalfWidth+1),
		block(Wall, -HalfLength, HalfLength, 0, wallHeight, HalfWidth, HalfWidth+1),
	}, half()...) {
		m.solids = append(m.solids, s, s.twin())
	}
	m.mesh, m.graph = meshOf(m.solids), sync.OnceValue(m.findRoutes)
	return &m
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

// Spawns returns the ten spawns of team 1 or 2, the front row first, and nil for any other team.
// None is in sight of the other team's.
func Spawns(team int) []Spawn {
	if team != 1 && team != 2 {
		return nil
	}
	return spawns[team-1]
}

// Pickups returns the two spots on the floor for pickups, one in each side lane.
func Pickups() [2]geom.Vec3 { return [2]geom.Vec3{{Z: 13}, {Z: -13}} }
