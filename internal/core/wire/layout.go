package wire

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/store"
)

// Schema is every column of a game, in the order in which they travel:
// predicted ones first, then by rank, then as declared.
type Schema struct {
	Names   []string // of the components
	Columns []Column
	// Visible is the mask of the components that each audience is sent.
	Visible [ecs.ServerOnly]store.Mask
	// Exact is the components of entities of which nobody is sent a coarse column.
	Exact store.Mask

	// shared holds layouts by layoutKey, so that all of a server's matches read
	// the same memory. It takes the first maxCached.
	shared sync.Map
	made   atomic.Int64
}

type layoutKey struct {
	mask     store.Mask
	audience ecs.Visibility
}

// NewSchema orders the columns of the given components.
func NewSchema(components []ecs.Component, columns []Column) *Schema {
	s := &Schema{Columns: slices.Clone(columns)}
	for i, c := range components {
		s.Names = append(s.Names, c.Name)
		for audience := c.Visibility; audience < ecs.ServerOnly; audience++ {
			s.Visible[audience] = s.Visible[audience].With(i)
		}
	}
	predicted := func(c Column) int { return int(c.Sync / ecs.SyncPredicted) }
	slices.SortStableFunc(s.Columns, func(a, b Column) int {
		return cmp.Or(predicted(b)-predicted(a), b.Rank-a.Rank)
	})
	return s
}

// Layout is the columns that one audience is sent of entities with one set of
// components. A row holds an integer for each.
type Layout struct {
	Mask     store.Mask
	Audience ecs.Visibility
	Columns  []*Column
	// Predicted is how many of the leading columns the owner predicts.
	Predicted int
	// Teleports is the column across whose change nothing is blended, or -1.
	Teleports int

	// rough is that of the first columns, if the layout has all that have one. height is a column: see Rough.
	rough  []Rough
	height int

	cells  []cell
	blocks []blockPlan
	// The first blocks are busy. extents covers the rest, with watched bytes in all.
	busy, watched int
	extents       []extent
	// floats and coarse are those of all the blocks, which Round changes.
	floats []source
	coarse []coarseSource
	// refs are the columns that name entities, and blended those that Blend moves.
	refs, blended []int32
}

// cell is what the hot loops need of a column, in 20 bytes.
type cell struct {
	offset    uint32
	step      float32
	scale     float32 // 1 / step
	component uint8
	kind      Kind
	shift     uint8 // bits rounded away
	unused    uint8 // of 32: differences wrap within the rest
	order     uint8 // of the code for a difference
}

// Layouts caches layouts for one goroutine.
type Layouts struct {
	Schema *Schema
	cache  [ecs.ServerOnly]map[store.Mask]*Layout
}

// maxCached bounds the cache, since a client builds what the server names.
const maxCached = 1024

// Get returns the layout for an audience of an entity with these components.
// Audiences that are sent the same columns share one layout.
func (ls *Layouts) Get(mask store.Mask, audience ecs.Visibility) *Layout {
	mask = mask.And(ls.Schema.Visible[audience])
	if l := ls.cache[audience][mask]; l != nil {
		return l
	}
	l := ls.Schema.sharedLayout(mask, audience)
	if audience != ecs.Everyone {
		wider := ls.Get(mask, audience-1)
		if wider.Mask == mask && len(wider.Columns) == len(l.Columns) && len(wider.coarse) == len(l.coarse) {
			l = wider
		}
	}
	if ls.cache[audience] == nil || len(ls.cache[audience]) >= maxCached {
		ls.cache[audience] = map[store.Mask]*Layout{}
	}
	ls.cache[audience][mask] = l
	return l
}

func (s *Schema) sharedLayout(mask store.Mask, audience ecs.Visibility) *Layout {
	if l, ok := s.shared.Load(layoutKey{mask, audience}); ok {
		return l.(*Layout)
	}
	l := s.layout(mask, audience)
	if s.made.Add(1) <= maxCached {
		s.shared.Store(layoutKey{mask, audience}, l)
	}
	return l
}

