package kit

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

type schema = jsonschema.Schema

// Schema returns a JSON Schema of the kits that the loader reads, for editors. It has the
// names of the game's buttons, rigs, filters and actions, and the comments of the Go types. It cannot
// tell whether one entry's name for another is right, which Load does.
func (l Loader) Schema() []byte {
	w := schemaWriter{&l, map[string]*schema{}}
	root := object("An Afterblow kit.")
	root.Schema, root.Definitions, root.Required = "http://json-schema.org/draft-07/schema#", w.definitions, []string{"version"}
	property(root, "$schema", &schema{Type: "string"})
	property(root, "version", &schema{Enum: []any{1, version, "1", strconv.Itoa(version)}, Description: "The version of the format."})
	property(root, "include", described(oneOrMany(&schema{Type: "string"}), "Other files of the kit, by their paths from this one."))
	for _, s := range sections {
		entry := object(comment(s.entryType(), ""))
		property(entry, "extends", described(w.of(reflect.TypeFor[string]()), "Another "+s.what+", whose values this one starts from."))
		property(entry, "template", described(w.of(reflect.TypeFor[bool]()), "It is only there to be extended, and is not in the game."))
		w.fields(entry, s.fields())
		entry.If, entry.Else = &schema{Required: []string{"extends"}}, w.filled()
		property(root, s.key, &schema{Types: []string{"object", "null"}, AdditionalProperties: entry, Description: entry.Description})
	}
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // it holds only strings and numbers
	}
	return append(text, '\n')
}

type schemaWriter struct {
	*Loader
	definitions map[string]*schema
}

func object(description string) *schema {
	return &schema{Type: "object", Description: description, Properties: map[string]*schema{}, AdditionalProperties: &schema{Not: &schema{}}}
}

func property(of *schema, key string, s *schema) {
	of.Properties[key], of.PropertyOrder = s, append(of.PropertyOrder, key)
}

func described(s *schema, description string) *schema {
	s.Description = description
	return s
}

func oneOrMany(item *schema) *schema {
	return &schema{AnyOf: []*schema{item, {Type: "array", Items: item.CloneSchemas()}}}
}

// orNull allows the value that takes away an inherited one.
func orNull(s *schema) *schema { return &schema{AnyOf: []*schema{s, {Type: "null"}}} }

func enum[T any](named map[string]T) *schema {
	s := new(schema)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		s.Enum = append(s.Enum, name)
	}
	if len(named) == 0 {
		s.Not = &schema{}
	}
	return s
}

// comment returns that of a type, or of one of its fields.
func comment(t reflect.Type, field string) string {
	text := comments[strings.TrimSuffix(t.String()+"."+field, ".")]
	first, _, _ := strings.Cut(text, " ")
	return reword(text, first)
}

func (w schemaWriter) fields(of *schema, fields []field) {
	for _, f := range fields {
		s := described(orNull(w.nonZero(w.of(f.Type), f)), f.Tag.Get("doc"))
		if s.Description == "" {
			s.Description = comment(f.owner, f.Name)
		}
		if s.Description == "" {
			s.Description = comment(f.Type, "")
		}
		property(of, f.key, s)
	}
}

// define makes a definition once. It may refer to itself.
func (w schemaWriter) define(name string, make func() *schema) *schema {
	if _, ok := w.definitions[name]; !ok {
		w.definitions[name] = nil
		w.definitions[name] = make()
	}
	return &schema{Ref: "#/definitions/" + name}
}

// filled allows no null, and so no blank, at any depth.
func (w schemaWriter) filled() *schema {
	return w.define("filled", func() *schema {
		return &schema{Types: []string{"object", "array", "string", "number", "boolean"}, AdditionalProperties: w.filled(), Items: w.filled()}
	})
}

// orText also allows the text that the reader takes for a type.
func orText(typ, pattern string) *schema {
	return &schema{Types: []string{typ, "string"}, Pattern: pattern}
}

func (w schemaWriter) of(t reflect.Type) *schema {
	named, isChoice := w.choicesOf(t)
	switch k := t.Kind(); {
	case isChoice && named.flags:
		return oneOrMany(enum(named.names))
	case isChoice:
		return enum(named.names)
	case t == rigType:
		return enum(w.Rigs)
	case t == filterType:
		return enum(w.Filters)
	case t == actionType:
		return w.define("action", w.action)
	case t == durationType:
		return w.define("time", func() *schema {
			return &schema{AnyOf: []*schema{
				{Type: "string", Pattern: `^(endless|0|([0-9]*\.?[0-9]+ ?(h|m|s|ms|us|µs|ns) ?)+)$`, Examples: []any{"250ms", "1.5s"}}, {Const: new(any(0))},
			}}
		})
	case k == reflect.Pointer:
		return w.of(t.Elem())
	case k == reflect.Struct:
		return w.structure(t)
	case k == reflect.Map:
		return &schema{Type: "object", AdditionalProperties: orNull(w.of(t.Elem()))}
	case k == reflect.Slice, k == reflect.Array:
		return oneOrMany(w.of(t.Elem()))
	case k == reflect.String:
		return &schema{Types: []string{"string", "number", "boolean"}}
	case k == reflect.Bool:
		return orText("boolean", `^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy]([Ee][Ss])?|[Nn][Oo]?|[Oo]([Nn]|[Ff][Ff]))$`)
	case k == reflect.Float32, k == reflect.Float64:
		return orText("number", `^ *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)? *$`)
	}
	return orText("integer", `^ *[-+]?[0-9]+(\.0*)?([eE]\+?[0-9]+)? *$`)
}

func (w schemaWriter) structure(t reflect.Type) *schema {
	make := func() *schema {
		s := object(comment(t, ""))
		w.fields(s, fieldsOf(t))
		return s
	}
	if t.Name() == "" {
		return make()
	}
	return w.define(strings.Join(word.FindAllString(t.String(), -1), "."), make)
}

func (w schemaWriter) action() *schema {
	one, alone := object("One action, with its values."), map[string]bool{}
	one.MinProperties, one.MaxProperties = new(1), new(1)
	actions := w.allActions()
	for _, name := range slices.Sorted(maps.Keys(actions)) {
		t := reflect.TypeOf(actions[name])
		if writable(t) {
			property(one, name, described(&schema{AllOf: []*schema{w.of(t)}}, comment(t, "")))
		}
		if bare(t) {
			alone[name] = true
		}
	}
	return &schema{AnyOf: []*schema{one, enum(alone), {Type: "array", Items: w.of(actionType), Description: "Several actions, in order."}}}
}
