package main

import (
	"fmt"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/host/match"
)

type (
	position struct{ X, Y, Z float32 }
	velocity struct{ X, Y, Z float32 }
)

func (p *position) advance(v *velocity) { p.X, p.Y, p.Z = p.X+v.X, p.Y+v.Y, p.Z+v.Z }

func nthVelocity(n int) velocity { return velocity{1, float32(n % 7), -2} }

// emptyMatch has no players, and knows those two components.
func emptyMatch(g afterblow.Game) (*match.Match, error) {
	g.Components = []ecs.Component{ecs.Replicated[position]("position"), ecs.Replicated[velocity]("velocity")}
	rules, err := compile.New(&g)
	if err != nil {
		return nil, err
	}
	return match.New(rules, match.Config{})
}

// movers is one side of the comparison. Its loop is in a function of its own, as a system's is.
type movers interface {
	advance()
	total() float64
}

type ourMovers struct{ query *ecs.Query[mover] }

type mover struct {
	position *position
	velocity *velocity
}

func newOurMovers(w *ecs.World, n int) movers {
	for i := range n {
		id := w.Spawn()
		ecs.Set(w, id, position{})
		ecs.Set(w, id, nthVelocity(i))
	}
	return &ourMovers{ecs.NewQuery[mover](w)}
}

func (m *ourMovers) advance() {
	for e := range m.query.All() {
		e.position.advance(e.velocity)
	}
}

func (m *ourMovers) total() (sum float64) {
	for e := range m.query.All() {
		sum += float64(e.position.Y)
	}
	return sum
}

// archeMovers uses arche's fastest way: its ID-based API, with the IDs and the filter made once.
type archeMovers struct {
	world              arche.World
	position, velocity arche.ID
	filter             arche.Mask
}

func newArcheMovers(n int) movers {
	m := &archeMovers{world: arche.NewWorld()}
	m.position, m.velocity = arche.ComponentID[position](&m.world), arche.ComponentID[velocity](&m.world)
	m.filter = arche.All(m.position, m.velocity)
	for range n {
		m.world.NewEntity(m.position, m.velocity)
	}
	query := m.world.Query(&m.filter)
	for i := 0; query.Next(); i++ {
		*(*velocity)(query.Get(m.velocity)) = nthVelocity(i)
	}
	return m
}

func (m *archeMovers) advance() {
	positionID, velocityID := m.position, m.velocity
	query := m.world.Query(&m.filter)
	for query.Next() {
		(*position)(query.Get(positionID)).advance((*velocity)(query.Get(velocityID)))
	}
}

func (m *archeMovers) total() (sum float64) {
	query := m.world.Query(&m.filter)
	for query.Next() {
		sum += float64((*position)(query.Get(m.position)).Y)
	}
	return sum
}

func queryArche() (figure, error) {
	const entities, loops = 10_000, 200
	m, err := emptyMatch(afterblow.Game{})
	if err != nil {
		return figure{}, err
	}
	ours, theirs := newOurMovers(m.World().Entities(), entities), newArcheMovers(entities)
	cost := func(m movers) float64 {
		return timed(func() {
			for range loops {
				m.advance()
			}
		}) / (entities * loops)
	}
	var p pairs
	for range 31 {
		p.add(cost(ours), cost(theirs))
	}
	if a, b := ours.total(), theirs.total(); a != b || a == 0 {
		return figure{}, fmt.Errorf("our entities moved %v in all, and arche's %v", a, b)
	}
	return noted(median(p.ratios), "%.1f ns over %.1f ns an entity", median(p.over), median(p.under)), nil
}
