package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
)

// cost does some work, and returns the nanoseconds that one piece of it took.
type cost func() (float64, error)

// scaling returns the cost at a large size over that at a small one.
func scaling(large, small int, at func(size int) (cost, error)) (figure, error) {
	var costs [2]cost
	for i, size := range []int{large, small} {
		var err error
		if costs[i], err = at(size); err != nil {
			return figure{}, err
		}
	}
	var p pairs
	for range 15 {
		var took [2]float64
		for i, measure := range costs {
			var err error
			runtime.GC()
			if took[i], err = measure(); err != nil {
				return figure{}, err
			}
		}
		p.add(took[0], took[1])
	}
	return noted(median(p.ratios), "%.4g µs over %.4g µs", median(p.over)/1e3, median(p.under)/1e3), nil
}

func scaleSpawn() (figure, error) { return scaling(10_000, 100, turnover) }

// turnover spawns an entity, adds a component to it, and despawns another at
// random, in a world of which a tenth are characters.
func turnover(entities int) (cost, error) {
	m, err := emptyMatch(afterblow.Game{})
	if err != nil {
		return nil, err
	}
	w, random := m.World().Entities(), rand.New(rand.NewPCG(1, 2))
	var things []ecs.ID
	for i := range entities {
		if i%10 == 0 {
			m.World().SpawnCharacter(systems.Spawn{})
		} else {
			things = append(things, w.Spawn())
			ecs.Set(w, things[len(things)-1], position{})
		}
	}
	m.Tick() // so that the systems' queries are in use
	return func() (float64, error) {
		const turns = 50_000
		took := timed(func() {
			for range turns {
				id, old := w.Spawn(), &things[random.IntN(len(things))]
				ecs.Set(w, id, position{})
				w.Despawn(*old)
				*old = id
			}
		})
		if n := ecs.NewQuery[struct{ *position }](w).Count(); n != len(things) {
			return 0, fmt.Errorf("%d entities became %d", len(things), n)
		}
		return took / turns, nil
	}, nil
}

func scaleCrowd(triggers int) (figure, error) {
	return scaling(1000, 100, func(characters int) (cost, error) {
		c, err := newCrowd(characters, triggers)
		if err != nil {
			return nil, err
		}
		return c.lap, nil
	})
}

// crowd is solid monsters on a square lattice. Each runs in a circle that
// crosses its neighbours', and steers back to its own place when it is bumped.
type crowd struct {
	*match.Match
	monsters []*systems.Character
	homes    []geom.Vec3
	// inside counts the pairs of a trigger and a monster in it.
	triggers, inside int
}

const (
	crowdSpacing = 2   // metres
	lapTicks     = 128 // in which each runs one circle
)

func newCrowd(characters, triggers int) (*crowd, error) {
	m, err := emptyMatch(afterblow.Game{Kinds: []afterblow.Kind{{Name: "solid", Movement: afterblow.Movement{Solid: true}}}})
	if err != nil {
		return nil, err
	}
	c, w, side := &crowd{Match: m, triggers: triggers}, m.World(), int(math.Ceil(math.Sqrt(float64(characters))))
	for i := range characters {
		home := geom.Vec3{X: float32(i % side), Z: float32(i / side)}.Scale(crowdSpacing)
		c.monsters, c.homes = append(c.monsters, w.SpawnCharacter(systems.Spawn{Position: home})), append(c.homes, home)
	}
	for i := range triggers {
		id, half := w.Entities().Spawn(), float32(side*crowdSpacing)/2
		ecs.Set(w.Entities(), id, components.Transform{Position: geom.Vec3{X: half + float32(i)/4, Z: half}})
		ecs.Set(w.Entities(), id, components.Trigger{HalfSize: geom.Vec3{X: half + 6, Y: 2, Z: half + 6}})
	}
	if triggers > 0 {
		w.OnTrigger(func(_ ecs.ID, _ *systems.Character, entered bool) {
			if c.inside--; entered {
				c.inside += 2
			}
		})
	}
	_, err = c.lap()
	return c, err
}

// lap returns the mean tick. Steering is not timed.
func (c *crowd) lap() (float64, error) {
	var took, speeds float64
	for tick := range lapTicks {
		for i, monster := range c.monsters {
			goal := c.homes[i].Add(geom.Vec3{Z: 1}.Turn(2*math.Pi*float32(tick)/lapTicks + float32(i*i%61)))
			yaw, _ := goal.Sub(monster.Position()).Angles()
			monster.Drive(ability.Input{Forward: 1, Yaw: yaw})
			speeds += float64(monster.Velocity().Len())
		}
		took += timed(c.Tick)
	}
	if speed := speeds / lapTicks / float64(len(c.monsters)); speed < 2 || c.inside != c.triggers*len(c.monsters) {
		return 0, fmt.Errorf("%d monsters moved at %.1f m/s, and were in triggers %d times", len(c.monsters), speed, c.inside)
	}
	return took / lapTicks, nil
}
