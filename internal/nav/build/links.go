package build

import (
	"fmt"
	"math"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/level"
)

// Lengths in metres.
const (
	// linkSpacing is how far apart along a ledge the ways off it are.
	linkSpacing = 2.5
	// A drop or a jump counts as this much more than its length, so that walkers take stairs that are as near.
	dropCost, jumpCost = 2, 3
	// markReach is how far from the ground the end of a marked link may be.
	markReach = 2
)

// markedLinks returns those of the level's that the walker can use.
func markedLinks(m *navmesh.Mesh, def *level.Def) (links []navmesh.Link, err error) {
	s, anyone := navmesh.NewSurface(m), navmesh.Filter{Costs: make([]float32, len(m.Areas)+1)}
	for i, l := range def.Links {
		switch node := def.Node(l.Body); {
		case int(l.Kind) >= len(level.LinkKinds):
			err = fmt.Errorf("there is no kind %d", l.Kind)
		case !(l.Cost >= 0 && l.Cost+l.From.Len()+l.To.Len() < math.MaxFloat32):
			err = fmt.Errorf("its ends and its Cost must be finite, and its Cost at least zero")
		case (l.Kind == level.Lift || l.Body != "") && (node == nil || node.Body == nil):
			err = fmt.Errorf("its Body is %q, and the level has no body of that name", l.Body)
		}
		if err != nil {
			return nil, fmt.Errorf("link %d (%q): %w", i, l.Name, err)
		}
		reach := float32(markReach)
		if s.Clear(); l.Kind == level.Lift { // its ends are beside it, however they were marked
			shaft := shaftOf(m, def.Node(l.Body), &l)
			s.Close(&shaft, components.BlocksAll, 0)
			reach += shaft.Sides[0].Reach
		}
		var ends [2]navmesh.Place
		fits := (l.Kind != level.Jump || m.Walker.JumpSpeed > 0) && (l.Kind != level.Climb || m.Walker.Climbs)
		for j, at := range [...]geom.Vec3{l.From, l.To} {
			var near bool
			if ends[j], near = s.Nearest(at, reach, &anyone); near {
				ends[j] = navmesh.Place{Vec3: m.Exact(ends[j]), Face: s.Faces[ends[j].Face].Whole}
			} else if fits = false; !hasGround(m, at) { // otherwise it is only this walker that has no room there
				return nil, fmt.Errorf("link %d (%q): there is no ground within %d m below its end at %v", i, l.Name, markReach, at)
			}
		}
		if !fits {
			continue
		}
		link := navmesh.Link{Kind: l.Kind, From: ends[0], To: ends[1], Cost: l.Cost + l.From.Sub(l.To).Len(), Name: l.Name, Body: l.Body}
		if links = append(links, link); !l.OneWay && l.Kind != level.Drop {
			link.From, link.To = link.To, link.From
			links = append(links, link)
		}
	}
	s.Clear()
	for i := range def.Nodes {
		if n := &def.Nodes[i]; n.Zone != nil && n.Zone.Tag == level.Ladder && n.Trigger != nil && n.On == "" && m.Walker.Climbs {
			links = append(links, ladderLinks(s, n, &anyone)...)
		}
	}
	return links, nil
}

// ladderLinks returns the ways up and down a ladder that has ground at its foot, and at its top on the other side.
func ladderLinks(s *navmesh.Surface, n *level.Node, anyone *navmesh.Filter) []navmesh.Link {
	const rails, slowness = 1.5, 2 // metres by which a ladder may pass its landing; the cost of a metre
	m, half, across := s.Mesh, n.Trigger.HalfSize, geom.Vec3{Z: 1}
	if half.X < half.Z {
		across = geom.Vec3{X: 1}
	}
	if n.Trigger.Turns {
		across = across.Turn(n.Yaw)
	}
	end := func(way geom.Vec3, height float32) (navmesh.Place, bool) {
		p, near := s.Nearest(n.Position.Add(way.Scale(min(half.X, half.Z)+m.Walker.Radius+0.3)).Add(geom.Vec3{Y: height}), rails, anyone)
		if !near {
			return p, false
		}
		p = navmesh.Place{Vec3: m.Exact(p), Face: s.Faces[p.Face].Whole}
		off := p.Sub(n.Position).Flat()
		return p, off.Dot(way) > 0 && off.Cross(way).Len() < max(half.X, half.Z)
	}
	for _, toward := range [...]geom.Vec3{across, across.Scale(-1)} {
		foot, footed := end(toward.Scale(-1), -half.Y)
		top, topped := end(toward, half.Y)
		if rise := top.Y - foot.Y; footed && topped && rise > m.Walker.Step {
			return []navmesh.Link{
				{Kind: level.Climb, From: foot, To: top, Cost: slowness * (rise + 1), Name: n.Name}, {Kind: level.Climb, From: top, To: foot, Cost: slowness * (rise + 1), Name: n.Name},
			}
		}
	}
	return nil
}

