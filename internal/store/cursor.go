package store

import (
	"reflect"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// maxWalking keeps nested loops well short of the number of locks that arche has.
const maxWalking = 32

// Cursor is one loop over a query. It walks arche's tables until the world's
// structure changes, and from then on a list of the IDs that were left.
type Cursor struct {
	// ids is the present table's column, and next the place in it after the row's.
	ids  []cell
	next int
	id   *uint32 // where the row takes its ID
	// pair is two of the fields, which need no loop, and more is any others. Where
	// a row has fewer, the pair leads to unusedField.
	pair [2]Stride
	more []Stride

	row    Row
	tables arche.Query
	// inTables is true while tables is open, and so locks arche.
	inTables    bool
	left        []uint32
	taken       int
	listing     int // of the query, which left is a copy of
	unusedID    uint32
	unusedField unsafe.Pointer
	idle        *Cursor
}

// Stride leads one field of the row down a column of boxes.
type Stride struct {
	field *unsafe.Pointer
	first *unsafe.Pointer
	// size is zero for a column that the table lacks, and first is then noBox.
	size uintptr
}

var noBox unsafe.Pointer

func (s Stride) fill(i uintptr) {
	*s.field = *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(s.first), i*s.size))
}

// Open starts a loop, which must end in Close. Sorted visits in order of ID.
func (q *Query) Open(sorted bool) *Cursor {
	c := q.idle
	if c == nil {
		c = &Cursor{row: Row{query: q, at: reflect.New(q.typ).UnsafePointer()}}
		c.more = make([]Stride, 0, len(q.fields))
		if c.id, c.left = &c.unusedID, make([]uint32, 0, 64); q.id >= 0 {
			c.id = (*uint32)(unsafe.Add(c.row.at, q.id))
		}
	}
	w := q.world
	q.idle, c.ids, c.next, c.left, c.taken = c.idle, nil, 0, c.left[:0], 0
	if sorted && q.ordered {
		c.left, c.listing = append(c.left, q.ids...), q.listings
		return c
	}
	if c.listing = -1; len(w.walking) == maxWalking {
		w.suspendQueries()
	}
	c.tables, c.inTables = w.arche.Query(&q.filter), true
	if w.walking = append(w.walking, c); sorted {
		c.suspend()
		slices.Sort(c.left)
		if q.ids == nil {
			q.ids, q.boxes, w.sorted = make([]uint32, 0, cap(c.left)), make([]unsafe.Pointer, 0, cap(c.left)), append(w.sorted, q)
		}
		q.list(c.left)
	}
	return c
}

// Row returns the address of the struct that Next fills.
func (c *Cursor) Row() unsafe.Pointer { return c.row.at }

// A loop is split into InTable, Step and Finish so that each is small enough to inline.

// InTable reports whether the present table has another entity.
func (c *Cursor) InTable() bool { return uint(c.next) < uint(len(c.ids)) }

// Pair returns what Step needs in the present table, so that a loop can keep it in registers.
func (c *Cursor) Pair() (a, b Stride) { return c.pair[0], c.pair[1] }

// Step moves to that entity, and fills the row's ID and the pair.
func (c *Cursor) Step(a, b Stride) uintptr {
	i := uintptr(c.next)
	c.next, *c.id = int(i+1), uint32(c.ids[i])
	a.fill(i)
	b.fill(i)
	return i
}

// Finish fills the other fields, given what Step returned.
func (c *Cursor) Finish(i uintptr) {
	for _, s := range c.more {
		s.fill(i)
	}
}

// Next moves to the next entity, and reports whether there was one.
func (c *Cursor) Next() bool {
	if !c.InTable() && (!c.inTables || !c.nextTable()) {
		return c.nextListed()
	}
	c.Finish(c.Step(c.Pair()))
	return true
}

// skipTable moves arche's query to the first entity of its next table.
func (c *Cursor) skipTable() bool {
	w := c.row.query.world
	if c.inTables && c.tables.Step(max(len(c.ids), 1)) {
		c.ids, c.next = w.Find(*(*uint32)(c.tables.Get(w.idColumn))).table.column(), 0
		return true
	}
	c.leaveTables()
	return false
}

func (c *Cursor) leaveTables() {
	if w := c.row.query.world; c.inTables {
		at := slices.Index(w.walking, c)
		w.walking = slices.Delete(w.walking, at, at+1)
	}
	c.inTables, c.ids, c.next = false, nil, 0
}

func (c *Cursor) nextTable() bool {
	if !c.skipTable() {
		return false
	}
	c.more = c.more[:0]
	for i := range c.row.query.fields {
		f := &c.row.query.fields[i]
		s := Stride{f.in(c.row.at), (*unsafe.Pointer)(c.tables.Get(f.id)), unsafe.Sizeof(noBox)}
		if s.first == nil {
			s.first, s.size = &noBox, 0
		}
		c.more = append(c.more, s)
	}
	for i := range c.pair {
		c.pair[i] = Stride{field: &c.unusedField, first: &noBox}
		if last := len(c.more) - 1; last >= 0 {
			c.pair[i], c.more = c.more[last], c.more[:last]
		}
	}
	return true
}

func (c *Cursor) nextListed() bool {
	c.row.release()
	for q := c.row.query; c.taken < len(c.left); {
		if c.taken++; q.fixed && q.ordered && c.listing == q.listings {
			fields := q.fields
			boxes := q.boxes[(c.taken-1)*len(fields):][:len(fields)]
			*c.id = c.left[c.taken-1]
			for i := range fields {
				*fields[i].in(c.row.at) = boxes[i]
			}
			return true
		}
		if h := q.Match(c.left[c.taken-1]); h != nil {
			q.Follow(&c.row, c.row.at, h)
			return true
		}
	}
	return false
}

// suspend lists what the loop has yet to visit, which unlocks arche.
func (c *Cursor) suspend() {
	if c.next > 0 {
		c.row.attach(c.row.query.world.Find(uint32(c.ids[c.next-1])))
	}
	for more := true; more; more = c.skipTable() {
		for _, id := range c.ids[c.next:] {
			c.left = append(c.left, uint32(id))
		}
	}
}

func (w *World) suspendQueries() {
	for len(w.walking) > 0 {
		w.walking[len(w.walking)-1].suspend()
	}
}

// Close ends the loop.
func (c *Cursor) Close() {
	if c.inTables {
		c.tables.Close()
		c.leaveTables()
	}
	c.row.release()
	c.idle, c.row.query.idle = c.row.query.idle, c
}
