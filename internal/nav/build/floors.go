package build

// ground is the places in a tile where there is room to stand.
type ground struct {
	// floors is in order of column, and from the bottom up. Those of column i begin at starts[i].
	floors []floor
	starts []int32
	// byClearance lists the floors that are to pass on each clearance.
	byClearance [][]int32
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

// lone is a floor as it starts. Copying it is several times faster than making one afresh.
var lone = floor{ceiling: never, beside: [4]int32{none, none, none, none}, run: none, clearance: 255}

// steps go round to the left.
var steps = [4]struct{ x, z int32 }{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}

const east, south, west, north = 0, 1, 2, 3

func (b *builder) findFloors() {
	floors, starts, spans := b.floors[:0], b.starts[:0], b.spans
	join := func(i, from, to int32, side int) {
		f := &floors[i]
		for j := from; j < to; j++ {
			o := &floors[j]
			if d := o.y - f.y; d <= b.climb && d >= -b.climb && o.ceiling-f.y >= b.height && f.ceiling-o.y >= b.height && o.beside[side-2] == none {
				f.beside[side], o.beside[side-2] = j, i
				return
			}
		}
	}
	for z, column := int32(0), int32(0); z < b.side; z++ {
		for x := int32(0); x < b.side; x, column = x+1, column+1 {
			starts = append(starts, int32(len(floors)))
			for s := &spans[column]; s.low != never; s = &spans[s.above] {
				if s.tread >= s.high-b.climb {
					i := int32(len(floors))
					floors = append(floors, lone)
					f := &floors[i]
					f.y, f.x = s.high, uint8(x)
					f.sharp = s.tread < s.high-b.bump
					if s.above != 0 {
						f.ceiling = spans[s.above].low
					}
					if x > 0 {
						join(i, starts[column-1], starts[column], west)
					}
					if z > 0 {
						join(i, starts[column-b.side], starts[column-b.side+1], north)
					}
				}
				if s.above == 0 {
					break
				}
			}
		}
	}
	b.floors, b.starts = floors, append(starts, int32(len(floors)))
}

// pare gives a clearance to each floor that is within the walker's radius of a wall, a ledge, or
// steps that are too steep together.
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
	for i := range floors {
		n := &floors[i].beside
		if n[0]|n[1]|n[2]|n[3] < 0 {
			lower(int32(i), 0)
		} else if x, z := floors[n[east]].y-floors[n[west]].y, floors[n[south]].y-floors[n[north]].y; x*x > b.spread*b.spread || z*z > b.spread*b.spread {
			lower(int32(i), 0)
		} else if floors[i].sharp && !b.leadsToTread(&floors[i]) {
			lower(int32(i), 0)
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
