package build

import (
	"math"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
)

// raster is what is solid in each of a tile's columns.
type raster struct {
	// spans begins with the lowest of each column. The rest are those above.
	spans []span
	// lows and highs are one row's heights of a steep triangle.
	lows, highs []float32
}

// span is solid, or has no gap that the walker fits in.
type span struct {
	low, high float32
	// tread is the highest ground in it that is not too steep.
	tread float32
	// above is the next span up, or zero.
	above int32
}

const never = math.MaxFloat32

func (b *builder) clearColumns() {
	if columns := b.side * b.side; b.lows == nil {
		b.lows, b.highs = make([]float32, b.side), make([]float32, b.side)
		b.spans, b.floors, b.starts = make([]span, 0, 3*columns), make([]floor, 0, 3*columns), make([]int32, 0, columns+1)
	}
	b.spans = b.spans[:b.side*b.side]
	for i := range b.spans {
		b.spans[i].low = never
	}
}

// fill adds something solid to a column.
func (b *builder) fill(column int32, low, high, tread float32) {
	s := &b.spans[column]
	if s.low == never {
		*s = span{low, high, tread, 0}
		return
	}
	for low >= s.high+b.height {
		if s.above == 0 {
			s.above = int32(len(b.spans))
			b.spans = append(b.spans, span{low, high, tread, 0})
			return
		}
		s = &b.spans[s.above]
	}
	if high+b.height <= s.low {
		moved := *s
		*s = span{low, high, tread, int32(len(b.spans))}
		b.spans = append(b.spans, moved)
		return
	}
	if low < s.low {
		s.low = low
	}
	if tread > s.tread {
		s.tread = tread
	}
	if high > s.high {
		for s.high = high; s.above != 0 && b.spans[s.above].low < s.high+b.height; {
			up := &b.spans[s.above]
			s.high, s.tread, s.above = greater(s.high, up.high), greater(s.tread, up.tread), up.above
		}
	}
}

// lesser and greater are min and max without their care for NaN, which triples the cost.
func lesser(a, b float32) float32 {
	if b < a {
		return b
	}
	return a
}

func greater(a, b float32) float32 {
	if b > a {
		return b
	}
	return a
}

// rank is a number's bits, changed so that they sort as it does. The least of several then takes no branch.
type rank int32

func ordered(v float32) rank {
	bits := rank(math.Float32bits(v))
	return bits ^ bits>>31&math.MaxInt32
}

func (r rank) float() float32 { return math.Float32frombits(uint32(r ^ r>>31&math.MaxInt32)) }

// slope returns the rise for each cell along X and Z, of a triangle that is not upright.
func (t *triangle) slope() navmesh.Point {
	n := t.corners[1].Sub(t.corners[0]).Cross(t.corners[2].Sub(t.corners[0]))
	if n.Y == 0 {
		return navmesh.Point{}
	}
	return navmesh.Point{X: -n.X / n.Y, Z: -n.Z / n.Y}
}

// point is one of a triangle's, within a row.
type point struct{ x, y float32 }

