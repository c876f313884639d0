package wire

import (
	"math/bits"
	"slices"

	"github.com/afterblow/afterblow/internal/base/prefetch"
	"github.com/afterblow/afterblow/internal/store"
)

// Baselines is the newest row of one entity, and enough of its past for a delta
// against any baseline. Most of a row seldom changes, so it keeps only the
// blocks that did, and a send touches little memory.
type Baselines struct {
	layout *Layout
	number uint32 // of the newest row's snapshot
	row    []block
	// seen is the layout's extents, as they were when the row was packed.
	seen []byte
	// changes has, for each block, bit i set if it changed i snapshots before
	// the newest. What it was until then is in replaced, at the place that
	// places has for the block and that snapshot.
	changes []uint64
	places  [][kept]uint32
	// replaced is used in turn, from next. until has the snapshot that replaced each.
	replaced []block
	until    []uint32
	next     int
}

const kept = MaxBaselineAge + 1

// block is a cache line of a row.
type block = [blockColumns]int32

const blockColumns = 16

var zeroBlock block

// NewBaselines starts with a row that is all zeros. It has room for a few blocks to change in
// every snapshot, and makes more if more do. Settled components are expected to change seldom.
func NewBaselines(l *Layout, settled store.Mask) *Baselines {
	blocks, lively := len(l.blocks), 0
	for columns := range slices.Chunk(l.Columns, blockColumns) {
		if slices.ContainsFunc(columns, func(c *Column) bool { return !settled.Has(c.Component) }) {
			lively++
		}
	}
	t := &Baselines{layout: l, row: make([]block, blocks), seen: make([]byte, l.watched), changes: make([]uint64, blocks), places: make([][kept]uint32, blocks)}
	t.grow(max(kept*min(lively, 2+lively/12), kept/4))
	return t
}

// grow adds room for some replaced blocks, and uses that next.
func (t *Baselines) grow(n int) {
	t.next = len(t.until)
	t.replaced, t.until = append(make([]block, 0, t.next+n), t.replaced...)[:t.next+n], append(t.until, make([]uint32, n)...)
	t.expire(t.until[t.next:])
}

func (t *Baselines) expire(until []uint32) {
	for i := range until {
		until[i] = t.number - kept
	}
}

// Prefetch asks for what the next Put touches.
func (t *Baselines) Prefetch() {
	busy := t.layout.busy
	prefetch.Slice(t.changes)
	prefetch.Slice(t.seen)
	prefetch.Slice(t.row[:busy])
	prefetch.Slice(t.replaced[t.next:min(t.next+busy, len(t.replaced))])
	prefetch.Slice(t.until[t.next:min(t.next+busy, len(t.until))])
	for b := range busy {
		prefetch.Value(&t.places[b][(t.number+1)%kept])
	}
}

// Restart makes the components at p the newest row, and forgets those before it.
func (t *Baselines) Restart(number uint32, p *store.Pointers) {
	for i := range t.layout.extents {
		is, was := t.layout.extents[i].bytes(p, t.seen)
		copy(was, is)
	}
	for i := range t.row {
		t.layout.blocks[i].pack(p, t.row[i][:])
	}
	clear(t.changes)
	t.number = number
	t.expire(t.until)
}

// Put makes the components at p the newest row, and reports whether it differs from the last.
func (t *Baselines) Put(number uint32, p *store.Pointers) (changed bool) {
	changes, sends, extents := t.changes, number-t.number, t.layout.extents
	for i := range changes {
		changes[i] <<= sends
	}
	t.number = number
	for b := range t.layout.busy {
		changed = t.update(b, p) || changed
	}
	for i := range extents {
		if is, was := extents[i].bytes(p, t.seen); string(is) != string(was) {
			copy(was, is)
			for _, b := range extents[i].blocks {
				changed = t.update(int(b), p) || changed
			}
		}
	}
	return changed
}

// update packs one block, and reports whether that changed it.
func (t *Baselines) update(b int, p *store.Pointers) bool {
	var is block
	if t.changes[b]&1 != 0 { // for another extent
		return false
	}
	if t.layout.blocks[b].pack(p, is[:]); is == t.row[b] {
		return false
	}
	if t.next == len(t.until) {
		t.next = 0
	}
	if t.number-t.until[t.next] < kept {
		t.grow(len(t.until))
	}
	t.replaced[t.next], t.until[t.next], t.places[b][t.number%kept] = t.row[b], t.number, uint32(t.next)
	t.row[b], t.next = is, t.next+1
	t.changes[b] |= 1
	return true
}

// WriteDelta adds the newest row's delta against that of some snapshots before,
// which must have been put, or for age zero against zeros.
func (t *Baselines) WriteDelta(w *Writer, age int) Run {
	start := w.end
	t.writeFrom(w, age, 0, 0)
	return w.since(start)
}

// writeFrom ends a delta from a block on. next is the column after its last so far.
func (t *Baselines) writeFrom(w *Writer, age, first, next int) {
	for b := first; b < len(t.changes); b++ {
		was, changes := &zeroBlock, t.changes[b]
		if since := changes & (1<<(age%64) - 1); since != 0 {
			was = &t.replaced[t.places[b][(t.number-uint32(bits.Len64(since)-1))%kept]]
		} else if age > 0 {
			continue
		}
		next = t.layout.blocks[b].writeChanges(w, was, &t.row[b], next-b*blockColumns) + b*blockColumns
	}
	w.number(endOfDelta, 0)
}
