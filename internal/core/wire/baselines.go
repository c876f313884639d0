package wire

import (
	"math/bits"
	"slices"

	"github.com/afterblow/afterblow/internal/store"
)

// Baselines is the newest row of one entity, and enough of its past for a delta
// against any baseline. Most of a row seldom changes, so it keeps only the
// blocks that did, and a send touches little memory.
type Baselines struct {
	layout *Layout
	number uint32 // of the newest row's snapshot
	row    []block
	// changes has, for each block, bit i set if it changed i snapshots before
	// the newest. What it was until then is in replaced, by block and snapshot.
	changes  []uint64
	replaced []*past
}

type past = [MaxBaselineAge + 1]block

// block is a cache line of a row.
type block = [blockColumns]int32

const blockColumns = 16

var zeroBlock block

// NewBaselines starts with a row that is all zeros. For a block of nothing but
// settled components, which seldom change, it makes room only once that does.
func NewBaselines(l *Layout, settled store.Mask) *Baselines {
	blocks := (len(l.Columns) + blockColumns - 1) / blockColumns
	t := &Baselines{layout: l, row: make([]block, blocks), changes: make([]uint64, blocks), replaced: make([]*past, 0, blocks)}
	for columns := range slices.Chunk(l.Columns, blockColumns) {
		var room *past
		if slices.ContainsFunc(columns, func(c *Column) bool { return !settled.Has(c.Component) }) {
			room = new(past)
		}
		t.replaced = append(t.replaced, room)
	}
	return t
}

// Restart makes a row the newest, and forgets those before it.
func (t *Baselines) Restart(number uint32, row []int32) {
	for i := range t.row {
		copy(t.row[i][:], row[i*blockColumns:])
	}
	clear(t.changes)
	t.number = number
}

// Put makes a row the newest, and reports whether it differs from the last.
func (t *Baselines) Put(number uint32, row []int32) (changed bool) {
	var last block // padded with zeros
	whole := len(row) / blockColumns
	copy(last[:], row[whole*blockColumns:])
	for i := range t.row {
		t.changes[i] <<= number - t.number
		is := &last
		if i < whole {
			is = (*block)(row[i*blockColumns:])
		}
		if *is != t.row[i] {
			if t.replaced[i] == nil {
				t.replaced[i] = new(past)
			}
			t.replaced[i][number%(MaxBaselineAge+1)], t.row[i] = t.row[i], *is
			t.changes[i] |= 1
			changed = true
		}
	}
	t.number = number
	return changed
}

// WriteDelta adds the newest row's delta against that of some snapshots before,
// which must have been put, or for age zero against zeros.
func (t *Baselines) WriteDelta(w *Writer, age int) Run {
	start, next := w.end, 0
	for b, changes := range t.changes {
		was, is := &zeroBlock, &t.row[b]
		if since := changes & (1<<(age%64) - 1); since != 0 {
			was = &t.replaced[b][(t.number-uint32(bits.Len64(since)-1))%(MaxBaselineAge+1)]
		} else if age > 0 {
			continue
		}
		w.reserve(blockColumns * longestChange)
		// Most changes are a few bits, so several are gathered for each put.
		var held uint64
		var length uint
		for mask := differing(was, is); mask != 0; mask &= mask - 1 {
			i := bits.TrailingZeros32(mask) % blockColumns
			column := b*blockColumns + i
			k := &t.layout.cells[column]
			skip, m := code(skipOver(column-next), 0)
			v, n := code(zigzag(k.wrap(is[i]-was[i]))-1, k.order)
			if next = column + 1; length+m+n > mostBits {
				w.put(held, length)
				w.put(skip, m)
				held, length, skip, m = 0, 0, 0, 0
			}
			held, length = (held<<(m%64)|skip)<<(n%64)|v, length+m+n
		}
		w.put(held, length)
	}
	w.number(endOfDelta, 0)
	return w.since(start)
}

// differing returns a bit for each column that differs, without a branch.
func differing(a, b *block) (mask uint32) {
	bit := func(x, y int32) (differs uint32) {
		if x != y {
			differs = 1
		}
		return differs
	}
	for i := blockColumns - 4; i >= 0; i -= 4 {
		mask = mask<<4 + bit(a[i], b[i]) + 2*bit(a[i+1], b[i+1]) + 4*bit(a[i+2], b[i+2]) + 8*bit(a[i+3], b[i+3])
	}
	return mask
}
