package recording

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// cell is where a Field lies in its component's memory.
type cell struct {
	wire.Scalar
	scale float32 // 1 / Step
}

func (k *cell) read(component unsafe.Pointer) int64 {
	if k.Kind != reflect.Float32 {
		return k.Int(component)
	} else if v := *(*float32)(unsafe.Add(component, k.Offset)); v != 0 {
		return int64(wire.Quantise(v * k.scale))
	}
	return 0
}

// flatten lists what an entity's owner is sent, by the index of each component.
func flatten(r *rules.Rules) ([]Component, [][]cell) {
	all, cells := make([]Component, len(r.Types)), make([][]cell, len(r.Types))
	kinds := make([]map[string]reflect.Kind, len(all))
	for i := range all {
		if all[i].Name, kinds[i] = r.Schema.Names[i], map[string]reflect.Kind{}; r.Schema.Visible[ecs.Owner].Has(i) {
			for _, s := range wire.Scalars(r.Types[i]) {
				kinds[i][s.Name] = s.Kind
			}
		}
	}
	columns := slices.Clone(r.Schema.Columns)
	slices.SortFunc(columns, func(a, b wire.Column) int { return int(a.Offset) - int(b.Offset) })
	for _, column := range columns {
		if column.Visibility == ecs.ServerOnly || column.High {
			continue
		}
		i, f := column.Component, Field{Name: column.Name, Type: Unsigned}
		kind := kinds[i][column.Name]
		switch {
		case kind == reflect.Float32 && column.Angle:
			f.Type, f.Step, f.Blending = Angle, column.Step, column.Blending
		case kind == reflect.Float32:
			f.Type, f.Step, f.Blending = Float, column.Step, column.Blending
		case column.Ref:
			f.Type = Entity
		case kind == reflect.Bool:
			f.Type = Bool
		case kind <= reflect.Int64:
			f.Type = Signed
		}
		all[i].Fields = append(all[i].Fields, f)
		cells[i] = append(cells[i], cell{wire.Scalar{Offset: column.Offset, Kind: kind}, 1 / column.Step})
	}
	return all, cells
}

// describe returns the contents of a SchemaBlock.
func describe(r *rules.Rules, match string, opening uint8, flat []Component) ([]byte, error) {
	s := Schema{
		Game: r.Name, GameVersion: r.Version, Match: match, TickRate: r.TickRate, SendEvery: r.SendEvery, Opening: int(opening),
		Components: flat, Tags: r.Tags.Names, Abilities: r.Abilities.Names, Effects: r.Effects.Names,
	}
	for i, a := range r.Attributes.All {
		s.Attributes = append(s.Attributes, Attribute{r.Attributes.Names[i], a.Min, a.Max, a.Limit + 1, a.Place})
	}
	for _, p := range r.Projectiles.All {
		s.Projectiles = append(s.Projectiles, Projectile{p.Name, p.Gravity, p.Radius})
	}
	rigs, tables := map[*anim.Rig]int{nil: 0}, 0
	for i := range r.Kinds.All {
		k := &r.Kinds.All[i]
		if _, ok := rigs[k.Rig]; !ok {
			baked, err := k.Rig.MarshalBinary()
			if err = cmp.Or(err, CountRig(&tables, k.Rig)); err != nil {
				return nil, err
			}
			s.Rigs = append(s.Rigs, baked)
			rigs[k.Rig] = len(s.Rigs)
		}
		body := func(s components.Stance) Body { return Body{k.Body(s).Radius, k.Body(s).Height, k.Eye(s)} }
		var lacks []int
		for attribute, has := range k.Has {
			if !has {
				lacks = append(lacks, attribute)
			}
		}
		s.Kinds = append(s.Kinds, Kind{r.Kinds.Names[i], rigs[k.Rig], body(components.Standing), body(components.Crouching), lacks})
	}
	s.addLevels(r)
	var c coder
	s.code(&c)
	return c.data, c.err
}

// addLevels stores once a mesh that several levels or nodes share.
func (s *Schema) addLevels(r *rules.Rules) {
	numbers := map[*geom.Mesh]int{}
	add := func(shape geom.Level) int {
		mesh, plain := shape.(*geom.Mesh)
		source, ok := shape.(rules.Triangles)
		if !ok || plain && (mesh == nil || numbers[mesh] != 0) {
			return numbers[mesh]
		}
		vertices, indices := source.Triangles()
		if s.Meshes = append(s.Meshes, Mesh{vertices, indices}); plain {
			numbers[mesh] = len(s.Meshes)
		}
		return len(s.Meshes)
	}
	for _, l := range r.Levels.All {
		s.Levels = append(s.Levels, Named{l.Name, add(l.Static)})
	}
	for _, n := range r.Nodes {
		s.Nodes = append(s.Nodes, Named{n.Name, add(n.Mesh)})
	}
}
