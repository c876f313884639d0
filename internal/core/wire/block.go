package wire

import (
	"math/bits"
	"unsafe"

	"github.com/afterblow/afterblow/internal/store"
)

// blockPlan is how one block of a row is read from components, and coded.
type blockPlan struct {
	// The columns by how they are read, so that pack's loops do not branch.
	floats, words, halves, bytes []source
	coarse                       []coarseSource
	// unused and order are as in each column's cell.
	unused, order [blockColumns]uint8
}

// source is where a column is found.
type source struct {
	scale, step float32
	column      uint32 // in its block
	place       uint32 // the offset, then a byte for the component
}

type coarseSource struct {
	cell
	column uint32
}

func (k *cell) source(column int) source {
	return source{k.scale, k.step, uint32(column), k.offset<<8 | uint32(k.component)}
}

// planBlock adds the plan for the layout's next cells.
func (l *Layout) planBlock(cells []cell) {
	var b blockPlan
	for i, k := range cells {
		b.unused[i], b.order[i] = k.unused, k.order
		switch {
		case k.shift != 0:
			b.coarse = append(b.coarse, coarseSource{k, uint32(i)})
		case k.kind == Float:
			b.floats = append(b.floats, k.source(i))
		case k.kind == Int32:
			b.words = append(b.words, k.source(i))
		case k.kind.bits() == 16:
			b.halves = append(b.halves, k.source(i))
		default:
			b.bytes = append(b.bytes, k.source(i))
		}
	}
	l.floats, l.coarse, l.blocks = append(l.floats, b.floats...), append(l.coarse, b.coarse...), append(l.blocks, b)
}

func (s *source) at(p *store.Pointers) unsafe.Pointer {
	return unsafe.Add(p[uint8(s.place)], s.place>>8)
}

// pack reads the block's first len(row) columns, and touches no component for the others.
func (b *blockPlan) pack(p *store.Pointers, row []int32) {
	packIntegers[int32](b.words, p, row)
	packIntegers[int16](b.halves, p, row)
	packIntegers[int8](b.bytes, p, row)
	floats := b.floats
	for i := range floats {
		if s := &floats[i]; uint(s.column) < uint(len(row)) {
			row[s.column] = Quantise(*(*float32)(s.at(p)) * s.scale)
		}
	}
	for i := range b.coarse {
		if k := &b.coarse[i]; uint(k.column) < uint(len(row)) {
			row[k.column] = k.read(k.at(p))
		}
	}
}

func packIntegers[T int8 | int16 | int32](sources []source, p *store.Pointers, row []int32) {
	for i := range sources {
		if s := &sources[i]; uint(s.column) < uint(len(row)) {
			row[s.column] = int32(*(*T)(s.at(p)))
		}
	}
}

// writeChanges adds to a delta the columns that differ. next is the column after the delta's
// last, counted from the block's first, and it returns the same.
func (b *blockPlan) writeChanges(w *Writer, was, is *block, next int) int {
	w.reserve(blockColumns * longestChange)
	// Most changes are a few bits, so several are gathered for each put.
	var held uint64
	var length uint
	for mask := differing(was, is); mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros32(mask) & (blockColumns - 1)
		skip, m := uint64(1), uint(1)
		if i != next {
			skip, m = code(uint32(i-next+1), 0)
		}
		unused := b.unused[i] & 31
		v, n := code(zigzag((is[i]-was[i])<<unused>>unused)-1, b.order[i])
		if next = i + 1; length+m+n > mostBits {
			w.put(held, length)
			w.put(skip, m)
			held, length, skip, m = 0, 0, 0, 0
		}
		held, length = (held<<(m%64)|skip)<<(n%64)|v, length+m+n
	}
	w.put(held, length)
	return next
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
