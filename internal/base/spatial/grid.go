// Package spatial finds the boxes that lie near another.
package spatial

import (
	"math"
	"math/bits"
	"slices"

	"github.com/afterblow/afterblow/geom"
)

const (
	// cellSize is the side of a cell, in metres.
	cellSize = 4
	// few is the number of boxes up to which testing each beats hashing.
	few = 24
	// seldom is the number of searches up to which it does for any number, once the hash has its memory.
	seldom = 4
	// widest is the most cells that a box is filed under. Any larger is always tested.
	widest = 64
)

// Grid is a hash of square columns of the ground, so it has no edge. It is
// filled anew when things have moved, which takes linear time and, once its
// buffers have grown, no memory.
type Grid struct {
	boxes []geom.Box
	// heads has each bucket's first link, plus one. It is empty until a search needs it.
	heads []int32
	links []link
	wide  []int32
	// marks has a bit for each box, which puts what is found in order.
	marks []uint64
	// searches counts those since it was emptied.
	searches int
}

type link struct{ box, next int32 }

// Reserve makes room for some small boxes.
func (g *Grid) Reserve(n int) {
	g.boxes, g.heads, g.links = slices.Grow(g.boxes, n), slices.Grow(g.heads, 4*n), slices.Grow(g.links, 4*n)
	g.marks = slices.Grow(g.marks, n/64+1)
}

// Reset empties the grid.
func (g *Grid) Reset() { g.boxes, g.heads, g.searches = g.boxes[:0], g.heads[:0], 0 }

// Add files a box under the next number, counting from zero.
func (g *Grid) Add(b geom.Box) { g.boxes, g.heads = append(g.boxes, b), g.heads[:0] }

// span is a rectangle of cells.
type span struct{ x0, x1, z0, z1 int64 }

func spanOf(b *geom.Box) span {
	cell := func(v float32) int64 {
		if !(v > -1e9) { // NaN too
			v = -1e9
		}
		return int64(math.Floor(float64(min(v, 1e9)) / cellSize))
	}
	// A box that is inside out still overlaps one that holds it.
	x0, x1, z0, z1 := cell(b.Min.X), cell(b.Max.X), cell(b.Min.Z), cell(b.Max.Z)
	return span{min(x0, x1), max(x0, x1), min(z0, z1), max(z0, z1)}
}

func (s span) cells() int64 { return (s.x1 - s.x0 + 1) * (s.z1 - s.z0 + 1) }

func (g *Grid) bucket(x, z int64) *int32 {
	return &g.heads[(uint64(x)*0x9e3779b97f4a7c15+uint64(z)*0xc2b2ae3d27d4eb4f)>>32&uint64(len(g.heads)-1)]
}

func (g *Grid) hash() {
	g.heads = append(g.heads, make([]int32, 2<<bits.Len(uint(len(g.boxes))))...)
	g.marks = append(g.marks[:0], make([]uint64, len(g.boxes)/64+1)...)
	g.links, g.wide = slices.Grow(g.links[:0], 2*len(g.boxes)), g.wide[:0]
	for i := range g.boxes {
		s := spanOf(&g.boxes[i])
		if s.cells() > widest {
			g.wide = append(g.wide, int32(i))
			continue
		}
		for x := s.x0; x <= s.x1; x++ {
			for z := s.z0; z <= s.z1; z++ {
				head := g.bucket(x, z)
				g.links = append(g.links, link{int32(i), *head})
				*head = int32(len(g.links))
			}
		}
	}
}

// Search appends the numbers of the boxes that overlap b, in rising order.
func (g *Grid) Search(b geom.Box, out []int32) []int32 {
	var s span
	if len(g.boxes) > few {
		s = spanOf(&b)
	}
	if g.searches++; len(g.boxes) <= few || g.searches <= seldom && cap(g.links) >= 2*len(g.boxes) || s.cells() > int64(len(g.boxes)/4) {
		for i := range g.boxes {
			if g.boxes[i].Overlaps(b) {
				out = append(out, int32(i))
			}
		}
		return out
	}
	if len(g.heads) == 0 {
		g.hash()
	}
	first, last := int32(len(g.marks)), int32(-1)
	test := func(i int32) {
		if g.boxes[i].Overlaps(b) {
			g.marks[i/64] |= 1 << (i % 64)
			first, last = min(first, i/64), max(last, i/64)
		}
	}
	for _, i := range g.wide {
		test(i)
	}
	for x := s.x0; x <= s.x1; x++ {
		for z := s.z0; z <= s.z1; z++ {
			for at := *g.bucket(x, z); at != 0; at = g.links[at-1].next {
				test(g.links[at-1].box)
			}
		}
	}
	for word := first; word <= last; word++ {
		for ; g.marks[word] != 0; g.marks[word] &= g.marks[word] - 1 {
			out = append(out, word*64+int32(bits.TrailingZeros64(g.marks[word])))
		}
	}
	return out
}
