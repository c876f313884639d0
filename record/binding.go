package record

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/recording"
	"github.com/afterblow/afterblow/internal/store"
)

// binding ties the names in a file to today's Go types: the framework's components, and any
// that a game has declared. A field that only one side has is skipped.
type binding struct {
	declared *afterblow.Game // or nil
	types    []reflect.Type
	// components has the same indices as types.
	components []bound
}

type bound struct {
	// stored is its index in the file, or -1.
	stored int
	// fields lie in that component of the file, and overflow in the one of that name.
	fields, overflow []boundField
}

type boundField struct {
	wire.Scalar
	stored int
}

// For returns the same recording with a game's Go types. Its frames' Entities then hold the
// game's components, and a message's Body is a value of its type. Both are matched by name,
// field by field, so the game may have changed since: what was not recorded is zero. Closing
// either reader closes both.
func (r *Reader) For(game *afterblow.Game) (*Reader, error) {
	b, err := r.game.bind(game, game.Components)
	if err != nil {
		return nil, err
	}
	return &Reader{r.source, b}, nil
}

func (g *game) bind(declared *afterblow.Game, own []ecs.Component) (*binding, error) {
	b, counts, all := &binding{declared: declared}, g.counts(), append(rules.Components(), own...)
	for i, c := range all {
		if c.Type == nil || slices.ContainsFunc(all[:i], func(o ecs.Component) bool { return o.Type == c.Type }) || i == store.MaxComponents {
			return nil, fmt.Errorf("record: the component %q has no type of its own, or is one too many", c.Name)
		}
		if i <= rules.Parent {
			c.Type = counts.Sized(i, c.Type)
		}
		to := bound{stored: -1}
		if stored, ok := g.components[c.Name]; ok && c.Visibility != ecs.ServerOnly {
			to.stored = stored
			for _, s := range wire.Scalars(c.Type) {
				switch at, ok := g.current[fieldName{c.Name, s.Name}]; {
				case ok && at.component == stored:
					to.fields = append(to.fields, boundField{s, at.field})
				case ok && at.component == g.components[overflow] && g.Components[at.component].Name == overflow:
					to.overflow = append(to.overflow, boundField{s, at.field})
				}
				// Up to version 5, the high byte of a running ability's index was a field of its own.
				if slot, ok := strings.CutSuffix(s.Name, ".Ability"); ok && i == rules.Abilities {
					if page, ok := g.fields[stored][slot+".Page"]; ok {
						to.fields = append(to.fields, boundField{wire.Scalar{Offset: s.Offset + 1, Kind: reflect.Uint8}, page})
					}
				}
			}
		}
		b.types, b.components = append(b.types, c.Type), append(b.components, to)
	}
	return b, nil
}

// part returns one of an entity's components, by its index in types.
func (b *binding) part(e *entity, component int) part {
	if stored := b.components[component].stored; stored >= 0 {
		return e.partAt(stored)
	}
	return part{}
}

// fill writes a part into a zeroed component. With a world, a reference to an entity that it lacks stays zero.
func fill(fields []boundField, p part, into unsafe.Pointer, world *ecs.World) {
	for i := 0; p.def != nil && i < len(fields); i++ {
		field := &fields[i]
		if p.from[field.stored]|p.to[field.stored] == 0 {
			continue
		}
		if f := p.field(field.stored); world == nil || p.def.Fields[field.stored].Type != recording.Entity || world.Exists(ecs.ID(f.Int)) {
			field.Set(into, f.Value, cmp.Or(f.Int, int64(f.Value)))
		}
	}
}

// ends returns a built-in component as of each of an entity's two snapshots.
func ends[T any](b *binding, e *entity, component int) (from, to T) {
	p := b.part(e, component)
	p.fraction = 0
	fill(b.components[component].fields, p, unsafe.Pointer(&from), nil)
	fill(b.components[component].fields, p.next(), unsafe.Pointer(&to), nil)
	return from, to
}

// world makes the entities of a frame.
func (b *binding) world(entities []*entity) (*ecs.World, error) {
	s, size := store.New(b.types), uintptr(0)
	for _, e := range entities {
		var mask store.Mask
		for i, c := range b.components {
			if c.stored >= 0 && e.from.Mask.Has(c.stored) {
				mask, size = mask.With(i), size+b.types[i].Size()
			}
		}
		if size > recording.MaxDecoded {
			return nil, fmt.Errorf("record: %w: a snapshot's components are past the limit of %d MB", ErrCorrupt, recording.MaxDecoded>>20)
		}
		s.SpawnAs(uint32(e.from.ID), mask)
	}
	// Every entity has come before any is read, so that references resolve.
	for _, e := range entities {
		h, more := s.Find(uint32(e.from.ID)), e.part(overflow)
		for i := range h.Mask.All() {
			fill(b.components[i].fields, b.part(e, i), s.Get(h, i), (*ecs.World)(s.Opaque()))
			fill(b.components[i].overflow, more, s.Get(h, i), nil)
		}
		if parent := (*ecs.Parent)(s.Get(h, rules.Parent)); parent != nil {
			s.Find(uint32(parent.ID)).Adopt(h)
		}
	}
	return (*ecs.World)(s.Opaque()), nil
}
