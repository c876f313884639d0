package scene

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/spatial"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// standing files characters by their newest records, which is where monsters and the server's own view
// meet them. It lasts until a record changes.
type standing struct {
	fresh bool
	// all is by the discs' numbers, and so in order of ID.
	all   []*Figure
	discs spatial.Discs
	// step is the longest that any of them took to come there.
	step float32
	// among is how many characters there were.
	among int
}

func (g *standing) reset(w *World) {
	g.all, g.fresh, g.step, g.among = g.all[:0], true, 0, w.figures.Count()
	g.discs.Reset()
}

// dropUnless lets go of figures that are gone, before their memory is used again.
func (g *standing) dropUnless(characters int) { g.fresh = g.fresh && g.among == characters }

// fileTargets files everyone under a circle that holds its hitboxes.
func (s *index) fileTargets() *standing {
	const square = 4 // metres
	g := &s.targets
	if g.fresh {
		return g
	}
	g.reset(s.w)
	for f := range s.w.figures.ByID() {
		if f.recorded == nil {
			continue
		}
		if g.all = append(g.all, f.Figure); f.came.Dot(f.came) > g.step*g.step {
			g.step = f.came.Len()
		}
		g.discs.Add(f.recordedAt, f.girth)
	}
	g.discs.File(square)
	return g
}

// girth returns the radius about a record's feet, seen from above, that holds its hitboxes in any mode of rewind.
func girth(k *rules.Kind, r *components.PoseRecord) float32 {
	state := &r.Animation.State
	radius := k.Standing.Radius + float32(math.Abs(float64(state.Lean)))
	if k.Animated() {
		posed := k.Rig.Girth(state)
		if posed > k.Bounds.Radius {
			posed = k.Bounds.Radius
		}
		if posed > radius {
			radius = posed
		}
	}
	return radius + margin
}

// touching returns, in order of ID, the numbers of those whose circles a capsule touches.
func (g *standing) touching(c geom.Capsule) []int32 {
	found := g.discs.Search(c)
	slices.Sort(found)
	return found
}

// Beside appends, in order of ID, the solid others whose bodies may come within a level distance of a monster's feet.
func (s *index) Beside(f *Figure, distance float32, out []engine.Drawn) []engine.Drawn {
	g, feet := &s.solids, f.Transform.Position
	if !g.fresh {
		g.reset(s.w)
		for other := range s.w.figures.ByID() {
			if other.Kind.Solid && other.recorded != nil {
				g.all = append(g.all, other.Figure)
				g.discs.Add(other.recordedAt, 0)
			}
		}
		g.discs.File(4 * s.widest)
	}
	for _, number := range g.touching(geom.Capsule{A: feet, B: feet, Radius: distance + s.widest}) {
		if other := g.all[number]; other != f && max(other.recordedAt.Y-feet.Y, feet.Y-other.recordedAt.Y) <= s.reach && other.Handle() != nil {
			out = append(out, engine.Drawn{})
			out[len(out)-1].Fill(other.ID, other.Kind, other.recorded, nil, 0)
		}
	}
	return out
}
