package compile

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/base/spell"
)

// leaf is a value in a game that has no parts of its own.
type leaf struct {
	// path is as in a kit, such as "abilities.rifle.cooldown.time". It is good until the next leaf.
	path []byte
	reflect.Value
	// number is true for one that can be retuned. The rest make up the shape.
	number bool
}

// leaves returns a copy of a game, and visits each leaf of the copy's tunable part,
// which it may change.
// A number is visited whether or not it is zero, so games of one shape agree on their order.
// Before each entry, such as an ability, it asks whether to pass over that, and leave it shared.
func leaves(g *afterblow.Game, skip func() bool, visit func(leaf)) *afterblow.Game {
	own := *g
	w := newWalker(visit)
	path := make([]byte, 0, 256)
	for _, section := range []string{"Attributes", "Effects", "Projectiles", "Abilities", "Kinds"} {
		list := reflect.ValueOf(&own).Elem().FieldByName(section)
		cloneSlice(list)
		for i := range list.Len() {
			if !skip() {
				w.walk(list.Index(i), step(append(path, w.snake(section)...), list.Index(i).FieldByName("Name").String()), 0)
			}
		}
	}
	return &own
}

// walker visits the exported data in a value, in the same order on every machine. It replaces
// each slice, map and pointer with a copy. Rigs and meshes stand for themselves by their hashes.
type walker struct {
	visit func(leaf)
	// element is told of what a slice, a map or a pointer holds, which counts even if it is zero.
	element func(path []byte)
	snakes  map[string]string
	fields  map[reflect.Type][]walked
}

func newWalker(visit func(leaf)) walker {
	return walker{visit, func([]byte) {}, map[string]string{}, map[reflect.Type][]walked{}}
}

// walked is an exported field.
type walked struct {
	index int
	name  string
	// fixed is true for a number that is part of the shape, such as one that others draw and hit a character by.
	fixed bool
}

func (w walker) fieldsOf(t reflect.Type) []walked {
	all, ok := w.fields[t]
	for i := 0; !ok && i < t.NumField(); i++ {
		if f := t.Field(i); f.IsExported() {
			all = append(all, walked{i, w.snake(f.Name), f.Tag.Get("tune") == "fixed"})
			w.fields[t] = all
		}
	}
	return all
}

func step(path []byte, name string) []byte { return append(append(path, '.'), name...) }

func (w walker) snake(name string) string {
	if _, ok := w.snakes[name]; !ok {
		w.snakes[name] = spell.Snake(name)
	}
	return w.snakes[name]
}

func cloneSlice(v reflect.Value) {
	if !v.IsNil() {
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
	}
}

// settable returns a copy of a value that can be changed.
func settable(v reflect.Value) reflect.Value {
	own := reflect.New(v.Type()).Elem()
	own.Set(v)
	return own
}

type hashed = interface{ Hash() [32]byte }

func (w walker) walk(v reflect.Value, path []byte, depth int) {
	const deepest = 64 // a game's own action may hold a loop of pointers
	t := v.Type()
	switch k := v.Kind(); {
	case depth > deepest, k == reflect.Uintptr, (k == reflect.Pointer || k == reflect.Interface) && v.IsNil():
	case t.NumMethod() > 0 && t.Implements(reflect.TypeFor[hashed]()):
		w.visit(leaf{path: path, Value: reflect.ValueOf(fmt.Sprintf("%x", v.Interface().(hashed).Hash()))})
	case t == reflect.TypeFor[reflect.Type]():
		var shape strings.Builder
		describeType(&shape, v.Interface().(reflect.Type))
		w.visit(leaf{path: path, Value: reflect.ValueOf(shape.String())})
	case k == reflect.Func:
		w.visit(leaf{path: path, Value: reflect.ValueOf(!v.IsNil())})
	case k == reflect.Pointer:
		own := settable(v.Elem())
		w.element(path)
		w.walk(own, path, depth+deepest/4)
		v.Set(own.Addr().Convert(t))
	case k == reflect.Interface:
		own := settable(v.Elem())
		if named := reflect.Indirect(own); named.IsValid() && named.Type() != reflect.TypeFor[ability.All]() {
			w.visit(leaf{path: path, Value: reflect.ValueOf(w.snake(named.Type().Name()))})
		}
		if own.Kind() != reflect.Slice {
			path = step(path, w.snake(own.Type().Name()))
		}
		w.walk(own, path, depth+1)
		v.Set(own)
	case k == reflect.Struct:
		for _, f := range w.fieldsOf(t) {
			if f.fixed {
				w.visit(leaf{path: step(path, f.name), Value: v.Field(f.index)})
			} else {
				w.walk(v.Field(f.index), step(path, f.name), depth+1)
			}
		}
	case k == reflect.Slice, k == reflect.Array:
		if k == reflect.Slice {
			cloneSlice(v)
		}
		for i := range v.Len() {
			at := append(strconv.AppendInt(append(path, '['), int64(i), 10), ']')
			w.element(at)
			w.walk(v.Index(i), at, depth+1)
		}
	case k == reflect.Map && !v.IsNil():
		own := reflect.MakeMap(t)
		for _, key := range sortedKeys(v) {
			item, at := settable(v.MapIndex(key)), step(path, fmt.Sprint(key))
			w.element(at)
			w.walk(item, at, depth+1)
			own.SetMapIndex(key, item)
		}
		v.Set(own)
	case v.CanFloat(), v.CanInt(), v.CanUint() && t.PkgPath() == "":
		w.visit(leaf{path, v, true})
	case v.CanUint(), k == reflect.Bool, k == reflect.String: // a named unsigned type is a choice, such as a button
		w.visit(leaf{path: path, Value: v})
	}
}
