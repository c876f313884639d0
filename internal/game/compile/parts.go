package compile

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/afterblow/afterblow/ability"
)

// An action is checked by its parts, whoever wrote it: the impacts and the actions that it
// holds, however deep and whether exported or not, and the fields that have a `names` tag.

// partWalk is what the check of one game's actions remembers.
type partWalk struct {
	// holders tells, by type, whether a value can hold a part.
	holders map[reflect.Type]bool
	// entered are the pointers and maps of the present ability, which may form a loop.
	entered map[reference]bool
}

type reference struct {
	typ reflect.Type
	at  uintptr
}

var actionType, impactType = reflect.TypeFor[ability.Action](), reflect.TypeFor[ability.Impact]()

// holds keeps the walk out of meshes, rigs and whatever else an action refers to.
func holds(t reflect.Type, within map[reflect.Type]bool) bool {
	if t == impactType || t.Implements(actionType) || within[t] {
		return !within[t]
	}
	switch within[t] = true; t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Tag.Get("names") != "" || holds(f.Type, within) {
				return true
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return holds(t.Elem(), within)
	}
	return false
}

// part checks a value that an action holds. One that is zero is taken to be unused.
func (c *compiler) part(v reflect.Value) {
	t := v.Type()
	if _, known := c.holders[t]; !known {
		c.holders[t] = holds(t, map[reflect.Type]bool{})
	}
	switch {
	case !c.holders[t] || v.IsZero():
	case t == impactType:
		c.impact(v.Interface().(ability.Impact))
	case t.Implements(actionType):
		c.action(v.Interface().(ability.Action))
	default:
		c.parts(v)
	}
}

// parts checks all that a value holds.
func (c *compiler) parts(v reflect.Value) {
	if k := v.Kind(); k == reflect.Pointer || k == reflect.Map {
		at := reference{v.Type(), v.Pointer()}
		if v.IsNil() || c.entered[at] {
			return
		}
		c.entered[at] = true
	}
	switch v.Kind() {
	case reflect.Pointer:
		c.element(v.Elem())
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			c.element(v.Index(i))
		}
	case reflect.Map:
		for _, key := range sortedKeys(v) {
			c.element(v.MapIndex(key))
		}
	case reflect.Struct:
		for f, field := range settable(v).Fields() {
			// An unexported field can be read only through its address.
			if field = reflect.NewAt(f.Type, field.Addr().UnsafePointer()).Elem(); f.Tag.Get("names") != "" {
				c.names(f, field)
			} else {
				c.part(field)
			}
		}
	}
}

// element is part for what was put in a list or behind a pointer, and so is used even if it is zero.
func (c *compiler) element(v reflect.Value) {
	switch a, ok := v.Interface().(ability.Action); {
	case ok:
		c.action(a)
	case v.Kind() == reflect.Struct && v.Type() != impactType:
		c.parts(v)
	default:
		c.part(v)
	}
}

// names checks a field that is tagged with what it names.
func (c *compiler) names(f reflect.StructField, v reflect.Value) {
	tag := f.Tag.Get("names")
	what, optional := strings.CutSuffix(tag, ",optional")
	var all []string
	switch {
	case v.Kind() == reflect.String:
		all = append(all, v.String())
	case v.Kind() == reflect.Slice && f.Type.Elem().Kind() == reflect.String:
		for _, each := range v.Seq2() {
			all = append(all, each.String())
		}
	default:
		what = ""
	}
	tables := map[string]func(name string){
		"ability":    func(name string) { find(c, &c.Abilities, name) },
		"attribute":  func(name string) { find(c, &c.Attributes, name) },
		"effect":     func(name string) { find(c, &c.Effects, name) },
		"projectile": func(name string) { find(c, &c.Projectiles, name) },
		"prop":       func(name string) { find(c, &c.Props, name) },
		"slot":       func(name string) { find(c, &c.SlotButtons, name) },
	}
	if !c.require(tables[what] != nil, "the field %s has the tag names:%q, which is for strings that name an ability, attribute, effect, projectile, prop or slot", f.Name, tag) {
		return
	}
	for _, name := range all {
		if name != "" || !optional {
			tables[what](name)
		}
	}
}

func sortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return keys
}
