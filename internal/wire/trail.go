package wire

import "math/bits"

// Trail is the newest row of one entity, and enough of its past for a delta
// against any baseline. Most of a row seldom changes, so it keeps only the
// blocks that did, and a send touches little memory.
type Trail struct {
	layout *Layout
	number uint32 // of the newest row's snapshot
	row    []block
	// changes has, for each block, bit i set if it changed i snapshots before
	// the newest. What it was until then is in replaced, by block and snapshot.
	changes  []uint64
	replaced [][MaxBaselineAge + 1]block
}

// NewTrail returns a trail whose row is all zeros.
func NewTrail(l *Layout) *Trail {
	blocks := (len(l.Columns) + blockColumns - 1) / blockColumns
	return &Trail{layout: l, row: make([]block, blocks), changes: make([]uint64, blocks), replaced: make([][MaxBaselineAge + 1]block, blocks)}
}

// Put makes a row the newest, and reports whether it differs from the last.
func (t *Trail) Put(number uint32, row []int32) (changed bool) {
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
			t.replaced[i][number%(MaxBaselineAge+1)], t.row[i] = t.row[i], *is
			t.changes[i] |= 1
			changed = true
		}
	}
	t.number = number
	return changed
}

// AppendDelta appends the newest row's delta against that of some snapshots
// before, which must have been put, or for age zero against zeros.
func (t *Trail) AppendDelta(out []int64, age int) []int64 {
	at, zeros := len(out), block{}
	out = append(out, 0)
	for i, changes := range t.changes {
		was := &zeros
		if since := changes & (1<<age - 1); since != 0 {
			was = &t.replaced[i][(t.number-uint32(bits.Len64(since)-1))%(MaxBaselineAge+1)]
		} else if age > 0 {
			continue
		}
		out, at = t.layout.appendBlock(out, at, i*blockColumns, was[:], t.row[i][:])
	}
	return out
}
