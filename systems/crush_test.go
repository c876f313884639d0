package systems_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// boxes returns a mesh of the faces of some boxes.
func boxes(t *testing.T, all ...geom.Box) *geom.Mesh {
	var vertices []geom.Vec3
	var indices []uint32
	for n, b := range all {
		for i := range 8 {
			side := [2]geom.Vec3{b.Min, b.Max}
			vertices = append(vertices, geom.Vec3{X: side[i&1].X, Y: side[i>>1&1].Y, Z: side[i>>2].Z})
		}
		for _, f := range [][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
			for _, corner := range [...]int{0, 1, 2, 0, 2, 3} {
				indices = append(indices, uint32(8*n+f[corner]))
			}
		}
	}
	mesh, err := geom.NewMesh(vertices, indices)
	if err != nil {
		t.Fatal(err)
	}
	return mesh
}

// churn is a shut room with a pillar, through whose walls bodies of every shape fly and tumble.
type churn struct {
	*gametest.Match
	*rand.Rand
	nodes []level.Node
	// seen counts the ticks of each thing that a run is meant to try.
	seen map[string]int
}

var (
	room   = geom.Box{Min: geom.Vec3{X: -6, Z: -6}, Max: geom.Vec3{X: 6, Y: 5, Z: 6}}
	pillar = geom.Box{Min: geom.Vec3{X: -1, Y: -1, Z: -1}, Max: geom.Vec3{X: 1, Y: 6, Z: 1}}
)

func (c *churn) vec(x, y, z float32) geom.Vec3 {
	return geom.Vec3{X: x * (2*c.Float32() - 1), Y: y * (2*c.Float32() - 1), Z: z * (2*c.Float32() - 1)}
}

func (c *churn) node(t *testing.T, i int) level.Node {
	n := level.Node{Name: fmt.Sprint(i), Position: c.vec(6, 2, 6), Body: new(components.Body)}
	switch half := c.vec(1, 0.4, 1).Add(geom.Vec3{X: 1.1, Y: 0.45, Z: 1.5}); i % 4 {
	case 0:
		n.Body.HalfSize = half
	case 1:
		n.Body.Radius = 0.2 + c.Float32()
	case 2:
		n.Body.Radius, n.Body.HalfSize.Y = 0.2+c.Float32()/2, half.X
	case 3:
		n.Mesh = boxes(t, geom.Box{Min: half.Scale(-1), Max: half}, geom.Box{Max: geom.Vec3{X: 0.1, Y: 2, Z: half.Z}})
	}
	return n
}

// machinery sends each body to one place after another, at up to 20 m/s.
func (c *churn) machinery(w *systems.World) func() {
	type course struct {
		goal, axis          geom.Vec3
		speed, spin, tumble float32
	}
	courses, dt := make([]course, len(c.nodes)), float32(w.TickTime().Seconds())
	return func() {
		for i := range courses {
			k, id := &courses[i], w.Named(c.nodes[i].Name)
			at, b := ecs.Get[components.Transform](w.Entities(), id), ecs.Get[components.Body](w.Entities(), id)
			if k.speed == 0 || c.IntN(90) == 0 {
				*k = course{c.vec(8, 3, 8).Add(geom.Vec3{Y: 1}), c.vec(1, 1, 1).Unit(), 0.5 + 20*c.Float32()*c.Float32(), 6*c.Float32() - 3, float32(c.IntN(3) / 2)}
				if b.Off = c.IntN(12) == 0; c.IntN(12) == 0 {
					at.Position, at.Teleports = c.vec(6, 2, 6), at.Teleports+1
				}
			}
			way := k.goal.Sub(at.Position)
			at.Position, at.Yaw = at.Position.Add(way.Unit().Scale(min(k.speed*dt, way.Len()))), geom.WrapAngle(at.Yaw+k.spin*dt)
			if k.tumble > 0 {
				b.Rotation = geom.AxisAngle(k.axis, 2*dt).Mul(b.Rotation.Unit()).Unit()
			}
		}
	}
}

func (c *churn) input() ability.Input {
	return ability.Input{Forward: float32(min(c.IntN(3), 1)), Yaw: 2 * math.Pi * c.Float32(), Pressed: Jump * ability.Button(c.IntN(2))}
}

