package build

// regions is a tile's roomy floors, in groups. Each is made of whole runs, so two regions meet
// only between two rows, in a straight line, just as two tiles do.
type regions struct {
	runs   []run
	groups []region
	found  []*region
}

// run is the floors along a row that are joined to each other.
type run struct {
	first      int32
	x, z, size int32
	region     int32
	// next is the region's next run, or none.
	next int32
	// level is true if its floors are all at one height.
	level bool
}

type region struct {
	// merged is the region that this is now part of, or itself.
	merged int32
	runs   int32
	// has is a bit for each cell of the tile, which is empty outside the rows from top to bottom.
	has         [tileCells]row
	top, bottom int32
}

type row [tileCells / 64]uint64

func (r *row) meets(o *row) bool { return r[0]&o[0]|r[1]&o[1] != 0 }
func (r *row) add(o *row)        { r[0], r[1] = r[0]|o[0], r[1]|o[1] }

func (b *builder) root(i int32) int32 {
	for b.groups[i].merged != i {
		b.groups[i].merged = b.groups[b.groups[i].merged].merged
		i = b.groups[i].merged
	}
	return i
}

func (b *builder) findRegions() []*region {
	b.runs, b.groups, b.found = b.runs[:0], b.groups[:0], b.found[:0]
	for z := b.padding; z < b.padding+tileCells; z++ {
		for i := b.starts[z*b.side+b.padding]; i < b.starts[z*b.side+b.padding+tileCells]; i++ {
			if f := &b.floors[i]; f.roomy() && f.run == none {
				b.addRun(i, z)
			}
		}
	}
	for i := range b.runs {
		r := &b.runs[i]
		r.region = b.root(r.region)
		g := &b.groups[r.region]
		if r.next, g.runs = g.runs, int32(i); r.next == none {
			b.found = append(b.found, g)
		}
	}
	return b.found
}

// addRun puts the run that begins at a floor in one region with as many as it can of those that it
// touches in the row before.
func (b *builder) addRun(first, z int32) {
	r, id := run{first: first, x: int32(b.floors[first].x), z: z, region: none}, int32(len(b.runs))
	var cells row
	var touched [tileCells]int32
	n, last := 0, int32(none)
	floors, x, y, level := b.floors, r.x-b.padding, b.floors[first].y, true
	for f := &floors[first]; x < tileCells && f.roomy(); x, f = x+1, &floors[f.beside[east]] {
		if f.run = id; f.y != y {
			level = false
		}
		if before := floors[f.beside[north]].run; before != none && before != last {
			touched[n], n, last = before, n+1, before
		}
	}
	r.size, r.level = x+b.padding-r.x, level
	for word := range cells {
		from, to := max(x-r.size-64*int32(word), 0), max(x-64*int32(word), 0)
		cells[word] = (1<<to - 1) &^ (1<<from - 1)
	}
	z -= b.padding
	for _, before := range touched[:n] {
		other := b.root(b.runs[before].region)
		if g := &b.groups[other]; r.region == none && !g.has[z].meets(&cells) {
			r.region, g.bottom = other, z
			g.has[z].add(&cells)
		} else if r.region != none && other != r.region {
			b.groups[r.region].take(g)
		}
	}
	if r.region == none {
		r.region = int32(len(b.groups))
		b.groups = append(b.groups, region{merged: r.region, runs: none, top: z, bottom: z})
		b.groups[r.region].has[z] = cells
	}
	b.runs = append(b.runs, r)
}

// take merges another region into this one, unless any of the two is above the other.
func (g *region) take(o *region) {
	for z := o.top; z <= o.bottom; z++ {
		if g.has[z].meets(&o.has[z]) {
			return
		}
	}
	for z := o.top; z <= o.bottom; z++ {
		g.has[z].add(&o.has[z])
	}
	o.merged, g.top, g.bottom = g.merged, min(g.top, o.top), max(g.bottom, o.bottom)
}
