package store

import (
	"reflect"
	"unsafe"
)

// A built-in component may have slices, whose lengths a game's declaration fixes. Their
// elements follow the component in its box, so each lies at a fixed offset like any field.

// hidden is the PkgPath of the fields of a box that hold no data.
const hidden = "afterblow/store"

// Sized returns the type of a component's box, which stands for the component in New. It begins
// as the component does, and then has an array of the same name and tag for each slice.
func Sized(component reflect.Type, length func(reflect.StructField) int) reflect.Type {
	var fields, arrays []reflect.StructField
	for f := range component.Fields() {
		if f.Type.Kind() == reflect.Slice {
			arrays = append(arrays, reflect.StructField{Name: f.Name, Type: reflect.ArrayOf(length(f), f.Type.Elem()), Tag: f.Tag})
			f.Name, f.PkgPath = "_"+f.Name, hidden
		}
		fields = append(fields, f)
	}
	if arrays == nil {
		return component
	}
	// This names the component, and keeps the arrays out of its padding.
	fields = append(fields, reflect.StructField{Name: "component", PkgPath: hidden, Type: reflect.ArrayOf(0, component)})
	return reflect.StructOf(append(fields, arrays...))
}

// Hidden reports whether a field is one of a Sized type that holds no data.
func Hidden(f reflect.StructField) bool { return f.PkgPath == hidden }

// link ties a slice to its array, both by their offsets in a box.
type link struct {
	slice, array, element uintptr
	len                   int
}

// unbox returns the component that a type stands for, and its links if it is Sized.
func unbox(t reflect.Type) (component reflect.Type, links []link) {
	if t.Kind() != reflect.Struct {
		return t, nil
	}
	marker, ok := t.FieldByName("component")
	if !ok || !Hidden(marker) {
		return t, nil
	}
	for f := range marker.Type.Elem().Fields() {
		if array, _ := t.FieldByName(f.Name); f.Type.Kind() == reflect.Slice {
			links = append(links, link{f.Offset, array.Offset, f.Type.Elem().Size(), array.Type.Len()})
		}
	}
	return marker.Type.Elem(), links
}

// header is a slice of any type, of which only the address and the length are used.
func (l *link) header(box unsafe.Pointer) *[]byte { return (*[]byte)(unsafe.Add(box, l.slice)) }

// link points a box's slices at its arrays.
func (c *column) link(box unsafe.Pointer) unsafe.Pointer {
	for i := range c.links {
		l := &c.links[i]
		*l.header(box) = unsafe.Slice((*byte)(unsafe.Add(box, l.array)), l.len)
	}
	return box
}

// adopt follows an assignment to the component. It copies in what the new slices hold.
func (c *column) adopt(box unsafe.Pointer) {
	for i := range c.links {
		l := &c.links[i]
		given, array := *l.header(box), unsafe.Slice((*byte)(unsafe.Add(box, l.array)), uintptr(l.len)*l.element)
		clear(array[copy(array, unsafe.Slice(unsafe.SliceData(given), uintptr(len(given))*l.element)):])
	}
	c.link(box)
}

// Adopt takes in a component that was assigned whole through its pointer, and reports whether it was.
func (w *World) Adopt(component int, at unsafe.Pointer) bool {
	c := &w.columns[component]
	for i := range c.links {
		l := &c.links[i]
		if given := *l.header(at); len(given) != l.len || l.len > 0 && unsafe.Pointer(&given[0]) != unsafe.Add(at, l.array) {
			c.adopt(at)
			return true
		}
	}
	return false
}

// Clear zeroes the data in a component's box.
func (w *World) Clear(component int, at unsafe.Pointer) {
	clear(w.bytes(box{at, component}))
	w.columns[component].link(at)
}

// Scratch returns a zeroed component of a Sized type that belongs to no entity.
func Scratch(t reflect.Type) unsafe.Pointer {
	var c column
	_, c.links = unbox(t)
	return c.link(reflect.New(t).UnsafePointer())
}