// shaftOf returns, and notes in the mesh, the ground that a lift may be over as it starts, at any of its stops.
func shaftOf(m *navmesh.Mesh, lift *level.Node, l *level.Link) navmesh.Prism {
	shaft, noted := m.Shafts[lift.Name]
	if !noted {
		pose, box := geom.Upright(lift.Position, lift.Yaw), collide.Grow(collide.Convex(lift.Body.HalfSize, 0).Box, lift.Body.Radius)
		if lift.Body.Rotation != (geom.Quat{}) {
			pose.Rotation = pose.Rotation.Mul(lift.Body.Rotation.Unit())
		}
		if lift.Mesh != nil {
			box = collide.Bounds(lift.Mesh)
		}
		shaft = navmesh.Around(pose, box, m.Walker.Radius+0.1)
		shaft.Floor, shaft.Roof = l.From.Y, l.From.Y
	}
	shaft.Floor, shaft.Roof = min(shaft.Floor, l.From.Y-1, l.To.Y-1), max(shaft.Roof, l.From.Y+0.5, l.To.Y+0.5)
	m.Shafts[lift.Name] = shaft
	return shaft
}

func hasGround(m *navmesh.Mesh, at geom.Vec3) bool {
	if m.Level == nil {
		return false
	}
	_, ok := m.Level.Raycast(geom.Ray{Origin: at.Add(geom.Vec3{Y: 0.5}), Dir: geom.Vec3{Y: -1}}, markReach+0.5)
	return ok
}

// linker looks over each ledge of a mesh.
type linker struct {
	*navmesh.Mesh
	surface *navmesh.Surface
	search  *navmesh.Search
	filter  navmesh.Filter
	// apex is how high a jump lifts the feet.
	apex  float32
	links []navmesh.Link
	// taken has the squares, and the squares of landing, between which there is a link. A link from
	// another island in the same square is of no use, so each has its island too.
	taken   map[[7]int32]bool
	islands []int32
}

// findLinks returns the drops and the jumps that save a walk.
func findLinks(m *navmesh.Mesh) []navmesh.Link {
	w := &m.Walker
	if m.Level == nil || w.Gravity <= 0 || w.Drop <= w.Step && w.JumpSpeed <= 0 {
		return nil
	}
	l := linker{Mesh: m, surface: navmesh.NewSurface(m), apex: w.JumpSpeed * w.JumpSpeed / (2 * w.Gravity), taken: map[[7]int32]bool{}}
	l.islands, _ = m.Islands()
	l.search, l.filter.Costs = navmesh.NewSearch(l.surface), m.Costs()
	for i := range l.filter.Costs {
		l.filter.Costs[i] = 1
	}
	for i := range m.Edges {
		e := &m.Edges[i]
		a, b := m.Ends(e)
		if length := a.To(b); e.Twin == none && length > w.Radius/2 {
			out, count := b.Sub(a).Unit().Left().Scale(-1), max(int(length/linkSpacing+0.5), 1)
			for k := range count {
				at := a.Add(b.Sub(a).Scale((float32(k) + 0.5) / float32(count))).Sub(out.Scale(0.03))
				l.lookOut(m.Ground(e.Face, at), out)
			}
		}
	}
	return l.links
}

// lookOut adds the drop and the jump, if there are any, from a place on a ledge in a direction.
func (l *linker) lookOut(from navmesh.Place, out navmesh.Point) {
	w := &l.Walker
	nearest, stride := 2*w.Radius+0.45, max(w.Radius, 0.3)
	furthest, floor, roof := nearest+2*stride, from.Y-max(w.Drop, w.Step), from.Y-w.Step
	if w.JumpSpeed > 0 {
		furthest, roof = max(furthest, l.leap(0)), from.Y+l.apex+w.Step/2
	}
	looked := false
	for distance := nearest; distance <= furthest; distance += stride {
		to, ok := l.surface.Below(navmesh.Flat(from.Vec3).Add(out.Scale(distance)).At(roof), floor)
		if !ok {
			continue
		}
		if !looked { // most edges are the feet of walls
			wall, hit := l.Level.Raycast(geom.Ray{Origin: from.Add(geom.Vec3{Y: l.apex + w.Height/2}), Dir: out.At(0)}, furthest+w.Radius)
			if looked = true; hit {
				if furthest = wall.Distance - w.Radius; distance > furthest {
					return
				}
			}
		}
		rise := to.Y - from.Y
		if rise < -w.Step && distance <= nearest+2*stride && l.try(level.Drop, from, to) ||
			w.JumpSpeed > 0 && distance <= l.leap(rise) && l.try(level.Jump, from, to) {
			floor = to.Y + 2*w.Step + 0.1 // only higher ground is worth a longer leap
		}
	}
}

// leap returns how far the walker can be relied on to jump to a height above its own.
func (l *linker) leap(rise float32) float32 {
	return 0.8 * l.Walker.Speed * l.Walker.Flight(l.Walker.JumpSpeed, rise)
}

