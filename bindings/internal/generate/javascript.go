package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

func (d *description) javascript() string {
	var t text
	t.line(banner+`
export const VERSION = %s;

/** @typedef {import("./memory.js").Memory} Memory */`, d.version)
	for _, e := range d.enums {
		var names []string
		t.line("\n/**\n * %s", e.doc)
		for _, v := range e.values {
			t.doc(" * - %s", v.doc)
			names = append(names, strconv.Quote(camel(v.name)))
		}
		t.line(" * @typedef {%s} %s\n */\n/** @type {%[2]s[]} */\nconst %ss = [%s];", strings.Join(names, " | "), e.name, camel(e.name), strings.Join(names, ", "))
	}
	for _, r := range d.structs {
		t.line("\n/**\n * %s\n * @typedef {object} %s", r.doc, r.name)
		for _, f := range r.fields {
			typ := cmp.Or(map[string]string{"Bool": "boolean", "Text": "string"}[f.typ], f.typ)
			if sizes[typ] > 0 {
				typ = "number"
			}
			if f.list || f.array > 0 {
				typ += "[]"
			}
			t.line("%s", strings.TrimRight(fmt.Sprintf(" * @property {%s} %s %s", typ, camel(f.name), f.doc), " "))
		}
		if t.line(" */"); r.name == "Input" {
			d.writer(&t, r)
			continue
		} else if r.name == "ThirdPerson" { // which only an Input has
			continue
		}
		export := ""
		if r.name == "Frame" {
			export = "export "
		}
		t.line("\n/** @type {(m: Memory, at: number) => %s} */\n%sconst read%[1]s = (m, at) => ({", r.name, export)
		for _, f := range r.fields {
			value := d.reader(f.typ, fmt.Sprint("at + ", f.offset))
			if f.list {
				item := "(m, at) => " + d.reader(f.typ, "at")
				if d.record(f.typ) != nil {
					item = "read" + f.typ
				}
				value = fmt.Sprintf("m.list(at + %d, %d, %s)", f.offset, d.size(f.typ), item)
			}
			t.line("  %s: %s,", camel(f.name), value)
		}
		t.line("});")
	}
	return t.String()
}

func (d *description) reader(typ, at string) string {
	switch {
	case d.enum(typ) != nil:
		return fmt.Sprintf("%ss[m.uint32(%s)]", camel(typ), at)
	case d.record(typ) != nil:
		return fmt.Sprintf("read%s(m, %s)", typ, at)
	}
	return fmt.Sprintf("m.%s(%s)", camel(typ), at)
}

// writer writes the function that fills an Input.
func (d *description) writer(t *text, r *record) {
	t.line("\nexport const INPUT_SIZE = %d;\n\n/** @type {(out: DataView, input: Partial<Input>) => void} */\nexport const writeInput = (out, input) => {", r.size)
	set := func(typ string, offset int, value string) {
		t.line("  out.set%s(%d, Number(%s ?? 0), true);", cmp.Or(map[string]string{"float32": "Float32"}[typ], "Uint32"), offset, value)
	}
	for _, f := range r.fields {
		name := "input." + camel(f.name)
		for i := range f.array {
			set(f.typ, f.offset+i*d.size(f.typ), fmt.Sprintf("%s?.[%d]", name, i))
		}
		if inner := d.record(f.typ); inner != nil {
			for _, part := range inner.fields {
				set(part.typ, f.offset+part.offset, name+"?."+camel(part.name))
			}
		} else if f.array == 0 {
			set(f.typ, f.offset, name)
		}
	}
	t.line("};")
}
