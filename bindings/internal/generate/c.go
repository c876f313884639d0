package main

import (
	"cmp"
	"strings"
)

func cType(typ string) string {
	return cmp.Or(map[string]string{"uint32": "uint32_t", "int32": "int32_t", "float32": "float", "float64": "double", "Bool": "uint32_t"}[typ], "Afterblow"+typ)
}

func (d *description) c() string {
	var t text
	t.line(banner+`#ifndef AFTERBLOW_LAYOUT_H
#define AFTERBLOW_LAYOUT_H

#include <stdint.h>

#define AFTERBLOW_LAYOUT_VERSION %s

typedef struct AfterblowFrame AfterblowFrame;

// UTF-8 within a frame. A zero byte follows it.
typedef struct { uint32_t offset, length; } AfterblowText;

static inline const char *afterblow_text(const AfterblowFrame *frame, AfterblowText text) {
	return text.length ? (const char *)frame + text.offset : "";
}

// Declares a type of list within a frame, and the function that finds its first item.
#define AFTERBLOW_LIST(List, Item, function) \
	typedef struct { uint32_t offset, count; } List; \
	static inline const Item *function(const AfterblowFrame *frame, List list) { \
		return (const Item *)(const void *)((const char *)frame + list.offset); \
	}`, d.version)
	for _, e := range d.enums {
		t.line("\n// %s\ntypedef uint32_t Afterblow%s;\nenum {", e.doc, e.name)
		for _, v := range e.values {
			t.doc("\t// %s", v.doc)
			t.line("\tAFTERBLOW_%s,", strings.ToUpper(snake(strings.TrimSuffix(e.name, "Kind")+v.name)))
		}
		t.line("};")
	}
	listed := map[string]string{}
	for _, r := range d.structs {
		for _, f := range r.fields {
			if f.list && listed[f.typ] == "" {
				listed[f.typ] = "Afterblow" + strings.ToUpper(f.typ[:1]) + f.typ[1:] + "List"
				t.line("\nAFTERBLOW_LIST(%s, %s, afterblow_%s_list)", listed[f.typ], cType(f.typ), snake(f.typ))
			}
		}
		opening, closing := "typedef struct {", "} Afterblow"+r.name+";"
		if r.name == "Frame" {
			opening, closing = "struct AfterblowFrame {", "};"
		}
		t.line("\n// %s\n%s", r.doc, opening)
		for _, f := range r.fields {
			// C and C++ have taken this one.
			name := strings.Replace(snake(f.name), "static", "static_mesh", 1)
			switch t.doc("\t// %s", f.doc); {
			case f.list:
				t.line("\t%s %s;", listed[f.typ], name)
			case f.array > 0:
				t.line("\t%s %s[%d];", cType(f.typ), name, f.array)
			default:
				t.line("\t%s %s;", cType(f.typ), name)
			}
		}
		t.line("%s\ntypedef char afterblow_%s_size[sizeof(Afterblow%s) == %d ? 1 : -1];", closing, snake(r.name), r.name, r.size)
	}
	t.line("\n#endif")
	return t.String()
}
