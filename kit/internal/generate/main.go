// Command generate writes kit/declared.go from the source of the types that a kit
// declares: the built-in actions, the constants, and the comments. Run it with
//
//	go generate ./kit
package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"log"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/afterblow/afterblow/internal/base/spell"
)

const module = "github.com/afterblow/afterblow"

// folders hold every type that a kit can spell out.
var folders = []string{".", "ability", "components", "ecs", "geom"}

// roots are the entries of a kit's sections. The actions are found by their method.
var roots = []string{"ability.Slot", "ability.Attribute", "ability.Effect", "ability.Projectile", "ability.Def", "afterblow.Kind"}

func main() {
	text, err := generate("..")
	if err == nil {
		err = os.WriteFile("declared.go", text, 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// declarations are by qualified name, such as "ability.Def".
type declarations struct {
	types     map[string]*ast.TypeSpec
	constants map[string][]string
	flags     map[string]bool
	actions   []string
	// comments has each type that a kit can reach, and its fields.
	comments map[string]string
}

func generate(root string) ([]byte, error) {
	d := declarations{types: map[string]*ast.TypeSpec{}, constants: map[string][]string{}, flags: map[string]bool{}, comments: map[string]string{}}
	for _, folder := range folders {
		names, err := filepath.Glob(filepath.Join(root, folder, "*.go"))
		if err != nil {
			return nil, err
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
			if err != nil {
				return nil, err
			}
			d.read(file)
		}
	}
	d.actions = slices.DeleteFunc(d.actions, func(name string) bool {
		_, code := d.types[name].Type.(*ast.FuncType)
		return code || name == "ability.All" // which a kit writes as a list
	})
	slices.Sort(d.actions)
	for _, name := range slices.Concat(roots, d.actions) {
		d.reach(name)
	}
	return format.Source(d.write())
}

func (d *declarations) read(file *ast.File) {
	prefix := file.Name.Name + "."
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil && decl.Name.Name == "Do" && prefix == "ability." {
				if receiver, ok := decl.Recv.List[0].Type.(*ast.Ident); ok && receiver.IsExported() {
					d.actions = append(d.actions, prefix+receiver.Name)
				}
			}
		case *ast.GenDecl:
			d.readSpecs(prefix, decl)
		}
	}
}

func (d *declarations) readSpecs(prefix string, decl *ast.GenDecl) {
	var typed *ast.Ident // of the last constant that gave a value
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if d.types[prefix+spec.Name.Name] = spec; spec.Doc == nil {
				spec.Doc = decl.Doc
			}
		case *ast.ValueSpec:
			if len(spec.Values) > 0 {
				typed, _ = spec.Type.(*ast.Ident)
			}
			if decl.Tok != token.CONST || typed == nil || !spec.Names[0].IsExported() {
				continue
			}
			name := prefix + typed.Name
			d.constants[name] = append(d.constants[name], spec.Names[0].Name)
			for _, v := range spec.Values {
				if shift, ok := v.(*ast.BinaryExpr); ok && shift.Op == token.SHL {
					d.flags[name] = true
				}
			}
		}
	}
}

// reach takes the comments of a type, and of those in it.
func (d *declarations) reach(name string) {
	spec := d.types[name]
	if _, seen := d.comments[name]; seen || spec == nil || !spec.Name.IsExported() {
		return
	}
	d.comments[name] = sentence(spec.Doc)
	own, _, _ := strings.Cut(name, ".")
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncType, *ast.InterfaceType:
			return false
		case *ast.StructType:
			d.fields(name, n.Fields.List)
		case *ast.Field:
			ast.Inspect(n.Type, visit)
			return false
		case *ast.SelectorExpr:
			d.reach(fmt.Sprint(n.X, ".", n.Sel))
			return false
		case *ast.Ident:
			d.reach(own + "." + n.Name)
		}
		return true
	}
	ast.Inspect(spec.Type, visit)
}

// fields gives a field with no comment of its own the last one above that names it.
func (d *declarations) fields(owner string, list []*ast.Field) {
	above := ""
	for _, f := range list {
		text := strings.TrimSpace(sentence(f.Doc) + " " + sentence(f.Comment))
		for _, name := range f.Names {
			if key := owner + "." + name.Name; name.IsExported() {
				if d.comments[key] = text; text == "" && strings.Contains(above, name.Name) {
					d.comments[key] = above
				}
			}
		}
		if f.Doc != nil {
			above = text
		}
	}
}

func sentence(c *ast.CommentGroup) string { return strings.Join(strings.Fields(c.Text()), " ") }

func (d *declarations) write() []byte {
	var b bytes.Buffer
	imports := map[string]bool{"ability": true}
	b.WriteString("var builtIn = map[string]ability.Action{\n")
	for _, name := range d.actions {
		fmt.Fprintf(&b, "%q: *new(%s),\n", spell.Snake(d.types[name].Name.Name), name)
	}
	b.WriteString("}\n\nvar constants = map[reflect.Type]choices{\n")
	reached := slices.Sorted(maps.Keys(d.comments))
	for _, name := range reached {
		if d.constants[name] == nil {
			continue
		}
		own, short, _ := strings.Cut(name, ".")
		imports[own] = true
		fmt.Fprintf(&b, "reflect.TypeFor[%s](): {flags: %v, names: map[string]uint64{\n", name, d.flags[name])
		for _, c := range d.constants[name] {
			fmt.Fprintf(&b, "%q: uint64(%s.%s),\n", spell.Snake(strings.TrimPrefix(c, short)), own, c)
		}
		b.WriteString("}},\n")
	}
	b.WriteString("}\n\nvar comments = map[string]string{\n")
	for _, name := range reached {
		// A blank line each, so that a long name does not realign the rest.
		fmt.Fprintf(&b, "%q: %q,\n\n", name, d.comments[name])
	}
	head := "// Code generated by go generate; DO NOT EDIT.\n\npackage kit\n\nimport (\n\"reflect\"\n\n"
	for _, own := range slices.Sorted(maps.Keys(imports)) {
		head += fmt.Sprintf("%q\n", path.Join(module, strings.TrimPrefix(own, "afterblow")))
	}
	return []byte(head + ")\n\n" + b.String() + "}\n")
}
