package wire

import "math/bits"

// A delta lists the columns that differ from a base row, in blocks of 16:
//
//	mask, difference...            block 0
//	block, mask, difference...     each later block with a change
//
// Bit i of a mask stands for the block's column i. A mask is complemented,
// and so negative, when another block follows.
const blockColumns = 16

// AppendDelta appends the delta from base to row. A nil base is all zeros. A
// server gets the same integers sooner from Baselines.
func (l *Layout) AppendDelta(out []int64, base, row []int32) []int64 {
	at, block := len(out), 0
	out = append(out, 0)
	for i, v := range row {
		if base != nil {
			v -= base[i]
		}
		if v == 0 {
			continue
		}
		if i/blockColumns != block {
			block = i / blockColumns
			out[at] = ^out[at]
			out = append(out, int64(block), 0)
			at = len(out) - 1
		}
		out[at] |= 1 << (i % blockColumns)
		out = append(out, int64(l.cells[i].wrap(v)))
	}
	return out
}

// ReadDelta applies a delta to row, which holds the base.
func (l *Layout) ReadDelta(r *Reader, row []int32) {
	for block := int64(0); ; block = r.Within(block+1, int64(len(row)/blockColumns)) {
		mask := r.Within(-1<<blockColumns, 1<<blockColumns-1)
		more := mask < 0
		if more {
			mask = ^mask
		}
		for ; mask != 0; mask &= mask - 1 {
			i := int(block)*blockColumns + bits.TrailingZeros64(uint64(mask))
			if i >= len(row) {
				r.Fail("a delta names a column that the entity lacks")
				return
			}
			row[i] = l.cells[i].wrap(row[i] + int32(r.Next()))
		}
		if !more || r.Err != nil {
			return
		}
	}
}
