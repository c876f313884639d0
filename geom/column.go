package geom

import "math"

const (
	// columnReach is how far a column extends past its square, in metres. It lets a
	// character's step lie within the column of the square where its box begins.
	columnReach = 1.25
	// A column with more faces than this, or that takes more leaves to list, is left to the tree.
	columnFaces, columnLeaves = 32, 64
	// These bound the memory of the columns, and the time to make them.
	squaresPerFace, mostSquares, listedPerFace = 32, 1 << 16, 64
)

// columns is a short cut past the tree, for the small sweeps that walking makes. For each
// square of the ground it lists the faces over and around it, in the order in which the
// tree finds them, so a sweep gives the same bits either way.
type columns struct {
	x, z, side   float32 // the first square's corner, and the size of each
	width, depth int
	squares      []run
	faces        []uint32
}

// run is part of columns.faces. Its count is negative if the faces are not listed.
type run struct{ first, count int32 }

func (m *Mesh) buildColumns() {
	all, c := m.nodes[0].bounds, &m.columns
	size := all.Max.Sub(all.Min).Add(Vec3{X: columnReach, Z: columnReach})
	c.x, c.z, c.side = all.Min.X-columnReach, all.Min.Z-columnReach, 1
	for ; ; c.side *= 2 {
		if c.width, c.depth = int(size.X/c.side)+1, int(size.Z/c.side)+1; c.width*c.depth <= min(squaresPerFace*len(m.faces), mostSquares) {
			break
		}
	}
	c.squares = make([]run, c.width*c.depth)
	for i := range c.squares {
		box, first, left := c.box(i%c.width, i/c.width), len(c.faces), columnLeaves
		c.squares[i].count = -1
		if first > listedPerFace*len(m.faces) {
			continue
		}
		for leaves := (descent{top: 1}); left > 0; left-- {
			n := leaves.next(m, &box)
			if n == nil {
				break
			}
			for f := n.first; f < n.first+n.count; f++ {
				if box.meets(&m.faces[f].bounds) {
					c.faces = append(c.faces, f)
				}
			}
			if len(c.faces)-first > columnFaces {
				left = 0
			}
		}
		if left <= 0 {
			c.faces = c.faces[:first]
		} else {
			c.squares[i] = run{int32(first), int32(len(c.faces) - first)}
		}
	}
}

func (c *columns) box(x, z int) Box {
	low := Vec3{c.x + float32(float32(x)*c.side), -math.MaxFloat32, c.z + float32(float32(z)*c.side)}
	return Box{low, Vec3{low.X + (c.side + columnReach), math.MaxFloat32, low.Z + (c.side + columnReach)}}
}

// around returns every face that may meet a box, or false if the tree must find them.
func (c *columns) around(b *Box) ([]uint32, bool) {
	x, z := (b.Min.X-c.x)/c.side, (b.Min.Z-c.z)/c.side
	if !(x >= 0 && x < float32(c.width) && z >= 0 && z < float32(c.depth)) {
		return nil, false
	}
	in, r := c.box(int(x), int(z)), c.squares[int(z)*c.width+int(x)]
	if r.count < 0 || !(b.Min.X >= in.Min.X && b.Max.X <= in.Max.X && b.Min.Z >= in.Min.Z && b.Max.Z <= in.Max.Z) {
		return nil, false
	}
	return c.faces[r.first : r.first+r.count], true
}
