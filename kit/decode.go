package kit

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/base/spell"
)

// decode writes a value over what is there, which is how an entry extends another: a
// mapping changes only what it names, and anything else is replaced whole. What is there
// may be shared, so a map or a pointer is copied first. name is the Go field's.
func (v value) decode(to reflect.Value, name string) {
	t := to.Type()
	named, isChoice := v.r.choicesOf(t)
	switch k := t.Kind(); {
	case v.exhausted():
		return
	case v.blank():
		v.fail("it has no value: give it one, or remove it")
	case v.null() && v.r.reading.extends == nil:
		v.fail("null takes away an inherited value, and this entry extends nothing: give it a value, or remove it")
	case v.null():
		to.SetZero()
	case isChoice:
		v.choose(to, named)
	case t == actionType:
		v.action(to)
	case t == rigType:
		rig, _ := oneOf(v, "rig", v.r.Rigs)
		to.Set(reflect.ValueOf(rig))
	case t == filterType:
		filter, _ := oneOf(v, "filter", v.r.Filters)
		to.Set(reflect.ValueOf(filter))
	case k == reflect.Pointer:
		own := reflect.New(t.Elem())
		if !to.IsNil() {
			own.Elem().Set(to.Elem())
		}
		v.decode(own.Elem(), name)
		to.Set(own)
	case k == reflect.Struct:
		v.structure(to)
	case k == reflect.Map:
		v.mapping(to, name)
	case k == reflect.Slice, k == reflect.Array:
		v.list(to, name)
	default:
		v.scalar(to)
		v.r.reading.note(v, name, to.Interface())
		return
	}
	v.r.reading.note(v, name, nil)
}

func (v value) scalar(to reflect.Value) {
	switch {
	case to.Type() == durationType:
		if d, ok := v.duration(); ok {
			to.SetInt(int64(d))
		}
	case to.Kind() == reflect.String:
		if text, ok := v.text("a name", maxName); ok {
			to.SetString(text)
		}
	case to.Kind() == reflect.Bool:
		if b, ok := v.boolean(); ok {
			to.SetBool(b)
		}
	case to.CanFloat():
		if n, ok := v.number(to.Type().Bits()); ok {
			to.SetFloat(n)
		}
	default:
		n, ok := v.number(64)
		switch whole := n == math.Trunc(n) && math.Abs(n) < 1<<53; {
		case !ok:
		case whole && to.CanInt() && !to.OverflowInt(int64(n)):
			to.SetInt(int64(n))
		case whole && to.CanUint() && n >= 0 && !to.OverflowUint(uint64(n)):
			to.SetUint(uint64(n))
		default:
			v.mustBe("a whole number that is not too large")
		}
	}
}

func oneOf[T any](v value, what string, known map[string]T) (found T, ok bool) {
	name, ok := v.text("the name of a "+what, maxName)
	if ok {
		if found, ok = known[name]; !ok {
			v.unknown(what, name, slices.Sorted(maps.Keys(known)))
		}
	}
	return found, ok
}

func (v value) choose(to reflect.Value, c choices) {
	items, bits := []value{v}, uint64(0)
	if c.flags {
		items = v.items()
	}
	what := strings.TrimSuffix(strings.ReplaceAll(spell.Snake(to.Type().Name()), "_", " "), "s")
	for _, item := range items {
		n, _ := oneOf(item, what, c.names)
		bits |= n
	}
	to.Set(reflect.ValueOf(bits).Convert(to.Type()))
}

func (v value) structure(to reflect.Value) {
	pairs, _ := v.pairs()
	setFields(to, pairs, fieldsOf(to.Type()))
}

// setFields also knows of some keys that are not fields.
func setFields(to reflect.Value, pairs []pair, fields []field, others ...string) {
	for _, p := range pairs {
		if i := slices.IndexFunc(fields, func(f field) bool { return f.key == p.key }); i >= 0 {
			field, mistakes := to.FieldByIndex(fields[i].Index), p.r.failures
			if p.decode(field, fields[i].Name); p.r.failures == mistakes {
				p.keepZero(field, fields[i])
			}
		} else if !slices.Contains(others, p.key) {
			known := slices.Clone(others)
			for _, f := range fields {
				known = append(known, f.key)
			}
			p.unknown("field", p.key, known)
		}
	}
}

func (v value) mapping(to reflect.Value, name string) {
	t := to.Type()
	own := reflect.MakeMap(t)
	for key, old := range to.Seq2() {
		own.SetMapIndex(key, old)
	}
	pairs, _ := v.pairs()
	for _, p := range pairs {
		key, item := reflect.ValueOf(p.key).Convert(t.Key()), reflect.New(t.Elem()).Elem()
		if old := own.MapIndex(key); old.IsValid() {
			item.Set(old)
		}
		if p.decode(item, name); p.null() {
			item = reflect.Value{} // which deletes it
		}
		own.SetMapIndex(key, item)
		v.r.reading.note(p.value, name, p.key)
	}
	to.Set(own)
}

func (v value) list(to reflect.Value, name string) {
	items := v.items()
	if to.SetZero(); to.Kind() == reflect.Slice {
		to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	} else if len(items) > to.Len() {
		v.fail("it may have at most %d items", to.Len())
		return
	}
	for i, item := range items {
		if item.null() {
			item.mustBe("an item")
		} else {
			item.decode(to.Index(i), name)
		}
	}
}

// action reads a list of them, a bare name, or a name with its parameters.
func (v value) action(to reflect.Value) {
	if v.node.Kind == yaml.SequenceNode {
		var all ability.All
		v.list(reflect.ValueOf(&all).Elem(), "")
		to.Set(reflect.ValueOf(all))
		return
	}
	given := pair{v.node.Value, v}
	if v.node.Kind == yaml.ScalarNode {
		if _, ok := v.text("an action", maxName); !ok {
			return
		}
	} else if pairs, _ := v.pairs(); len(pairs) == 1 {
		given = pairs[0]
	} else {
		v.fail("an action is one name with its values; for several, write a list, with a `-` before each")
		return
	}
	usual, ok := v.r.actions[given.key]
	if !ok {
		given.unknown("action", given.key, slices.Sorted(maps.Keys(v.r.actions)))
		return
	}
	t := reflect.TypeOf(usual)
	action := reflect.New(t).Elem()
	if action.Set(reflect.ValueOf(usual)); writable(t) && !to.IsNil() && to.Elem().Type() == t && v.r.namesOf(t) == 1 {
		action.Set(to.Elem())
	}
	switch none := v.node.Kind == yaml.ScalarNode || given.null() || given.node.Kind == yaml.MappingNode && len(given.node.Content) == 0; {
	case none && bare(t) && (!given.blank() || !writable(t)):
	case v.node.Kind == yaml.ScalarNode:
		v.fail("it needs a value: write `%s: ...`", given.key)
	case !writable(t):
		given.fail("this action takes no value")
	default:
		given.decode(action, t.Name())
	}
	to.Set(action)
}

// namesOf counts the actions of a type. Two of one type differ in their defaults, so
// neither may inherit from the other.
func (r *reader) namesOf(t reflect.Type) (n int) {
	for _, a := range r.actions {
		if reflect.TypeOf(a) == t {
			n++
		}
	}
	return n
}
