package wire

import (
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

func TestBaselinesGiveTheDeltasOfTheRowsThatTheyWereGiven(t *testing.T) {
	var got, want Writer
	rapid.Check(t, func(t *rapid.T) {
		columns := slices.Repeat([]Column{{Kind: Int32}}, rapid.IntRange(0, 100).Draw(t, "columns"))
		// Busy fields are packed each time, and the others only once their bytes change.
		busy := rapid.IntRange(0, 40).Draw(t, "busy")
		apart := rapid.SampledFrom([]int{1, 2, 40}).Draw(t, "apart")
		fields := make([]int32, 1+apart*len(columns))
		for i := range columns {
			columns[i].Offset, columns[i].Rank = uintptr(4*apart*i), max(busy-i, 0)
		}
		p := &store.Pointers{unsafe.Pointer(&fields[0])}
		l := NewSchema([]ecs.Component{{}}, columns).layout(store.MaskOf(0), ecs.Owner)
		baselines, rows, row := NewBaselines(l, store.MaskOf(rapid.IntRange(0, 1).Draw(t, "settled"))), map[uint32][]int32{}, make([]int32, len(columns))
		number := -rapid.Uint32Range(0, 200).Draw(t, "before the wrap")
		for range 100 {
			was := row
			row = slices.Clone(row)
			for range rapid.SampledFrom([]int{1, 1, 20}).Draw(t, "changes") {
				if i := rapid.IntRange(0, 2*len(row)).Draw(t, "column"); i < len(row) {
					row[i] = rapid.Int32Range(-2, 2).Draw(t, "value")
					fields[apart*i] = row[i]
				}
			}
			number += rapid.SampledFrom([]uint32{1, 1, 1, 1, 1, 1, 2, 63, 64}).Draw(t, "gap")
			if rows[number] = row; baselines.Put(number, p) == slices.Equal(was, row) {
				t.Fatalf("Put misjudged %v after %v", row, was)
			}
			for age := range MaxBaselineAge + 1 {
				base, put := rows[number-uint32(age)]
				if age == 0 {
					base = nil
				}
				got.Reset()
				want.Reset()
				baselines.WriteDelta(&got, age)
				if l.WriteDelta(&want, base, row); put && !slices.Equal(got.Bytes(), want.Bytes()) {
					t.Fatalf("at age %d got %x, want %x", age, got.Bytes(), want.Bytes())
				}
			}
		}
	})
}

func TestBaselinesReachBackWhenEveryBlockChangesInEverySnapshot(t *testing.T) {
	var fields [9 * blockColumns]int32
	columns := make([]Column, len(fields))
	for i := range columns {
		columns[i] = Column{Kind: Int32, Offset: uintptr(4 * i)}
	}
	l := NewSchema([]ecs.Component{{}}, columns).layout(store.MaskOf(0), ecs.Owner)
	baselines, p := NewBaselines(l, store.Mask{}), &store.Pointers{unsafe.Pointer(&fields)}
	var rows [][]int32
	var got, want Writer
	for number := range 1000 {
		for i := range fields {
			fields[i] += int32(1 + i)
		}
		baselines.Put(uint32(number), p)
		if rows = append(rows, slices.Clone(fields[:])); number < MaxBaselineAge {
			continue
		}
		got.Reset()
		want.Reset()
		baselines.WriteDelta(&got, MaxBaselineAge)
		if l.WriteDelta(&want, rows[number-MaxBaselineAge], fields[:]); !slices.Equal(got.Bytes(), want.Bytes()) {
			t.Fatalf("snapshot %d has lost its oldest baseline", number)
		}
	}
	if most := 4 * kept * len(l.blocks); len(baselines.replaced) > most {
		t.Errorf("it keeps %d blocks", len(baselines.replaced))
	}
}
