package wire

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Snapshots and commands are each a CBOR array of two counters and a byte string:
//
//	[counter, counter, bits]
//
// The bits run from the highest of each byte, and zeros fill the last. Package
// cbor's reflection would cost more than packing them does, so these four heads
// are converted here, and tests hold both directions to its results.

// CBOR's major types, and the first argument that does not fit in a head.
const (
	majorBytes = 2 << 5
	majorArray = 4 << 5
	wide       = 24
	// envelope is the most that the four heads take.
	envelope = 1 + 3*5
)

// longRun is the number of leading zeros from which a code gives their count
// instead, in runBits. No number then takes more than longestCode bits.
const (
	longRun, runBits = 8, 5
	longestCode      = longRun + runBits + 32
	// mostBits can be written, or read, at once.
	mostBits = 56
)

// Writer packs bits into one reused buffer.
type Writer struct {
	buf []byte // room for the envelope, the bits, and spare room
	end uint   // in bits, from the start of buf
	// counters open the message.
	counters [2]uint32
	tail     uint64 // its lowest end%8 bits are those of the unfinished byte
}

// Run is some consecutive bits of a Writer.
type Run struct{ start, end uint32 }

// Len returns how many bits it has.
func (r Run) Len() int { return int(r.end - r.start) }

// Reset empties the writer, and must come before any other method.
func (w *Writer) Reset() {
	w.end = 8 * envelope
	w.reserve(8 * 4096)
}

// reserve makes room for some bits, and for the whole word that put stores.
func (w *Writer) reserve(n int) {
	if need := (int(w.end)+n)/8 + 16; need > len(w.buf) {
		w.buf = slices.Grow(w.buf, need)
		w.buf = w.buf[:cap(w.buf)]
	}
}

// put adds n bits, up to mostBits, for which there is room. v has no others.
func (w *Writer) put(v uint64, n uint) {
	w.tail = w.tail<<(n%64) | v
	binary.BigEndian.PutUint64(w.buf[w.end/8:], w.tail<<((64-w.end%8-n)%64))
	w.end += n
}

// code returns the exponential Golomb code of u, and its length. The order is
// how many bits the numbers that take the shortest code have.
func code(u uint32, order uint8) (v uint64, n uint) {
	v = uint64(u) + 1<<(order%32)
	n = uint(bits.Len64(v)) - 1
	zeros := n - uint(order)
	if zeros < longRun {
		return v, zeros + 1 + n
	}
	return v ^ uint64((zeros-longRun)^1)<<(n%64), longRun + runBits + n
}

func (w *Writer) fixed(v uint64, n uint) {
	w.reserve(mostBits)
	w.put(v, n)
}

func (w *Writer) number(u uint32, order uint8) { w.fixed(code(u, order)) }

// zigzag numbers 0, -1, 1, -2 and so on from zero.
func zigzag(v int32) uint32   { return uint32(v<<1 ^ v>>31) }
func unzigzag(u uint32) int32 { return int32(u>>1) ^ -int32(u&1) }

// since returns the bits from an earlier end.
func (w *Writer) since(start uint) Run { return Run{uint32(start), uint32(w.end)} }

// Copy adds a run of another writer.
func (w *Writer) Copy(from *Writer, r Run) {
	w.reserve(r.Len())
	for at := uint(r.start); at < uint(r.end); at += mostBits {
		n := min(uint(r.end)-at, mostBits)
		w.put(binary.BigEndian.Uint64(from.buf[at/8:])<<(at%8)>>((64-n)%64), n)
	}
}

// Append is Copy, and returns the copy.
func (w *Writer) Append(from *Writer, r Run) Run {
	start := w.end
	w.Copy(from, r)
	return w.since(start)
}

// Keep takes the bits of another writer, to be copied from, in little more room than they need.
func (w *Writer) Keep(from *Writer) {
	n := int(from.end/8) + 9
	if cap(w.buf) < n {
		w.buf = make([]byte, 0, n+min(max(n, 1024), 4096))
	}
	w.buf = append(w.buf[:0], from.buf[:n]...)
}

// Size returns the bytes of the message so far, allowing its length two.
func (w *Writer) Size() int {
	return 1 + 1 + width(w.counters[0]) + 1 + width(w.counters[1]) + 3 + int(w.end+7)/8 - envelope
}

// width returns how many bytes follow the first of a head.
func width(argument uint32) int {
	if argument < wide {
		return 0
	}
	return 1 << bits.Len(uint(bits.Len32(argument)-1)/8)
}

// Bytes returns the message, which is valid until the writer changes.
func (w *Writer) Bytes() []byte {
	at, end := envelope, int(w.end+7)/8
	head := func(major byte, argument uint32) {
		width := width(argument)
		if width > 0 {
			for i := range width {
				w.buf[at-1-i] = byte(argument >> (8 * i))
			}
			argument = wide + uint32(bits.TrailingZeros(uint(width)))
		}
		at -= 1 + width
		w.buf[at] = major | byte(argument)
	}
	head(majorBytes, uint32(end-envelope))
	head(0, w.counters[1])
	head(0, w.counters[0])
	head(majorArray, 3)
	return w.buf[at:end]
}
