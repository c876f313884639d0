package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/actor"
)

// reaction returns what a blow does besides taking health, as the hooks have left it.
func (d *Damage) reaction(away geom.Vec3) wire.Reaction {
	w := d.Target.w
	r := actor.ReactionOf(w.rules, &ability.Impact{Effects: d.Effects, Dose: d.Dose, HitStop: d.HitStop, Poise: d.Poise, Grab: d.Grab})
	push := away.Flat().Unit().Scale(d.Knockback)
	if d.Knockback > 0 && w.core.Finite("Push", push) {
		r.Push, r.PushFor = push, w.actors.PushTicks(push, d.KnockbackFor)
	}
	if w.core.Finite("Impulse", d.Impulse) {
		r.Impulse = d.Impulse
	}
	return r
}

// suffer has a living character react, now or once its player has seen this tick.
func (c *Character) suffer(r *wire.Reaction, from Source, waits bool) {
	switch {
	case *r == wire.Reaction{}:
	case waits && c.onOwnClock():
		c.player.incoming.Add(&c.actor, wire.FormReaction, from.plain()).Reaction = *r
	default:
		c.actor.React(r, from.plain())
	}
}

// defend puts a blow to its target's guard, which it returns, or nil.
func (b *Blow) defend(d *Damage) *rules.Ability {
	c := d.Target
	if c == nil || d.Blocked || d.helps || b.Kind >= EffectAttack || b.Impact.Unblockable || b.Hit.Target == b.Source.Ref.Entity {
		return nil
	}
	k := c.machine().Defend(1<<b.Kind, b.Hit.Direction.Turn(-c.figure.Transform.Yaw), b.strain())
	if k.By == nil {
		return nil
	}
	if d.Parried, d.GuardBroken, d.Guarded = k.Parries, k.Breaks, !k.Parries && !k.Breaks; !k.Breaks {
		d.Amount, d.Blocked = d.Amount*k.By.Guard.Passes, k.Parries || k.By.Guard.Passes == 0
		d.Impulse, d.Knockback, d.Effects, d.Poise, d.Grab = geom.Vec3{}, 0, nil, 0, ability.Grab{}
	}
	return k.By
}

// strain returns the damage that a guard pays for. The victim's client knows it too, so it leaves
// out hitboxes and hooks.
func (b *Blow) strain() float32 { return float32(b.Impact.Damage * b.Impact.Power(b.Hit)) }

// stagger answers a parried blow, if its attacker struck it by hand.
func (b *Blow) stagger(guard *rules.Ability, by *Character) {
	if c := b.Source.Ref.Character(b.w); c != nil && (b.event.Kind == wire.EventSwing || b.event.Kind == wire.EventBurst) {
		var r wire.Reaction
		r.Count = uint8(copy(r.Effects[:], guard.Defence.Stagger))
		c.suffer(&r, by.source(), true)
	}
}
