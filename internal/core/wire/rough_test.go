package wire

import (
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

// walker is a row of six rough columns, another, the height, and one more.
type walker [9]int32

const walkersHeight = 7

// sendRough puts some rows, and returns the last as a reader makes it of the two before, with the bits that took.
func sendRough(rows ...walker) (walker, int) {
	var fields walker
	columns := make([]Column, len(fields))
	for i := range columns {
		if columns[i] = (Column{Kind: Int32, Offset: uintptr(4 * i), Order: 6}); i < roughColumns {
			columns[i].Rough = Rough{Shift: 3, Steady: i < 3}
		}
	}
	columns[walkersHeight].Rough = Rough{Order: 1, Steady: true}
	l := NewSchema([]ecs.Component{{}}, columns).layout(store.MaskOf(0), ecs.Owner)
	baselines := NewBaselines(l, store.Mask{})
	for number, row := range rows {
		fields = row
		baselines.Put(uint32(number), &store.Pointers{unsafe.Pointer(&fields)})
	}
	var w Writer
	var r Reader
	w.Reset()
	bits := baselines.WriteRough(&w, 1, 1).Len()
	r.Reset(w.Bytes())
	got := rows[1]
	l.ReadRough(&r, got[:], rows[0][:], 1, 1)
	return got, bits
}

func TestARoughDeltaGivesBackItsRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := make([]walker, 3)
		for n := range rows {
			for i := range rows[n] {
				rows[n][i] = rapid.SampledFrom([]int32{0, 0, 0, 0, 0, 8, -64, 1 << 30}).Draw(t, "value")
			}
			rows[n][walkersHeight] += rapid.Int32Range(-1, 1).Draw(t, "height")
		}
		if got, _ := sendRough(rows...); got != rows[2] {
			t.Fatalf("%v came as %v", rows, got)
		}
	})
}

func TestASteadySlopeCostsAWalkerTwoBits(t *testing.T) {
	_, level := sendRough(walker{}, walker{1: 80}, walker{1: 160})
	_, sloping := sendRough(walker{}, walker{1: 80, walkersHeight: 33}, walker{1: 160, walkersHeight: 66})
	if level != 7 || sloping != 9 {
		t.Errorf("%d bits on level ground, and %d on a slope", level, sloping)
	}
}
