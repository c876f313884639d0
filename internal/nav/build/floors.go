package build

import "slices"

// ground is the places in a tile where there is room to stand.
type ground struct {
	// floors is in order of column, and from the bottom up. Those of column i begin at starts[i].
	floors []floor
	starts []int32
	// byClearance lists the floors that are to pass on each clearance.
	byClearance [][]int32
	// cramped is true if any floor has so low a ceiling that a step nearby could matter.
	cramped bool
}

// floor is the top of a span.
type floor struct {
	y, ceiling float32
	// beside is the floor that can be walked to in each of the steps, or none.
	beside [4]int32
	run    int32 // or none
	x      uint8
	// sharp is true if its top is too steep to stand on, and stands well above the ground.
	sharp bool
	// clearance is in halves of a cell from the nearest edge, and is counted only as far as it matters.
	clearance uint8
	// traced has a bit for each side that is part of an outline already.
	traced uint8
}

// steps go round to the left.
var steps = [4]struct{ x, z int32 }{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}

const east, south, west, north = 0, 1, 2, 3

func (b *builder) findFloors() {
	side, spans, climb, height := b.side, b.spans, b.climb, b.height
	floors, starts, n := slices.Grow(b.floors[:0], len(spans))[:len(spans)], b.starts[:side*side+1], int32(0)
	ample := height + climb + b.mesh.Walker.Radius
	b.cramped = false
	// join returns the one of some floors that the next can be walked to, and links it on one of its sides.
	join := func(from, to int32, y, ceiling float32, side int) int32 {
		for j := from; j < to; j++ {
			o := &floors[j]
			if d := o.y - y; d <= climb && d >= -climb && o.ceiling-y >= height && ceiling-o.y >= height && o.beside[side] == none {
				o.beside[side] = n
				return j
			}
		}
		return none
	}
	for z, column := int32(0), int32(0); z < side; z++ {
		for x, before := int32(0), n; x < side; x, column = x+1, column+1 {
			first := n
			starts[column] = n
			for s := &spans[column]; s.low != never; s = &spans[s.above] {
				if y, ceiling := s.high, float32(never); s.tread >= y-climb {
					if s.above != 0 {
						if ceiling = spans[s.above].low; ceiling-y < ample {
							b.cramped = true
						}
					}
					f := &floors[n]
					f.y, f.ceiling, f.run, f.x, f.sharp, f.clearance, f.traced = y, ceiling, none, uint8(x), s.tread < y-b.bump, 255, 0
					f.beside[east], f.beside[south], f.beside[west], f.beside[north] = none, none, join(before, first, y, ceiling, east), none
					if z > 0 {
						f.beside[north] = join(starts[column-side], starts[column-side+1], y, ceiling, south)
					}
					n++
				}
				if s.above == 0 {
					break
				}
			}
			before = first
		}
	}
	starts[side*side] = n
	b.floors, b.starts = floors[:n], starts
}

// pare gives a clearance to each floor that is within the walker's radius of a wall, a ledge, or
// steps that the body cannot take.
func (b *builder) pare() {
	floors, enough := b.floors, uint8(2*b.margin)
	if b.byClearance == nil {
		b.byClearance = make([][]int32, enough)
	}
	lower := func(i int32, to uint8) {
		if to < enough && to < floors[i].clearance {
			floors[i].clearance, b.byClearance[to] = to, append(b.byClearance[to], i)
		}
	}
	uneven := b.rise * b.rise / 4
	if b.cramped {
		uneven = 0
	}
	for i := range floors {
		n := &floors[i].beside
		if n[0]|n[1]|n[2]|n[3] < 0 {
			lower(int32(i), 0)
		} else if x, z := floors[n[east]].y-floors[n[west]].y, floors[n[south]].y-floors[n[north]].y; x*x > b.spread*b.spread || z*z > b.spread*b.spread {
			lower(int32(i), 0)
		} else if floors[i].sharp && !b.leadsToTread(&floors[i]) {
			lower(int32(i), 0)
		} else if x*x+z*z > uneven {
			f := &floors[i]
			for side, j := range n {
				drop := f.y - floors[j].y
				if drop > b.rise && b.tooHigh(f, side) {
					lower(int32(i), 0)
				} else if drop > 0 && b.cramped {
					b.pinched(f, side, func(under int32) { lower(under, 0) })
				}
			}
		}
	}
	for clearance := range enough {
		for _, i := range b.byClearance[clearance] {
			if floors[i].clearance != clearance || clearance+2 >= enough {
				continue
			}
			for side, j := range &floors[i].beside {
				if j != none {
					if lower(j, clearance+2); floors[j].beside[(side+1)%4] != none {
						lower(floors[j].beside[(side+1)%4], clearance+3)
					}
				}
			}
		}
		b.byClearance[clearance] = b.byClearance[clearance][:0]
	}
}

func (f *floor) roomy() bool { return f.clearance == 255 }

// leadsToTread reports whether a sharp floor is the edge or the bevel of a step. The controller climbs
// those, but not a ridge or a thin fence, however low.
func (b *builder) leadsToTread(f *floor) bool {
	for side := range f.beside {
		for o, cells := f, 0; cells < 2 && o.beside[side] != none; cells++ {
			if o = &b.floors[o.beside[side]]; !o.sharp && o.y > f.y-0.03 {
				return true
			}
		}
	}
	return false
}
