package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// description is package layout, with each struct after those that it holds.
type description struct {
	version string
	enums   []*enum
	structs []*record
}

type enum struct {
	name, doc string
	values    []field
}

type record struct {
	name, doc string
	fields    []field
	size      int
}

type field struct {
	name, doc string
	// typ is an element's, for a list or an array.
	typ           string
	list          bool
	array, offset int
}

var sizes = map[string]int{"uint32": 4, "int32": 4, "float32": 4, "float64": 8, "Bool": 4, "Text": 8}

func (d *description) enum(name string) *enum {
	if i := slices.IndexFunc(d.enums, func(e *enum) bool { return e.name == name }); i >= 0 {
		return d.enums[i]
	}
	return nil
}

func (d *description) record(name string) *record {
	if i := slices.IndexFunc(d.structs, func(r *record) bool { return r.name == name }); i >= 0 {
		return d.structs[i]
	}
	return nil
}

func (d *description) size(typ string) int {
	if r := d.record(typ); r != nil {
		return r.size
	}
	return cmp.Or(sizes[typ], 4)
}

func words(doc *ast.CommentGroup) string { return strings.Join(strings.Fields(doc.Text()), " ") }

func describe(source string) (*description, error) {
	file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	d, structs := new(description), map[string]*ast.GenDecl{}
	for _, decl := range file.Decls {
		for _, spec := range decl.(*ast.GenDecl).Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				if name := spec.Names[0].Name; name == "Version" {
					d.version = types.ExprString(spec.Values[0])
				} else {
					e := d.enums[len(d.enums)-1]
					e.values = append(e.values, field{name: strings.TrimPrefix(name, e.name), doc: strings.TrimPrefix(words(spec.Doc), e.name)})
				}
			case *ast.TypeSpec:
				if _, is := spec.Type.(*ast.StructType); is {
					structs[spec.Name.Name] = decl.(*ast.GenDecl)
				} else if spec.Name.Name != "Bool" {
					d.enums = append(d.enums, &enum{name: spec.Name.Name, doc: words(decl.(*ast.GenDecl).Doc)})
				}
			}
		}
	}
	return d, errors.Join(d.add("Input", structs), d.add("Frame", structs))
}

// add describes a struct, unless that has been done.
func (d *description) add(name string, structs map[string]*ast.GenDecl) error {
	decl := structs[name]
	if decl == nil || name == "Text" || d.record(name) != nil {
		return nil
	}
	r := &record{name: name, doc: words(decl.Doc)}
	for _, group := range decl.Specs[0].(*ast.TypeSpec).Type.(*ast.StructType).Fields.List {
		f := field{doc: words(group.Doc), typ: types.ExprString(group.Type)}
		switch typ := group.Type.(type) {
		case *ast.IndexExpr:
			f.list, f.typ = true, types.ExprString(typ.Index)
		case *ast.ArrayType:
			f.typ = types.ExprString(typ.Elt)
			f.array, _ = strconv.Atoi(types.ExprString(typ.Len))
		}
		if err := d.add(f.typ, structs); err != nil {
			return err
		}
		for _, name := range group.Names {
			if f.name, f.offset = name.Name, r.size; f.typ == "float64" && f.offset%8 != 0 {
				return fmt.Errorf("%s.%s is not at a multiple of eight", r.name, f.name)
			}
			if r.fields, f.doc = append(r.fields, f), ""; f.list {
				r.size += 8
			} else {
				r.size += d.size(f.typ) * max(f.array, 1)
			}
		}
	}
	d.structs = append(d.structs, r)
	return nil
}

var boundary = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func snake(name string) string { return strings.ToLower(boundary.ReplaceAllString(name, "${1}_$2")) }

func camel(name string) string {
	if name == strings.ToUpper(name) {
		return strings.ToLower(name)
	}
	return strings.ToLower(name[:1]) + name[1:]
}

// text is a file being written.
type text struct{ strings.Builder }

func (t *text) line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// doc writes a comment, unless it is empty.
func (t *text) doc(format, comment string) {
	if comment != "" {
		t.line(format, comment)
	}
}
