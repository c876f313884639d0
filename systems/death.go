package systems

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// assistTime is how long damage counts towards a kill.
const assistTime = 10 * time.Second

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

// wound is the latest damage from one attacker.
type wound struct {
	source Source
	tick   uint32
}

// attackers are those who have acted on a character.
type attackers struct {
	// wounds are this life's, from which its death takes its assists.
	wounds []wound
	// effects has the source of each lasting effect, by place.
	effects []Source
}

// usualWounds is the room that a character starts with. A player's may have a horde upon it.
func usualWounds(p *Player) int {
	if p != nil {
		return 128
	}
	return 16
}

func (a *attackers) wound(w *World, from Source) {
	a.wounds = slices.DeleteFunc(a.wounds, func(old wound) bool { return old.source.Ref.Entity == from.Ref.Entity || old.forgotten(w) })
	if from.Ref.Entity != 0 {
		a.wounds = append(a.wounds, wound{from, w.core.Tick})
	}
}

func (old wound) forgotten(w *World) bool {
	return history.Since(w.core.Tick, old.tick) > w.rules.Ticks(assistTime)
}

// spent reports whether its health is under half a step, which is zero once it is quantised.
func (c *Character) spent() bool { return c.machine().Value(rules.Health) < 1.0/512 }

func dieIfSpent(c *Character, death Death) (died bool) {
	w := c.w
	if !c.Alive() || !c.spent() {
		return false
	}
	c.figure.Die()
	c.machine().EndAll()
	c.mover.Drop()
	at := len(w.damages.assists)
	for _, old := range c.attackers.wounds {
		by := old.source.Attacker(w)
		if by != nil && by != death.Killer && by != c && !old.forgotten(w) && !slices.Contains(w.damages.assists[at:], by) {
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
