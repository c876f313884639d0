package wire

import (
	"math"
	"testing"
)

func TestQuantiseRoundsHalvesUp(t *testing.T) {
	// Every exponent, with the fractions at and beside each power of two.
	for high := range uint32(1 << 16) {
		for _, low := range []uint32{0, 1, 1 << 7, 1 << 15, 1<<16 - 1} {
			v := math.Float32frombits(high<<16 | low)
			want := int32(0)
			if limit := float64(math.MaxInt32 - 127); !math.IsNaN(float64(v)) {
				want = int32(min(max(math.Floor(float64(v)+0.5), -limit), limit))
			}
			if got := Quantise(v); got != want {
				t.Fatalf("Quantise(%g) = %d, want %d", v, got, want)
			}
		}
	}
}
