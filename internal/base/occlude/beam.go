package occlude

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/geom"
)

const (
	// mostWalls bounds the work of one proof.
	mostWalls = 24
	// weld closes the seam between two walls that meet, in metres.
	weld = 0.004
)

// beam is the plan of the space between two zones. Depth runs from the eye's axis to
// the target's.
type beam struct {
	ahead, across geom.Vec3
	length        float32
	// slant is the most by which a distance across exceeds that from a line.
	slant float32
	walls int
	// aim is the line for which a wall is sought, and left and right the ends of the one found.
	aim         line
	left, right point
	// tried is the level's faces to try first, and used those that have served so far.
	tried, used walls
}

// walls is some of a level's faces, by their index plus one, and then zeros.
type walls [6]int32

type point struct{ across, depth float32 }

// line is a line of sight in plan, by how far across it passes each zone's axis. The lines
// that pass on one side of a point make up a half plane of these.
type line struct{ eye, target float32 }

// side is above zero for a point to the right of a line.
func (b *beam) side(l line, p point) float32 {
	return p.across - l.eye - (l.target-l.eye)*p.depth/b.length
}

// lines is a convex set of them.
type lines struct {
	corners [12]line
	n       int
}

// keep returns those that have a point on one side, or false if that takes too many corners.
func (b *beam) keep(all *lines, p point, sign float32) (kept lines, ok bool) {
	if all.n == len(all.corners) {
		return kept, false
	}
	from := all.corners[all.n-1]
	was := sign * b.side(from, p)
	for _, to := range all.corners[:all.n] {
		is := sign * b.side(to, p)
		if t := was / (was - is); was > 0 != (is > 0) && kept.n < len(kept.corners) {
			kept.corners[kept.n], kept.n = line{from.eye + (to.eye-from.eye)*t, from.target + (to.target-from.target)*t}, kept.n+1
		}
		if is > 0 && kept.n < len(kept.corners) {
			kept.corners[kept.n], kept.n = to, kept.n+1
		}
		from, was = to, is
	}
	return kept, true
}

// walledOff reports whether upright faces together stop every line between the zones. It tries
// some first, and if it succeeds replaces them with those that served.
func (s *Scene) walledOff(known *walls) bool {
	b, near, far := &s.beam, s.eye.Travel, s.target.Travel
	apart := s.target.At.Sub(s.eye.At)
	apart.Y = 0
	if b.length = apart.Len(); !(near+far < 0.97*b.length) {
		return false
	}
	secant := func(sine float32) float32 { return float32(1 / math.Sqrt(float64(1-sine*sine))) }
	inner, outer := secant((near+far)/b.length), secant((near-far)/b.length)
	b.ahead, b.slant, b.walls = apart.Scale(1/b.length), inner, 0
	b.across = geom.Vec3{X: b.ahead.Z, Z: -b.ahead.X}
	b.tried, b.used = *known, walls{}
	// The corners are the four tangents to both zones.
	stopped := s.stop(&lines{n: 4, corners: [12]line{
		{near * outer, far * outer}, {near * inner, -far * inner}, {-near * outer, -far * outer}, {-near * inner, far * inner},
	}})
	if stopped {
		*known = b.used
	}
	return stopped
}

// stop finds a wall across the middle of some lines, and then more for those that pass
// either end of it.
func (s *Scene) stop(all *lines) bool {
	b := &s.beam
	if all.n < 3 {
		return true
	}
	b.aim = line{}
	for _, l := range all.corners[:all.n] {
		b.aim = line{b.aim.eye + l.eye/float32(all.n), b.aim.target + l.target/float32(all.n)}
	}
	if b.walls++; b.walls > mostWalls || !s.findWall() {
		return false
	}
	left, leftOK := b.keep(all, b.left, 1)
	right, rightOK := b.keep(all, b.right, -1)
	return leftOK && rightOK && s.stop(&left) && s.stop(&right)
}

// findWall looks for a face that stops the aim.
func (s *Scene) findWall() bool {
	b := &s.beam
	take := func(i int32) bool {
		if !s.wall(&s.Level.faces[i]) {
			return false
		}
		if at := slices.IndexFunc(b.used[:], func(used int32) bool { return used == 0 || used == i+1 }); at >= 0 {
			b.used[at] = i + 1
		}
		return true
	}
	for _, i := range b.tried {
		if i > 0 && take(i-1) {
			return true
		}
	}
	from, to := s.eye.At.Add(b.across.Scale(b.aim.eye)), s.target.At.Add(b.across.Scale(b.aim.target))
	return s.Level != nil && s.Level.faceTree.along(from, to, &s.work, take) || s.searchBodies(from, to, (*Scene).wall)
}

