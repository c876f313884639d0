package record

import (
	"fmt"
	"slices"
	"sync"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/game/recording"
)

// Schema is the names that the recorded game declared, the framework's own
// included. Each list is in the order that indexes a component's arrays.
type Schema struct {
	Components                                               []Component
	Abilities, Attributes, Effects, Kinds, Projectiles, Tags []string
}

// Component names a replicated component and its fields, each a path such as
// "Position.X" or "Timers[2].Left".
type Component struct {
	Name   string
	Fields []string
}

// Schema returns the names in the recording.
func (r *Reader) Schema() Schema { return r.game.names }

// Level returns the level's triangles, three indices to each. It has none
// unless it was a geom.Mesh.
func (r *Reader) Level() (vertices []geom.Vec3, indices []uint32) {
	return r.game.Vertices, r.game.Indices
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
	components map[string]int
	fields     []map[string]int // by component
	kinds      []rules.Kind     // with only what engine.Drawn reads
	posers     sync.Pool        // of engine.Posers
}

func newGame(contents []byte) (*game, error) {
	s, err := recording.DecodeSchema(contents)
	if err != nil {
		return nil, err
	}
	g := &game{Schema: s, components: map[string]int{}, names: Schema{Abilities: s.Abilities, Effects: s.Effects, Tags: s.Tags}}
	g.posers.New = func() any { return engine.Posers{} }
	for i, c := range s.Components {
		named, fields := Component{Name: c.Name}, map[string]int{}
		for k, f := range c.Fields {
			named.Fields, fields[f.Name] = append(named.Fields, f.Name), k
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
	rigs, tables := []*anim.Rig{nil}, 0
	for i, baked := range s.Rigs {
		rig, err := anim.Load(baked)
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
