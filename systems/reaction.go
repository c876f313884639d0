package systems

import (
	"math"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// reactionOf returns the parts of one that need no direction. It has room for the first effects only.
func reactionOf(r *rules.Rules, i *ability.Impact) wire.Reaction {
	ticks := func(d time.Duration) uint16 { return uint16(min(r.Ticks(d), math.MaxUint16)) }
	out := wire.Reaction{PushFor: ticks(i.KnockbackFor), HitStop: ticks(i.HitStop), Count: uint8(min(len(i.Effects), wire.MaxEffects))}
	for n := range out.Count {
		out.Effects[n] = uint16(r.Effects.Must(i.Effects[n]))
	}
	if out.Count > 0 {
		out.Dose = doseOf(r, i.Dose)
	}
	if i.Poise > 0 {
		out.Poise = min(i.Poise, 1e6)
	}
	if i.Grab.For > 0 && i.Grab.Offset.Len() <= 100 {
		out.Grab, out.GrabFor = i.Grab.Offset, ticks(i.Grab.For)
	}
	return out
}

// reaction returns what a blow does besides taking health, as the hooks have left it.
func (d *Damage) reaction(away geom.Vec3) wire.Reaction {
	w := d.Target.w
	r := reactionOf(w.rules, &ability.Impact{Effects: d.Effects, Dose: d.Dose, HitStop: d.HitStop, Poise: d.Poise, Grab: d.Grab})
	push := away.Flat().Unit().Scale(d.Knockback)
	if d.Knockback > 0 && w.core.Finite("Push", push) {
		r.Push, r.PushFor = push, pushTicks(w, push, d.KnockbackFor)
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
		c.await(wire.FormReaction, from).Reaction = *r
	default:
		c.react(r, from)
	}
}

// react is the same on both sides.
func (c *Character) react(r *wire.Reaction, from Source) {
	if r.Guard != 0 {
		for _, effect := range c.machine().Strain(int(r.Guard-1), r.Strain) {
			applyEffect(c, int(effect), from, wire.Dose{})
		}
	}
	if c.mover.HitStop(r.HitStop); r.Poise == 0 || !c.machine().Withstands(r.Poise) {
		if r.Impulse != (geom.Vec3{}) {
			c.Impulse(r.Impulse)
		}
		for _, effect := range r.Effects[:r.Count] {
			applyEffect(c, int(effect), from, r.Dose)
		}
		if r.PushFor > 0 {
			c.mover.Push(r.Push, r.PushFor)
		}
		if r.GrabFor > 0 && (!c.w.core.Server || from.Ref.ID(c.w) != 0) {
			c.mover.Grab(from.Ref.Entity, r.Grab, r.GrabFor)
		}
	}
	c.rounding.Round()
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
