package combat

import (
	"math"
	"time"

	"github.com/afterblow/afterblow/systems"
)

// Damage is afterblow.damage, a Shared system. It shapes each of the tick's blows for its
// target, and deals it. Effects that those apply may queue more, which wait for the next tick.
// A client runs it for the blows that have waited for its own character.
func Damage(w *systems.World) func() {
	queue := &w.Queues().Blows
	return func() {
		blows := queue.Take()
		for i := range blows {
			blows[i].Deal(shape(w, &blows[i]))
		}
	}
}

func shape(w *systems.World, b *systems.Blow) systems.Damage {
	if !b.Outlives && b.Source.Ref.Character(w) == nil {
		return systems.Damage{}
	}
	h, impact := &b.Hit, &b.Impact
	power := impact.Power(*h)
	d := systems.Damage{
		Attacker: b.Source.Attacker(w), Target: w.Victim(*h), Body: h.Body, Hitbox: h.Hitbox, Point: h.Point, Direction: h.Direction,
		Kind: b.Kind, Cause: b.Cause, Generation: b.Generation, Type: impact.Type, Effects: impact.Effects,
		Amount: impact.Damage * power, Heal: impact.Heal * power, Restores: impact.Restores,
		Impulse: h.Direction.Scale(impact.Impulse * power), Knockback: impact.Knockback, KnockbackFor: impact.KnockbackFor,
		Poise: impact.Poise, HitStop: impact.HitStop, Grab: impact.Grab, Lands: impact.Lands,
	}
	// In whole steps, since those are all that the victim's client is told.
	if dose := impact.Dose; dose.Duration > 0 {
		d.Dose.Duration = w.TickTime() * time.Duration(max(float32(w.Ticks(dose.Duration))*power, 1))
	}
	if dose := impact.Dose; dose.Strength > 0 {
		d.Dose.Strength = max(float32(math.Round(float64(dose.Strength)*256))*power, 1) / 256
	}
	if factor, ok := impact.Hitboxes[h.Hitbox]; ok {
		d.Amount *= factor
	}
	return d
}
