package wire

import (
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/afterblow/afterblow/internal/store"
)

// Scalar is one number in a component's memory.
type Scalar struct {
	// Name is the path within the component, as in a Column.
	Name   string
	Offset uintptr
	Kind   reflect.Kind
}

// Scalars lists those of a type that can be sent.
func Scalars(t reflect.Type) []Scalar { return appendScalars(nil, t, "", 0) }

func appendScalars(out []Scalar, t reflect.Type, name string, offset uintptr) []Scalar {
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if !store.Hidden(f) {
				out = appendScalars(out, f.Type, strings.TrimPrefix(name+"."+f.Name, "."), offset+f.Offset)
			}
		}
	case reflect.Array:
		for i := range t.Len() {
			out = appendScalars(out, t.Elem(), name+"["+strconv.Itoa(i)+"]", offset+uintptr(i)*t.Elem().Size())
		}
	default:
		out = append(out, Scalar{name, offset, t.Kind()})
	}
	return out
}

// Int reads it exactly, or returns zero for a float.
func (s *Scalar) Int(component unsafe.Pointer) int64 {
	switch p := unsafe.Add(component, s.Offset); s.Kind {
	case reflect.Float32:
		return 0
	case reflect.Uint32:
		return int64(*(*uint32)(p))
	case reflect.Int32:
		return int64(*(*int32)(p))
	case reflect.Uint16:
		return int64(*(*uint16)(p))
	case reflect.Int16:
		return int64(*(*int16)(p))
	case reflect.Int8:
		return int64(*(*int8)(p))
	case reflect.Int64, reflect.Uint64:
		return *(*int64)(p)
	default:
		return int64(*(*uint8)(p))
	}
}

// Value reads it as a number of any kind.
func (s *Scalar) Value(component unsafe.Pointer) float64 {
	switch s.Kind {
	case reflect.Float32:
		return float64(*(*float32)(unsafe.Add(component, s.Offset)))
	case reflect.Uint64:
		return float64(uint64(s.Int(component)))
	}
	return float64(s.Int(component))
}

// Set writes value to a float, and whole to anything else.
func (s *Scalar) Set(component unsafe.Pointer, value float64, whole int64) {
	switch p := unsafe.Add(component, s.Offset); s.Kind {
	case reflect.Float32:
		*(*float32)(p) = float32(value)
	case reflect.Bool:
		*(*bool)(p) = whole != 0
	case reflect.Int64, reflect.Uint64:
		*(*int64)(p) = whole
	case reflect.Int32, reflect.Uint32:
		*(*int32)(p) = int32(whole)
	case reflect.Int16, reflect.Uint16:
		*(*int16)(p) = int16(whole)
	case reflect.Int8, reflect.Uint8:
		*(*int8)(p) = int8(whole)
	}
}
