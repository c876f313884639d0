package wire

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/internal/store"
)

// extent is some bytes of a component, from which some blocks of a row are packed. Comparing
// them with a copy is several times cheaper than packing them, and most never change.
type extent struct {
	offset, size uint32
	component    uint8
	// seen is where their copy lies, in Baselines.seen.
	seen   uint32
	blocks []int32
}

// An extent spans no longer a gap between two fields than longestGap. Each change has all of its
// blocks packed, which longestExtent bounds.
const longestGap, longestExtent = 128, 512

// planExtents covers the blocks after the busy ones, which are packed for each snapshot.
func (l *Layout) planExtents() {
	for l.busy < len(l.blocks) && l.Columns[min((l.busy+1)*blockColumns, len(l.Columns))-1].Rank > 0 {
		l.busy++
	}
	var fields []extent
	for i := l.busy * blockColumns; i < len(l.cells); i++ {
		k := &l.cells[i]
		fields = append(fields, extent{offset: k.offset, size: uint32(k.kind.bits() / 8), component: k.component, blocks: []int32{int32(i / blockColumns)}})
	}
	slices.SortFunc(fields, func(a, b extent) int {
		return cmp.Or(cmp.Compare(a.component, b.component), cmp.Compare(a.offset, b.offset))
	})
	for _, f := range fields {
		if n := len(l.extents); n == 0 || !l.extents[n-1].include(&f) {
			l.extents = append(l.extents, f)
		}
	}
	for i := range l.extents {
		l.extents[i].seen, l.watched = uint32(l.watched), l.watched+int(l.extents[i].size)
	}
}

// include takes in a later field, if that is near.
func (e *extent) include(f *extent) bool {
	from := f.offset - e.offset
	if f.component != e.component || from > e.size+longestGap || from >= longestExtent {
		return false
	}
	if e.size = max(e.size, from+f.size); !slices.Contains(e.blocks, f.blocks[0]) {
		e.blocks = append(e.blocks, f.blocks[0])
	}
	return true
}

// bytes returns the extent as it is, and its copy.
func (e *extent) bytes(p *store.Pointers, seen []byte) (is, was []byte) {
	return unsafe.Slice((*byte)(unsafe.Add(p[e.component], e.offset)), e.size), seen[e.seen:][:e.size]
}
