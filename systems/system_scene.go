package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ecs"
)

// OnCrush adds a hook for a living character that a body has left no room: against the
// level, or against another body. It runs for each such body, in the snapshot stage of each
// tick for which that lasts. Unless the game kills the one or stops the other, the body passes through.
func (w *World) OnCrush(f func(c *Character, body ecs.ID)) { w.hooks.crush.Add(w.caller, f) }

// ridingSystem brings a character to where the bodies have taken it since its last command's view.
func ridingSystem(*World) func(*Character) { return func(c *Character) { c.mover.Ride() } }

// historySystem writes each character into history.
func historySystem(w *World) func() { return w.scene.RecordCharacters }

// poseSystem evaluates a share of the poses, in every-Nth rewind.
func poseSystem(w *World) func() { return w.scene.EvaluatePoses }

// bodySystem reports crushes, spawns placed props, writes the bodies into history, and puts all
// that rides on anything where that now has it.
func bodySystem(w *World) func() {
	m := w.motion
	return func() {
		for i := 0; i < len(m.Crushes); i++ {
			if k := m.Crushes[i]; !slices.Contains(m.Crushes[:i], k) {
				w.hooks.crush.Call(w.caller, func(f func(*Character, ecs.ID)) {
					if c := Ref(k.Victim).Character(w); c != nil {
						f(c, k.Body)
					}
				})
			}
		}
		m.Crushes = m.Crushes[:0]
		spawnPlaced(w)
		m.Carry()
	}
}
