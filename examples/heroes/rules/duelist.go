package rules

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// duelist blocks the shots that come from in front of one who deflects, and sends
// projectiles back along its aim.
func duelist(w *systems.World) func() {
	deflects := func(c *systems.Character, coming geom.Vec3) bool {
		return c != nil && c.Has("State.Deflecting") && c.Input().Aim().Dot(coming) < 0
	}
	w.OnDamage(func(d *systems.Damage) {
		d.Blocked = d.Blocked || d.Kind == systems.ShotAttack && d.Amount > 0 && deflects(d.Target, d.Direction)
	})
	w.OnImpact(func(k *systems.Collision) {
		if deflects(k.Target, k.Hit.Direction) && k.Team != k.Target.Team() {
			k.Deflect(k.Target, k.Target.Input().Aim())
		}
	})
	return nil
}