func (s *Schema) layout(mask store.Mask, audience ecs.Visibility) *Layout {
	l := &Layout{Mask: mask, Audience: audience, Teleports: -1}
	for i := range s.Columns {
		c := &s.Columns[i]
		if !mask.Has(c.Component) || c.Visibility > audience {
			continue
		}
		k := cell{offset: uint32(c.Offset), step: c.Step, scale: 1 / c.Step, component: uint8(c.Component), kind: c.Kind}
		if audience != ecs.Owner && mask.And(s.Exact).Empty() {
			k.shift = c.Coarse
		}
		k.order = c.Order - min(k.shift, c.Order)
		k.unused = 32 - c.Kind.bits() + k.shift
		if c.Has(RoleTeleports) {
			l.Teleports = len(l.cells)
		}
		if c.Ref {
			l.refs = append(l.refs, int32(len(l.cells)))
		}
		if c.Kind == Float && c.Blending != Stepped {
			l.blended = append(l.blended, int32(len(l.cells)))
		}
		l.Columns, l.cells = append(l.Columns, c), append(l.cells, k)
		if c.Sync == ecs.SyncPredicted {
			l.Predicted++
		}
	}
	for cells := range slices.Chunk(l.cells, blockColumns) {
		l.planBlock(cells)
	}
	l.planExtents()
	l.planRough()
	return l
}

func (k *cell) at(p *store.Pointers) unsafe.Pointer {
	return unsafe.Add(p[k.component], k.offset)
}

// Quantise returns the nearest whole number to v, and zero for NaN. Go leaves
// the conversion of a float out of range to the processor, hence the clamp.
func Quantise(v float32) int32 {
	const limit = math.MaxInt32 - 127
	switch {
	case v > -limit && v < limit:
		// In fixed point, which holds exactly any v that could round away from zero.
		return int32((int64(v*(1<<25)) + 1<<24) >> 25)
	case v >= limit:
		return limit
	case v <= -limit:
		return -limit
	}
	return 0
}

func (k *cell) read(p unsafe.Pointer) (v int32) {
	switch k.kind {
	case Float:
		v = Quantise(*(*float32)(p) * k.scale)
	case Int32:
		v = *(*int32)(p)
	case Uint16, Int16:
		v = int32(*(*int16)(p))
	default:
		v = int32(*(*int8)(p))
	}
	if k.shift != 0 {
		v = k.wrap((v + 1<<(k.shift-1)) >> k.shift)
	}
	return v
}

// wrap brings v into the signed range of the column's bits.
func (k *cell) wrap(v int32) int32 { return v << (k.unused & 31) >> (k.unused & 31) }

func (k *cell) float(v int32) float32 { return float32(float32(v<<k.shift) * k.step) }

func (k *cell) write(p unsafe.Pointer, v int32) {
	switch k.kind {
	case Float:
		*(*float32)(p) = k.float(v)
	case Int32:
		*(*int32)(p) = v << k.shift
	case Uint16, Int16:
		*(*int16)(p) = int16(v << k.shift)
	case Bool:
		*(*bool)(p) = v != 0
	default:
		*(*int8)(p) = int8(v << k.shift)
	}
}

// Pack reads the first len(row) columns from the components at p.
func (l *Layout) Pack(p *store.Pointers, row []int32) {
	for i := 0; i*blockColumns < len(row); i++ {
		l.blocks[i].pack(p, row[i*blockColumns:])
	}
}

// Unpack writes the columns of row from the given one on, to those components
// that p has an address for.
func (l *Layout) Unpack(p *store.Pointers, row []int32, from int) {
	for i := from; i < len(row); i++ {
		if k := &l.cells[i]; p[k.component] != nil {
			k.write(k.at(p), row[i])
		}
	}
}

// Resolve zeroes the references, from the given column on, to entities that
// do not exist.
func (l *Layout) Resolve(p *store.Pointers, row []int32, from int, w *store.World) {
	for _, i := range l.refs {
		if int(i) >= from && row[i] != 0 && w.Find(uint32(row[i])) == nil {
			l.cells[i].write(l.cells[i].at(p), 0)
		}
	}
}

// Refers reports whether a row names any entity.
func (l *Layout) Refers(row []int32) bool {
	for _, i := range l.refs {
		if row[i] != 0 {
			return true
		}
	}
	return false
}

// Round changes the components at p to exactly what this audience is sent.
func (l *Layout) Round(p *store.Pointers) {
	floats := l.floats
	for i := range floats {
		s := &floats[i]
		if at := s.at(p); *(*uint32)(at) != 0 {
			*(*float32)(at) = float32(float32(Quantise(*(*float32)(at)*s.scale)) * s.step)
		}
	}
	for i := range l.coarse {
		k := &l.coarse[i]
		k.write(k.at(p), k.read(k.at(p)))
	}
}

// Value returns a column's integer in the units of its field.
func (l *Layout) Value(column int, v int32) float64 {
	switch k := &l.cells[column]; k.kind {
	case Float:
		return float64(k.float(v))
	case Uint16:
		return float64(uint16(v << k.shift))
	case Uint8:
		return float64(uint8(v << k.shift))
	default:
		return float64(v << k.shift)
	}
}
