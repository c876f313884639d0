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
	case v.Exhausted():
		return
	case v.Blank():
		v.Fail("it has no value: give it one, or remove it")
	case v.Null() && v.r.reading.extends == nil:
		v.Fail("null takes away an inherited value, and this entry extends nothing: give it a value, or remove it")
	case v.Null():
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
		if text, ok := v.Text("a name", maxName); ok {
			to.SetString(text)
		}
	case to.Kind() == reflect.Bool:
		if b, ok := v.Bool(); ok {
			to.SetBool(b)
		}
	case to.CanFloat():
		if n, ok := v.Number(to.Type().Bits()); ok {
			to.SetFloat(n)
		}
	default:
		n, ok := v.Number(64)
		switch whole := n == math.Trunc(n) && math.Abs(n) < 1<<53; {
		case !ok:
		case whole && to.CanInt() && !to.OverflowInt(int64(n)):
			to.SetInt(int64(n))
		case whole && to.CanUint() && n >= 0 && !to.OverflowUint(uint64(n)):
			to.SetUint(uint64(n))
		default:
			v.MustBe("a whole number that is not too large")
		}
	}
}

func oneOf[T any](v value, what string, known map[string]T) (found T, ok bool) {
	name, ok := v.Text("the name of a "+what, maxName)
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
func setFields(to reflect.Value, pairs []value, fields []field, others ...string) {
	for _, p := range pairs {
		if i := slices.IndexFunc(fields, func(f field) bool { return f.key == p.Key }); i >= 0 {
			field, mistakes := to.FieldByIndex(fields[i].Index), p.r.failures
			if p.decode(field, fields[i].Name); p.r.failures == mistakes {
				p.keepZero(field, fields[i])
			}
		} else if !slices.Contains(others, p.Key) {
			known := slices.Clone(others)
			for _, f := range fields {
				known = append(known, f.key)
			}
			p.unknown("field", p.Key, known)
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
		key, item := reflect.ValueOf(p.Key).Convert(t.Key()), reflect.New(t.Elem()).Elem()
		if old := own.MapIndex(key); old.IsValid() {
			item.Set(old)
		}
		if p.decode(item, name); p.Null() {
			item = reflect.Value{} // which deletes it
		}
		own.SetMapIndex(key, item)
		v.r.reading.note(p, name, p.Key)
	}
	to.Set(own)
}

func (v value) list(to reflect.Value, name string) {
	items := v.items()
	if to.SetZero(); to.Kind() == reflect.Slice {
		to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	} else if len(items) > to.Len() {
		v.Fail("it may have at most %d items", to.Len())
		return
	}
	for i, item := range items {
		if item.Null() {
			item.MustBe("an item")
		} else {
			item.decode(to.Index(i), name)
		}
	}
}

// action reads a list of them, a bare name, or a name with its parameters.
func (v value) action(to reflect.Value) {
	if v.Node.Kind == yaml.SequenceNode {
		var all ability.All
		v.list(reflect.ValueOf(&all).Elem(), "")
		to.Set(reflect.ValueOf(all))
		return
	}
	given := v
	given.Key = v.Node.Value
	if v.Node.Kind == yaml.ScalarNode {
		if _, ok := v.Text("an action", maxName); !ok {
			return
		}
	} else if pairs, _ := v.pairs(); len(pairs) == 1 {
		given = pairs[0]
	} else {
		v.Fail("an action is one name with its values; for several, write a list, with a `-` before each")
		return
	}
	usual, ok := v.r.actions[given.Key]
	if !ok {
		given.unknown("action", given.Key, slices.Sorted(maps.Keys(v.r.actions)))
		return
	}
	t := reflect.TypeOf(usual)
	action := reflect.New(t).Elem()
	if action.Set(reflect.ValueOf(usual)); writable(t) && !to.IsNil() && to.Elem().Type() == t && v.r.namesOf(t) == 1 {
		action.Set(to.Elem())
	}
	switch none := v.Node.Kind == yaml.ScalarNode || given.Null() || given.Node.Kind == yaml.MappingNode && len(given.Node.Content) == 0; {
	case none && bare(t) && (!given.Blank() || !writable(t)):
	case v.Node.Kind == yaml.ScalarNode:
		v.Fail("it needs a value: write `%s: ...`", given.Key)
	case !writable(t):
		given.Fail("this action takes no value")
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
