package recording

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

// Snapshot is every entity at a tick, in order of ID.
type Snapshot struct {
	Tick uint32
	Rows []Row
}

// Row is one entity: an integer for each field of each component in its mask.
// Snapshots share the Values of a row that has not changed.
type Row struct {
	ID     ecs.ID
	Mask   store.Mask
	Values []int64
}

// Find returns an entity's row among some that are in order of ID, or else one with an empty mask.
func Find(rows []Row, id ecs.ID) Row {
	if i, ok := slices.BinarySearchFunc(rows, id, func(r Row, id ecs.ID) int { return cmp.Compare(r.ID, id) }); ok {
		return rows[i]
	}
	return Row{}
}

// past is the rows of a block's last three snapshots, newest first.
type past [3][]Row

func (p *past) add(rows []Row) { *p = past{rows, p[0], p[1]} }

// guess fills in a row's values from the past. A field that changed in both of the last two
// snapshots is taken to keep its pace. A row that is new, or whose mask has changed, is zeros.
func (p *past) guess(row Row, paced bool) {
	last := Find(p[0], row.ID)
	if last.Mask != row.Mask {
		clear(row.Values)
		return
	}
	copy(row.Values, last.Values)
	if second, third := Find(p[1], row.ID), Find(p[2], row.ID); paced && second.Mask == row.Mask && third.Mask == row.Mask {
		for i, v := range second.Values {
			if v != last.Values[i] && v != third.Values[i] {
				row.Values[i] += last.Values[i] - v
			}
		}
	}
}

// A snapshot lists the entities that differ from the block's snapshot before, each by how it
// differs from the guess:
//
//	{ ID - the ID before | mask, 0 if it is gone | { fields passed over + 1 | difference } 0 } 0
const (
	snapshotCost = 2 * int(unsafe.Sizeof(Snapshot{}))
	rowCost      = 2 * int(unsafe.Sizeof(Row{}))

	tooManyEntities = "a snapshot is past the limit of 65,536 entities"
)

func (c *coder) writeSnapshot(is []Row) {
	was := c.past[0]
	var previous ecs.ID
	head := func(id ecs.ID, mask store.Mask) {
		c.put(uint64(id - previous))
		c.putMask(mask)
		previous = id
	}
	c.spend(snapshotCost + len(is)*rowCost)
	c.require(len(is) <= maxItems, tooManyEntities)
	for _, row := range is {
		for ; len(was) > 0 && was[0].ID < row.ID; was = was[1:] {
			head(was[0].ID, store.Mask{})
		}
		var base Row
		if len(was) > 0 && was[0].ID == row.ID {
			base, was = was[0], was[1:]
		}
		if base.Mask == row.Mask && slices.Equal(base.Values, row.Values) {
			continue
		}
		head(row.ID, row.Mask)
		c.guessed = slices.Grow(c.guessed[:0], len(row.Values))[:len(row.Values)]
		c.past.guess(Row{row.ID, row.Mask, c.guessed}, true)
		at := -1
		for i, v := range row.Values {
			if v != c.guessed[i] {
				c.put(uint64(i - at))
				c.put(zigzag(v - c.guessed[i]))
				at = i
			}
		}
		c.put(0)
		c.spend(8 * len(row.Values))
	}
	for _, row := range was {
		head(row.ID, store.Mask{})
	}
	c.put(0)
	c.past.add(is)
}

func (c *coder) readSnapshot(s *Schema) (is []Row) {
	was := c.past[0]
	c.spend(snapshotCost)
	is = make([]Row, 0, len(was))
	keep := func(row Row) {
		if c.spend(rowCost) && c.require(len(is) < maxItems, tooManyEntities) {
			is = append(is, row)
		}
	}
	var id uint64
	for step := c.next(); step != 0; step = c.next() {
		if !c.require(step <= math.MaxUint32-id, "an entity's ID is out of range") {
			break
		}
		id += step
		for ; len(was) > 0 && was[0].ID < ecs.ID(id); was = was[1:] {
			keep(was[0])
		}
		var base Row
		if len(was) > 0 && was[0].ID == ecs.ID(id) {
			base, was = was[0], was[1:]
		}
		row := Row{ID: ecs.ID(id), Mask: c.nextMask()}
		if row.Mask.Empty() {
			c.require(!base.Mask.Empty(), "an entity that is not there is removed")
			continue
		}
		if !c.require(row.Mask.Below(len(s.Components)) == row.Mask, "an entity has an unknown component") {
			break
		}
		width := s.Width(row.Mask)
		if !c.spend(8 * width) {
			break
		}
		row.Values = make([]int64, width)
		c.past.guess(row, c.since(8))
		at := -1
		for skip := c.next(); skip != 0 && c.require(skip < uint64(width-at), "an entity has too many fields"); skip = c.next() {
			at += int(skip)
			row.Values[at] += unzigzag(c.next())
		}
		keep(row)
	}
	for _, row := range was {
		keep(row)
	}
	c.past.add(is)
	return is
}

// putMask writes LEB128 of up to 256 bits. Version 1 stopped at 64, and so needs
// no reader of its own.
func (c *coder) putMask(m store.Mask) {
	first := len(c.data)
	c.data = append(c.data, 0)
	for i := range m.All() {
		for len(c.data) <= first+i/7 {
			c.data[len(c.data)-1] |= 128
			c.data = append(c.data, 0)
		}
		c.data[first+i/7] |= 1 << (i % 7)
	}
}

func (c *coder) nextMask() (m store.Mask) {
	for at := 0; ; at += 7 {
		b := c.take(1)
		if b == nil || !c.require(at+bits.Len8(b[0]&127) <= maxComponents, "a mask is too long") {
			return store.Mask{}
		}
		for set := b[0] & 127; set != 0; set &= set - 1 {
			m = m.With(at + bits.TrailingZeros8(set))
		}
		if b[0] < 128 {
			return m
		}
	}
}
