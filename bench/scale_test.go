package main

import (
	"os"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
)

func TestTheScalingRowsDoTheWorkThatTheyTime(t *testing.T) {
	must(must(turnover(100))(t)())(t)

	c, nearest := must(newCrowd(100, 10))(t), float32(crowdSpacing)
	must(c.lap())(t)
	for i, a := range c.monsters {
		for _, b := range c.monsters[:i] {
			nearest = min(nearest, a.Position().Sub(b.Position()).Len())
		}
	}
	if c.inside != 1000 || nearest < 0.6 || nearest > 0.75 {
		t.Errorf("there are %d contacts with triggers, and the nearest two, which should touch, are %v m apart", c.inside, nearest)
	}

	for _, m := range []movers{newOurMovers(must(emptyMatch(afterblow.Game{}))(t).World().Entities(), 70), newArcheMovers(70)} {
		if m.advance(); m.total() != 210 {
			t.Errorf("%T moved %v", m, m.total())
		}
	}
}

func TestMovingBodiesCarryTheirRidersAndDoNotAllocate(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	f := must(newFleet(100))(t)
	if _, err := f.lap(); err != nil { // the runtime now and then allocates for itself
		must(f.lap())(t)
	}
}

func TestSightHidesEnemiesOnRealMapsAndNoneIsLate(t *testing.T) {
	if os.Getenv("AFTERBLOW_LEVELS") == "" {
		t.Skip("AFTERBLOW_LEVELS is not set")
	}
	for name, least := range map[string]float64{"zdm2": 0.7, "undulating": 0.5} {
		if share, err := hiddenShare(name, 30*time.Second); err != nil || share.value < least {
			t.Errorf("%s: %v of those behind cover are hidden: %v", name, share.value, err)
		}
	}
}