// long reports whether a jump needs a run.
func (l *linker) long(from, to geom.Vec3) bool {
	return navmesh.Flat(from).To(navmesh.Flat(to)) > l.leap(to.Y-from.Y)/2+l.Walker.Radius
}

// fallsShort reports whether a drop has a pit before its landing, beyond what a walker clears in stepping off.
func (l *linker) fallsShort(from, to geom.Vec3) bool {
	w, way := &l.Walker, to.Sub(from).Flat()
	length := way.Len()
	for d := length - w.Radius/2; d > w.Radius+navmesh.DropSpeed*w.Flight(0, to.Y-from.Y); d -= w.Radius / 2 {
		down := geom.Ray{Origin: from.Add(way.Scale(d / length)).Add(geom.Vec3{Y: w.Step}), Dir: geom.Vec3{Y: -1}}
		if _, ok := l.Level.Raycast(down, from.Y-to.Y+2*w.Step); !ok {
			return true
		}
	}
	return false
}

// try adds a link if it is needed and the body has room. It reports whether the landing can now be reached.
func (l *linker) try(kind level.LinkKind, from, to navmesh.Place) bool {
	square := func(v, side float32) int32 { return int32(math.Floor(float64(v / side))) }
	key := [7]int32{
		l.islands[from.Face], square(from.X, linkSpacing), square(from.Y, 1), square(from.Z, linkSpacing),
		square(to.X, 2*linkSpacing), square(to.Y, 1), square(to.Z, 2*linkSpacing),
	}
	if l.taken[key] {
		return true
	}
	cost := navmesh.Flat(from.Vec3).To(navmesh.Flat(to.Vec3)) + dropCost
	if kind == level.Jump {
		cost += jumpCost - dropCost
	}
	l.search.BeginFor(from, to, l.filter)
	if l.search.Within(from, cost+linkSpacing) {
		return true
	}
	if from.Vec3, to.Vec3 = l.Exact(from), l.Exact(to); !l.clear(kind, from.Vec3, to.Vec3) {
		return false
	}
	standing := kind == level.Jump && to.Y-from.Y > l.Walker.Height-l.Walker.Radius && !l.long(from.Vec3, to.Vec3)
	l.links, l.taken[key] = append(l.links, navmesh.Link{Kind: kind, From: from, To: to, Cost: cost, Standing: standing}), true
	return true
}

// clear reports whether the walker's body has room to go up, across and down.
func (l *linker) clear(kind level.LinkKind, from, to geom.Vec3) bool {
	w := &l.Walker
	free := func(a, b geom.Vec3, height float32) bool {
		_, hit := l.Level.Sweep(geom.Capsule{A: a.Add(geom.Vec3{Y: w.Radius}), B: a.Add(geom.Vec3{Y: max(height-w.Radius, w.Radius)}), Radius: w.Radius}, b.Sub(a))
		return !hit
	}
	up := func(p geom.Vec3, y float32) geom.Vec3 { return geom.Vec3{X: p.X, Y: y, Z: p.Z} }
	// A round foot stands this far above a slope.
	lift := w.Radius*(1/w.MinGroundY-1) + 0.02
	top := from.Y + lift
	if kind == level.Drop {
		body, way := walk.Body{Radius: w.Radius, Height: w.Height, StepHeight: w.Step, MinGroundY: w.MinGroundY}, to.Sub(from).Flat()
		// No sweep tells a lip that a foot rolls over from one that stops it, so the controller is asked too.
		if l.fallsShort(from, to) || !free(up(from, top), up(to, top), w.Height) || !free(up(to, top), up(to, min(to.Y+lift, top)), w.Height) {
			return false
		}
		start, _, stands := walk.Move(l.Level, body, up(from, top), geom.Vec3{}, true, 1)
		if !stands || start.Sub(from).Flat().Len() >= 0.02 {
			return false
		} else if free(start, up(to, start.Y), w.Height) {
			return true
		}
		const strides = 32
		for i, moving := 0, true; i < strides && stands && moving; i++ {
			was := start
			start, _, stands = walk.Move(l.Level, body, start, way, true, 1.0/strides)
			moving = start.Sub(was).Len() > 0.001
		}
		return !stands || start.Sub(to).Flat().Len() < 0.1
	}
	if top = max(from.Y+0.8*l.apex, to.Y+0.02); to.Y-from.Y > l.apex+w.Step/2 || !free(up(from, from.Y+lift), up(from, max(top, from.Y+l.apex)), w.Height) {
		return false
	}
	// On a long jump the feet are low at both ends.
	if l.long(from, to) {
		first, second := from.Lerp(to, 0.35), from.Lerp(to, 0.65)
		return free(up(from, from.Y+lift), up(first, top), w.Height) && free(up(first, top), up(second, top), w.Height+0.2*l.apex) &&
			free(up(second, top), up(to, to.Y+lift), w.Height)
	}
	return free(up(from, top), up(to, top), w.Height) && (top <= to.Y+lift || free(up(to, top), up(to, to.Y+lift), w.Height))
}
