package systems

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// OnTrigger adds a hook for living characters that enter and leave entities
// with a components.Trigger and a components.Transform. Each entry gets one
// leave, also when the character dies or respawns, or either of the two is despawned. It
// runs in the resolve stage, leaves first.
func (w *World) OnTrigger(f func(trigger ecs.ID, c *Character, entered bool)) {
	w.hooks.trigger.Add(w.caller, f)
}

// triggerSystem tells the OnTrigger hooks who has entered and left.
func triggerSystem(w *World) func() {
	triggers := scene.NewTriggers(w.scene, w.Character)
	left := func(k *scene.Touch[*Character]) {
		w.hooks.trigger[:k.Heard].Call(w.caller, func(f func(ecs.ID, *Character, bool)) { f(k.Trigger, k.Who, false) })
	}
	entered := func(k *scene.Touch[*Character]) {
		w.hooks.trigger.Call(w.caller, func(f func(ecs.ID, *Character, bool)) {
			if w.scene.Lasts(k.Life) {
				k.Heard++
				f(k.Trigger, k.Who, true)
			}
		})
	}
	return func() {
		if len(w.hooks.trigger) > 0 {
			triggers.Update(left, entered)
		}
	}
}
