package wire

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestIntegersTakeTheBytesThatPackageCBORGivesThem(t *testing.T) {
	edges := []int64{math.MinInt64, math.MaxInt64}
	for _, edge := range []int64{0, 24, 1 << 8, 1 << 16, 1 << 32} {
		edges = append(edges, edge-1, edge, -edge, -edge-1)
	}
	rapid.Check(t, func(t *rapid.T) {
		ints := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(edges), rapid.Int64()), 0, 300).Draw(t, "ints")
		want := must(encoding.Marshal(ints))
		if got := Encode(new(Encoder), &ints); !bytes.Equal(got, want) {
			t.Fatalf("got %x, want %x", got, want)
		}
		if head := Size([]int64{int64(len(ints))}); head+Size(ints) != len(want) {
			t.Fatalf("Size is %d of %d bytes", Size(ints), len(want))
		}
		if got, err := decodeInts(nil, want); err != nil || !slices.Equal(got, ints) {
			t.Fatalf("read back %v, %v", got, err)
		}
	})
}

func FuzzIntegersAreReadAsPackageCBORReadsThem(f *testing.F) {
	for _, seed := range []string{
		"", "\x80", "\x01", "\x82\x01", "\x81\x01\x02", "\x98\x01\x18\x01", "\x9f\x01\xff", "\x81\x81\x01", "\x81\x41\x01", "\x41\x01",
		"\x81\xf6", "\x81\xe0", "\x81\xf9\x3c\x00", "\x81\x1c", "\x81\x1b\x80\x00\x00\x00\x00\x00\x00\x00", "\x81\x3b\x80\x00\x00\x00\x00\x00\x00\x00",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var want []int64
		refusal := Decode(data, &want)
		if got, err := decodeInts(nil, data); (err == nil) != (refusal == nil) || err == nil && !slices.Equal(got, want) {
			t.Fatalf("%x gave %v, %v; want %v, %v", data, got, err, want, refusal)
		}
	})
}
