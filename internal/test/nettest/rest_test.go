package nettest

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func TestAnEntityThatHasLongRestedStillMovesGoesAndFollowsWhatItNames(t *testing.T) {
	type pointer struct{ At ecs.ID }
	m := must(gametest.New(gametest.Config{Game: &afterblow.Game{Components: []ecs.Component{ecs.Replicated[pointer]("pointer")}}, Link: gametest.Link{RTT: 100 * ms}}))
	p, w := must(m.Join("ann")), m.World().Entities()
	crate, sign, hidden := w.Spawn(), w.Spawn(), false
	ecs.Set(w, crate, components.Transform{Position: geom.Vec3{X: 5}})
	ecs.Set(w, crate, components.Body{Radius: 1})
	ecs.Set(w, sign, pointer{crate})
	m.World().OnInterest(func(_ *systems.Player, id ecs.ID) float32 {
		if hidden && id == crate {
			return 0
		}
		return 1
	})
	rest := func() (named ecs.ID, bodies int) {
		m.Run(3 * time.Second)
		return ecs.Get[pointer](p.Frame().Entities, sign).At, len(p.Frame().Bodies)
	}
	rest()
	ecs.Get[components.Transform](w, crate).Position.X = 6
	rest()
	want(t, "where it is", ecs.Get[components.Transform](p.Frame().Entities, crate).Position.X, 6)
	want(t, "where it is drawn", p.Frame().Bodies[0].Position.X, 6)
	for _, hidden = range []bool{true, false} {
		named, bodies := rest()
		want(t, "the sign names it", named == crate, !hidden)
		want(t, "it is drawn", bodies == 1, !hidden)
	}
}
