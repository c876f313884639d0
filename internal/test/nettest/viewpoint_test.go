package nettest

import (
	"fmt"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestTheDeadAreSentNoMoreThanFromWhereTheyWereUntilTheGameSaysWhereTheyLook(t *testing.T) {
	for _, limit := range []string{"ViewDistance", "Sight"} {
		g := walledGame(100)
		if limit == "ViewDistance" {
			g.ViewDistance, g.Sight.On = 20, false
		}
		r := newRig(t, g, match.Config{})
		ann, near, far := r.post("Ann", 1, 0, 0), r.post("Bob", 2, 10, 0), r.post("Cat", 2, 0, 60)
		check := func(when, has string) {
			t.Helper()
			r.Advance(time.Second / 2)
			want(t, fmt.Sprint("with ", limit, ", she has the near and the far ", when), fmt.Sprint(ann.has(near), ann.has(far)), has)
		}
		check("alive", "true false")
		r.entities().Despawn(ann.character().ID())
		check("despawned", "true false")
		ann.seat().LookFrom(geom.Vec3{Y: 2, Z: 50})
		check("looking from afar", "false true")
		r.World().SpawnCharacter(systems.Spawn{Player: ann.seat()})
		ann.in.Strafe = 1
		check("spawned", "true false")
		between(t, "her metres", ann.frame.Self.Position().Len(), 1, 3)
		ann.in.Strafe = 0

		ann.character().AddAttribute(ability.Health, -100)
		check("dead", "true false")
		ann.seat().LookFrom(geom.Vec3{Y: 2, Z: 50})
		check("dead, and looking from afar", "false true")
		want(t, "she has her own character", ann.frame.Self != nil, true)
		ann.character().Respawn(geom.Vec3{}, 0)
		check("respawned", "true false")
		r.entities().Despawn(ann.character().ID())
		check("despawned again", "true false")
		want(t, "stalls", r.Stats().Stalls, 0)
	}
}

func TestAPlayerWhoHasBeenNowhereIsSentNothingThatHasAPlace(t *testing.T) {
	g := newGame(60)
	g.ViewDistance, g.Systems, g.Levels = 20, nil, []level.Def{{Name: "first"}, {Name: "next"}}
	r := newRig(t, g, match.Config{})
	here, far, nowhere := r.prop(geom.Vec3{}, 1), r.prop(geom.Vec3{Z: 500}, 1), r.entities().Spawn()
	ecs.Set(r.entities(), nowhere, Score{1})
	p := r.connect(transport.Link{RTT: 50 * ms}, client.Config{})
	has := func() string {
		r.Advance(time.Second)
		return fmt.Sprint(p.frame.Entities.Exists(here), p.frame.Entities.Exists(far), p.frame.Entities.Exists(nowhere))
	}
	want(t, "at first", has(), "false false true")
	p.seat().LookFrom(geom.Vec3{Z: 490})
	want(t, "from a lobby's camera", has(), "false true true")
	r.World().SetLevel("next")
	want(t, "in the next level", has(), "false false true")
}
