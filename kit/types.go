package kit

import (
	"maps"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/internal/base/spell"
)

// Nothing in this package lists a field or an action. The reader and the schema both
// follow the Go types, and declared.go has what reflection cannot see.

var (
	actionType   = reflect.TypeFor[ability.Action]()
	buttonType   = reflect.TypeFor[ability.Button]()
	durationType = reflect.TypeFor[time.Duration]()
	filterType   = reflect.TypeFor[ability.Filter]()
	rigType      = reflect.TypeFor[*anim.Rig]()
)

// choices are the constants of a type.
type choices struct {
	names map[string]uint64
	// flags is true if several can be combined.
	flags bool
}

// choicesOf returns the names that stand for a type's values, if it has any.
func (l *Loader) choicesOf(t reflect.Type) (c choices, ok bool) {
	if t == buttonType {
		c = choices{map[string]uint64{}, true}
		for name, b := range l.Buttons {
			c.names[name] = uint64(b)
		}
		return c, true
	}
	c, ok = constants[t]
	return c, ok
}

func (l *Loader) allActions() map[string]ability.Action {
	all := maps.Clone(builtIn)
	maps.Copy(all, l.Actions)
	maps.DeleteFunc(all, func(_ string, a ability.Action) bool { return a == nil })
	return all
}

type field struct {
	reflect.StructField
	key string
	// owner is the struct that declares it, which may be embedded.
	owner reflect.Type
}

var fieldCache sync.Map // of []field, by type

// fieldsOf returns those of a struct that a kit can give.
func fieldsOf(t reflect.Type) (all []field) {
	if known, ok := fieldCache.Load(t); ok {
		return known.([]field)
	}
	for f := range t.Fields() {
		switch {
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			for _, inner := range fieldsOf(f.Type) {
				inner.Index = append([]int{f.Index[0]}, inner.Index...)
				all = append(all, inner)
			}
		case f.IsExported() && writable(f.Type):
			all = append(all, field{f, spell.Snake(f.Name), t})
		}
	}
	fieldCache.Store(t, all)
	return all
}

// writable reports whether a file can hold a value of a type.
func writable(t reflect.Type) bool {
	switch k := t.Kind(); k {
	case reflect.Pointer:
		return t.Elem().Kind() == reflect.Struct
	case reflect.Slice, reflect.Array:
		return writable(t.Elem())
	case reflect.Map:
		return t.Key().Kind() == reflect.String && writable(t.Elem())
	case reflect.Interface, reflect.Func:
		return t == actionType || t == filterType
	default:
		return k >= reflect.Bool && k <= reflect.Uint64 || k == reflect.Float32 || k == reflect.Float64 || k == reflect.String || k == reflect.Struct
	}
}

// bare reports whether an action has no parameter that it must be given.
func bare(t reflect.Type) bool {
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Pointer || !writable(t)
}

var goName = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b[A-Z]\w+(?:\.[A-Z]\w+)*`)

// reword puts the Go names in a sentence as a kit spells them. It leaves what is quoted,
// and a plain word that opens a sentence unless that is the one named first.
func reword(text, first string) string {
	var b strings.Builder
	done := 0
	for _, at := range goName.FindAllStringIndex(text, -1) {
		name := text[at[0]:at[1]]
		word := name[strings.LastIndexByte(name, '.')+1:]
		if opens := strings.HasSuffix(text[:at[0]], ". ") || at[0] == 0 && first != ""; goNames()[word] && (!opens || name == first || !commonWords[name]) {
			b.WriteString(text[done:at[0]] + "`" + spell.Snake(name) + "`")
			done = at[1]
		}
	}
	return b.String() + text[done:]
}

var commonWords = map[string]bool{"With": true, "All": true, "For": true}

// goNames has those of the actions, and of every field.
var goNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for path := range comments {
		if parts := strings.Split(path, "."); len(parts) == 3 || builtIn[spell.Snake(parts[1])] != nil {
			names[parts[len(parts)-1]] = true
		}
	}
	return names
})
