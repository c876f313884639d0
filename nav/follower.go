package nav

import (
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/internal/nav/steer"
	"github.com/afterblow/afterblow/systems"
)

// Follower steers one character as a [Crowd] would, and leaves the input to its caller. It is for a
// bot that plays through a client, or for click to move.
type Follower struct {
	surface *Surface
	crowd   steer.Crowd
	walker  steer.Walker
	goal    steer.Goal
}

// Steering is what to put in an input.
type Steering struct {
	Status
	// Heading is for ability.Input.SetHeading.
	Heading geom.Vec3
	Jump    bool
}

// NewFollower returns one on a surface, whose bodies the caller keeps up to date. Costs may be nil.
func NewFollower(s *Surface, costs Costs) (*Follower, error) {
	if err := costs.check(); err != nil {
		return nil, err
	}
	f := &Follower{surface: s, goal: steer.Goal{Ground: s.ground(), Filter: navmesh.Filter{Costs: costs.of(s.mesh.mesh)}}}
	f.crowd.Add(&f.walker, f.goal.Ground, f.goal.Filter)
	return f, nil
}

func (s *Surface) ground() *steer.Ground {
	g := steer.NewGround(s.surface)
	g.Deck = s.deck
	return g
}

// Steer returns the way to within some metres of a goal, which may move. Call it for each frame, with
// the time since the last.
func (f *Follower) Steer(c *systems.Character, goal geom.Vec3, within float32, elapsed time.Duration) Steering {
	if goal.Sub(f.goal.Position).Len() > Reach || c.Team() != f.goal.Filter.Team {
		f.crowd.Send(&f.walker, nil, 0)
	}
	f.goal.Position, f.goal.Filter.Team = goal, c.Team()
	f.crowd.Send(&f.walker, &f.goal, within)
	sense(&f.walker, c, ecs.Get[components.Motion](c.Entities(), c.ID()), c.Controller().Speed)
	f.crowd.Tick(elapsed.Seconds(), SearchSteps)
	f.crowd.Steer(&f.walker, float32(max(elapsed, steerEvery).Seconds()))
	return Steering{statusOf(&f.walker), f.walker.Heading.At(0), f.walker.Jump}
}

func sense(w *steer.Walker, c *systems.Character, m *components.Motion, speed float32) {
	w.Position, w.Velocity, w.Grounded, w.Speed = c.Position(), m.Velocity, m.Grounded, speed
	w.Carried = c.Base() != 0 && ecs.Get[components.Base](c.Entities(), c.ID()).Attached
}
