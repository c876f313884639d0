package rules

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// stagger keeps one whom another has thrown from shooting for a moment. Until its player
// hears of the throw, it would aim from somewhere that it no longer is.
func stagger(w *systems.World) func() {
	w.OnDamage(func(d *systems.Damage) {
		if thrown := d.Knockback > 0 || d.Impulse != (geom.Vec3{}); thrown && !d.Blocked && d.Target != nil && d.Target != d.Attacker {
			d.Target.ApplyEffect("staggered", d.Source)
		}
	})
	return nil
}
