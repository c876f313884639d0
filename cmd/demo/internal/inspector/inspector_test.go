package inspector

import (
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func TestInspectorGivesTheReasonForAMiss(t *testing.T) {
	body := []geom.Capsule{{A: geom.Vec3{X: 0.15, Z: 5}, B: geom.Vec3{X: 0.15, Y: 1, Z: 5}, Radius: 0.1}}
	near := []systems.Candidate{{ID: 2, Rewound: body}}
	for want, j := range map[string]systems.Judgement{
		"The ray passed 50 mm from Elm's shin.": {Result: systems.Missed, Candidates: near},
		"older than the rewind cap":             {Result: systems.Missed, Candidates: near, Clamp: systems.ViewTooDeep},
		"The level stopped the ray":             {Result: systems.Sheltered, Candidates: near},
		"near nobody":                           {Result: systems.Wide},
		"Combat was off":                        {Result: systems.NoCombat},
	} {
		j.Ray.Dir.Z = 1
		e := evidence{verdict: verdictOf(&j, time.Second/128), present: []figure{{id: 2, name: "Elm"}}}
		if got := e.explain([]string{"shin"}).Reason; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAWideMissNamesItsTargetOrSaysThatThereWasNone(t *testing.T) {
	ray, body := geom.Ray{Dir: geom.Vec3{Z: 1}}, []geom.Capsule{{A: geom.Vec3{X: 2, Z: 5}, B: geom.Vec3{X: 2, Y: 1, Z: 5}, Radius: 0.1}}
	e := evidence{
		verdict: verdictOf(&systems.Judgement{Result: systems.Wide, Ray: ray}, time.Second/128),
		drawn:   &shooterScreen{ray: ray, figures: []figure{{id: 2, name: "Elm", body: body}}},
	}
	if s := e.explain([]string{"shin"}); s.Target.Name != "Elm" || !strings.Contains(s.Reason, "too far from Elm") {
		t.Errorf("the target is %q, and the reason %q", s.Target.Name, s.Reason)
	}
}

func TestTheLogKeepsEveryonesLast600AndAListStandsStill(t *testing.T) {
	log := &Log{own: 1}
	fired := 0
	fire := func(player ecs.ID, n int) {
		for range n {
			fired++
			log.amend(act{index: fired}, screen.Who{ID: player}, time.Duration(fired)*time.Second, func(e *evidence) { e.told = &ability.Hit{} })
		}
	}
	fire(1, 70)
	fire(2, 1000)
	in := log.Inspector()
	list := func(q Query) *List {
		l, err := in.List(q)
		if err != nil {
			t.Fatal(err)
		}
		return l
	}
	if own, others := list(Query{Refresh: true, Player: 1}), list(Query{Player: 2}); own.Total != 60 || own.Rows[0].ID != 70 || others.Total != 600 {
		t.Fatalf("it keeps %d of the player's shots, up to %d, and %d of the others'", own.Total, own.Rows[0].ID, others.Total)
	}
	fire(2, 1000)
	found := list(Query{At: new(500.5)})
	if s, err := in.Explain(found.Picked); err != nil || s.Time != 500 || found.Page != 5 || found.Total != 660 {
		t.Errorf("on page %d of a list of %d, it found %+v, %v", found.Page, found.Total, s, err)
	}
	if newest := list(Query{Refresh: true, Page: -1}).Rows[0]; newest.ID != fired {
		t.Errorf("after a refresh the newest is %+v", newest)
	}
}
