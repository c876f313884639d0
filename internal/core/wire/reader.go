package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// Reader walks a message that a Writer made. After the first failure it yields
// harmless values, so callers check Err once.
type Reader struct {
	Err      error
	counters [2]uint32
	buf      []byte // the bits, then a word of zeros
	at, end  uint   // in bits
}

// Reset starts on a new message.
func (r *Reader) Reset(data []byte) {
	r.Err = nil
	head := func(major byte) uint32 {
		if len(data) == 0 || data[0]&^31 != major || data[0]&31 > wide+3 {
			r.Fail("the message is not an array of two counters and a byte string")
			return 0
		}
		argument, width := uint64(data[0]&31), 0
		if argument >= wide {
			argument, width = 0, 1<<(argument-wide)
		}
		if data = data[1:]; width > len(data) {
			r.Fail("the message ends early")
			return 0
		}
		for _, b := range data[:width] {
			argument = argument<<8 | uint64(b)
		}
		if data = data[width:]; argument > math.MaxUint32 {
			r.Fail("a counter has over 32 bits")
		}
		return uint32(argument)
	}
	items := head(majorArray)
	r.counters = [2]uint32{head(0), head(0)}
	if length := head(majorBytes); items != 3 || uint64(length) != uint64(len(data)) {
		r.Fail("the message is not of the length that it gives")
	}
	if r.buf == nil { // room for a packet, or the first long message would allocate in the middle of a match
		r.buf = make([]byte, 0, 1536)
	}
	r.open(data)
}

// open starts on some bits.
func (r *Reader) open(data []byte) {
	r.buf, r.at, r.end = append(append(r.buf[:0], data...), 0, 0, 0, 0, 0, 0, 0, 0), 0, 8*uint(len(data))
}

// peek returns at least the next mostBits, from the highest.
func (r *Reader) peek() uint64 { return binary.BigEndian.Uint64(r.buf[r.at/8:]) << (r.at % 8) }

// More reports whether anything is left but the zeros that fill the last byte.
func (r *Reader) More() bool { return r.Err == nil && (r.end-r.at >= 8 || r.peek() != 0) }

func (r *Reader) skip(n uint) {
	if r.at += n; r.at > r.end {
		r.at = r.end
		r.Fail("the message ends early")
	}
}

// fixed reads from 1 to mostBits.
func (r *Reader) fixed(n uint) uint64 {
	v := r.peek() >> ((64 - n) % 64)
	r.skip(n)
	return v
}

func (r *Reader) number(order uint8) uint32 {
	next := r.peek()
	zeros := uint(bits.LeadingZeros64(next))
	n := 2*zeros + 1 + uint(order)
	v := next >> ((64 - n) % 64)
	if zeros >= longRun {
		width := min(uint(next<<longRun>>(64-runBits))+longRun+uint(order), 33)
		v, n = next<<(longRun+runBits)>>(64-width)|1<<width, longRun+runBits+width
	}
	r.skip(n)
	if v -= 1 << (order % 32); v > math.MaxUint32 {
		r.Fail("a number has over 32 bits")
	}
	return uint32(v)
}

// upTo reads a number, which names what for an error.
func (r *Reader) upTo(most uint32, order uint8, what string) uint32 {
	v := r.number(order)
	if v > most && r.Err == nil {
		r.Err = fmt.Errorf("%s is %d, and may be up to %d", what, v, most)
	}
	if r.Err != nil {
		return 0
	}
	return v
}

// Fail records the first fault.
func (r *Reader) Fail(why string) {
	if r.Err == nil {
		r.Err = errors.New(why)
	}
}
