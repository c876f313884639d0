package replication

import (
	"math"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/playback"
)

// disclosure is the parts of an event that a listener may know.
type disclosure struct {
	source, target, amount bool
	// blurred is true for a hit from out of sight, and victim if that was on the listener.
	blurred, victim bool
	// heard is true for a cue from out of sight.
	heard bool
}

// disclose reports whether a listener with some character of its own may know of an event.
func (r *Replicator) disclose(d *disclosure, e *engine.Event, own ecs.ID, w playback.Listener) bool {
	fog, mine := r.rules.Sight.On, own != 0 && e.Source == own
	d.source, d.target, d.victim = mine || w.Watches(e.Source), e.Target != 0 && w.Watches(e.Target), false
	d.amount = e.Amount != 0 && (r.rules.OpenHealth || mine || own != 0 && e.Target == own)
	// Attacks hit those who are hidden too, and must not say where they are.
	despawned := e.Target != 0 && !d.target && w.Watched(e.Target) && !r.core.Entities().Exists(e.Target)
	if e.Target != 0 && !d.target && !despawned && e.Kind != wire.EventPlace {
		if ray := e.Kind == wire.EventShot || e.Kind == wire.EventSwing || e.Kind == wire.EventImpact; !ray || fog && !w.Watched(e.Target) {
			return false
		}
	}
	if fog && e.After != 0 && !w.Watched(e.After) {
		return false
	}
	flew := e.By != 0 && w.Watched(e.By)
	if d.blurred = fog && !d.source && !flew && e.Source != 0; d.blurred {
		d.victim = own != 0 && e.Target == own
	}
	return d.source || d.target || despawned || flew || e.Source == 0 && w.Watches(e.Wall)
}

// nearMiss is how near to a player, in metres, a hidden attacker's shot or projectile is shown striking a wall.
const nearMiss = 4

// overhear reports whether a player at some place senses an event that disclose has withheld.
func (r *Replicator) overhear(d *disclosure, e *engine.Event, at geom.Vec3) bool {
	if *d = (disclosure{heard: e.Range > 0}); d.heard {
		// Measured from the true place, the edge of the range would tell more than the cell does.
		return r.cellOf(e.Point()).Sub(at).Len() <= e.Range
	}
	return (e.Kind == wire.EventShot || e.Kind == wire.EventImpact) && e.Target|e.After == 0 && e.Point().Sub(at).Len() <= nearMiss
}

// cellOf returns the middle of a point's cell. The grid never moves, so no number of sounds from
// one place tells more than the first.
func (r *Replicator) cellOf(p geom.Vec3) geom.Vec3 {
	side := float64(r.rules.Sight.SoundGrid)
	snap := func(v float32) float32 { return float32(math.Round(float64(v)/side) * side) }
	return geom.Vec3{X: snap(p.X), Y: snap(p.Y), Z: snap(p.Z)}
}

// censor returns an event with no more than is disclosed.
func (r *Replicator) censor(queued *engine.Event, d disclosure) wire.Event {
	e := queued.Event
	if !d.source {
		e.Source, e.Generation, e.From = 0, 0, [3]int32{}
	}
	if !d.amount {
		e.Amount = 0
	}
	if !d.target {
		e.Target, e.Hitbox = 0, 0
	}
	if d.heard {
		e.Index = 0
		e.SetPoint(r.cellOf(e.Point()))
	}
	if !d.blurred {
		return e
	}
	// The side on which it struck would point at the attacker.
	e.SetPoint(queued.Axis)
	if n := r.rules.Sight.Bearings; n > 0 && d.victim && queued.Start != queued.Axis {
		yaw, _ := queued.Start.Sub(queued.Axis).Angles()
		sector := 2 * math.Pi / float64(n)
		e.From = wire.Units(geom.Direction(float32(math.Round(float64(yaw)/sector)*sector), 0))
	}
	return e
}
