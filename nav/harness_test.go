package nav_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/systems"
)

func at(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// blocks is a level in the making.
type blocks struct {
	vertices []geom.Vec3
	indices  []uint32
}

func (b *blocks) quad(p, q, r, s geom.Vec3) *blocks {
	n := uint32(len(b.vertices))
	b.vertices, b.indices = append(b.vertices, p, q, r, s), append(b.indices, n, n+1, n+2, n, n+2, n+3)
	return b
}

func (b *blocks) turned(pose geom.Pose, half geom.Vec3) *blocks {
	corner := func(i int) geom.Vec3 {
		return pose.ToWorld(at(half.X*float32(i&1*2-1), half.Y*float32(i&2-1), half.Z*float32(i&4/2-1)))
	}
	for _, f := range [][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		b.quad(corner(f[0]), corner(f[1]), corner(f[2]), corner(f[3]))
	}
	return b
}

func (b *blocks) box(x0, x1, y0, y1, z0, z1 float32) *blocks {
	return b.turned(geom.Upright(at(x0+x1, y0+y1, z0+z1).Scale(0.5), 0), at(x1-x0, y1-y0, z1-z0).Scale(0.5))
}

// floor starts a level with a square floor, and nothing around it.
func floor(half float32) *blocks { return new(blocks).box(-half, half, -1, 0, -half, half) }

// rooms is a floor with a wall along X = 0, which has a door of some width in its middle.
func rooms(door float32) *blocks {
	return floor(12).box(-0.2, 0.2, 0, 5, -12, -door/2).box(-0.2, 0.2, 0, 5, door/2, 12)
}

func (b *blocks) def(nodes ...level.Node) level.Def {
	mesh, err := geom.NewMesh(b.vertices, b.indices)
	if err != nil {
		panic(err)
	}
	return level.Def{Name: "test", Static: mesh, Nodes: nodes}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func queryOf(def level.Def, m afterblow.Movement) (*nav.Query, *nav.Surface) {
	s := nav.NewSurface(must(nav.Build(def, m, nav.Options{})))
	return must(nav.NewQuery(s, 0, nil)), s
}

// herd is a match whose monsters a crowd drives.
type herd struct {
	*gametest.Match
	*nav.Crowd
	w      *systems.World
	meshes *nav.Meshes
	// each runs before the crowd in every tick.
	each func()
	// step is the monsters' StepHeight, if it was given.
	step float32
}

func newHerd(t testing.TB, def level.Def, m afterblow.Movement, change ...func(*afterblow.Game, *nav.CrowdOptions)) *herd {
	t.Helper()
	h, options := &herd{each: func() {}, step: m.StepHeight}, nav.CrowdOptions{}
	game := &afterblow.Game{TickRate: 60, Levels: []level.Def{def}, Kinds: []afterblow.Kind{{Name: "monster", Movement: m}}}
	game.Systems = []systems.System{{Name: "crowd", Before: ecs.Input, Server: func(w *systems.World) func() {
		h.w, h.Crowd = w, nav.NewCrowd(w, h.meshes, options)
		return func() { h.each(); h.Update() }
	}}}
	for _, f := range change {
		f(game, &options)
	}
	h.meshes = must(nav.Load(game, nav.Options{}))
	h.Match = must(gametest.New(gametest.Config{Game: game, OnMistake: t.Error}))
	return h
}

func (h *herd) spawn(p geom.Vec3) *systems.Character {
	return h.w.SpawnCharacter(systems.Spawn{Position: p.Add(at(0, 0.05, 0))})
}

func (h *herd) send(from, to geom.Vec3) *systems.Character {
	c := h.spawn(from)
	h.GoTo(c, to, 0)
	return c
}

// reaches runs until all are in a state, and fails the test for each that is not by some time.
func (h *herd) reaches(t *testing.T, state nav.State, limit time.Duration, all ...*systems.Character) {
	t.Helper()
	h.RunUntil(limit, func() bool {
		for _, c := range all {
			if h.Status(c).State != state {
				return false
			}
		}
		return true
	})
	for _, c := range all {
		if s := h.Status(c); s.State != state {
			t.Errorf("after %v monster %d is %v at %v, with %.1f m to go; want %v", limit, c.ID(), s.State, c.Position(), s.Remaining, state)
		}
	}
}

// trip is one monster's way, with no other about.
type trip struct {
	from, to geom.Vec3
	walked   float32
	c        *systems.Character
	arrived  bool
}

// isAt allows for a round foot, which rests on the edge of a step or two that is beside its place.
func (h *herd) isAt(feet, place geom.Vec3) bool {
	off := feet.Sub(place)
	return off.Len() < 0.6 || off.Flat().Len() < 0.4 && off.Y > 0 && off.Y < 2*h.step
}

// travel sends a monster on each trip, and notes how far it walks, as seen from above.
func (h *herd) travel(t *testing.T, trips []trip, limit time.Duration) {
	t.Helper()
	for i := range trips {
		r := &trips[i]
		r.c = h.send(r.from, r.to)
		last := r.c.Position()
		r.arrived = h.RunUntil(limit, func() bool {
			r.walked, last = r.walked+r.c.Position().Sub(last).Flat().Len(), r.c.Position()
			return h.Status(r.c).State == nav.Arrived && ecs.Get[components.Motion](h.w.Entities(), r.c.ID()).Grounded
		})
		if r.arrived = r.arrived && h.isAt(last, r.to); !r.arrived {
			t.Errorf("from %v to %v: it is %+v at %v", r.from, r.to, h.Status(r.c), last)
		}
		r.walked += last.Sub(r.to).Flat().Len()
		h.w.Entities().Despawn(r.c.ID())
	}
}
