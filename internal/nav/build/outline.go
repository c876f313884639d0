package build

import "github.com/afterblow/afterblow/geom"

// outlines is one region's: the loop around it, and one around each hole. The region is to their left.
type outlines struct {
	raw   []vertex
	loops []loop
	// sides is the straightened loops, and then the diagonals that divide them.
	sides   []side
	nearest []uint64
	corners []geom.Vec3
	ring    []cellPoint
}

// vertex begins one cell's side.
type vertex struct {
	x, z int32
	y    float32
	// floor is the one whose side it is.
	floor int32
	// open is true if that side leads to another region or tile, and kept if the straightened outline turns here.
	open, kept bool
}

// loop is a range of outlines.raw.
type loop struct{ start, end int32 }

func (l loop) after(i int32) int32 {
	if i+1 == l.end {
		return l.start
	}
	return i + 1
}

// side runs between two raw vertices. A diagonal is two, each the other's twin.
type side struct {
	a, b             cellPoint
	from, to         int32
	loop             loop
	prev, next, twin int32
	// edge is the mesh's that it became, or none.
	edge    int32
	removed bool
}

type cellPoint struct{ x, z int32 }

// turn is positive if c lies to the left of the line from a to b.
func turn(a, b, c cellPoint) int32 { return (b.x-a.x)*(c.z-a.z) - (b.z-a.z)*(c.x-a.x) }

func (b *builder) point(i int32) cellPoint { return cellPoint{b.raw[i].x, b.raw[i].z} }

// A straightened outline may stray by so many cells into the walker's margin, and give up so many of the region.
const mostGained, mostLost = 0.95, 1.5

// outline adds a region's faces to the mesh.
func (b *builder) outline(g *region) {
	b.raw, b.loops = b.raw[:0], b.loops[:0]
	for i := g.runs; i != none; i = b.runs[i].next {
		// Every loop passes the west end of some run.
		if r := &b.runs[i]; b.floors[r.first].traced&(1<<west) == 0 {
			b.trace(r)
		}
	}
	open := false
	for _, l := range b.loops {
		open = b.straighten(l) || open
	}
	if !open && len(b.raw) < 8 {
		return
	}
	for b.listSides(); b.untangle(); {
		b.listSides()
	}
	b.addSheet(g)
	b.divide()
}

func (b *builder) trace(r *run) {
	start, at, side, z := int32(len(b.raw)), r.first, west, r.z
	for {
		f := &b.floors[at]
		if other := &b.floors[f.beside[side]]; other.run != none && b.runs[other.run].region == r.region {
			at, z, side = f.beside[side], z+steps[side].z, (side+3)%4
			continue
		} else if f.traced&(1<<side) != 0 {
			break
		} else {
			corner := [4]cellPoint{east: {1, 0}, south: {1, 1}, west: {0, 1}}[side]
			b.raw = append(b.raw, vertex{x: int32(f.x) + corner.x, z: z + corner.z, y: f.y, floor: at, open: other.roomy()})
		}
		f.traced, side = f.traced|1<<side, (side+1)%4
	}
	b.loops = append(b.loops, loop{start, int32(len(b.raw))})
}

// straighten chooses the vertices of a loop to keep, and reports whether any of it is open.
func (b *builder) straighten(l loop) (open bool) {
	before, lowest, highest := l.end-1, l.start, l.start
	for i := l.start; i < l.end; before, i = i, i+1 {
		v, was := &b.raw[i], &b.raw[before]
		v.kept = v.open != was.open || v.open && turn(b.point(before), b.point(i), b.point(l.after(i))) != 0
		if open = open || v.open; v.x+v.z < b.raw[lowest].x+b.raw[lowest].z {
			lowest = i
		} else if v.x+v.z > b.raw[highest].x+b.raw[highest].z {
			highest = i
		}
	}
	if !open {
		b.raw[lowest].kept, b.raw[highest].kept = true, true
	}
	for from := l.start; from < l.end; from++ {
		for b.raw[from].kept && !b.raw[from].open {
			worst, excess := b.furthest(l, from, b.nextKept(l, from))
			if excess <= 1 {
				break
			} else if b.raw[worst].kept = true; worst < from { // past the loop's end, which has been passed over
				from = worst
			}
		}
	}
	return open
}

