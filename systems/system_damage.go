package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
)

// blow is a verdict that waits for the resolve stage.
type blow struct {
	source source
	hit    Hit
	from   geom.Vec3
	cause  string
	impact ability.Impact
	// outlives is true for what lands even if its attacker has died.
	outlives bool
}

// damageSystem sends the tick's blows down the damage path.
func damageSystem(w *World) func() {
	q := w.queues
	return func() {
		// Effects that these apply may queue more, which wait for the next tick.
		n := len(q.blows)
		for i := range n {
			w.strike(q.blows[i])
		}
		q.blows = slices.Delete(q.blows, 0, n)
	}
}

func (w *World) strike(b blow) {
	if !b.outlives && w.rules.TradeTicks == 0 && w.living(b.source.character, b.source.life) == nil {
		return
	}
	target := w.Victim(b.hit)
	if target == nil {
		w.hurt(Damage{Attacker: w.credited(b.source), Body: b.hit.Body, Amount: b.impact.Damage, Cause: b.cause, Point: b.hit.Point}, b.source)
		return
	}
	d := Damage{
		Attacker: w.credited(b.source), Target: target, Amount: b.impact.Damage, Cause: b.cause,
		Hitbox: b.hit.Hitbox, Point: b.hit.Point, tags: target.tagSet(),
	}
	if w.rules.ProtectionAsSeen {
		d.tags = target.tagsAsSeen(&b.hit)
	}
	if factor, ok := b.impact.Hitboxes[d.Hitbox]; ok {
		d.Amount *= factor
	}
	if !w.hurt(d, b.source) {
		return
	}
	// The blow, or a hook, may have ended the life that it was aimed at.
	if w.Victim(b.hit) == nil {
		return
	}
	for _, effect := range b.impact.Effects {
		target.applyEffect(w.rules.Effects.Must(effect), b.source.character, b.source)
	}
	if b.impact.Knockback > 0 {
		target.Push(flat(target.Position().Sub(b.from)).Unit().Scale(b.impact.Knockback), b.impact.KnockbackFor)
	}
}
