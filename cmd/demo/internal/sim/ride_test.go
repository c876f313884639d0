package sim

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

func TestBotsRideEverythingInTheYardAndBothSidesAgree(t *testing.T) {
	ridden, opened := map[string]bool{}, false
	r := run(t, arena.Options{Harmless: true}, func(c *Config) {
		c.Settings, c.Link.RTT, c.Length = afterblow.Settings{Level: "yard"}, 300*ms, 30*time.Second
		c.NoCongestion = true
		c.Game.Systems = append(c.Game.Systems, systems.System{Name: "tally", Server: func(w *systems.World) func() {
			door := w.Named("door 1")
			return func() {
				for c := range w.Characters() {
					if n := w.Node(c.Base()); n != nil && (c.Position().Y > 2 || n.Name[:4] != "lift") {
						ridden[n.Name[:4]] = true
					}
				}
				opened = opened || ecs.Get[components.Transform](w.Entities(), door).Position.Z < -3
			}
		}})
	})
	if !ridden["lift"] || !ridden["turn"] || !ridden["payl"] || !opened {
		t.Errorf("they rode %v, and opened the door: %v", ridden, opened)
	}
	if r.faults() > 0 || r.ShotsAgreed != r.Shots || r.RideErrorP99 > 25 || r.RideErrorP99 == 0 || r.RideErrorMax > 400 ||
		r.RideSeconds < 25 || r.ShotsAtRiders < 25 || r.ShotsStoppedByBodies < 5 {
		t.Errorf("%+v", r)
	}
}

func TestACongestedLinkDefersNoBodyThatAPlayerIsOn(t *testing.T) {
	t.Parallel()
	r := run(t, arena.Options{Harmless: true}, func(c *Config) {
		c.Settings.Level, c.Link.RTT, c.Length, c.Seed = "yard", 250*ms, 30*time.Second, 2
	})
	if r.faults() > 0 || !r.exact() || r.EntitiesDeferred < 1000 || r.DeferredLagMax == 0 || r.BoardingErrorMax == 0 {
		t.Errorf("%+v", r)
	}
}
