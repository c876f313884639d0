package wire

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/fxamacker/cbor/v2"
)

// Limits on any message. The transport bounds its size.
const (
	MaxNesting  = 8
	MaxElements = 1 << 18
	MaxPairs    = 256
)

var (
	encoding = must(cbor.EncOptions{NilContainers: cbor.NilContainerAsEmpty, Sort: cbor.SortBytewiseLexical}.UserBufferEncMode())
	decoding = must(cbor.DecOptions{
		MaxNestedLevels: MaxNesting, MaxArrayElements: MaxElements, MaxMapPairs: MaxPairs,
		IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden,
		NaN: cbor.NaNDecodeForbidden, Inf: cbor.InfDecodeForbidden,
		// A null or undefined would leave a reused target's old value in place.
		SimpleValues: must(cbor.NewSimpleValueRegistryFromDefaults(
			cbor.WithRejectedSimpleValue(22), cbor.WithRejectedSimpleValue(23))),
	}.DecMode())
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Encoder encodes into one reused buffer.
type Encoder struct {
	buf  bytes.Buffer
	ints Array
}

// Encode returns the CBOR of *v, valid until the next call. It panics on a
// type that CBOR cannot hold, which start-up has ruled out.
func Encode[T any](e *Encoder, v *T) []byte {
	if ints, ok := any(v).(*[]int64); ok {
		e.ints.Reset()
		e.ints.Append(*ints...)
		return e.ints.Bytes()
	}
	e.buf.Reset()
	e.buf.Grow(1024)
	if err := encoding.MarshalToBuffer(v, &e.buf); err != nil {
		panic(err)
	}
	return e.buf.Bytes()
}

// Decode reads one message into v, which must be a pointer, within the limits.
func Decode(data []byte, v any) error { return decoding.Unmarshal(data, v) }

// Reader walks a message that is one array of integers. After the first
// failure it yields harmless values, so callers check Err once.
type Reader struct {
	Err  error
	ints []int64
	next int
}

// Reset starts on a new message.
func (r *Reader) Reset(data []byte) {
	r.next = 0
	r.ints, r.Err = decodeInts(r.ints[:0], data)
}

// More reports whether anything is left to read.
func (r *Reader) More() bool { return r.Err == nil && r.next < len(r.ints) }

// Next returns the next integer.
func (r *Reader) Next() int64 {
	if !r.More() {
		r.Fail("the message ends early")
		return 0
	}
	r.next++
	return r.ints[r.next-1]
}

// Within returns the next integer, which must lie from lo to hi.
func (r *Reader) Within(lo, hi int64) int64 {
	v := r.Next()
	if v < lo || v > hi {
		if r.Err == nil {
			r.Err = fmt.Errorf("item %d is %d, outside %d to %d", r.next-1, v, lo, hi)
		}
		return lo
	}
	return v
}

// Uint32 returns the next integer, which must be a counter.
func (r *Reader) Uint32() uint32 { return uint32(r.Within(0, 1<<32-1)) }

// Fail records the first fault.
func (r *Reader) Fail(why string) {
	if r.Err == nil {
		r.Err = errors.New(why)
	}
}
