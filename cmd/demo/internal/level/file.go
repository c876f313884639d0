package level

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer"
	"github.com/afterblow/afterblow/nav"
)

// Load reads a map from a glTF file, for a client.
func Load(path string) (*Map, error) {
	def, err := importer.Map(path)
	if err != nil {
		return nil, err
	}
	m := &Map{Name: "file " + def.Name, Def: def, mesh: def.Static.(*geom.Mesh)} // no file's name is then the yard's
	m.Def.Name, m.solids = m.Name, []Solid{SolidOf(m.mesh)}
	for _, s := range def.Spawns {
		for team := range m.spawns {
			if int(s.Team) == team+1 || s.Team != 1 && s.Team != 2 && team == 0 {
				m.spawns[team] = append(m.spawns[team], Spawn{s.Position, s.Yaw})
			}
		}
	}
	if len(m.spawns[0]) == 0 {
		m.spawns = [2][]Spawn{m.spawns[1]}
	}
	if _, err := m.ready().Ways(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	loaded.Store(m.mesh, m)
	return m, nil
}

// Populate readies a loaded map for a server. A place, if there is one, is team 1's spawn instead of
// the file's. If team 2 has none it gets some that are far from team 1's.
func (m *Map) Populate(place *geom.Vec3) error {
	mesh, _ := m.Ways() // Load has reported any error
	q, _ := nav.NewQuery(nav.NewSurface(mesh), 0, nil)
	if place != nil {
		ground, ok := q.Nearest(*place, nav.Reach)
		if !ok {
			return fmt.Errorf("--spawn has no walkable ground within %d m; 'rig map --picture' draws what there is", nav.Reach)
		}
		m.spawns = [2][]Spawn{{{Position: ground.Add(geom.Vec3{Y: 0.05})}}}
	} else if len(m.spawns[0]) == 0 {
		return errors.New("the map has no spawns: give --spawn X,Y,Z")
	}
	home, spots := m.spawns[0][0].Position, slices.Clone(m.Spots())
	if len(spots) == 0 {
		return fmt.Errorf("the spawn at %v has no walkable ground within %d m", home, nav.Reach)
	}
	// around returns the spots that are nearest to a place, each facing another.
	around := func(place, facing geom.Vec3) (spawns []Spawn) {
		slices.SortFunc(spots, func(a, b geom.Vec3) int { return cmp.Compare(a.Sub(place).Len(), b.Sub(place).Len()) })
		for _, spot := range spots[:min(10, len(spots))] {
			yaw, _ := facing.Sub(spot).Angles()
			spawns = append(spawns, Spawn{spot, yaw})
		}
		return spawns
	}
	m.pickups = []geom.Vec3{spots[0], spots[len(spots)/2]}
	around(home, home)
	away := spots[len(spots)*9/10]
	if len(m.spawns[1]) == 0 {
		m.spawns[1] = around(away, home)
	}
	if place != nil {
		m.spawns[0][0].Yaw, _ = away.Sub(home).Angles()
		m.spawns[0] = append(m.spawns[0], around(home, away)...)
	}
	return nil
}

// SolidOf returns a mesh as one piece to draw, with no bounds.
func SolidOf(mesh *geom.Mesh) Solid {
	s := Solid{Material: Floor}
	vertices, indices := mesh.Triangles()
	for _, i := range indices {
		s.Triangles = append(s.Triangles, vertices[i])
	}
	return s
}
