package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Death is the end of a character's life. It lies where it fell until the game
// respawns or despawns it. A body that runs out of health is turned Off.
type Death struct {
	// Killer dealt the last damage, and may be nil.
	Victim, Killer *Character
	// Assists are the others who hurt the victim in its last ten seconds.
	Assists       []*Character
	Cause, Hitbox string
	// Owner is the player to credit for the last damage, even if the killer
	// was its pet or has despawned.
	Owner *Player
	// Body is the body that was broken, if any, and Victim is then nil.
	Body ecs.ID
	// Position is where the victim fell, or the body stood. An earlier hook may have respawned
	// or despawned it since.
	Position geom.Vec3
}

func dieIfSpent(c *Character, death Death) (died bool) {
	w := c.w
	if !c.actor.DieIfSpent() {
		return false
	}
	at := len(w.damages.assists)
	for from := range c.actor.Attackers {
		source := sourceOf(from)
		by := source.Attacker(w)
		if by != nil && by != death.Killer && by != c && !slices.Contains(w.damages.assists[at:], by) {
			w.damages.assists = append(w.damages.assists, by)
		}
	}
	death.Victim, death.Assists, death.Position = c, w.damages.assists[at:], c.Position()
	// Past any bound too, or the game would never respawn the victim.
	w.hooks.death.Always(w.caller, func(f func(Death)) { f(death) })
	w.damages.assists = w.damages.assists[:at]
	return true
}

// deathSystem kills those whose health ran out other than by a blow, which kills at once.
func deathSystem(w *World) func() {
	return func() {
		for c := range w.characters.ByID() {
			dieIfSpent(c.Character, Death{})
		}
	}
}
