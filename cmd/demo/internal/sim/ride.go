package sim

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

// ride is a character's time on one body, as the server had it.
type ride struct {
	base  ecs.ID
	first uint32
	// feet is in the body's frame, for each tick from the first.
	feet []geom.Vec3
}

// footing is where a client drew a character, in the frame of a body that it drew nearby.
type footing struct {
	tick            uint32
	character, body ecs.ID
	feet            geom.Vec3
}

// carried works from the two transforms, and not from what the framework keeps of the ride.
func (u *umpire) carried(w *systems.World, c *systems.Character) {
	base := ecs.Get[components.Transform](w.Entities(), c.Base())
	if base == nil {
		return
	}
	r := u.rideAt(c.ID(), w.Tick()-1)
	if r == nil || r.base != c.Base() {
		all := append(u.rides[c.ID()], ride{base: c.Base(), first: w.Tick()})
		u.rides[c.ID()], r = all, &all[len(all)-1]
	}
	if r.feet = append(r.feet, c.Position().Sub(base.Position).Turn(-base.Yaw)); u.playing.Load() {
		u.rideTicks++
	}
}

func (u *umpire) rideAt(character ecs.ID, tick uint32) *ride {
	all := u.rides[character]
	i, _ := slices.BinarySearchFunc(all, tick+1, func(r ride, tick uint32) int { return history.Since(r.first, tick) })
	if i == 0 || history.Since(tick, all[i-1].first) >= len(all[i-1].feet) {
		return nil
	}
	return &all[i-1]
}

// watchFeet takes no word from the frame on who rides what.
func (w *witness) watchFeet(f *client.Frame, bodies []level.Body) {
	const within = 2 // metres
	for i := range bodies {
		b := &bodies[i]
		for k := range f.Characters {
			feet, half := b.Local(f.Characters[k].Position), b.Collider.HalfSize
			if beyond(geom.Box{Min: half.Scale(-1), Max: half}, feet) < within {
				w.footings = append(w.footings, footing{f.Moment.Tick, f.Characters[k].ID, b.ID, feet})
			}
		}
	}
}

func beyond(b geom.Box, p geom.Vec3) float32 {
	return geom.Vec3{X: max(b.Min.X-p.X, p.X-b.Max.X, 0), Y: max(b.Min.Y-p.Y, p.Y-b.Max.Y, 0), Z: max(b.Min.Z-p.Z, p.Z-b.Max.Z, 0)}.Len()
}

// rideError returns the furthest that a client drew a rider from the box around the places
// on its base that the drawing could stand for. Those lie within blend of the frame's moment,
// since a lost snapshot is bridged; and for its own character, which is ahead, up to lead later.
func (w *witness) rideError(u *umpire, blend, lead int) (worst float32) {
	for _, f := range w.footings {
		r := u.rideAt(f.character, f.tick)
		if r == nil || r.base != f.body {
			continue
		}
		from := history.Since(f.tick, r.first) - blend
		to := from + 2*blend
		if f.character == w.self {
			from, to = from+blend, to+lead
		}
		if from < 0 || to >= len(r.feet) { // it is getting on or off
			continue
		}
		box := geom.Box{Min: r.feet[from], Max: r.feet[from]}
		for _, p := range r.feet[from : to+1] {
			box.Min = geom.Vec3{X: min(box.Min.X, p.X), Y: min(box.Min.Y, p.Y), Z: min(box.Min.Z, p.Z)}
			box.Max = geom.Vec3{X: max(box.Max.X, p.X), Y: max(box.Max.Y, p.Y), Z: max(box.Max.Z, p.Z)}
		}
		worst = max(worst, beyond(box, f.feet))
	}
	return worst
}

func (r *Report) compareRides(config *Config, u *umpire, witnesses []*witness) {
	ticks := func(d time.Duration) int { return int(d.Seconds() * float64(config.Game.TickRate)) }
	blend := ticks(100*time.Millisecond) + 2*config.Game.SendEvery
	r.RideSeconds, r.ShotsAtRiders = rounded(float64(u.rideTicks)/float64(config.Game.TickRate)), u.shotsAtRiders
	for _, w := range witnesses {
		r.RideErrorMax = max(r.RideErrorMax, rounded(1000*float64(w.rideError(u, blend, ticks(config.Link.RTT+2*config.Link.Jitter)+2*blend))))
	}
}
