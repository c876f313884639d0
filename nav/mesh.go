package nav

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/nav/build"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/level"
)

// Mesh is the ground of one level that one size of walker can stand on, with its areas and links.
type Mesh struct{ mesh *navmesh.Mesh }

// Options is what a kind's afterblow.Movement does not say.
type Options struct {
	// Kinds names the kinds to build meshes for. With none, every kind of the game gets one.
	Kinds []string
	// MaxDrop is how far down, in metres, a walker steps or jumps off a ledge. The default is 4,
	// and ability.Zero keeps walkers from dropping, except where the level marks a link.
	MaxDrop float32
}

// Meshes has one for each level of a game, and each size of walker.
type Meshes struct{ all map[meshKey]*Mesh }

type meshKey struct{ level, kind string }

// Load builds a game's meshes. Kinds that move alike share one. A kind jumps only if its Movement has
// a Jump button, and as far as its first MoveSpeed carries it.
func Load(game *afterblow.Game, o Options) (*Meshes, error) {
	r, err := compile.Rules(game)
	if err != nil {
		return nil, err
	}
	if !(o.MaxDrop >= 0) && o.MaxDrop != ability.Zero {
		return nil, fmt.Errorf("nav: MaxDrop is %g, and must be at least zero", o.MaxDrop)
	}
	kinds := o.Kinds
	if len(kinds) == 0 {
		kinds = r.Kinds.Names
	}
	meshes := &Meshes{all: map[meshKey]*Mesh{}}
	for i := range r.Levels.All {
		def, built := r.Levels.All[i].Def, map[navmesh.Walker]*Mesh{}
		for _, name := range kinds {
			kind, ok := r.Kinds.Index[name]
			if !ok {
				return nil, fmt.Errorf("nav: the game has no kind %q; it has %q", name, r.Kinds.Names)
			}
			w := walkerOf(&r.Kinds.All[kind], r.TickRate, o)
			if built[w] == nil {
				m, err := build.Mesh(def, w)
				if err != nil {
					return nil, fmt.Errorf("nav: level %q: %w", def.Name, err)
				}
				built[w] = &Mesh{m}
			}
			meshes.all[meshKey{def.Name, name}] = built[w]
		}
	}
	return meshes, nil
}

// Build is Load for one level, and one kind that has the default speed.
func Build(def level.Def, m afterblow.Movement, o Options) (*Mesh, error) {
	def.Name, o.Kinds = cmp.Or(def.Name, "level"), nil
	// Only the level's own game declares its items and effects, and they change no way.
	def.Nodes = slices.Clone(def.Nodes)
	for i := range def.Nodes {
		n := &def.Nodes[i]
		if n.Item = ""; n.Zone != nil {
			n.Zone = &level.Zone{Tag: cmp.Or(n.Zone.Tag, "Zone"), For: n.Zone.For}
		}
	}
	meshes, err := Load(&afterblow.Game{Levels: []level.Def{def}, Kinds: []afterblow.Kind{{Name: "walker", Movement: m}}}, o)
	if err != nil {
		return nil, err
	}
	return meshes.Of(def.Name, "walker"), nil
}

func walkerOf(k *rules.Kind, tickRate int, o Options) navmesh.Walker {
	w := navmesh.Walker{
		Radius: k.Standing.Radius, Height: k.Standing.Height, Step: k.Standing.StepHeight, MinGroundY: k.Standing.MinGroundY,
		Gravity: k.Gravity * float32(tickRate), Drop: cmp.Or(o.MaxDrop, 4),
	}
	if o.MaxDrop == ability.Zero {
		w.Drop = 0
	}
	if w.Climbs = k.ClimbSpeed > 0 && !k.Still; k.Jump != 0 && w.Gravity > 0 {
		w.JumpSpeed, w.Speed = k.JumpSpeed, k.Initial[rules.MoveSpeed]
	}
	return w
}

// Of returns the mesh of a level for a kind, or nil if that was not built. Game.Level has no name.
func (m *Meshes) Of(level, kind string) *Mesh { return m.all[meshKey{level, kind}] }

// Face is a convex part of a mesh.
type Face struct {
	// Corners is good until the next face is visited.
	Corners []geom.Vec3
	// Area is the name of the level.Area that it lies in, or empty.
	Area string
	// Size is in square metres, as seen from above.
	Size float32
}

func (m *Mesh) face(g *navmesh.Graph, i int32, corners []geom.Vec3) Face {
	f := Face{Corners: g.Outline(i, corners[:0])}
	if f.Size, _ = g.Size(i); g.Faces[i].Area != 0 {
		f.Area = m.mesh.Areas[g.Faces[i].Area-1].Name
	}
	return f
}

// Faces visits them all, to draw or measure. Some may be out of reach, such as a roof.
func (m *Mesh) Faces() iter.Seq[Face] {
	return func(yield func(Face) bool) {
		var f Face
		for i := range m.mesh.Faces {
			if f = m.face(&m.mesh.Graph, int32(i), f.Corners); !yield(f) {
				return
			}
		}
	}
}

// Links visits those that were marked, once for each way, and those that were found.
func (m *Mesh) Links() iter.Seq[level.Link] {
	return func(yield func(level.Link) bool) {
		for _, l := range m.mesh.Links {
			extra := max(l.Cost-l.From.Sub(l.To.Vec3).Len(), 0)
			if !yield(level.Link{Name: l.Name, Kind: l.Kind, From: l.From.Vec3, To: l.To.Vec3, OneWay: true, Body: l.Body, Cost: extra}) {
				return
			}
		}
	}
}

// Costs gives areas, by name, a cost in place of the level's own: how many metres of ordinary ground
// a metre counts as. A level need not have them all.
type Costs map[string]float32

// Forbidden is the cost of an area that may not be entered.
const Forbidden = navmesh.Forbidden

func (c Costs) of(m *navmesh.Mesh) []float32 {
	costs := m.Costs()
	for i, a := range m.Areas {
		if cost, ok := c[a.Name]; ok {
			costs[i+1] = min(cost, Forbidden)
		}
	}
	return slices.Clip(costs)
}

func (c Costs) check() error {
	for name, cost := range c {
		if !(cost > 0) {
			return fmt.Errorf("nav: area %q costs %g, and must cost more than zero", name, cost)
		}
	}
	return nil
}
