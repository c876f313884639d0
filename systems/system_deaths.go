package systems

import "github.com/afterblow/afterblow/ecs"

// deathSystem kills those whose health ran out other than by a blow, which
// kills at once.
func deathSystem(w *World) func() {
	characters := ecs.NewQuery[struct{ *Character }](w.Entities())
	return func() {
		for c := range characters.ByID() {
			c.dieIfSpent(Death{})
		}
	}
}