// draw fills every column that a triangle touches.
func (b *builder) draw(t *triangle) {
	p, q, r := t.corners[0], t.corners[1], t.corners[2]
	if q.Z < p.Z {
		p, q = q, p
	}
	if r.Z < q.Z {
		if q, r = r, q; q.Z < p.Z {
			p, q = q, p
		}
	}
	// cut returns the ends of the triangle's cross-section: on its longest side, and on another.
	rate := func(a, b *geom.Vec3) point {
		if b.Z == a.Z {
			return point{}
		}
		return point{(b.X - a.X) / (b.Z - a.Z), (b.Y - a.Y) / (b.Z - a.Z)}
	}
	whole, upper, lower := rate(&p, &r), rate(&p, &q), rate(&q, &r)
	cut := func(z float32) (long, short point) {
		switch {
		case z <= p.Z:
			return point{p.X, p.Y}, point{p.X, p.Y}
		case z > r.Z:
			return point{r.X, r.Y}, point{r.X, r.Y}
		}
		if long = (point{p.X + whole.x*(z-p.Z), p.Y + whole.y*(z-p.Z)}); z <= q.Z {
			return long, point{p.X + upper.x*(z-p.Z), p.Y + upper.y*(z-p.Z)}
		}
		return long, point{q.X + lower.x*(z-q.Z), q.Y + lower.y*(z-q.Z)}
	}
	level := p.Y == q.Y && q.Y == r.Y
	var slope navmesh.Point
	if t.walkable && !level {
		slope = t.slope()
	}
	first, last, bendsIn := max(int32(p.Z), b.top), min(int32(r.Z), b.top+b.side-1), int32(q.Z)
	long, short := cut(float32(first))
	for z := first; z <= last; z++ {
		// The triangle's part in the row has these five corners, of which some may be the same.
		wasLong, wasShort, bend := long, short, short
		if z == bendsIn {
			bend = point{q.X, q.Y}
		}
		long, short = cut(float32(z + 1))
		left := min(int32(wasLong.x), int32(wasShort.x), int32(bend.x), int32(short.x), int32(long.x))
		right := max(int32(wasLong.x), int32(wasShort.x), int32(bend.x), int32(short.x), int32(long.x))
		low, high := p.Y, p.Y
		if !level {
			y0, y1, y2, y3, y4 := ordered(wasLong.y), ordered(wasShort.y), ordered(bend.y), ordered(short.y), ordered(long.y)
			low, high = min(y0, y1, y2, y3, y4).float(), max(y0, y1, y2, y3, y4).float()
		}
		x0, x1, row := max(left, b.left), min(right, b.left+b.side-1), (z-b.top)*b.side-b.left
		switch {
		case x0 > x1:
		case t.walkable && low == high:
			b.drawLevel(row+x0, row+x1, low)
		case t.walkable:
			middle, half := p.Y+slope.Z*(float32(z)+0.5-p.Z), (greater(slope.X, -slope.X)+greater(slope.Z, -slope.Z))/2
			for x := x0; x <= x1; x++ {
				y := middle + slope.X*(float32(x)+0.5-p.X)
				top := greater(lesser(y+half, high), low)
				b.fill(row+x, lesser(greater(y-half, low), top), top, top)
			}
		case left == right:
			b.fill(row+x0, low, high, -never)
		default:
			b.drawSteep([]point{wasLong, wasShort, bend, short, long}, x0, x1, row)
		}
	}
}

// drawLevel fills some columns with ground at one height.
func (b *builder) drawLevel(first, last int32, y float32) {
	height := b.height
	for column := first; column <= last; column++ {
		switch s := &b.spans[column]; {
		case s.low == never:
			*s = span{y, y, y, 0}
		case s.above == 0 && y >= s.high && y < s.high+height:
			s.high, s.tread = y, y
		case y < s.low || y > s.tread:
			b.fill(column, y, y, y)
		}
	}
}

// drawSteep fills a row from the outline of a triangle's part in it.
func (b *builder) drawSteep(ring []point, x0, x1, row int32) {
	lows, highs := b.lows[:x1-x0+1], b.highs[:x1-x0+1]
	for i := range lows {
		lows[i], highs[i] = never, -never
	}
	last := ring[len(ring)-1]
	for _, next := range ring {
		from, to := last, next
		if last = next; to == from {
			continue
		} else if to.x < from.x {
			from, to = to, from
		}
		start, end := max(int32(from.x), x0), int32(to.x)
		y, rise := from.y, float32(0)
		if int32(from.x) < end {
			rise = (to.y - from.y) / (to.x - from.x)
			y += rise * greater(float32(start)-from.x, 0)
		}
		for x := start; x <= min(end, x1); x++ {
			after := to.y
			if x < end {
				after = from.y + rise*(float32(x+1)-from.x)
			}
			lows[x-x0], highs[x-x0], y = lesser(lows[x-x0], lesser(y, after)), greater(highs[x-x0], greater(y, after)), after
		}
	}
	for i, low := range lows {
		b.fill(row+x0+int32(i), low, highs[i], -never)
	}
}
