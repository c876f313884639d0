package systems

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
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
	// Owner is that of the last damage: the player to credit, even if the killer
	// was its pet or has despawned.
	Owner *Player
	// Body is the one that was broken, and Victim is then nil.
	Body ecs.ID
	// Position is where the victim fell, or the body stood. An earlier hook may have respawned
	// or despawned it since.
	Position geom.Vec3
}

func (c *Character) wounded(from source) {
	a := c.attackers
	a.wounds = slices.DeleteFunc(a.wounds, func(old wound) bool { return old.source.entity == from.entity || c.w.forgotten(old) })
	if from.entity != 0 {
		a.wounds = append(a.wounds, wound{from, c.w.core.Tick})
	}
}

func (w *World) forgotten(old wound) bool {
	return history.Since(w.core.Tick, old.tick) > w.rules.Ticks(assistTime)
}

func (c *Character) dieIfSpent(death Death) (died bool) {
	w := c.w
	// Less than half a step is zero once it is quantised.
	if !c.Alive() || c.abilities.Value(rules.Health) >= 1.0/512 {
		return false
	}
	*c.life = components.Life{Dead: true, DiedTick: w.core.Tick, DiedCommand: c.clock.Command}
	c.transform.Stance, c.motion.Push, c.motion.PushFor = components.Down, geom.Vec3{}, 0
	c.abilities.EndAll()
	c.drop()
	if c.kind.Rig != nil {
		c.kind.Rig.Stop(&c.animation.State)
	}
	at := len(w.damages.assists)
	for _, old := range c.attackers.wounds {
		by := w.credited(old.source)
		if by != nil && by != death.Killer && by != c && !w.forgotten(old) && !slices.Contains(w.damages.assists[at:], by) {
			w.damages.assists = append(w.damages.assists, by)
		}
	}
	death.Victim, death.Assists, death.Position = c, w.damages.assists[at:], c.Position()
	// Past any bound too, or the game would never respawn the victim.
	w.hooks.death.Always(w.caller, func(f func(Death)) { f(death) })
	w.damages.assists = w.damages.assists[:at]
	return true
}
