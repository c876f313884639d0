package client

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// drawProjectiles adds the own projectiles to the frame. Their age runs on the
// command clock, which keeps step with the targets as they are drawn.
func (ps *predictedEvents) drawProjectiles(last uint32, due float64) {
	for _, p := range ps.entries {
		if !p.projectile() || p.yielded {
			continue
		}
		f, age := &p.flight, history.Since(last, p.command)
		if f.Flown == 0 {
			p.met = ps.drawer.scene.View
		}
		steps := min(age, p.lasts) - f.Flown
		for i := 0; i < steps && !p.landed; i++ {
			ps.fly(p, float32(i)/float32(steps), float32(i+1)/float32(steps))
		}
		if steps > 0 {
			p.met = ps.drawer.scene.View
		}
		if anchor, ok := ps.drawer.scene.Anchor(&p.base); ok && f.Resting {
			f.Origin = anchor.ToWorld(p.base.Position)
		}
		if !p.landed && age <= p.lasts {
			position, velocity := engine.Flight(ps.rules, &f.Projectile, max(float32(f.Age+age-f.Flown-1)+float32(due), 0))
			ps.drawer.drawProjectile(0, &f.Projectile, position, velocity)
		}
	}
}

// fly takes an own projectile a tick on, which is some part of the time since it last met
// the bodies. It meets walls, and leaves characters to the server.
func (ps *predictedEvents) fly(p *predictedEvent, from, to float32) {
	f, def := &p.flight, ps.rules.ProjectileOf(&p.flight.Projectile)
	if target, ok := ps.drawer.scene.Records.Character(&ps.drawer.scene.View, f.Target); !ok || target.From.Transform.Stance == components.Down {
		f.Target = 0 // the lock ends with the life
	} else if def.Homing > 0 && !f.Resting {
		ps.drawer.scene.Place(&target)
		f.Steer(target.Middle())
	}
	ray, length := f.Step()
	if f.Resting {
		return
	}
	ps.meet(p, ray, length, 1, from, to)
	for legs := 0; f.Left() > 0 && legs < flight.MaxLegs; legs++ {
		share := f.Left()
		ray, length = f.Resume()
		ps.meet(p, ray, length, share, to, to)
	}
}

// meet turns or ends an own projectile at the first wall of a step, which is the last share of a tick.
func (ps *predictedEvents) meet(p *predictedEvent, ray geom.Ray, length, share, from, to float32) {
	f, def := &p.flight, ps.rules.ProjectileOf(&p.flight.Projectile)
	touch, body, pose, stopped := ps.wall(p, ray, length, from, to)
	switch touch.Left = float32(share * (1 - touch.Share)); {
	case !stopped:
		return
	case f.Bounces():
		f.Bounce(&touch)
	case def.Sticks:
		f.Rest(touch.Short())
	default:
		e := wire.Event{Kind: wire.EventImpact, Source: p.source, Generation: p.generation, Index: p.index, Code: uint16(f.Def), Wall: body}
		e.SetPoint(ray.At(touch.Share * length))
		impact := ps.drawer.impact(&e, ps.drawer.frame.Moment.Tick)
		impact.Predicted, p.landed = true, true
		ps.drawer.emit(impact)
	}
	p.base = components.Base{Entity: body, Position: pose.ToLocal(f.Origin)}
}

// wall returns the first that an own projectile's step meets. If that is a body, it also
// returns which, and its pose at the end of the step.
func (ps *predictedEvents) wall(p *predictedEvent, ray geom.Ray, length, from, to float32) (first flight.Touch, body ecs.ID, pose geom.Pose, stopped bool) {
	level := ps.rules.Level(component[components.Motion](ps.drawer.store, ps.drawer.self, rules.Motion).Level).Static
	if level == nil {
		level = collide.Floor(0)
	}
	first, stopped = engine.TouchLevel(level, ray, length)
	for i := range ps.replica.bodies.all {
		id := ps.replica.bodies.all[i].id
		b, ok := ps.drawer.scene.Records.Body(&ps.drawer.scene.View, id)
		if !ok || !b.Stops(b.From.Body.Attacks, ps.drawer.owned.identity.Team) {
			continue
		}
		// One that can be shot down is a body itself.
		if flight := component[components.Projectile](ps.drawer.store, id, rules.Projectile); flight != nil && flightKey(flight) == p.key {
			continue
		}
		solid := b.Solid(ps.rules)
		was := solid.Pose
		if old, ok := ps.drawer.scene.Records.Body(&p.met, id); ok && old.From.Transform.Teleports == b.From.Transform.Teleports {
			was, solid.Pose = old.Pose().Blend(was, from), old.Pose().Blend(was, to)
		}
		if t, hit := engine.TouchBody(&solid, was, ray, length, ps.rules.TickRate); hit && (!stopped || t.Share < first.Share) {
			// Frames do not keep step with ticks, so the two poses do not tell its speed.
			t.Velocity = b.Velocity(ps.rules, solid.ToLocal(t.Point))
			first, body, pose, stopped = t, id, solid.Pose, true
		}
	}
	return first, body, pose, stopped
}
