package compile

import (
	"crypto/sha256"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/afterblow/afterblow"
)

func (c *compiler) hash() {
	g := *c.game
	g.TickRate, g.SendEvery = c.TickRate, c.SendEvery
	// A server may have systems and components that its clients are built without.
	g.Systems, g.SystemsOff, g.Components = nil, nil, slices.DeleteFunc(slices.Clone(g.Components), serverOnly)
	g.Sight, g.KillCam = afterblow.Sight{}, 0
	h := sha256.New()
	if g.Tunable {
		g.Attributes, g.Abilities, g.Effects, g.Projectiles, g.Kinds = nil, nil, nil, nil, nil
		fmt.Fprintln(h, c.shape)
	}
	describe(h, reflect.ValueOf(g), 0)
	for name, predicted := range c.schedule.All() {
		if predicted {
			fmt.Fprintln(h, name)
		}
	}
	for _, column := range c.Schema.Columns {
		fmt.Fprintln(h, column.Name, column.Kind, column.Step, column.Coarse, column.Visibility)
	}
	h.Sum(c.Hash[:0])
}

// describe writes the exported data in v, the same on every machine. Rigs and
// meshes stand for themselves by their own hashes.
func describe(w io.Writer, v reflect.Value, depth int) {
	k := v.Kind()
	if depth > 16 || (k == reflect.Pointer || k == reflect.Interface) && v.IsNil() {
		return
	}
	switch value := v.Interface().(type) {
	case interface{ Hash() [32]byte }:
		fmt.Fprintln(w, value.Hash())
		return
	case reflect.Type:
		describeType(w, value)
		return
	}
	switch k {
	case reflect.Pointer, reflect.Interface:
		fmt.Fprint(w, v.Elem().Type().Name())
		describe(w, v.Elem(), depth+1)
	case reflect.Struct:
		for f, field := range v.Fields() {
			// Leaving out zero fields keeps the hash when a release adds one.
			if f.IsExported() && !field.IsZero() {
				fmt.Fprint(w, f.Name)
				describe(w, field, depth+1)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			describe(w, v.Index(i), depth+1)
		}
	case reflect.Map:
		for _, key := range sortedKeys(v) {
			describe(w, key, depth+1)
			describe(w, v.MapIndex(key), depth+1)
		}
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr:
	default:
		fmt.Fprintf(w, "%#v", v)
	}
	fmt.Fprintln(w)
}

// describeType writes a type's shape, but not its package, which differs
// between a game's programs when it is declared in main.
func describeType(w io.Writer, t reflect.Type) {
	fmt.Fprint(w, t.Kind())
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			fmt.Fprint(w, f.Name, f.Tag)
			describeType(w, f.Type)
		}
	case reflect.Slice, reflect.Array:
		describeType(w, t.Elem())
	}
}
