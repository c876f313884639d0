package wire

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/internal/store"
)

// In a snapshot that has a Span, each delta of a layout with rough columns begins with a choice:
//
//	1   (difference)...         a difference for each rough column, and nothing else has changed
//	01  (difference)... delta   the same, and a delta of the other columns
//	001 difference      tail    for the first alone: it stands still, and only its animation runs
//	000 delta                   an ordinary one
//
// Those differences are in the column's rough steps, and may be zero. A Steady column's is from where it
// would be had it gone on as it went from a second baseline, a span before the first. The tail is 0, or
// else 1 and a delta of the other columns. In the first two forms, a height that differs between the two baselines
// has such a difference too, after the others. So a slope costs a few bits, and level ground none.

// Rough is how coarsely a column is sent of a monster in a crowd.
type Rough struct {
	// Shift is the bits that are rounded away, or zero for a column that is not rough. Order is that of its code.
	// The one Steady column with no Shift is the height.
	Shift, Order uint8
	Steady       bool
}

const (
	roughColumns = 6
	// MaxSpan is the most sends between the two baselines.
	MaxSpan  = 1<<spanBits - 1
	spanBits = 4
)

func (l *Layout) planRough() {
	for _, c := range l.Columns {
		if c.Rough.Shift == 0 {
			break
		}
		l.rough = append(l.rough, c.Rough)
	}
	l.height = slices.IndexFunc(l.Columns, func(c *Column) bool { return c.Rough.Steady && c.Rough.Shift == 0 })
	if len(l.rough) != roughColumns || uint(l.height) >= blockColumns {
		l.rough = nil
	}
}

// HasRough reports whether the layout's deltas begin with the choice.
func (l *Layout) HasRough() bool { return l.rough != nil }

// Roughen rounds the components at p to their rough steps.
func (l *Layout) Roughen(p *store.Pointers) {
	for i, r := range l.rough {
		k := &l.cells[i]
		k.write(k.at(p), k.wrap((k.read(k.at(p))+1<<(r.Shift-1))>>r.Shift<<r.Shift))
	}
}

// RoundColumn is Round for one column of whole numbers, which lies at an address, and then perhaps Roughen.
func (l *Layout) RoundColumn(column int, at unsafe.Pointer, roughen bool) {
	k := &l.cells[column]
	v := k.read(at)
	if roughen && column < len(l.rough) {
		shift := l.rough[column].Shift
		v = k.wrap((v + 1<<(shift-1)) >> shift << shift)
	}
	k.write(at, v)
}

// expect returns what a rough column should be, some sends after a baseline. With no span it is as it was.
func (l *Layout) expect(r Rough, column int, second, first int32, span, age int) int32 {
	if !r.Steady || span == 0 {
		return first
	}
	travel := (l.cells[column].wrap(first-second) >> r.Shift) * int32(2*age)
	if travel == 0 {
		return first
	}
	if travel < 0 {
		return first + (travel-int32(span))/int32(2*span)<<r.Shift
	}
	return first + (travel+int32(span))/int32(2*span)<<r.Shift
}

// WriteSpan adds the span of an OlderDelta that has rough columns, in a snapshot that has a Span.
func WriteSpan(w *Writer, span int) { w.fixed(uint64(span), spanBits) }

// ReadSpan reads what WriteSpan added.
func ReadSpan(r *Reader) int { return int(r.fixed(spanBits)) }

// firstBlock returns the first block of the row of some snapshots before the newest.
func (t *Baselines) firstBlock(age int) *block {
	if since := t.changes[0] & (1<<(age%64) - 1); since != 0 {
		return &t.replaced[t.places[0][(t.number-uint32(bits.Len64(since)-1))%kept]]
	}
	return &t.row[0]
}

// WriteRough is WriteDelta with the choice. The row of a span before the baseline must have been put too.
// The delta is an ordinary one if any difference is not a whole number of rough steps.
func (t *Baselines) WriteRough(w *Writer, age, span int) Run {
	l, start, is, first, second := t.layout, w.end, &t.row[0], t.firstBlock(age), t.firstBlock(age+span)
	var uneven, moved int32
	for i, r := range l.rough {
		if uneven |= (is[i] - first[i]) & (1<<r.Shift - 1); i > 0 {
			moved |= is[i] - first[i]
		}
	}
	if uneven != 0 {
		w.fixed(0, 3)
		t.WriteDelta(w, age)
		return w.since(start)
	}
	rest := *first
	copy(rest[:roughColumns], is[:])
	sloping := moved != 0 && first[l.height] != second[l.height]
	if sloping {
		rest[l.height] = is[l.height]
	}
	changed := rest != *is
	for _, changes := range t.changes[1:] {
		changed = changed || changes&(1<<(age%64)-1) != 0
	}
	w.reserve((roughColumns+1)*longestCode + 4)
	columns := roughColumns
	switch {
	case moved == 0:
		w.put(1, 3)
		columns = 1
	case changed:
		w.put(1, 2)
	default:
		w.put(1, 1)
	}
	write := func(i int, r Rough) {
		w.put(code(zigzag(l.cells[i].wrap(is[i]-l.expect(r, i, second[i], first[i], span, age))>>r.Shift), r.Order))
	}
	for i, r := range l.rough[:columns] {
		write(i, r)
	}
	if sloping {
		write(l.height, l.Columns[l.height].Rough)
	}
	if columns == 1 && changed {
		w.put(1, 1)
	} else if columns == 1 {
		w.put(0, 1)
	}
	if changed {
		t.writeFrom(w, age, 1, l.blocks[0].writeChanges(w, &rest, is, roughColumns))
	}
	return w.since(start)
}

// ReadRough applies such a delta to row, which holds the baseline. second is the row of a span before that,
// or nil if the reader has none.
func (l *Layout) ReadRough(r *Reader, row, second []int32, span, age int) {
	columns, changed := roughColumns, r.fixed(1) == 0
	if changed && r.fixed(1) == 0 {
		if columns = 1; r.fixed(1) == 0 {
			l.ReadDelta(r, row)
			return
		}
	}
	if second == nil {
		r.Fail("a delta has no second baseline")
		return
	}
	read := func(i int, rough Rough) {
		row[i] = l.cells[i].wrap(l.expect(rough, i, second[i], row[i], span, age) + unzigzag(r.number(rough.Order))<<rough.Shift)
	}
	for i, rough := range l.rough[:columns] {
		read(i, rough)
	}
	if i := l.height; columns > 1 && row[i] != second[i] {
		read(i, l.Columns[i].Rough)
	}
	if changed && (columns > 1 || r.fixed(1) == 1) {
		l.readFrom(r, row, roughColumns)
	}
}
