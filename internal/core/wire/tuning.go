package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// A Tuning gives a client one revision of a game's numbers, by how they differ from the
// last that it was sent on this connection, or else from zeros. It is the only message on
// the ordered lane that is a CBOR byte string, and holds signed LEB128 numbers:
//
//	revision (numbers passed over, value)...

// MaxTuningBytes bounds one, well within a message.
const MaxTuningBytes = 512 << 10

// IsTuning reports whether an ordered message from the server is a Tuning.
func IsTuning(message []byte) bool { return len(message) > 0 && message[0]&^31 == majorBytes }

// EncodeTuning returns a message. was is nil for zeros.
func EncodeTuning(revision uint32, was, is []int64) []byte {
	data, next := binary.AppendVarint(nil, int64(revision)), 0
	for i, v := range is {
		if was == nil && v != 0 || was != nil && v != was[i] {
			data, next = binary.AppendVarint(binary.AppendVarint(data, int64(i-next)), v), i+1
		}
	}
	return Encode(new(Encoder), &data)
}

// DecodeTuning applies a message to the numbers before it.
func DecodeTuning(message []byte, numbers []int64) (revision uint32, err error) {
	var data []byte
	if err := Decode(message, &data); err != nil {
		return 0, err
	}
	var values []int64
	for len(data) > 0 {
		v, n := binary.Varint(data)
		if n <= 0 {
			return 0, errors.New("a tuning is cut short")
		}
		values, data = append(values, v), data[n:]
	}
	if len(values)%2 == 0 || values[0] < 0 || values[0] > math.MaxInt32 {
		return 0, errors.New("a tuning lacks its revision, or a value")
	}
	for pair := range slices.Chunk(values[1:], 2) {
		if uint64(pair[0]) >= uint64(len(numbers)) {
			return 0, errors.New("a tuning names a number that the game lacks")
		}
		numbers[pair[0]], numbers = pair[1], numbers[pair[0]+1:]
	}
	return uint32(values[0]), nil
}
