package nettest

import (
	"maps"
	"math/rand/v2"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// mirror keeps some props changing, and remembers them at every tick. Scores
// take few values, so that they often return to a baseline's.
type mirror struct {
	r *rig
	// clock is an entity whose score is the tick.
	clock ecs.ID
	truth map[uint32]map[ecs.ID]int32
	still bool
}

func newMirror(r *rig) *mirror {
	m := &mirror{r: r, clock: r.prop(geom.Vec3{}, 0), truth: map[uint32]map[ecs.ID]int32{}}
	random, w := rand.New(rand.NewPCG(1, 2)), r.entities()
	props := make([]ecs.ID, 12)
	for i := range props {
		props[i] = r.prop(geom.Vec3{}, 0)
	}
	r.afterTick = func() {
		id := &props[random.IntN(len(props))]
		switch roll := random.IntN(16); {
		case m.still:
		case roll == 0:
			w.Despawn(*id)
			*id = r.prop(geom.Vec3{}, 5)
		case roll == 1:
			ecs.Remove[Score](w, *id)
		default:
			ecs.Set(w, *id, Score{random.Int32N(3)})
		}
		tick := r.World().Tick() + 1
		ecs.Set(w, m.clock, Score{int32(tick)})
		m.truth[tick] = scores(w)
	}
	r.afterTick()
	return m
}

func scores(w *ecs.World) map[ecs.ID]int32 {
	all := map[ecs.ID]int32{}
	for e := range ecs.NewQuery[having[Score]](w).ByID() {
		id, score := e.ID, e.Has
		all[id] = score.N
	}
	return all
}

// watch holds each of a player's frames to the server's state at its tick, and
// returns the set of ticks that it has checked.
func (m *mirror) watch(p *player) map[uint32]bool {
	checked := map[uint32]bool{}
	p.onFrame = func(f *client.Frame) {
		got := scores(f.Entities)
		tick := uint32(got[m.clock])
		if checked[tick] = true; !maps.Equal(got, m.truth[tick]) || len(got) == 0 {
			m.r.t.Fatalf("at tick %d the client has %v, and the server had %v", tick, got, m.truth[tick])
		}
	}
	return checked
}
