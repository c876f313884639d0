package bot

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/nav"
)

// legs finds a bot's way about the level that its frames show.
type legs struct {
	ground   *level.Map
	surface  *nav.Surface
	query    *nav.Query
	follower *nav.Follower
	bodies   []client.Body
}

// enter brings the surface up to a frame, and returns that frame's map.
func (l *legs) enter(f *client.Frame) *level.Map {
	if ground := level.In(f.Game, f.Level); ground != l.ground {
		// A map that has been loaded has its ways, and only costs can make the other two fail.
		mesh, _ := ground.Ways()
		l.ground, l.surface = ground, nav.NewSurface(mesh)
		l.query, _ = nav.NewQuery(l.surface, 0, nil)
		l.follower, _ = nav.NewFollower(l.surface, nil)
	}
	l.bodies = slices.DeleteFunc(append(l.bodies[:0], f.Bodies...), func(b client.Body) bool { return l.ground.Opens(b.Name) })
	l.surface.SetBodies(l.bodies)
	return l.ground
}

// somewhere returns a place that can be reached from another.
func (l *legs) somewhere(from geom.Vec3, random *rand.Rand) geom.Vec3 {
	if spots := l.ground.Spots(); len(spots) > 0 {
		return spots[random.IntN(len(spots))]
	} else if spot, ok := l.query.Random(from, random); ok { // only its server knows this map's spawns
		return spot
	}
	return from
}

func (l *legs) steer(f *client.Frame, goal geom.Vec3, seconds float32) nav.Steering {
	if l.ground == nil || l.ground.Name != f.Level {
		l.enter(f)
	}
	return l.follower.Steer(f.Self, goal, 0.4, time.Duration(seconds*float32(time.Second)))
}
