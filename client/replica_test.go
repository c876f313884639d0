package client

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

func TestAnEntitysUpdatesComeFromOneRecordInWhateverOrderSnapshotsArrived(t *testing.T) {
	const first = ^uint32(0) - 100 // so that the numbers wrap
	random, r, layout := rand.New(rand.NewPCG(1, 2)), new(replica), new(wire.Layout)
	var all []*record
	for _, i := range random.Perm(300)[:100] {
		rec := &record{number: first + uint32(i), late: random.IntN(2) == 0, slowing: random.IntN(3) == 0}
		if random.IntN(8) > 0 {
			rec.layout = layout
		}
		r.insert(7, rec)
		all = append(all, rec)
	}
	for i, e := uint32(0), r.find(7); i < 400; i++ {
		var want engine.Updates
		for _, rec := range all {
			if bit := uint64(1) << (first + i - rec.number); rec.layout != nil {
				if want.Carried |= bit; rec.late {
					want.Late |= bit
				}
				if rec.slowing {
					want.Slowing |= bit
				}
			}
		}
		if got := e.updatesAt(e.upTo(first+i), first+i); got != want {
			t.Fatalf("at %d the updates are %x, and should be %x", i, got, want)
		}
	}
}

func TestAPruneRefitsOnlySomeBodiesAndEachInTurn(t *testing.T) {
	r, wide := &replica{rules: new(rules.Rules)}, geom.Box{Max: geom.Vec3{X: 100}}
	for id := range ecs.ID(10 * refits) {
		r.insert(id, &record{layout: new(wire.Layout), body: new(engine.BodyRecord)})
		r.bodies.all[id].covered = wide
	}
	for prunes := 1; prunes <= refits; prunes++ {
		r.bodies.prune(r.rules)
		if fitted := slices.DeleteFunc(slices.Clone(r.bodies.all), func(b indexedBody) bool { return b.covered == wide }); len(fitted) != 10*prunes {
			t.Fatalf("%d prunes refit %d of %d", prunes, len(fitted), len(r.bodies.all))
		}
	}
}
