package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
)

// firingRange is a match in which monsters of team 2 stand in a square, and turrets of team 1 fire at them.
type firingRange struct {
	*match.Match
	random           *rand.Rand
	targets, turrets []ecs.ID
	blows            int
	// rules runs in each tick.
	rules func()
}

func newFiringRange(shell ability.Projectile, targets, turrets int, side float32) (*firingRange, error) {
	shell.Name = "shell"
	r := &firingRange{random: rand.New(rand.NewPCG(5, 6)), rules: func() {}}
	m, err := emptyMatch(afterblow.Game{
		Projectiles: []ability.Projectile{shell}, Kinds: []afterblow.Kind{{Name: "target", Rig: mannequin.Rig()}},
		Systems: []systems.System{{Name: "rules", Server: func(*systems.World) func() { return func() { r.rules() } }}},
	})
	if err != nil {
		return nil, err
	}
	r.Match = m
	w := m.World()
	for range targets {
		r.targets = append(r.targets, w.SpawnCharacter(systems.Spawn{Team: 2, Position: r.anywhere(side, 0)}).ID())
	}
	for range turrets {
		id := w.Entities().Spawn()
		ecs.Set(w.Entities(), id, components.Transform{Position: r.anywhere(side, 1.5)})
		ecs.Set(w.Entities(), id, components.Identity{Team: 1})
		r.turrets = append(r.turrets, id)
	}
	w.OnDamage(func(d *systems.Damage) { r.blows, d.Blocked = r.blows+1, true })
	m.Tick()
	return r, nil
}

func (r *firingRange) anywhere(side, height float32) geom.Vec3 {
	return geom.Vec3{X: side * (r.random.Float32() - 0.5), Y: height, Z: side * (r.random.Float32() - 0.5)}
}

// ticks returns the mean of a quarter second's.
func (r *firingRange) ticks() float64 {
	const n = 32
	return timed(func() {
		for range n {
			r.Tick()
		}
	}) / n
}

// flying returns the cost of a tick, while so many projectiles stay in the air.
func (r *firingRange) flying(count int) cost {
	all := ecs.NewQuery[struct{ *components.Projectile }](r.World().Entities())
	return func() (float64, error) {
		took := r.ticks()
		if all.Count() != count {
			return 0, fmt.Errorf("of %d projectiles %d are left", count, all.Count())
		}
		return took, nil
	}
}

// denseProjectiles has 1,000 drift over the heads of ten monsters: all within 20 m, or within 400.
func denseProjectiles() (figure, error) {
	return scaling(20, 400, func(side int) (cost, error) {
		r, err := newFiringRange(ability.Projectile{Speed: 0.5, Radius: 0.1, Life: time.Minute}, 10, 1, float32(side))
		if err != nil {
			return nil, err
		}
		for range 1000 {
			r.World().Launch(r.turrets[0], "shell", geom.Ray{Origin: r.anywhere(float32(side), 2.5+r.random.Float32()), Dir: r.anywhere(1, 0)}, 0)
		}
		return r.flying(1000), nil
	})
}

// homingMissiles has missiles that can be shot down close in on ten monsters from 60 m.
func homingMissiles() (figure, error) {
	return scaling(370, 100, func(count int) (cost, error) {
		r, err := newFiringRange(ability.Projectile{Speed: 8, Radius: 0.2, Homing: 2, Health: 20, Life: time.Minute}, 10, 1, 20)
		if err != nil {
			return nil, err
		}
		for i := range count {
			way := geom.Direction(2*math.Pi*r.random.Float32(), 0.1+0.2*r.random.Float32())
			r.World().Launch(r.turrets[0], "shell", geom.Ray{Origin: way.Scale(60), Dir: way.Scale(-1)}, r.targets[i%len(r.targets)])
		}
		return r.flying(count), nil
	})
}

// turrets has 1,000 in a square of 40 m each find the nearest enemy within 15 m and shoot at it, four times a second.
func turrets(nearest bool) (figure, error) {
	return scaling(100, 10, func(targets int) (cost, error) {
		r, err := newFiringRange(ability.Projectile{Speed: 1}, targets, 1000, 40)
		if err != nil {
			return nil, err
		}
		w := r.World()
		r.rules = func() {
			for i := int(w.Tick() % 32); i < len(r.turrets); i += 32 {
				at := ecs.Get[components.Transform](w.Entities(), r.turrets[i]).Position
				if near := w.Find(r.turrets[i], ability.Query{Origin: at, Radius: 15, Targets: ability.Enemies, Nearest: nearest}); len(near) > 0 {
					w.Attack(r.turrets[i], "turret", ability.Query{Origin: at, Direction: near[0].Direction, Range: 15}, ability.Impact{Damage: 1})
				}
			}
		}
		return func() (float64, error) {
			r.blows = 0
			took := r.ticks()
			if r.blows < len(r.turrets)/2 {
				return 0, errors.New("most turrets hit nothing")
			}
			return took, nil
		}, nil
	})
}
