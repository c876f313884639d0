package ecs

import (
	"fmt"
	"iter"
	"reflect"
	"unsafe"

	"github.com/afterblow/afterblow/internal/store"
)

// Query finds the entities that fit a struct, whose fields say what is wanted:
//
//	type burning struct {
//		ID   ecs.ID                // the entity
//		At   *components.Transform // it must have this
//		Fire *Burning
//		Wet  *Soaked `ecs:"optional"` // nil if it has none
//		_    ecs.Without[Shielded]    // it must not have this
//	}
//
// A query belongs to the world that it was made for, and allocates nothing.
type Query[T any] struct {
	query *store.Query
	found T
}

// Without is a field of a query's struct that leaves out the entities with a component.
type Without[T any] struct{}

func (Without[T]) excluded() reflect.Type { return reflect.TypeFor[T]() }

type exclusion interface{ excluded() reflect.Type }

// NewQuery makes a query, best once in a system's constructor. It panics, with
// the field's name, on a struct that does not describe one.
func NewQuery[T any](w *World) *Query[T] {
	return &Query[T]{query: w.store().Query(reflect.TypeFor[T](), terms)}
}

// All visits each entity that fits, in the order of arche's tables. That order
// differs between a server and its clients: where it could show, use [Query.ByID].
//
// The loop's body may spawn, despawn, set and remove, which takes effect at
// once. The loop visits those that fitted when it began and still do when their
// turn comes. It hands out the same struct each time, and keeps its pointers
// right through any such change; for a component that has gone, they point at a
// last copy.
func (q *Query[T]) All() iter.Seq[*T] { return q.visit(false) }

// ByID is [Query.All] in order of ID. It is slower, and sorts again after an
// entity has begun or ceased to fit.
func (q *Query[T]) ByID() iter.Seq[*T] { return q.visit(true) }

func (q *Query[T]) visit(sorted bool) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		if q.query.StillEmpty() {
			return
		}
		c := q.query.Open(sorted)
		var a, b store.Stride
		for row := (*T)(c.Row()); ; {
			if c.InTable() {
				c.Finish(c.Step(a, b))
			} else if c.Next() {
				a, b = c.Pair()
			} else {
				break
			}
			if !yield(row) {
				break
			}
		}
		c.Close()
	}
}

// Get returns one entity, if it fits. The pointers last as those of [Get] do.
func (q *Query[T]) Get(id ID) (row T, ok bool) {
	h := q.query.Match(uint32(id))
	if h == nil {
		return row, false
	}
	q.query.Lend(unsafe.Pointer(&q.found), h)
	return q.found, true
}

// Count returns how many entities fit.
func (q *Query[T]) Count() int { return q.query.Count() }

func terms(s *store.World, t reflect.Type) store.Terms {
	if t.Kind() != reflect.Struct {
		panic(fmt.Sprintf("ecs: a query is described by a struct, and %v is not one", t))
	}
	out := store.Terms{ID: -1}
	for f := range t.Fields() {
		refuse := func(why string) { panic(fmt.Sprintf("ecs: field %s of the query %v %s", f.Name, t, why)) }
		index := func(component reflect.Type) int {
			if !s.Holds(component) {
				refuse(fmt.Sprintf("names %v, which is not among the game's Components", component))
			}
			return s.Index(component)
		}
		tag, pointer := f.Tag.Get("ecs"), f.Type.Kind() == reflect.Pointer
		switch without, excludes := reflect.Zero(f.Type).Interface().(exclusion); {
		case tag != "" && (tag != "optional" || !pointer):
			refuse(fmt.Sprintf(`has the tag %q: there is only "optional", for a pointer`, tag))
		case pointer:
			i := index(f.Type.Elem())
			if out.Fields = append(out.Fields, store.Term{Offset: f.Offset, Component: i}); tag == "" {
				out.With = out.With.With(i)
			}
		case excludes:
			out.Without = out.Without.With(index(without.excluded()))
		case f.Type == reflect.TypeFor[ID]() && out.ID < 0:
			out.ID = int(f.Offset)
		default:
			refuse("must be a pointer to a component, an ecs.Without, or the one ecs.ID")
		}
		if !out.With.And(out.Without).Empty() {
			refuse("contradicts an earlier one, so nothing could fit")
		}
	}
	return out
}
