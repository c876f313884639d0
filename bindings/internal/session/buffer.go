package session

import (
	"time"
	"unsafe"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/bindings/internal/layout"
	"github.com/afterblow/afterblow/geom"
)

// buffer is a frame's bytes. What is added to it may move them, so it is filled with
// values that are complete.
type buffer struct {
	bytes []byte
	// fixed is where the part that never changes ends. names has the texts in that part.
	fixed int
	names map[string]layout.Text
	// recent has names by the address of their bytes. A frame's strings are mostly the game's
	// own, and finding one here reads neither it nor the map.
	recent [128]recentName
}

type recentName struct {
	name string
	text layout.Text
}

// text adds a string, unless it is a name that is there already.
func (b *buffer) text(s string) layout.Text {
	if s == "" {
		return layout.Text{}
	}
	known := &b.recent[uint32(uintptr(unsafe.Pointer(unsafe.StringData(s))))*0x9e3779b1>>25]
	if known.name == s {
		return known.text
	}
	if t, ok := b.names[s]; ok {
		*known = recentName{s, t}
		return t
	}
	t := layout.Text{Offset: uint32(len(b.bytes)), Length: uint32(len(s))}
	if b.bytes = append(append(b.bytes, s...), 0); b.fixed == 0 {
		b.names[s] = t
	}
	return t
}

// list adds an array of a type that has no pointers.
func list[T any](b *buffer, items []T) layout.List[T] { return listAs[T](b, items) }

// listAs is list for a type that lies in memory as T does.
func listAs[T, From any](b *buffer, items []From) layout.List[T] {
	if len(items) == 0 {
		return layout.List[T]{}
	}
	b.bytes = append(b.bytes, make([]byte, -len(b.bytes)&7)...)
	l := layout.List[T]{Offset: uint32(len(b.bytes)), Count: uint32(len(items))}
	b.bytes = append(b.bytes, unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), len(items)*int(unsafe.Sizeof(items[0])))...)
	return l
}

// These fail to compile if the types that listAs is given drift apart.
var (
	_ = [1]struct{}{}[unsafe.Sizeof(layout.Pose{})-unsafe.Sizeof(anim.LocalPose{})]
	_ = [1]struct{}{}[unsafe.Sizeof(layout.Capsule{})-unsafe.Sizeof(geom.Capsule{})]
)

// take adds a scratch array, and empties it.
func take[T any](b *buffer, scratch *[]T) layout.List[T] {
	l := list(b, *scratch)
	*scratch = (*scratch)[:0]
	return l
}

func flag(b bool) layout.Bool {
	if b {
		return 1
	}
	return 0
}

func seconds(d time.Duration) float32 { return float32(d.Seconds()) }
