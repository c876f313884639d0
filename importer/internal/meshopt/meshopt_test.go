package meshopt

import (
	"bytes"
	"slices"
	"testing"
)

func TestPackedDeltasEscapeToWholeBytes(t *testing.T) {
	stream := slices.Concat(
		[]byte{0xa0},
		[]byte{0},                               // no change
		[]byte{1, 0b10_11_01_00, 0, 0, 0, 200},  // 2 bits: +1, +100, -1
		[]byte{2, 0x4f, 0x30, 0, 0, 0, 0, 0, 0}, // 4 bits: +2, an escape, -2
		[]byte{41},                              // the escape: -21
		[]byte{3, 255, 2, 0}, make([]byte, 13),  // 8 bits: -128, +1, 0
		make([]byte, 28), []byte{7, 0, 50, 0},
	)
	got, err := Decode(View{Mode: "ATTRIBUTES", ByteStride: 4, Count: 3}, stream)
	if want := []byte{7, 1, 52, 128, 7, 101, 31, 129, 7, 100, 29, 129}; err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestEveryKindOfTriangleCodeIsRead(t *testing.T) {
	codes := []byte{0xf0, 0x00, 0x02, 0x0f, 0x0d, 0x0e, 0xff, 0xfe}
	extra := []byte{40, 0xf1, 20, 1, 0x00}
	want := []byte{0, 1, 2, 0, 2, 3, 0, 3, 1, 0, 1, 20, 0, 20, 19, 0, 19, 20, 30, 29, 20, 0, 1, 2}
	stream := slices.Concat([]byte{0xe1}, codes, extra, make([]byte, 16))
	v := View{Mode: "TRIANGLES", ByteStride: 2, Count: len(want)}
	got, err := Decode(v, stream)
	if err != nil {
		t.Fatal(err)
	}
	for i, index := range want {
		if got[2*i] != index || got[2*i+1] != 0 {
			t.Fatalf("got %v; want %v as 16 bits each", got, want)
		}
	}
	for n := range stream {
		if _, err := Decode(v, stream[:n]); err == nil {
			t.Errorf("its first %d bytes were accepted", n)
		}
	}
}
