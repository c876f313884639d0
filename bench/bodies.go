package main

import (
	"fmt"
	"math"
	"runtime"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

func scaleBodies() (figure, error) {
	return scaling(1000, 100, func(bodies int) (cost, error) {
		f, err := newFleet(bodies)
		if err != nil {
			return nil, err
		}
		return f.lap, nil
	})
}

// noBodies returns the share of the arena's tick that the systems for bodies take, though it has none.
// It adds up medians, since systems are timed by the wall clock.
func noBodies() (figure, error) {
	all, err := profiles([]scene{arenaScene(128, afterblow.Settings{})})
	if err != nil {
		return figure{}, err
	}
	var idle, whole float64
	i, found := 0, 0
	for name := range all[0].rules.Schedule.All() {
		took := quantile(all[0].systems[i], 0.5)
		if i, whole = i+1, whole+took; name == "afterblow.riding" || name == "afterblow.bodies" {
			idle, found = idle+took, found+1
		}
	}
	if found != 2 {
		return figure{}, fmt.Errorf("the schedule has %d of the two systems", found)
	}
	return noted(idle/whole, "%.2f µs of %.1f µs", idle, whole), nil
}

// fleet is platforms on a square lattice, which circle, bob and turn. A monster
// walks round on every tenth.
type fleet struct {
	*match.Match
	riders []*systems.Character
}

type platform struct {
	transform *components.Transform
	node      *components.Node
}

func newFleet(bodies int) (*fleet, error) {
	const spacing = 6 // metres
	side, nodes := int(math.Ceil(math.Sqrt(float64(bodies)))), make([]level.Node, bodies)
	for i := range nodes {
		home := geom.Vec3{X: float32(i%side) * spacing, Y: 2, Z: float32(i/side) * spacing}
		nodes[i] = level.Node{Name: fmt.Sprint(i), Position: home, Body: &components.Body{HalfSize: geom.Vec3{X: 2, Y: 0.1, Z: 2}}}
	}
	m, err := emptyMatch(afterblow.Game{
		Levels: []level.Def{{Name: "fleet", Nodes: nodes}},
		Systems: []systems.System{{Name: "motors", Before: ecs.Input, Server: func(w *systems.World) func() {
			platforms := ecs.NewQuery[platform](w.Entities())
			return func() {
				for p := range platforms.All() {
					angle := 2*math.Pi*float32(w.Tick()%lapTicks)/lapTicks + float32(p.node.Number%61)
					sin, cos := geom.SinCos(angle)
					p.transform.Position, p.transform.Yaw = nodes[p.node.Number-1].Position.Add(geom.Vec3{X: sin, Y: sin, Z: cos}.Scale(0.15)), geom.WrapAngle(angle)
				}
			}
		}}},
	})
	if err != nil {
		return nil, err
	}
	f := &fleet{Match: m}
	m.Tick()
	for i := 0; i < bodies; i += 10 {
		f.riders = append(f.riders, m.World().SpawnCharacter(systems.Spawn{Position: nodes[i].Position.Add(geom.Vec3{Y: 0.3})}))
	}
	for range 3 * lapTicks {
		f.steer()
		m.Tick()
	}
	return f, nil
}

// steer walks each rider across the middle of its platform, and back.
func (f *fleet) steer() {
	for _, c := range f.riders {
		if base := ecs.Get[components.Transform](f.World().Entities(), c.Base()); base != nil {
			yaw, _ := base.Position.Sub(c.Position()).Angles()
			c.Drive(ability.Input{Forward: 0.5, Yaw: yaw + 0.8})
		}
	}
}

// lap returns the mean tick, and fails if one allocates. Steering is not timed.
func (f *fleet) lap() (float64, error) {
	var took float64
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range lapTicks {
		f.steer()
		took += timed(f.Tick)
	}
	if runtime.ReadMemStats(&after); after.Mallocs != before.Mallocs {
		return 0, fmt.Errorf("%d ticks made %d allocations", lapTicks, after.Mallocs-before.Mallocs)
	}
	for _, c := range f.riders {
		if c.Base() == 0 || c.Velocity().Len() < 0.2 {
			return 0, fmt.Errorf("a monster is on base %d, at %.1f m/s", c.Base(), c.Velocity().Len())
		}
	}
	return took / lapTicks, nil
}
