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
	g.Sight, g.KillCam, g.DetailDistance = afterblow.Sight{}, 0, 0
	h := sha256.New()
	if g.Tunable {
		g.Attributes, g.Abilities, g.Effects, g.Projectiles, g.Kinds = nil, nil, nil, nil, nil
		fmt.Fprintln(h, c.shape)
	}
	all := newWalker(func(l leaf) {
		// Leaving out zero fields keeps the hash when a release adds one.
		if !l.IsZero() {
			fmt.Fprintf(h, "%q %#v\n", l.path, l.Value)
		}
	})
	all.element = func(path []byte) { fmt.Fprintf(h, "%q\n", path) }
	all.walk(reflect.ValueOf(&g).Elem(), nil, 0)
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
