package actor

import (
	"cmp"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/abilities"
)

// TickGeneration tells apart what things that run no commands do in different ticks. It is never zero.
func (w *World) TickGeneration() components.Generation {
	return components.Generation(w.Core.Tick*abilities.GenerationSlots + abilities.GenerationSlots - 1)
}

// Describe finishes the event that is to tell clients of a blow, while its target is still there.
// The event has its Kind and its Source, its Start, and any Name and Generation.
func (w *World) Describe(e *engine.Event, h *ability.Hit) {
	e.Name, e.Generation, e.Target, e.Wall = cmp.Or(e.Name, "damage"), cmp.Or(e.Generation, w.TickGeneration()), h.Target, h.Body
	if identity := engine.Component[components.Identity](w.Core, h.Target, rules.Identity); identity != nil {
		e.Hitbox = w.Core.Rules.HitboxNumber(identity.Kind, h.Hitbox)
	}
	if f := w.Scene.Figure(h.Target); f != nil {
		e.Axis = f.Transform.Position.Lerp(f.Eye(), 2.0/3)
	} else if body, ok := w.Scene.Live.Get(h.Body); ok && e.Kind == wire.EventHurt {
		e.Axis = body.Transform.Position
	}
	if e.Kind != wire.EventEffect && e.Kind != wire.EventHurt {
		e.SetPoint(h.Point)
	} else if e.SetPoint(cmp.Or(h.Point, e.Axis)); e.Start.Flat() == e.Axis.Flat() {
		e.Start = e.Axis // it has no bearing
	}
}

// Result is what came of a blow.
type Result struct {
	Landed  bool
	Outcome wire.Outcome
	// Amount is the damage, or below zero the healing.
	Amount float32
}

// Wear applies a blow to a body, and returns where that stands. Only one that was made from a node
// heals, up to that one's health.
func (w *World) Wear(body ecs.ID, damage, heal float32) (done Result, at geom.Vec3) {
	e, ok := w.Scene.Breakable(body)
	if !ok {
		return done, at
	}
	if n := w.Scene.Node(body); heal > 0 && n != nil && n.Body != nil {
		done.Amount = -min(heal, max(n.Body.Health-e.Body.Health, 0))
		e.Body.Health -= done.Amount
	}
	if done.Landed = true; damage > 0 {
		if done.Amount, e.Body.Health = damage, e.Body.Health-damage; e.Body.Health < noHealth {
			e.Body.Health, e.Body.Off, done.Outcome = 0, true, wire.Killed
		}
	}
	return done, e.Transform.Position
}
