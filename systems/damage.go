package systems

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

// Damage is one blow on its way to a character. Hooks may change Amount and
// Blocked.
type Damage struct {
	// Attacker is nil if there was none, or it has despawned.
	Attacker, Target *Character
	Amount           float32
	// Cause is the name of the ability, projectile or effect.
	Cause  string
	Hitbox string
	Point  geom.Vec3
	// Blocked stops the damage, and the effects and knockback that come with
	// it. It starts true for an invulnerable target, and for a teammate unless
	// the game has FriendlyFire.
	Blocked bool

	tags rules.TagSet
}

// TargetHas reports whether the target has a tag: now, or as the attacker saw
// it if the game has ProtectionAsSeen.
func (d *Damage) TargetHas(tag string) bool { return d.Target.w.rules.HasTag(d.tags, tag) }

// Death is the end of a character's life. It lies where it fell until the game
// respawns or despawns it.
type Death struct {
	// Killer dealt the last damage, and may be nil.
	Victim, Killer *Character
	// Assists are the others who hurt the victim in its last ten seconds.
	Assists       []*Character
	Cause, Hitbox string
}

// OnDamage adds a hook that sees each blow before it lands.
func (w *World) OnDamage(f func(*Damage)) { w.hooks.damage.Add(w.caller, f) }

// OnDeath adds a hook for deaths.
func (w *World) OnDeath(f func(Death)) { w.hooks.death.Add(w.caller, f) }

// Hurt sends damage of the game's own down the damage path, on the server. It
// returns false if that was blocked, or the target is dead, or combat is off.
func (w *World) Hurt(d Damage) bool {
	if d.Target == nil {
		return false
	}
	d.tags = d.Target.tags.Bits
	return w.hurt(d)
}

// wound is the latest damage from one attacker.
type wound struct {
	attacker *Character
	tick     uint32
}

// wounds are a character's, from which its death takes its assists.
type wounds []wound

// damageStack holds what the running hooks were handed, one inside another.
type damageStack struct {
	damages [maxNesting]Damage
	depth   int
	assists []*Character
}

func (w *World) hurt(damage Damage) bool {
	c := damage.Target
	if !c.Alive() || w.matchState().CombatOff {
		return false
	}
	if w.damages.depth == maxNesting {
		w.caller.Mistake("its damage sets off damage %d deep, so the chain was cut", maxNesting)
		return false
	}
	d := &w.damages.damages[w.damages.depth]
	*d = damage
	friend := d.Attacker != nil && d.Attacker != c && c.Team() != 0 && d.Attacker.Team() == c.Team()
	d.Blocked = d.Blocked || friend && !w.rules.FriendlyFire || d.tags.Any(w.rules.Invulnerable)
	w.damages.depth++
	w.hooks.damage.Call(w.caller, func(f func(*Damage)) { f(d) })
	w.damages.depth--
	if d.Blocked || !c.Alive() {
		return false
	}
	if d.Amount > 0 {
		c.add(rules.Health, -d.Amount)
		*c.wounds = slices.DeleteFunc(*c.wounds, func(old wound) bool { return old.attacker == d.Attacker || w.forgotten(old) })
		if d.Attacker != nil {
			*c.wounds = append(*c.wounds, wound{d.Attacker, w.core.Tick})
		}
		c.dieIfSpent(Death{Killer: d.Attacker, Cause: d.Cause, Hitbox: d.Hitbox})
	}
	return true
}

func (w *World) forgotten(old wound) bool {
	return old.attacker.gone() || history.Since(w.core.Tick, old.tick) > w.rules.Ticks(assistTime)
}

func (c *Character) dieIfSpent(death Death) {
	w := c.w
	// Less than half a step is zero once it is quantised.
	if !c.Alive() || c.value(rules.Health) >= 1.0/512 {
		return
	}
	*c.life = components.Life{Dead: true, DiedTick: w.core.Tick, DiedCommand: c.clock.Command}
	c.transform.Stance, c.motion.Push, c.motion.PushFor = components.Down, geom.Vec3{}, 0
	c.endEverything()
	if c.kind.Rig != nil {
		c.kind.Rig.Stop(&c.animation.State)
	}
	at := len(w.damages.assists)
	for _, old := range *c.wounds {
		if old.attacker != death.Killer && old.attacker != c && !w.forgotten(old) {
			w.damages.assists = append(w.damages.assists, old.attacker)
		}
	}
	death.Victim, death.Assists = c, w.damages.assists[at:]
	w.hooks.death.Call(w.caller, func(f func(Death)) { f(death) })
	w.damages.assists = w.damages.assists[:at]
}
