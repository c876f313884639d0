package sim

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func TestBotsRideEverythingInTheYardAndBothSidesAgree(t *testing.T) {
	ridden, opened := map[string]bool{}, false
	r := run(t, arena.Options{Harmless: true}, func(c *Config) {
		c.Settings, c.Link.RTT, c.Length = afterblow.Settings{Level: "yard", Rewind: systems.OnDemand}, 300*ms, 30*time.Second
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
	if r.faults() > 0 || r.ShotsAgreed != r.Shots || r.RideErrorMax > 10 || r.RideErrorMax == 0 ||
		r.RideSeconds < 25 || r.ShotsAtRiders < 25 || r.ShotsStoppedByBodies < 5 {
		t.Errorf("%+v", r)
	}
}

func TestRideErrorIsHowFarFeetAreDrawnFromTheirPlace(t *testing.T) {
	const self, other, lift = 1, 2, 3
	walk := ride{base: lift, first: 100}
	for i := range 50 {
		walk.feet = append(walk.feet, geom.Vec3{X: float32(i)})
	}
	u := &umpire{rides: map[ecs.ID][]ride{self: {walk}, other: {walk}}}
	for f, want := range map[footing]float32{
		{110, other, lift, geom.Vec3{X: 11}}:         0,
		{110, other, lift, geom.Vec3{X: 10, Y: 0.5}}: 0.5,
		{110, other, lift, geom.Vec3{X: 15}}:         3,
		{110, self, lift, geom.Vec3{X: 15}}:          0,
		{110, self, lift, geom.Vec3{X: 9}}:           1,
		{101, other, lift, geom.Vec3{Y: 1}}:          0, // it is getting on
	} {
		if got := (&witness{self: self, footings: []footing{f}}).rideError(u, 2, 5); got != want {
			t.Errorf("%+v is off by %v, not %v", f, got, want)
		}
	}
}
