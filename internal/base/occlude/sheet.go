package occlude

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
)

// A sheet is all the triangles in one plane, whatever outline and holes they leave. If it covers one
// line between two zones, and has no rim among the rest, it covers them all. This proof asks nothing of the
// other triangles, so it serves on a level whose solids overlap or are left open at the back.

// sheetRim is where a sheet ends.
type sheetRim struct {
	ends  [2]geom.Vec3
	sheet int32
}

// findSheets numbers the sheet of each triangle from one, or gives zero if that is too small to
// hide anybody. The indices are welded.
func findSheets(vertices []geom.Vec3, indices []uint32) (of []int32, rims []sheetRim) {
	const leastArea = 8 // square metres
	of = make([]int32, len(indices)/3)
	planes, areas := make(map[[4]int32]int32, len(of)/4), []float32{0}
	for i := range of {
		t := corners(vertices, indices[3*i:])
		n := t.cross()
		// So fine a key may split a slanting plane in two, which only hides less.
		round := func(x float32) int32 { return int32(math.Round(float64(x))) }
		unit := n.Unit()
		key := [4]int32{round(unit.X * 65536), round(unit.Y * 65536), round(unit.Z * 65536), round(unit.Dot(t.at[0]) / weld)}
		if of[i] = planes[key]; of[i] == 0 {
			of[i], planes[key], areas = int32(len(areas)), int32(len(areas)), append(areas, 0)
		}
		areas[of[i]] += n.Len() / 2
	}
	// Each sheet gets vertices of its own, so that no two share an edge.
	var own []geom.Vec3
	var owners []int32
	var kept []uint32
	copies := make(map[[2]uint32]uint32, min(len(of), 1<<16))
	for i, sheet := range of {
		if areas[sheet] < leastArea {
			of[i] = 0
			continue
		}
		for _, v := range indices[3*i:][:3] {
			at, known := copies[[2]uint32{uint32(sheet), v}]
			if !known {
				at = uint32(len(own))
				copies[[2]uint32{uint32(sheet), v}], own, owners = at, append(own, vertices[v]), append(owners, sheet)
			}
			kept = append(kept, at)
		}
	}
	for _, r := range findRims(own, kept) {
		rims = append(rims, sheetRim{[2]geom.Vec3{own[r[0]], own[r[1]]}, owners[r[0]]})
	}
	return of, rims
}

// patch is a point that a sheet covers. Its normal points away from the eye.
type patch struct {
	halfSpace
	sheet int32
}

// findSheet tries those that the line between the zones crosses, each of them once.
func (s *Scene) findSheet(from, to geom.Vec3) (patch, bool) {
	const most = 8
	for i, c := range s.crossings[:min(len(s.crossings), most)] {
		t := &s.Level.triangles[c.triangle]
		twice := func(other crossing) bool {
			return other != s.crossings[i] && s.Level.triangles[other.triangle].sheet == t.sheet
		}
		if t.sheet == 0 || slices.ContainsFunc(s.crossings, twice) {
			continue
		}
		p := patch{halfSpace{from.Lerp(to, c.share), t.cross().Unit()}, t.sheet}
		if p.normal.Dot(to.Sub(from)) < 0 {
			p.normal = p.normal.Scale(-1)
		}
		if s.covers(&p) {
			return p, true
		}
	}
	return patch{}, false
}

// covers reports whether a patch's sheet lies across all the space between the zones. If so it moves the
// patch to the middle of that.
func (s *Scene) covers(p *patch) bool {
	if p.sheet == 0 || !s.parted(&p.halfSpace, s.target.Through) {
		return false
	}
	from, to := s.eye.At, s.target.middle()
	before, beyond := p.above(from), p.above(to)
	middle := from.Lerp(to, before/(before-beyond))
	bounds, near := collide.Union(s.eye.box(), s.target.box()), []halfSpace(nil)
	tube, ok := newShaft(&s.eye, &s.target)
	var quad section
	if corners, across := tube.cut(&p.halfSpace); ok && across {
		if quad, ok = outline(p.halfSpace, &corners); ok {
			bounds, near = around(corners[:]...), quad.edges[:]
		}
	}
	bounds = collide.Grow(collide.Union(bounds, around(p.on)), 4*weld)
	if s.Level.sheetTree.within(&bounds, &s.work, nil, func(i int32) bool {
		r := &s.Level.sheetRims[i]
		return r.sheet == p.sheet && (enters(near, r.ends[0], r.ends[1]) && !s.passesBy(&r.ends) || crosses(r.ends, [2]geom.Vec3{p.on, middle}, p.normal))
	}) {
		return false
	}
	p.on = middle
	return true
}

// crosses reports whether two segments in a plane meet. It may say so wrongly if they lie along one line.
func crosses(a, b [2]geom.Vec3, normal geom.Vec3) bool {
	straddles := func(a, b [2]geom.Vec3) bool {
		side := a[1].Sub(a[0]).Cross(normal)
		return side.Dot(b[0].Sub(a[0]))*side.Dot(b[1].Sub(a[0])) <= 0
	}
	return straddles(a, b) && straddles(b, a)
}

// passesBy reports whether some plane through a rim has both zones on one side. It is a closer test
// than the shaft's, whose corners reach below the floor.
func (s *Scene) passesBy(rim *[2]geom.Vec3) bool {
	along := rim[1].Sub(rim[0])
	sideways := along.Cross(geom.Vec3{Y: 1})
	for _, out := range [...]geom.Vec3{along.Cross(sideways), along.Cross(s.target.At.Sub(s.eye.At)), sideways} {
		if out.Dot(rim[0].Sub(s.eye.At)) < 0 {
			out = out.Scale(-1)
		}
		if out.Dot(rim[0].Sub(s.eye.At)) > s.eye.reach(out, s.eye.Travel) && out.Dot(rim[0].Sub(s.target.At)) > s.target.reach(out, s.target.Travel) {
			return true
		}
	}
	return false
}
