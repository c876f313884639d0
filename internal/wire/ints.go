package wire

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Snapshots and commands are flat arrays of integers. Package cbor checks each
// one in both directions, but its reflection would cost more for each item than
// the rest of replication does, so the items are converted here.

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

// intArray is a cbor.Marshaler that gives the same bytes as its items would.
type intArray struct {
	items []int64
	buf   []byte
}

func (a *intArray) MarshalCBOR() ([]byte, error) {
	const longest = 9
	a.buf = slices.Grow(a.buf[:0], longest*(1+len(a.items)))
	buf := a.buf[:cap(a.buf)]
	n := putHead(buf, majorArray, uint64(len(a.items)))
	for _, v := range a.items {
		n += putHead(buf[n:], byte(v>>63)&majorNegative, uint64(v^v>>63))
	}
	return buf[:n], nil
}

// putHead needs nine bytes of room, and returns how many it used.
func putHead(buf []byte, major byte, argument uint64) int {
	if argument < wide {
		buf[0] = major | byte(argument)
		return 1
	}
	width := widths[bits.Len64(argument)]
	buf[0] = major | (wide + byte(bits.TrailingZeros8(width)))
	binary.BigEndian.PutUint64(buf[1:], argument<<((64-8*width)%64))
	return 1 + int(width)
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
