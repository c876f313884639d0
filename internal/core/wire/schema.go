// Package wire turns state, commands and events into CBOR and back.
// docs/internals/protocol.md is its specification.
package wire

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

// MaxColumns bounds one component, so that an entity fits in a message.
const MaxColumns = 4096

// Column is one scalar of a component, which travels as one integer.
type Column struct {
	// Name is the path within the component, such as "Position.X".
	Name      string
	Component int
	Offset    uintptr
	Kind      Kind
	// Step is the size of a float's unit, and Coarse the low bits that only
	// the owner gets.
	Step       float32
	Coarse     uint8
	Angle, Ref bool
	Blending   Blending
	Sync       ecs.Sync
	Visibility ecs.Visibility
	// Rank sorts the columns that change most to the front, where a delta
	// skips fewest to reach them. Higher comes first.
	Rank int
	// Order is about how many bits a difference has, sign and coarse bits included.
	Order uint8
	// Rough is how a monster in a crowd is sent it.
	Rough Rough
	// High is true for the second half of a 64-bit integer.
	High bool
	// Parts are the fields with a role that hold it, outermost first.
	Parts []Part
}

// Kind is how a column is stored in memory.
type Kind uint8

// A 64-bit integer is two Int32 columns, the low half first.
const (
	Float Kind = iota
	Int32
	Uint16
	Int16
	Uint8
	Int8
	Bool
)

var kinds = map[reflect.Kind]Kind{
	reflect.Float32: Float, reflect.Int32: Int32, reflect.Uint32: Int32, reflect.Uint16: Uint16,
	reflect.Int16: Int16, reflect.Uint8: Uint8, reflect.Int8: Int8, reflect.Bool: Bool,
}

var advice = map[reflect.Kind]string{
	reflect.Int:     "use int32 or int64",
	reflect.Uint:    "use uint32 or uint64",
	reflect.Float64: "use float32",
	reflect.String:  "use components.Name, or send a message",
	reflect.Slice:   "use an array",
	reflect.Map:     "use an array",
	reflect.Pointer: "hold the value itself, or an ecs.ID",
}

// Columns flattens a component's type. An error names the field at fault.
func Columns(index int, c ecs.Component) ([]Column, error) {
	if c.Type == nil || c.Type.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", c.Type)
	}
	var out []Column
	blending := map[ecs.Sync]Blending{ecs.SyncInterpolated: Blended, ecs.SyncPredicted: BlendedUnlessWhole}[c.Sync]
	err := flatten(&out, c.Type, Column{Component: index, Step: 1.0 / 1024, Blending: blending, Sync: c.Sync, Visibility: c.Visibility})
	return out, err
}

func flatten(out *[]Column, t reflect.Type, at Column) error {
	if len(*out) >= MaxColumns {
		return fmt.Errorf("field %s is past the limit of %d values in a component", at.Name, MaxColumns)
	}
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if store.Hidden(f) {
				continue
			}
			field := at
			field.Name = strings.TrimPrefix(at.Name+"."+f.Name, ".")
			field.Offset += f.Offset
			if !f.IsExported() {
				return fmt.Errorf("field %s is not exported, so it cannot be sent (to name an entity, use ecs.ID)", field.Name)
			}
			if err := field.parse(f.Tag.Get("net")); err != nil {
				return fmt.Errorf("field %s: %w", field.Name, err)
			}
			if role := f.Tag.Get("role"); role != "" {
				field.Parts = append(slices.Clip(at.Parts), Part{Role(role), -1})
			}
			if err := flatten(out, f.Type, field); err != nil {
				return err
			}
		}
	case reflect.Array:
		for i := range t.Len() {
			item := at
			item.Name += "[" + strconv.Itoa(i) + "]"
			item.Offset += uintptr(i) * t.Elem().Size()
			if last := len(at.Parts) - 1; last >= 0 && at.Parts[last].Index < 0 {
				item.Parts = append(slices.Clip(at.Parts[:last]), Part{at.Parts[last].Role, i})
			}
			if err := flatten(out, t.Elem(), item); err != nil {
				return err
			}
		}
	case reflect.Int64, reflect.Uint64:
		at.Kind, at.Coarse, at.Order = Int32, 0, Int32.order()
		high := at
		high.Name, high.High = at.Name+".high", true
		high.Offset += 4 // every port that Go runs games on is little-endian
		*out = append(*out, at, high)
	default:
		kind, ok := kinds[t.Kind()]
		if !ok {
			return fmt.Errorf("field %s is of type %v, which cannot be sent: %s", at.Name, t, orDefault(advice[t.Kind()]))
		}
		at.Kind, at.Ref = kind, t == reflect.TypeFor[ecs.ID]()
		if at.Ref || kind == Bool {
			at.Coarse = 0
		}
		if at.Coarse >= kind.bits() {
			return fmt.Errorf("field %s: coarse=%d leaves none of its bits", at.Name, at.Coarse)
		}
		at.Order = max(kind.order(), at.Coarse)
		*out = append(*out, at)
	}
	return nil
}

func orDefault(advice string) string {
	if advice == "" {
		return "a component holds plain data"
	}
	return advice
}

func (c *Column) parse(tag string) error {
	if tag == "" {
		return nil
	}
	for option := range strings.SplitSeq(tag, ",") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(option), "="); key {
		case "step":
			r, ok := new(big.Rat).SetString(value)
			if ok {
				c.Step, _ = r.Float32()
			}
			if !ok || c.Step < 1e-9 || c.Step > 1e9 {
				return fmt.Errorf("step=%s is not a positive number or fraction", value)
			}
		case "coarse":
			n, err := strconv.ParseUint(value, 10, 5)
			if err != nil {
				return fmt.Errorf("coarse=%s is not a number of bits", value)
			}
			c.Coarse = uint8(n)
		case "angle":
			c.Angle = true
		case "stepped":
			c.Blending = Stepped
		case "blended":
			c.Blending = Blended
		default:
			return fmt.Errorf("unknown net option %q: there are step, coarse, angle, stepped and blended", option)
		}
	}
	return nil
}

func (k Kind) bits() uint8 {
	return [...]uint8{Float: 32, Int32: 32, Uint16: 16, Int16: 16, Uint8: 8, Int8: 8, Bool: 8}[k]
}

// order suits a float that moves a little, and an integer that counts.
func (k Kind) order() uint8 {
	return [...]uint8{Float: 7, Int32: 2, Uint16: 2, Int16: 2, Uint8: 2, Int8: 2, Bool: 1}[k]
}
