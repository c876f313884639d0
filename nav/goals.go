package nav

import (
	"math"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/internal/nav/steer"
)

// goals gives one goal to all who have the same order. It is not a map, which would allocate now and
// then as orders come and go.
type goals struct {
	buckets [256]*goal
	spare   *goal
}

type goalKey struct {
	ground *ground
	target ecs.ID
	place  geom.Vec3
	team   uint8
}

type goal struct {
	steer.Goal
	key  goalKey
	next *goal
}

func (g *goals) get(key goalKey) *steer.Goal {
	bucket := g.bucket(key.target, key.place)
	for e := *bucket; e != nil; e = e.next {
		if e.key == key {
			return &e.Goal
		}
	}
	e := g.spare
	if e == nil {
		e = new(goal)
	}
	g.spare = e.next
	*e = goal{steer.Goal{
		Ground: key.ground.Ground, Filter: navmesh.Filter{Team: key.team, Costs: key.ground.costs}, Position: key.place, Target: uint32(key.target),
	}, key, *bucket}
	*bucket = e
	return &e.Goal
}

func (g *goals) bucket(target ecs.ID, place geom.Vec3) **goal {
	if target == 0 {
		target = ecs.ID(math.Float32bits(place.X+0)*31 + math.Float32bits(place.Z+0))
	}
	return &g.buckets[uint32(target)*0x9e3779b1>>24]
}

// release forgets a goal, or nil, unless somebody still has it.
func (g *goals) release(unused *steer.Goal) {
	if unused == nil || unused.Followed() {
		return
	}
	for at := g.bucket(ecs.ID(unused.Target), unused.Position); *at != nil; at = &(*at).next {
		if e := *at; &e.Goal == unused {
			*at, e.next, g.spare = e.next, g.spare, e
			return
		}
	}
}
