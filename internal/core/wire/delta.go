package wire

// A delta lists the columns that differ from a base row:
//
//	(skip, difference)... end
//
// A skip is a number of order 0: zero for the very next column, or else one more
// than the columns passed over. The end is the skip that this leaves unused.
// A difference is not zero, and is of its column's order.
const (
	endOfDelta = 1
	// longestChange is the most bits that a skip and a difference take.
	longestChange = 2 * longestCode
)

func skipOver(passed int) uint32 { return uint32(passed + min(passed, 1)) }

// change adds a skip and a difference, for which there is room.
func (w *Writer) change(passed int, difference int32, order uint8) {
	v, n := code(zigzag(difference)-1, order)
	if passed == 0 {
		w.put(v|1<<(n%64), n+1)
		return
	}
	w.put(code(skipOver(passed), 0))
	w.put(v, n)
}

// skipTo returns the column of the next change, from next up to but not
// including width, or false at the end.
func (r *Reader) skipTo(next, width int) (int, bool) {
	skip := r.number(0)
	if skip == endOfDelta || r.Err != nil {
		return 0, false
	}
	if passed := max(skip, 1) - 1; passed < uint32(width-next) {
		return next + int(passed), true
	}
	r.Fail("a delta names a column that is not there")
	return 0, false
}

func (r *Reader) difference(order uint8) int32 { return unzigzag(r.number(order) + 1) }

// WriteDelta adds the delta from base to row. A nil base is all zeros. A server
// gets the same bits sooner from Baselines.
func (l *Layout) WriteDelta(w *Writer, base, row []int32) {
	w.reserve(len(row) * longestChange)
	next := 0
	for i, v := range row {
		if base != nil {
			v -= base[i]
		}
		if v = l.cells[i].wrap(v); v != 0 {
			w.change(i-next, v, l.cells[i].order)
			next = i + 1
		}
	}
	w.number(endOfDelta, 0)
}

// ReadDelta applies a delta to row, which holds the base.
func (l *Layout) ReadDelta(r *Reader, row []int32) { l.readFrom(r, row, 0) }

func (l *Layout) readFrom(r *Reader, row []int32, column int) {
	for i, ok := r.skipTo(column, len(row)); ok; i, ok = r.skipTo(i+1, len(row)) {
		row[i] = l.cells[i].wrap(row[i] + r.difference(l.cells[i].order))
	}
}
