package actor

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// assistTime is how long damage counts towards a kill.
const assistTime = 10 * time.Second

// noHealth is half a step, under which health is zero once it is quantised.
const noHealth = 1.0 / 512

// wound is the latest damage from one attacker.
type wound struct {
	source Source
	tick   uint32
}

func (w *World) forgotten(old wound) bool {
	return history.Since(w.Core.Tick, old.tick) > w.Core.Rules.Ticks(assistTime)
}

// Heal adds to an attribute, and returns what that has gained.
func (a *Actor) Heal(attribute string, amount float32) float32 {
	i := a.Rules.Attributes.Must(attribute)
	before := a.Machine().Value(i)
	a.Machine().Add(i, amount)
	return a.Machine().Value(i) - before
}

// Wound takes health, and remembers who did. An actor that is left with none is thrown by the impulse.
func (a *Actor) Wound(amount float32, impulse geom.Vec3, from Source) {
	if a.Machine().TakeDamage(amount); a.spent() && impulse != (geom.Vec3{}) {
		a.Impulse(impulse)
	}
	a.wounds = slices.DeleteFunc(a.wounds, func(old wound) bool { return old.source.Ref.Entity == from.Ref.Entity || a.w.forgotten(old) })
	if from.Ref.Entity != 0 {
		a.wounds = append(a.wounds, wound{from, a.w.Core.Tick})
	}
}

// Attackers visits those whose damage still counts towards a kill.
func (a *Actor) Attackers(yield func(Source) bool) {
	for _, old := range a.wounds {
		if !a.w.forgotten(old) && !yield(old.source) {
			return
		}
	}
}

func (a *Actor) spent() bool { return a.Machine().Value(rules.Health) < noHealth }

// DieIfSpent ends the life of an actor that has no health left, and reports whether it did.
func (a *Actor) DieIfSpent() bool {
	if !a.Alive() || !a.spent() {
		return false
	}
	a.Figure.Die()
	a.Machine().EndAll()
	a.Mover.Drop()
	return true
}

// Revive begins a life where the actor is, whether or not the last has ended.
func (a *Actor) Revive() {
	if a.Player != nil && a.Player.Actor == a {
		a.Player.Follow(nil)
	}
	if a.Figure.Lives > 0 && !a.Figure.Life.Dead {
		a.Mover.Drop()
	}
	a.Figure.Revive()
	if a.Machine().Reset(); a.Blasts != nil {
		*a.Blasts = components.Blasts{}
	}
	a.wounds = a.wounds[:0]
}
