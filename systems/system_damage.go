package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// blow is a verdict that waits for the resolve stage.
type blow struct {
	attacker ecs.ID
	hit      Hit
	from     geom.Vec3
	cause    string
	impact   ability.Impact
	seen     rules.TagSet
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
	attacker, target := w.Character(b.attacker), w.Character(b.hit.Target)
	if target == nil || !b.outlives && w.rules.TradeTicks == 0 && (attacker == nil || !attacker.Alive()) {
		return
	}
	d := Damage{Attacker: attacker, Target: target, Amount: b.impact.Damage, Cause: b.cause, Hitbox: b.hit.Hitbox, Point: b.hit.Point, tags: target.tags.Bits}
	if w.rules.ProtectionAsSeen {
		d.tags = b.seen
	}
	if factor, ok := b.impact.Hitboxes[d.Hitbox]; ok {
		d.Amount *= factor
	}
	teleports := target.transform.Teleports
	// A hook may have respawned the target, whose new life this does not touch.
	if !w.hurt(d) || !target.Alive() || target.transform.Teleports != teleports {
		return
	}
	for _, effect := range b.impact.Effects {
		target.ApplyEffect(effect, b.attacker)
	}
	if b.impact.Knockback > 0 {
		target.Push(level(target.Position().Sub(b.from)).Unit().Scale(b.impact.Knockback), b.impact.KnockbackFor)
	}
}
