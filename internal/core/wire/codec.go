package wire

import (
	"bytes"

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
	buf bytes.Buffer
	// These are for a Batch.
	bits  Writer
	batch packedBatch
}

// Encode returns the CBOR of *v, valid until the next call. It panics on a
// type that CBOR cannot hold, which start-up has ruled out.
func Encode[T any](e *Encoder, v *T) []byte {
	if b, ok := any(v).(*Batch); ok {
		return Encode(e, b.pack(e))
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
