package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// blow is a verdict that waits for the resolve stage.
type blow struct {
	kind       AttackKind
	source     source
	generation components.Generation
	hit        Hit
	from       geom.Vec3
	cause      string
	impact     ability.Impact
	// outlives is true for what lands even if its attacker has died, and friendly for
	// what was meant to meet allies.
	outlives, friendly bool
	// event is the place, from one, of the core's event that is to report it.
	event int
}

func (b *blow) power() float32 { return b.impact.Power(b.hit.public()) }

func (b *blow) impulse() geom.Vec3 { return b.hit.direction.Scale(b.impact.Impulse * b.power()) }

// damageSystem sends the tick's blows down the damage path.
func damageSystem(w *World) func() {
	q := w.queues
	var b blow
	return func() {
		// Effects that these apply may queue more, which wait for the next tick.
		n := len(q.blows)
		for i := range n {
			b = q.blows[i]
			done := w.strike(&b)
			// A game may have put this system before the one that judged.
			if events := w.core.Events; b.event > 0 && b.event <= len(events) && events[b.event-1].Tick == w.core.Tick && events[b.event-1].Generation == b.generation {
				events[b.event-1].Amount, events[b.event-1].Outcome = done.reported(), done.outcome
			}
		}
		q.blows = slices.Delete(q.blows, 0, n)
	}
}

// strike shapes a blow for its target, and applies it.
func (w *World) strike(b *blow) result {
	if !b.outlives && w.rules.TradeTicks == 0 && b.source.Character(w) == nil {
		return result{}
	}
	target, power := w.Victim(b.hit), b.power()
	d := Damage{
		Attacker: w.credited(b.source), Target: target, Body: b.hit.Body, Cause: b.cause, Hitbox: b.hit.Hitbox, Point: b.hit.Point,
		Kind: b.kind, Type: b.impact.Type, Generation: b.generation, Direction: b.hit.direction, friendly: b.friendly,
		Amount: b.impact.Damage * power, Heal: b.impact.Heal * power, Restores: b.impact.Restores, Impulse: b.impulse(), Knockback: b.impact.Knockback,
		KnockbackFor: b.impact.KnockbackFor,
	}
	var away geom.Vec3
	if target != nil {
		away = target.Position().Sub(b.from)
		if d.tags = target.abilities.TagSet(); w.rules.ProtectionAsSeen {
			d.tags = rules.TagsOf(&b.hit.seen, b.hit.seenMore)
		}
	}
	if factor, ok := b.impact.Hitboxes[d.Hitbox]; ok {
		d.Amount *= factor
	}
	if b.kind == EffectAttack {
		return w.hurtAloud(wire.EventEffect, &d, b.source, geom.Vec3{})
	}
	done := w.hurt(&d, b.source, away)
	// The blow, or a hook, may have ended the life that it was aimed at.
	if !done.landed || w.Victim(b.hit) == nil {
		return done
	}
	for _, effect := range b.impact.Effects {
		target.applyEffect(w.rules.Effects.Must(effect), b.source.entity, b.source)
	}
	return done
}
