package actor

import (
	"math"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// ApplyEffect puts an effect on the actor, and reports whether it took.
func (a *Actor) ApplyEffect(i int, from Source, dose wire.Dose) bool {
	slot, ok := a.Machine().Apply(i, from.Ref.Entity, dose)
	if slot >= 0 {
		a.effectSources[slot] = from
	}
	if e := &a.Rules.Effects.All[i]; ok && e.Period == 0 {
		a.Deal(e, dose.Times(), from)
	}
	return ok
}

// Pulse implements abilities.Host.
func (a *Actor) Pulse(e *rules.Effect, times float32, slot int) {
	a.Deal(e, times, a.effectSources[slot])
}

// Impulse adds to the velocity of an actor that is not attached.
func (a *Actor) Impulse(velocity geom.Vec3) {
	if a.w.Core.Finite("Impulse", velocity) && !a.Figure.Base.Attached {
		a.Sighted.Impelled(velocity.Len())
		a.Mover.Impulse(velocity)
	}
}

// PushTicks returns how long a push lasts. One that would do nothing, or last too long, is a mistake.
func (w *World) PushTicks(velocity geom.Vec3, d time.Duration) uint16 {
	r := w.Core.Rules
	ticks := r.Ticks(d)
	if ticks > math.MaxUint16 || ticks == 0 && velocity.Flat() != (geom.Vec3{}) {
		w.Core.Caller().Mistake("it pushed a character for %v, and a push lasts from one tick to %v", d, r.Duration(math.MaxUint16))
	}
	return uint16(min(ticks, math.MaxUint16))
}

// React does what a blow does besides taking health. It is the same on both sides.
func (a *Actor) React(r *wire.Reaction, from Source) {
	if r.Guard != 0 {
		for _, effect := range a.Machine().Strain(int(r.Guard-1), r.Strain) {
			a.ApplyEffect(int(effect), from, wire.Dose{})
		}
	}
	if a.Mover.HitStop(r.HitStop); r.Poise == 0 || !a.Machine().Withstands(r.Poise) {
		if r.Impulse != (geom.Vec3{}) {
			a.Impulse(r.Impulse)
		}
		for _, effect := range r.Effects[:r.Count] {
			a.ApplyEffect(int(effect), from, r.Dose)
		}
		if r.PushFor > 0 {
			a.Mover.Push(r.Push, r.PushFor)
		}
		if r.GrabFor > 0 && (!a.w.Core.Server || a.w.Scene.Lasts(from.Ref)) {
			a.Mover.Grab(from.Ref.Entity, r.Grab, r.GrabFor)
		}
	}
	a.Rounding.Round()
}

// DoseOf returns a dose as it is sent.
func DoseOf(r *rules.Rules, d ability.Dose) (out wire.Dose) {
	if out.Ticks = uint32(r.Ticks(min(d.Duration, 30*time.Minute))); d.Strength > 0 {
		out.Strength = uint32(max(wire.Quantise(min(d.Strength, 100)*256), 1))
	}
	return out
}

// ReactionOf returns the parts of a reaction that need no direction. It has room for the first effects only.
func ReactionOf(r *rules.Rules, i *ability.Impact) wire.Reaction {
	ticks := func(d time.Duration) uint16 { return uint16(min(r.Ticks(d), math.MaxUint16)) }
	out := wire.Reaction{PushFor: ticks(i.KnockbackFor), HitStop: ticks(i.HitStop), Count: uint8(min(len(i.Effects), wire.MaxEffects))}
	for n := range out.Count {
		out.Effects[n] = uint16(r.Effects.Must(i.Effects[n]))
	}
	if out.Count > 0 {
		out.Dose = DoseOf(r, i.Dose)
	}
	if i.Poise > 0 {
		out.Poise = min(i.Poise, 1e6)
	}
	if i.Grab.For > 0 && i.Grab.Offset.Len() <= 100 {
		out.Grab, out.GrabFor = i.Grab.Offset, ticks(i.Grab.For)
	}
	return out
}
