package record

import (
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/game/recording"
)

// Schema is the names that the recorded game declared, the framework's own
// included. Each list is in the order that indexes a component's arrays.
type Schema struct {
	Components                                               []Component
	Abilities, Attributes, Effects, Kinds, Projectiles, Tags []string
	// Levels begins with one that has no name, if the game had a Level or no Levels.
	Levels []string
}

// Component names a replicated component and its fields, each a path such as
// "Position.X" or "Timers[2].Left".
type Component struct {
	Name   string
	Fields []string
}

// Schema returns the names in the recording.
func (r *Reader) Schema() Schema { return r.game.names }

// Level is LevelNamed for the one that the match began in.
func (r *Reader) Level() (vertices []geom.Vec3, indices []uint32) {
	return r.LevelNamed(r.game.Levels[r.game.Opening].Name)
}

// LevelNamed returns the triangles of a level's static part, three indices to each.
// It has none unless that was a geom.Mesh.
func (r *Reader) LevelNamed(name string) (vertices []geom.Vec3, indices []uint32) {
	g := r.game
	if i := slices.Index(g.names.Levels, name); i >= 0 && g.Levels[i].Mesh > 0 {
		m := &g.Meshes[g.Levels[i].Mesh-1]
		return m.Vertices, m.Indices
	}
	return nil, nil
}

// Rig returns the rig of a kind of character, or nil.
func (r *Reader) Rig(kind string) *anim.Rig {
	if i := slices.Index(r.game.names.Kinds, kind); i >= 0 {
		return r.game.kinds[i].Rig
	}
	return nil
}

// game is the file's schema, made ready for look-ups by name.
type game struct {
	*recording.Schema
	names      Schema
	revisions  recording.Revisions
	components map[string]int
	fields     []map[string]int // by component
	current    map[fieldName]storedField
	kinds      []rules.Kind // with only what engine.Drawn reads
	shapes     []*geom.Mesh // by mesh, for those that a node has
}

func newGame(format int, contents []byte) (*game, error) {
	s, err := recording.DecodeSchema(format, contents)
	if err != nil {
		return nil, err
	}
	g := &game{Schema: s, components: map[string]int{}, current: map[fieldName]storedField{}, names: Schema{Abilities: s.Abilities, Effects: s.Effects, Tags: s.Tags}}
	for i, c := range s.Components {
		named, fields := Component{Name: c.Name}, map[string]int{}
		for k, f := range c.Fields {
			named.Fields, fields[f.Name] = append(named.Fields, f.Name), k
			g.current[currentName(c.Name, f.Name)] = storedField{i, k}
		}
		if g.components[c.Name], g.fields = i, append(g.fields, fields); len(c.Fields) > 0 {
			g.names.Components = append(g.names.Components, named)
		}
	}
	for _, a := range s.Attributes {
		g.names.Attributes = append(g.names.Attributes, a.Name)
	}
	for _, p := range s.Projectiles {
		g.names.Projectiles = append(g.names.Projectiles, p.Name)
	}
	for _, l := range s.Levels {
		g.names.Levels = append(g.names.Levels, l.Name)
	}
	g.shapes = make([]*geom.Mesh, len(s.Meshes)+1)
	for _, n := range s.Nodes {
		if n.Mesh > 0 && g.shapes[n.Mesh] == nil {
			if g.shapes[n.Mesh], err = geom.NewMesh(s.Meshes[n.Mesh-1].Vertices, s.Meshes[n.Mesh-1].Indices); err != nil {
				return nil, fmt.Errorf("node %q: %w", n.Name, err)
			}
		}
	}
	load := anim.Load
	if format < 5 {
		load = anim.LoadExact
	}
	rigs, tables := []*anim.Rig{nil}, 0
	for i, baked := range s.Rigs {
		rig, err := load(baked)
		if err == nil {
			err = recording.CountRig(&tables, rig)
		}
		if err != nil {
			return nil, fmt.Errorf("rig %d: %w", i+1, err)
		}
		rigs = append(rigs, rig)
	}
	for _, k := range s.Kinds {
		kind := rules.Kind{Rig: rigs[k.Rig]}
		kind.Standing.Radius, kind.Standing.Height = k.Standing.Radius, k.Standing.Height
		kind.Crouching.Radius, kind.Crouching.Height = k.Crouching.Radius, k.Crouching.Height
		g.names.Kinds, g.kinds = append(g.names.Kinds, k.Name), append(g.kinds, kind)
	}
	return g, nil
}