func (b *builder) nextKept(l loop, i int32) int32 {
	for i = l.after(i); !b.raw[i].kept; {
		i = l.after(i)
	}
	return i
}

// furthest returns the vertex between two that strays most from the line between them, and the
// square of how far, as a share of what is allowed. That is zero if none does.
func (b *builder) furthest(l loop, from, to int32) (worst int32, excess float32) {
	p, q := b.point(from), b.point(to)
	dx, dz := q.x-p.x, q.z-p.z
	length := dx*dx + dz*dz
	for i := l.after(from); i != to; i = l.after(i) {
		v := b.point(i)
		across, along := turn(p, q, v), (v.x-p.x)*dx+(v.z-p.z)*dz
		past := max(-along, along-length, 0)
		d := (float32(across)*float32(across) + float32(past)*float32(past)) / float32(max(length, 1))
		if length == 0 {
			d = float32((v.x-p.x)*(v.x-p.x) + (v.z-p.z)*(v.z-p.z))
		}
		if across > 0 {
			d *= 1 / (mostGained * mostGained)
		} else {
			d *= 1 / (mostLost * mostLost)
		}
		if d > excess {
			worst, excess = i, d
		}
	}
	return worst, excess
}

func (b *builder) listSides() {
	b.sides = b.sides[:0]
	for _, l := range b.loops {
		first := int32(len(b.sides))
		for i := l.start; i < l.end; i++ {
			if n := int32(len(b.sides)); b.raw[i].kept {
				to := b.nextKept(l, i)
				b.sides = append(b.sides, side{a: b.point(i), b: b.point(to), from: i, to: to, loop: l, prev: n - 1, next: n + 1, twin: none, edge: none})
			}
		}
		last := int32(len(b.sides) - 1)
		b.sides[first].prev, b.sides[last].next = last, first
	}
}

// untangle keeps more of the sides that straightening has brought together, or that make a loop
// which it has turned inside out. It reports whether there were any.
func (b *builder) untangle() (changed bool) {
	refine := func(s *side) {
		if worst, excess := b.furthest(s.loop, s.from, s.to); excess > 0 {
			b.raw[worst].kept, changed = true, true
		}
	}
	var area int32
	for i, first := 0, 0; i < len(b.sides); i++ {
		s := &b.sides[i]
		for j := range b.sides[:i] {
			if o := &b.sides[j]; o.near(s.a, s.b) && (blocks(s.a, s.b, o.a, o.b) || blocks(o.a, o.b, s.a, s.b)) {
				refine(s)
				refine(o)
			}
		}
		if area += turn(cellPoint{}, s.a, s.b); int(s.next) == first {
			var was int32
			for v := s.loop.start; v < s.loop.end; v++ {
				was += turn(cellPoint{}, b.point(v), b.point(s.loop.after(v)))
			}
			for ; first <= i; first++ {
				if area == 0 || (area > 0) != (was > 0) {
					refine(&b.sides[first])
				}
			}
			area = 0
		}
	}
	return changed
}

// near reports whether the boxes around a side and a line overlap.
func (s *side) near(a, b cellPoint) bool {
	return min(s.a.x, s.b.x) <= max(a.x, b.x) && max(s.a.x, s.b.x) >= min(a.x, b.x) && min(s.a.z, s.b.z) <= max(a.z, b.z) && max(s.a.z, s.b.z) >= min(a.z, b.z)
}

// blocks reports whether the line from c to d meets the one from a to b anywhere between that one's ends.
func blocks(a, b, c, d cellPoint) bool {
	between := func(p cellPoint) bool { return (p.x-a.x)*(p.x-b.x)+(p.z-a.z)*(p.z-b.z) < 0 }
	sideC, sideD := turn(a, b, c), turn(a, b, d)
	if sideC == 0 || sideD == 0 {
		return sideC == 0 && between(c) || sideD == 0 && between(d) || a == c && b == d || a == d && b == c
	}
	return (sideC > 0) != (sideD > 0) && int64(turn(c, d, a))*int64(turn(c, d, b)) < 0
}
