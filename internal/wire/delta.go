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

// block is the part of a row that one mask covers.
type block = [blockColumns]int32

// AppendDelta appends the delta from base to row. A nil base is all zeros.
func (l *Layout) AppendDelta(out []int64, base, row []int32) []int64 {
	at, zeros := len(out), block{}
	out = append(out, 0)
	for first := 0; first < len(row); first += blockColumns {
		was := zeros[:]
		if base != nil {
			was = base[first:]
		}
		out, at = l.appendBlock(out, at, first, was, row[first:min(first+blockColumns, len(row))])
	}
	return out
}

// appendBlock adds to a delta whose last mask is out[at], and returns where the last is then.
func (l *Layout) appendBlock(out []int64, at, first int, was, is []int32) ([]int64, int) {
	var mask uint32
	was = was[:len(is)]
	for i, v := range is {
		d := uint32(v - was[i])
		mask |= (d | -d) >> 31 << (i % blockColumns)
	}
	if mask == 0 {
		return out, at
	}
	if first > 0 {
		out[at] = ^out[at]
		out = append(out, int64(first/blockColumns), 0)
		at = len(out) - 1
	}
	for out[at] = int64(mask); mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros32(mask)
		out = append(out, int64(l.cells[first+i].wrap(is[i]-was[i])))
	}
	return out, at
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