// wall reports whether a face stops the aim at every height, and if so notes its ends.
func (s *Scene) wall(f *Face) bool {
	if !f.upright() {
		return false
	}
	b, eye, target := &s.beam, &s.eye, &s.target
	p, q := s.plan(f.ends[0]), s.plan(f.ends[1])
	if b.side(b.aim, p)*b.side(b.aim, q) > 0 {
		return false
	}
	s.work += 8
	// The shares of their way at which lines of sight may meet it give their heights there.
	first, last := min(p.depth, q.depth)-f.slack, max(p.depth, q.depth)+f.slack
	first = min(max((first-eye.Travel)/(b.length-eye.Travel+target.Travel), 0), 1)
	last = min(max((last+eye.Travel)/(b.length+eye.Travel-target.Travel), 0), 1)
	low := eye.Low + min((target.Low-eye.Low)*first, (target.Low-eye.Low)*last)
	high := eye.High + max((target.High-eye.High)*first, (target.High-eye.High)*last)
	from, to, ok := f.between(low-f.lift, high+f.lift)
	if !ok {
		return false
	}
	if p, q = s.plan(from), s.plan(to); b.side(b.aim, p)*b.side(b.aim, q) > 0 {
		return false
	}
	return s.sides(f) && b.note(p, q, s.rounds(f, from, to), s.rounds(f, to, from)) || s.midway(p, q, f.slack)
}

func (s *Scene) plan(v geom.Vec3) point {
	v = v.Sub(s.eye.At)
	return point{v.Dot(s.beam.across), v.Dot(s.beam.ahead)}
}

// rounds returns how much further either zone may go once it is round one end of a wall.
func (s *Scene) rounds(f *Face, end, other geom.Vec3) float32 {
	on := flat(end.Sub(other)).Unit()
	return f.slack + max(s.eye.Travel-s.eye.way(f, end, on), s.target.Travel-s.target.way(f, end, on), 0)
}

// way returns no more than the walk from a zone's middle to the line that runs on from a wall's end.
func (z *Zone) way(f *Face, end, on geom.Vec3) float32 {
	toLine := func(p geom.Vec3) geom.Vec3 { return flat(end.Add(on.Scale(max(p.Sub(end).Dot(on), 0))).Sub(p)) }
	straight := toLine(z.At)
	least := straight.Len()
	// In the corner of a room the way leads round the far end of the other wall.
	for i := 0; i < len(f.joined) && least < z.Travel; i++ {
		other := f.joined[i]
		root, tip, ok := other.between(z.Low, z.High)
		out := func(p geom.Vec3) float32 { return f.normal.Dot(p.Sub(end)) / f.normal.Dot(z.At.Sub(end)) }
		if out(root) > out(tip) {
			root, tip = tip, root
		}
		across := other.normal
		if across.Dot(root.Sub(z.At)) < 0 {
			across = across.Scale(-1)
		}
		gap := across.Dot(root.Sub(z.At))
		touches := out(root) <= 0 || math.Abs(float64(f.normal.Dot(root.Sub(end)))) <= weld
		between := gap > z.Through && across.Dot(straight) > gap-weld && across.Dot(end.Sub(root)) > -weld && across.Dot(on) > 0
		if ok && touches && between && out(tip) >= 1-gap/across.Dot(straight) {
			least = max(least, flat(tip.Sub(z.At)).Len()+toLine(tip).Len())
		}
	}
	return least
}

func flat(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }

// midway notes the part of a wall that lies clear of both zones, whichever way it faces.
func (s *Scene) midway(p, q point, slack float32) bool {
	if p.depth > q.depth {
		p, q = q, p
	}
	first, last := s.eye.Travel+slack, s.beam.length-s.target.Travel-slack
	if q.depth < first || p.depth > last || first > last {
		return false
	}
	slope := (q.across - p.across) / (q.depth - p.depth)
	if p.depth < first {
		p = point{p.across + slope*(first-p.depth), first}
	}
	if q.depth > last {
		q = point{q.across + slope*(last-q.depth), last}
	}
	return s.beam.note(p, q, slack, slack)
}

// note takes a wall, less a distance at each end, if it then still lies across the aim.
func (b *beam) note(p, q point, atP, atQ float32) bool {
	if b.side(b.aim, p) > 0 {
		p, q, atP, atQ = q, p, atQ, atP
	}
	b.left, b.right = point{p.across + atP*b.slant - weld, p.depth}, point{q.across - atQ*b.slant + weld, q.depth}
	return b.side(b.aim, b.left) < 0 && b.side(b.aim, b.right) > 0
}
