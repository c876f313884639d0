package model

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// component is one of glTF's number types.
type component struct {
	size int
	one  float32 // the integer that means 1 when normalised
	read func([]byte) float32
}

var components = map[int]component{
	5120: {1, math.MaxInt8, func(b []byte) float32 { return float32(int8(b[0])) }},
	5121: {1, math.MaxUint8, func(b []byte) float32 { return float32(b[0]) }},
	5122: {2, math.MaxInt16, func(b []byte) float32 { return float32(int16(binary.LittleEndian.Uint16(b))) }},
	5123: {2, math.MaxUint16, func(b []byte) float32 { return float32(binary.LittleEndian.Uint16(b)) }},
	// Any index within maxElements is exact as a float32.
	5125: {4, 0, func(b []byte) float32 { return float32(binary.LittleEndian.Uint32(b)) }},
	5126: {4, 0, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
}

var widths = map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// elements is a checked run of elements in a buffer view.
type elements struct {
	component
	data   []byte
	stride int
}

func (e elements) copyTo(dst []float32, element int) {
	for i := range dst {
		dst[i] = e.read(e.data[element*e.stride+i*e.size:])
	}
}

func (m *Model) elements(view, offset, componentType, width, count int) (elements, error) {
	c, ok := components[componentType]
	if !ok {
		return elements{}, fmt.Errorf("component type %d is unknown", componentType)
	}
	data, err := m.view(view)
	if err != nil {
		return elements{}, err
	}
	size, stride := c.size*width, m.doc.BufferViews[view].ByteStride
	if stride == 0 {
		stride = size
	}
	if stride < size || stride > 256 {
		return elements{}, fmt.Errorf("a stride of %d bytes does not suit elements of %d", stride, size)
	}
	if offset < 0 || offset > len(data) || (count-1)*stride+size > len(data)-offset {
		return elements{}, fmt.Errorf("%d elements at byte %d are out of range: buffer view %d has %d bytes", count, offset, view, len(data))
	}
	return elements{c, data[offset:], stride}, nil
}

// numbers returns an accessor's elements, which must be of the given type: at least one, all finite.
func (m *Model) numbers(index int, kind string) ([]float32, error) {
	if err := inRange("accessor", index, len(m.doc.Accessors)); err != nil {
		return nil, err
	}
	values, err := m.read(&m.doc.Accessors[index], kind)
	if err != nil {
		return nil, fmt.Errorf("accessor %d: %w", index, err)
	}
	return values, nil
}

func (m *Model) read(a *accessor, kind string) ([]float32, error) {
	width := widths[kind]
	switch {
	case a.Type != kind:
		return nil, fmt.Errorf("its type is %q, not %s", a.Type, kind)
	case a.Count < 1:
		return nil, errors.New("it is empty")
	case a.Count > maxElements:
		return nil, fmt.Errorf("it has %d elements; the limit is %d", a.Count, maxElements)
	case a.Count*width > m.valuesLeft:
		return nil, fmt.Errorf("the file is past the limit of %d numbers", maxValues)
	}
	m.valuesLeft -= a.Count * width
	var dense elements
	if a.BufferView != nil {
		var err error
		if dense, err = m.elements(*a.BufferView, a.ByteOffset, a.ComponentType, width, a.Count); err != nil {
			return nil, err
		}
	}
	values := make([]float32, a.Count*width)
	for i := 0; i < a.Count && dense.data != nil; i++ {
		dense.copyTo(values[i*width:][:width], i)
	}
	if a.Sparse != nil {
		if err := m.substitute(values, a, width); err != nil {
			return nil, fmt.Errorf("sparse data: %w", err)
		}
	}
	for i, v := range values {
		if v-v != 0 {
			return nil, fmt.Errorf("element %d is NaN or infinite", i/width)
		}
	}
	a.normalise(values)
	return values, nil
}

func (a *accessor) normalise(values []float32) {
	if one := components[a.ComponentType].one; a.Normalized && one != 0 {
		for i, v := range values {
			values[i] = max(v/one, -1)
		}
	}
}

func (m *Model) substitute(values []float32, a *accessor, width int) error {
	s := a.Sparse
	if s.Count < 1 || s.Count > a.Count {
		return fmt.Errorf("a count of %d is out of range", s.Count)
	}
	places, err := m.elements(s.Indices.BufferView, s.Indices.ByteOffset, s.Indices.ComponentType, 1, s.Count)
	if err != nil {
		return err
	}
	news, err := m.elements(s.Values.BufferView, s.Values.ByteOffset, a.ComponentType, width, s.Count)
	if err != nil {
		return err
	}
	for i := range s.Count {
		place := places.read(places.data[i*places.stride:])
		if !(place >= 0 && place < float32(a.Count)) {
			return fmt.Errorf("index %v is out of range", place)
		}
		news.copyTo(values[int(place)*width:][:width], i)
	}
	return nil
}
