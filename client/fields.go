package client

import (
	"iter"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// byName is a client's frame.ByName.
type byName struct {
	store *store.World
	rules *rules.Rules
}

func (b byName) Has(entity ecs.ID, component string) bool {
	i, e := slices.Index(b.rules.Schema.Names, component), b.store.Find(uint32(entity))
	return i >= 0 && e != nil && e.Mask.Has(i) && b.rules.Schema.Visible[ecs.Owner].Has(i)
}

func (b byName) Field(entity ecs.ID, component, name string) (frame.Field, bool) {
	for f := range b.fields(entity, []string{component}) {
		if f.Name == name {
			return f, true
		}
	}
	return frame.Field{}, false
}

func (b byName) Fields(entity ecs.ID) iter.Seq[frame.Field] {
	return b.fields(entity, b.rules.Schema.Names)
}

func (b byName) fields(entity ecs.ID, components []string) iter.Seq[frame.Field] {
	return func(yield func(frame.Field) bool) {
		for _, name := range components {
			if !b.Has(entity, name) {
				continue
			}
			i := slices.Index(b.rules.Schema.Names, name)
			p := b.store.Get(b.store.Find(uint32(entity)), i)
			for _, s := range wire.Scalars(b.rules.Types[i]) {
				if !yield(frame.Field{Component: name, Name: s.Name, Value: s.Value(p), Int: s.Int(p)}) {
					return
				}
			}
		}
	}
}
