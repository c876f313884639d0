package wire

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Snapshots and commands are flat arrays of integers. Package cbor's reflection
// would cost more for each item than the rest of replication does, so the items
// are converted here. It checks each message that arrives, and tests hold both
// directions to its results.

// CBOR's major types, and the first argument that does not fit in a head.
const (
	majorNegative = 1 << 5
	majorArray    = 4 << 5
	wide          = 24
)

// widths gives, by the bits that an argument needs, the bytes that follow its head.
var widths = func() (w [65]uint8) {
	for n := range w {
		w[n] = 1 << bits.Len(uint(max(n, 1)-1)/8)
	}
	return w
}()

// Size returns how many bytes the integers take in CBOR.
func Size(ints []int64) int {
	n := len(ints)
	for _, v := range ints {
		v ^= v >> 63
		n += int(widths[bits.Len64(uint64(v))]) & int((wide-1-v)>>63)
	}
	return n
}

// Array is an array of integers, encoded as they are added. It gives the bytes
// that package cbor would for a slice of them.
type Array struct {
	buf   []byte // room for the head, then the items
	items int
}

// longestHead is the most that an integer takes.
const longestHead = 9

// Run is some consecutive items of an Array.
type Run struct{ start, end, items int32 }

// Size returns how many bytes the items take.
func (r Run) Size() int { return int(r.end - r.start) }

// Reset empties the array, and must come before any other method.
func (a *Array) Reset() { a.buf, a.items = slices.Grow(a.buf[:0], 4096)[:longestHead], 0 }

// Append adds integers.
func (a *Array) Append(ints ...int64) Run {
	start := len(a.buf)
	buf, end := slices.Grow(a.buf, longestHead*len(ints)), start
	for _, v := range ints {
		end += putHead(buf[end:end+longestHead], byte(v>>63)&majorNegative, uint64(v^v>>63))
	}
	a.buf, a.items = buf[:end], a.items+len(ints)
	return Run{int32(start), int32(end), int32(len(ints))}
}

// Copy adds a run of another array.
func (a *Array) Copy(from *Array, r Run) {
	a.buf, a.items = append(a.buf, from.buf[r.start:r.end]...), a.items+int(r.items)
}

// Bytes returns the encoding, which is valid until the array changes.
func (a *Array) Bytes() []byte {
	var head [longestHead]byte
	n := putHead(head[:], majorArray, uint64(a.items))
	copy(a.buf[longestHead-n:], head[:n])
	return a.buf[longestHead-n:]
}

// putHead needs room for the longest, and returns how many it used. It has no
// branch, since small and large differences come in no order.
func putHead(buf []byte, major byte, argument uint64) int {
	width := widths[bits.Len64(argument)]
	head := wide + uint64(bits.TrailingZeros8(width))
	binary.BigEndian.PutUint64(buf[1:], argument<<((64-8*width)%64))
	size := 1 + int(width)
	if argument < wide {
		head = argument
	}
	if argument < wide {
		size = 1
	}
	buf[0] = major | byte(head)
	return size
}

// decodeInts is Decode for an array of integers.
func decodeInts(ints []int64, data []byte) ([]int64, error) {
	if err := decoding.Wellformed(data); err != nil {
		return ints, err
	}
	plain := data[0]&^31 == majorArray
	for at := 1 + argumentBytes(data[0]); plain && at < len(data); {
		head := data[at]
		argument, width := uint64(head&31), argumentBytes(head)
		if at++; width > 0 {
			argument = 0
			for end := at + width; at < end; at++ {
				argument = argument<<8 | uint64(data[at])
			}
		}
		plain = head < 2*majorNegative && int64(argument) >= 0
		ints = append(ints, int64(argument)^-int64(head>>5))
	}
	if plain {
		return ints, nil
	}
	other := ints[:0]
	err := Decode(data, &other) // for its account of what is wrong
	return other, err
}

func argumentBytes(head byte) int {
	if head&31 < wide {
		return 0
	}
	return 1 << (head & 3)
}
