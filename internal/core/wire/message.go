package wire

import (
	"fmt"
	"reflect"

	"github.com/afterblow/afterblow/ecs"
)

// MaxMessageBytes bounds the body of a game's message from a client, and
// MaxServerMessageBytes that of one from the server.
const (
	MaxMessageBytes       = 2048
	MaxServerMessageBytes = 64 << 10
)

// The server's messages are paced by their Cost. A client sends a Receipt, the
// empty array, for each ReceiptCost that it has handed to its game. The server
// pauses while MessageWindow is unreceipted, and lets MaxBacklog wait behind that.
// The two together fit in a connection's queue, for the flush before a close.
const (
	Receipt       = "\x80"
	ReceiptCost   = 64 << 10
	MessageWindow = 4 * ReceiptCost
	MaxBacklog    = 3 << 20
	// LeastCost bounds how many messages fit in those.
	LeastCost = 64
)

// Cost is at least the size of a message's event.
func (e *Event) Cost() int { return LeastCost + len(e.Body) + 6*len(e.Needs) }

// CheckMessage returns an error that names a field that would not survive the
// trip. A message is a component that may also hold strings, slices, int and
// float64.
func CheckMessage(t reflect.Type) error {
	if t == nil || t.Kind() != reflect.Struct {
		return fmt.Errorf("%v is not a struct", t)
	}
	// A request lies around a client's, and the rest is to spare.
	return checkMessage(t, t.Name(), MaxNesting-3)
}

func checkMessage(t reflect.Type, name string, depth int) error {
	switch k := t.Kind(); {
	case k >= reflect.Bool && k <= reflect.Uint64, k == reflect.Float32, k == reflect.Float64, k == reflect.String:
		return nil
	case k != reflect.Struct && k != reflect.Array && k != reflect.Slice:
		return fmt.Errorf("field %s is of type %v, which cannot be sent", name, t)
	case depth == 0:
		return fmt.Errorf("field %s is nested too deeply to send", name)
	case k != reflect.Struct:
		return checkMessage(t.Elem(), name+"[]", depth-1)
	}
	for f := range t.Fields() {
		if !f.IsExported() {
			return fmt.Errorf("field %s.%s is not exported, so it cannot be sent", name, f.Name)
		}
		if err := checkMessage(f.Type, name+"."+f.Name, depth-1); err != nil {
			return err
		}
	}
	return nil
}

// EachRef visits the non-zero entity references in a message, which v must
// hold addressably. The visitor may change them.
func EachRef(v reflect.Value, visit func(*ecs.ID)) {
	switch v.Kind() {
	case reflect.Uint32:
		if v.Type() == reflect.TypeFor[ecs.ID]() && v.Uint() != 0 {
			visit((*ecs.ID)(v.Addr().UnsafePointer()))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			EachRef(v.Field(i), visit)
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			EachRef(v.Index(i), visit)
		}
	}
}
