// Package level is the demo's arena: 44 by 32 metres, the same for both teams under a half turn.
// Team 1 starts at -X and team 2 at +X.
//
// [Mesh] collides, [Solids] are drawn, [Spawns] and [Pickups] place things, and [Toward] steers bots.
// Slices that these return are shared, and must not be changed.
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

// half returns team 1's half of the arena. Whatever stands in the way fills whole one-metre cells,
// or nearly, which the bots' routes rely on.
func half() []Solid {
	backWall := block(Wall, -HalfLength-1, -HalfLength, 0, wallHeight, -HalfWidth-1, HalfWidth+1)
	parapet := block(Cover, -4, -3, deckHeight, deckHeight+waistHigh, 0, 4)
	lintel := block(Wall, -7, -5, PassageHeight, 3, 12, 14)
	solids := []Solid{
		backWall,
		block(Wall, -HalfLength, HalfLength, 0, wallHeight, HalfWidth, HalfWidth+1),
		block(Ramp, -9, -4, 0, deckHeight, -4, -1),
		parapet,

		// The low passage, a short cut to a pickup.
		block(Wall, -7, -5, 0, 3, 11, 12),
		lintel,
		block(Wall, -7, -5, 0, 3, 14, HalfWidth),

		block(Cover, -12.9, -12.1, 0, waistHigh, 1, 4),
		block(Cover, -14, -11, 0, waistHigh, 12.1, 12.9),
		block(Cover, -8.9, -8.1, 0, waistHigh, -12, -9),
		block(Cover, -3, 0, 0, waistHigh, 8.1, 8.9),
		block(Cover, -14, -12, 0, 2, -13, -11),
		block(Cover, -14, -13, 0, 0.8, -11, -10),
		block(Cover, -4, -3, 0, 2, -14, -12),
		block(Cover, -20, -18, 0, 0.8, 12, 14),

		band(parapet, deckHeight+0.85, deckHeight+1),
		band(lintel, PassageHeight+0.1, PassageHeight+0.3),
		block(Trim, -HalfLength, -HalfLength+paint, 2.6, 3.4, -HalfWidth, HalfWidth),
		block(Trim, -HalfLength, -8, 2.9, 3.1, HalfWidth-paint, HalfWidth),
		block(Trim, -HalfLength, -8, 2.9, 3.1, -HalfWidth, -HalfWidth+paint),
		block(Trim, -17.6, -17.4, 0, paint, -4.2, 4.2),
		block(Trim, -HalfLength, -17.6, 0, paint, 4, 4.2),
		block(Trim, -HalfLength, -17.6, 0, paint, -4.2, -4),
	}
	for _, upright := range []Solid{
		block(Wall, -16.9, -16.1, 0, 3, 5, 8), // screens beside the spawns
		block(Wall, -16.9, -16.1, 0, 3, -8, -5),
		block(Wall, -10, -9, 0, wallHeight, 7, 8), // pillars
		block(Wall, -12, -11, 0, wallHeight, -7, -6),
	} {
		solids = append(solids, upright, band(upright, 2.3, 2.6))
	}
	for i := range 5 {
		near := -4 - float32(stepRun*float32(i))
		far := -4 - float32(stepRun*float32(i+1))
		solids = append(solids, block(Step, -3, 0, 0, stepRise*float32(5-i), far, near))
	}
	return solids
}

var solids = sync.OnceValue(func() []Solid {
	all := []Solid{
		block(Floor, -HalfLength-1, HalfLength+1, -1, 0, -HalfWidth-1, HalfWidth+1),
		block(Step, -4, 4, 0, deckHeight, -4, 4),
		block(Wall, -1, 1, deckHeight, wallHeight+1, -1, 1),
	}
	for _, s := range half() {
		all = append(all, s, s.twin())
	}
	return all
})

// Solids returns everything there is to draw.
func Solids() []Solid { return solids() }

var mesh = sync.OnceValue(func() *geom.Mesh {
	var vertices []geom.Vec3
	var indices []uint32
	for _, s := range Solids() {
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
		panic(err) // only a mistake in the numbers above
	}
	return m
})

// Mesh returns the arena's collision.
func Mesh() *geom.Mesh { return mesh() }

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
