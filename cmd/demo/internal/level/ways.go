package level

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/nav"
)

// spotCount is how many places a map has for bots to make for, and for monsters to come from.
const spotCount = 1000

// Ways returns what a fighter can walk. The first call builds it, so make one before the match starts.
func (m *Map) Ways() (*nav.Mesh, error) { return m.ways() }

func (m *Map) findWays() (*nav.Mesh, error) {
	return nav.Build(m.Def, afterblow.Movement{}, nav.Options{})
}

// Opens reports whether a body gets out of the way of whoever walks up to it.
func (m *Map) Opens(body string) bool { return m.opening != "" && strings.HasPrefix(body, m.opening) }

// Spots returns places, evenly spread, from which the first spawn can be reached and which can be reached from it.
func (m *Map) Spots() []geom.Vec3 { return m.spots() }

func (m *Map) findSpots() (spots []geom.Vec3) {
	mesh, err := m.Ways()
	if err != nil || len(m.Spawns(1)) == 0 {
		return nil
	}
	home, surface := m.Spawns(1)[0].Position, nav.NewSurface(mesh)
	surface.SetBodies(slices.DeleteFunc(nav.Bodies(m.Def), func(b client.Body) bool { return m.Opens(b.Name) }))
	q, _ := nav.NewQuery(surface, 0, nil) // only costs can be wrong
	random := rand.New(rand.NewPCG(1, 2))
	var way nav.Path
	for tries := 0; len(spots) < spotCount && tries < 4*spotCount; tries++ {
		spot, ok := q.Random(home, random)
		result := nav.Unfinished
		for ok && result == nav.Unfinished {
			result = q.Path(spot, home, &way)
		}
		if result == nav.Found && !slices.ContainsFunc(way.Corners, func(c nav.Corner) bool { return c.Linked && c.Link == level.Lift }) {
			spots = append(spots, spot.Add(geom.Vec3{Y: 0.05}))
		}
	}
	return spots
}
