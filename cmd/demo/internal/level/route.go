package level

import (
	"math"

	"github.com/afterblow/afterblow/geom"
)

// Waypoints are the middles of the one-metre cells that a standing character can walk to.
const (
	columns = 2 * HalfLength
	rows    = 2 * HalfWidth
	cells   = columns * rows
)

// headings are the ways out of a cell, in order round the compass: the even ones are along an axis.
var headings = [8]struct{ x, z int }{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}

func neighbour(cell, heading int) int {
	return cell + headings[heading].x + headings[heading].z*columns
}

// shaft is an area that no route crosses. A walk from it or to it goes by its way in.
type shaft struct {
	area  geom.Box
	wayIn geom.Vec3
}

func (m *Map) shaftAt(p geom.Vec3) *shaft {
	p.Y = 0
	for i := range m.shafts {
		if m.shafts[i].area.Overlaps(geom.Box{Min: p, Max: p}) {
			return &m.shafts[i]
		}
	}
	return nil
}

type routes struct {
	*Map
	middle  [cells]geom.Vec3
	open    [cells]uint8        // a bit for each heading that can be walked
	nearest [cells]int          // the cell itself if it is a waypoint
	hop     [cells][cells]uint8 // by goal and then by cell: the heading to take
	points  []geom.Vec3
}

func (m *Map) findRoutes() *routes {
	r := &routes{Map: m}
	r.link()
	var reachable []int
	for cell, cost := range r.lead(cellAt(Spawns(1)[0].Position)) {
		if cost < math.MaxInt32 {
			reachable, r.points = append(reachable, cell), append(r.points, r.middle[cell])
			r.lead(cell)
		}
	}
	for cell := range cells {
		if s := m.shaftAt(r.middle[cell]); s != nil {
			r.nearest[cell] = cellAt(s.wayIn)
			continue
		}
		best := float32(math.MaxFloat32)
		for _, other := range reachable {
			d := r.middle[other].Sub(r.middle[cell])
			if d.Y = 0; d.Dot(d) < best {
				best, r.nearest[cell] = d.Dot(d), other
			}
		}
	}
	return r
}

// Waypoints returns places that can all be walked between with no jump or crouch. The first call
// to it or to [Map.Toward] works out every route, so make one before the match starts.
func (m *Map) Waypoints() []geom.Vec3 { return m.graph().points }

// Toward returns the point to walk straight at, to get from one place to another. Ask again as the
// character moves: the answer is a few metres ahead at most, and is goal itself at the end.
func (m *Map) Toward(from, goal geom.Vec3) geom.Vec3 {
	r := m.graph()
	cell, end := r.nearest[cellAt(from)], r.nearest[cellAt(goal)]
	if cell == end {
		return goal
	} else if s := m.shaftAt(from); s != nil {
		return s.wayIn
	}
	// Looking ahead along a straight run keeps the walk from weaving between the cells' middles.
	hop := &r.hop[end]
	heading := hop[cell]
	for ahead := 0; ahead < 3 && cell != end && hop[cell] == heading; ahead++ {
		cell = neighbour(cell, int(heading))
	}
	return r.middle[cell]
}

func cellAt(p geom.Vec3) int {
	index := func(x float32, count int) int {
		if !(x > 0) {
			return 0
		}
		return int(min(x, float32(count-1)))
	}
	return index(p.X+HalfLength, columns) + index(p.Z+HalfWidth, rows)*columns
}

// link finds each cell's height and its ways out.
func (r *routes) link() {
	for cell := range cells {
		p := geom.Vec3{X: float32(cell%columns-HalfLength) + 0.5, Z: float32(cell/columns-HalfWidth) + 0.5}
		p.Y = r.heightAt(p)
		r.middle[cell] = p
	}
	for cell, p := range r.middle {
		for _, h := range [...]int{0, 2} {
			along := geom.Vec3{X: float32(headings[h].x), Z: float32(headings[h].z)}
			if next := neighbour(cell, h); next == cellAt(p.Add(along)) && r.gentle(p, along) {
				r.open[cell] |= 1 << h
				r.open[next] |= 1 << (h + 4)
			}
		}
	}
	// A diagonal is open if both ways round it are, so that it cuts no corner.
	around := func(cell, first, second int) bool {
		return r.open[cell]>>first&1 == 1 && r.open[neighbour(cell, first)]>>second&1 == 1
	}
	for cell := range cells {
		for h := 1; h < 8; h += 2 {
			if around(cell, h-1, (h+1)%8) && around(cell, (h+1)%8, h-1) {
				r.open[cell] |= 1 << h
			}
		}
	}
}

// gentle reports whether the ground rises or falls by no more than a step at a time, on a lane
// as wide as a character that runs from p to p + along.
func (m *Map) gentle(p, along geom.Vec3) bool {
	for _, side := range [...]float32{-0.45, 0, 0.45} {
		start := p.Add(along.Cross(geom.Vec3{Y: side}))
		last := m.heightAt(start)
		for _, t := range [...]float32{0.33, 0.66, 1} {
			h := m.heightAt(start.Add(along.Scale(t)))
			if max(h-last, last-h) > stepRise+0.01 {
				return false
			}
			last = h
		}
	}
	return true
}

// heightAt returns the height of the topmost surface over a point within the walls.
func (m *Map) heightAt(p geom.Vec3) float32 {
	if m.shaftAt(p) != nil {
		return wallHeight
	}
	p.Y = 2 * wallHeight
	c, _ := m.mesh.Raycast(geom.Ray{Origin: p, Dir: geom.Vec3{Y: -1}}, p.Y+1)
	return c.Point.Y
}

// lead fills in the hops to one goal, and returns what it costs to get there from each cell.
func (r *routes) lead(goal int) (cost [cells]int32) {
	for i := range cost {
		cost[i] = math.MaxInt32
	}
	cost[goal] = 0
	for queue := append(make([]int16, 0, 2*cells), int16(goal)); len(queue) > 0; queue = queue[1:] {
		cell := int(queue[0])
		for _, h := range [...]int{0, 2, 4, 6, 1, 3, 5, 7} {
			if r.open[cell]>>h&1 == 0 {
				continue
			}
			next, total := neighbour(cell, h), cost[cell]+5+2*int32(h&1) // 7/5 is nearly √2
			if total < cost[next] {
				cost[next], r.hop[goal][next] = total, uint8(h+4)%8
				queue = append(queue, int16(next))
			}
		}
	}
	return cost
}
