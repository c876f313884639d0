package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Completion is an ability that has run to its end: an instant one, a cast, a whole channel or a
// combo. One that was interrupted has none.
type Completion struct {
	Character  *Character
	Ability    string
	Generation components.Generation
	// Position is where the character then stood, and Target the ability.Input's at the press.
	Position, Target geom.Vec3
}

// OnComplete adds a hook for abilities that complete, such as the planting of a bomb. It runs in the
// resolve stage, once for each, and may change anything. The character may have died since.
func (w *World) OnComplete(f func(Completion)) { w.hooks.complete.Add(w.caller, f) }

func (h *abilityHost) Completed(a *rules.Ability, g components.Generation, target geom.Vec3) {
	if c := (*Character)(h); len(c.w.hooks.complete) > 0 && c.w.core.Server {
		c.w.completions.add(&Completion{c, a.Name, g, c.Position(), target})
	}
}

// completionSystem tells the OnComplete hooks. What those complete waits for the next tick.
func completionSystem(w *World) func() {
	w.completions.reserve(16)
	return func() {
		for _, done := range w.completions.Take() {
			w.hooks.complete.Call(w.caller, func(f func(Completion)) { f(done) })
		}
	}
}
