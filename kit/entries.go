package kit

import (
	"reflect"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
)

// section is a list in a Game, of things that have a Name.
type section struct {
	key, field string
	// what is what the compiler calls one.
	what string
}

var sections = []section{
	{"slots", "Slots", "slot"}, {"attributes", "Attributes", "attribute"}, {"effects", "Effects", "effect"},
	{"projectiles", "Projectiles", "projectile"}, {"abilities", "Abilities", "ability"}, {"kinds", "Kinds", "kind"},
}

func (s section) entryType() reflect.Type {
	f, _ := reflect.TypeFor[afterblow.Game]().FieldByName(s.field)
	return f.Type.Elem()
}

// fields leaves out the Name, which is the entry's key.
func (s section) fields() []field {
	return slices.DeleteFunc(slices.Clone(fieldsOf(s.entryType())), func(f field) bool { return f.Name == "Name" })
}

// entry is one named thing in a section.
type entry struct {
	value
	fields   []value
	extends  *value
	template bool

	// notes are what it was given, inherited values first.
	notes []note
	// misread is true if any of that could not be read.
	misread bool
}

// note is a value that went into a Go field.
type note struct {
	value
	field string
	read  any
}

// is reports whether a value that a mistake quotes is this one. Numbers need not be of one type.
func (n note) is(quoted any) bool {
	plain := func(v any) any {
		if d, ok := v.(time.Duration); ok {
			return float32(d.Seconds())
		} else if r := reflect.ValueOf(v); r.CanFloat() || r.CanInt() || r.CanUint() {
			return r.Convert(reflect.TypeFor[float32]()).Interface()
		}
		return v
	}
	return n.read != nil && n.read != "" && plain(n.read) == plain(quoted)
}

func (e *entry) note(v value, field string, read any) {
	if s := reflect.ValueOf(read); s.Kind() == reflect.String {
		read = s.String()
	}
	e.notes = append(e.notes, note{v, field, read})
}

func (r *reader) section(list value) {
	pairs, ok := list.pairs()
	r.incomplete = r.incomplete || !ok
	for _, p := range pairs {
		if first := r.named[[2]string{list.Key, p.Key}]; first != nil {
			p.Fail("it is declared twice; the first is in %q, on line %d", first.File, first.Line)
			continue
		}
		e := &entry{value: p}
		r.reading = e
		e.fields, _ = p.pairs()
		for _, f := range e.fields {
			switch f.Key {
			case "extends":
				e.extends = &f
			case "template":
				e.template, _ = f.Bool()
			}
		}
		r.entries[list.Key], r.named[[2]string{list.Key, p.Key}], r.reading = append(r.entries[list.Key], e), e, nil
	}
}

// declare adds every entry but the templates to a game. Those are read for their mistakes.
func (r *reader) declare(g *afterblow.Game) {
	for _, s := range sections {
		list, fields := reflect.ValueOf(g).Elem().FieldByName(s.field), s.fields()
		list.Set(list.Slice3(0, list.Len(), list.Len()))
		for _, e := range r.entries[s.key] {
			if r.reading = e; e.Exhausted() {
				break
			}
			declared := reflect.New(s.entryType()).Elem()
			for _, from := range slices.Backward(r.lineage(s, e)) {
				setFields(declared, from.fields, fields, "extends", "template")
			}
			if declared.FieldByName("Name").SetString(e.Key); !e.template {
				list.Set(reflect.Append(list, declared))
			}
		}
	}
	r.reading = nil
}

// lineage returns an entry, then what it extends, and so on.
func (r *reader) lineage(s section, e *entry) []*entry {
	line := []*entry{e}
	for e.extends != nil {
		name, ok := e.extends.Text("the name of another "+s.what, maxName)
		parent := r.named[[2]string{s.key, name}]
		switch {
		case !ok:
		case parent == nil:
			var known []string
			for i := 0; i < len(r.entries[s.key]) && len(r.mistakes) < maxMistakes; i++ {
				known = append(known, r.entries[s.key][i].Key)
			}
			e.extends.unknown(s.what, name, known)
		case slices.Contains(line, parent):
			e.extends.Fail("it extends %q, which leads back to it", name)
		case len(line) == maxDepth:
			line[0].extends.Fail("it extends a chain of more than %d", maxDepth)
		default:
			e, line = parent, append(line, parent)
			continue
		}
		break
	}
	return line
}