// depth returns how far a standing character is into the room's walls or its pillar.
func depth(feet geom.Vec3) float32 {
	const radius, height = 0.35, 1.8
	x, z := max(feet.X, -feet.X), max(feet.Z, -feet.Z)
	pillarGap := geom.Vec3{X: max(x-pillar.Max.X, 0), Z: max(z-pillar.Max.Z, 0)}.Len()
	return max(max(x, z)+radius-room.Max.X, -feet.Y, feet.Y+height-room.Max.Y, radius-pillarGap)
}

// inBody returns how far a monster is into any convex body, as that stands now.
func (c *churn) inBody(m *systems.Character) (deepest float32) {
	w := c.World()
	for e := range ecs.NewQuery[having[components.Body]](w.Entities()).ByID() {
		id, b := e.ID, e.Has
		at := ecs.Get[components.Transform](w.Entities(), id)
		s := collide.Solid{Pose: geom.Upright(at.Position, at.Yaw), Shape: collide.Convex(b.HalfSize, b.Radius)}
		s.Rotation = s.Rotation.Mul(b.Rotation.Unit())
		out, ok := s.Overlap(geom.Capsule{A: m.Position().Add(geom.Vec3{Y: 0.35}), B: m.Position().Add(geom.Vec3{Y: 1.45}), Radius: 0.35})
		if ok && !b.Off && b.Mesh == 0 {
			deepest = max(deepest, out.Distance)
		}
	}
	return deepest
}

func TestNobodyEndsUpInsideOrUnderTheLevelAmongBodies(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(8) {
		c := &churn{Rand: rand.New(rand.NewPCG(seed, 15)), seen: seen}
		for i := range 8 {
			c.nodes = append(c.nodes, c.node(t, i))
		}
		config := lossy
		config.Seed, config.Game = seed, &afterblow.Game{
			TickRate: 60, Kinds: []afterblow.Kind{{Name: "walker", Movement: afterblow.Movement{Jump: Jump}}},
			Levels:  []level.Def{{Name: "room", Static: boxes(t, room, pillar), Nodes: c.nodes}},
			Systems: []systems.System{{Name: "machinery", Before: ecs.Input, Server: c.machinery}},
		}
		var err error
		if c.Match, err = gametest.New(config); err != nil {
			t.Fatal(err)
		}
		if err := c.run(20 * time.Second); err != nil {
			t.Errorf("seed %d, at %v: %v", seed, c.Elapsed(), err)
		}
	}
	for _, what := range []string{"riding", "crushed", "attached"} {
		if seen[what] < 100 {
			t.Errorf("characters were %s for only %d ticks", what, seen[what])
		}
	}
}

func (c *churn) run(length time.Duration) error {
	p, err := c.Join("player")
	if err != nil {
		return err
	}
	w := c.World()
	all := []*systems.Character{w.SpawnCharacter(systems.Spawn{Player: w.Player(p.Frame().Player), Position: geom.Vec3{X: 3, Y: 0.1}})}
	for i := range 3 {
		all = append(all, w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: -3, Y: 0.1, Z: float32(i)}}))
	}
	// A monster meets the bodies of the tick before, so it may be in one for that long.
	stuck, held := map[*systems.Character]int{}, all[3]
	w.OnCrush(func(m *systems.Character, _ ecs.ID) { stuck[m], c.seen["crushed"] = 0, c.seen["crushed"]+1 })
	for end := c.Elapsed() + length; c.Elapsed() < end; c.Run(w.TickTime()) {
		if c.IntN(20) == 0 {
			p.Input = c.input()
			all[1+c.IntN(3)].Drive(c.input())
		}
		if c.IntN(60) == 0 {
			if held.Detach(); c.IntN(2) == 0 {
				held.Attach(systems.Attachment{To: w.Named(c.nodes[c.IntN(8)].Name), Offset: c.vec(1, 1, 1)})
			}
		}
		for i, m := range all {
			if ecs.Get[components.Base](w.Entities(), m.ID()).Attached {
				c.seen["attached"]++
				continue
			} else if m.Base() != 0 {
				c.seen["riding"]++
			}
			if d := depth(m.Position()); !(d < 0.02) {
				return fmt.Errorf("character %d is %v m into the level, at %v on base %d", i, d, m.Position(), m.Base())
			}
			if stuck[m]++; i == 0 || c.inBody(m) < 0.6 {
				stuck[m] = 0
			} else if stuck[m] > 5 {
				return fmt.Errorf("character %d stays %v m inside a body, and no crush is reported", i, c.inBody(m))
			}
		}
	}
	return nil
}
