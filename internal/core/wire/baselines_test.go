package wire

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

func TestBaselinesGiveTheDeltasOfTheRowsThatTheyWereGiven(t *testing.T) {
	var got, want Writer
	rapid.Check(t, func(t *rapid.T) {
		columns := slices.Repeat([]Column{{Kind: Int32}}, rapid.IntRange(0, 50).Draw(t, "columns"))
		l := NewSchema([]ecs.Component{{}}, columns).layout(store.MaskOf(0), ecs.Owner)
		baselines, rows, row := NewBaselines(l, store.MaskOf(rapid.IntRange(0, 1).Draw(t, "settled"))), map[uint32][]int32{}, make([]int32, len(columns))
		number := -rapid.Uint32Range(0, 200).Draw(t, "before the wrap")
		for range 100 {
			was := row
			row = slices.Clone(row)
			if i := rapid.IntRange(0, 2*len(row)).Draw(t, "column"); i < len(row) {
				row[i] = rapid.Int32Range(-2, 2).Draw(t, "value")
			}
			number += rapid.SampledFrom([]uint32{1, 1, 1, 1, 1, 1, 2, 63, 64}).Draw(t, "gap")
			if rows[number] = row; baselines.Put(number, row) == slices.Equal(was, row) {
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
