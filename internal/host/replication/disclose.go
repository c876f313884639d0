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
