package rules

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// guardian holds whomever its hook has caught in front of it, for as long as that one is grabbed.
func guardian(w *systems.World) func() {
	w.OnDamage(func(d *systems.Damage) {
		if d.Cause == "hook" && !d.Blocked && d.Attacker != nil && d.Target != nil {
			d.Target.Attach(systems.Attachment{To: d.Attacker.ID(), Offset: geom.Vec3{Z: 1.5}})
		}
	})
	return func() {
		for c := range w.Characters() {
			if carrier := w.Character(c.Base()); carrier != nil && (!carrier.Alive() || !c.Has("State.Grabbed")) {
				c.Detach()
			}
		}
	}
}
