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

// Damage is one blow on its way to a character, or to a body with health. Hooks may change Amount and
// Blocked.
type Damage struct {
	// Attacker is nil if there was none, or it has despawned. For a player who has
	// taken another character since the attack, it is that one.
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
	// Owner and Team are the attacker's as they were at the launch, and outlast
	// it. Owner is nil if there was none, or it has left. Hurt fills them in
	// from an Attacker.
	Owner *Player
	Team  uint8
	// Body is the one that was hit, and Target is then nil.
	Body ecs.ID

	tags rules.TagSet
}

// TargetHas reports whether the target has a tag: now, or as the attacker saw
// it if the game has ProtectionAsSeen.
func (d *Damage) TargetHas(tag string) bool { return d.Target != nil && d.Target.w.hasTag(d.tags, tag) }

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
}

// OnDamage adds a hook that sees each blow before it lands.
func (w *World) OnDamage(f func(*Damage)) { w.hooks.damage.Add(w.caller, f) }

// OnDeath adds a hook for deaths.
func (w *World) OnDeath(f func(Death)) { w.hooks.death.Add(w.caller, f) }

// Hurt sends damage of the game's own down the damage path, on the server. It
// returns false if that was blocked, or the target is dead, or combat is off.
// A negative Amount is a mistake.
func (w *World) Hurt(d Damage) bool {
	switch {
	case d.Target != nil && d.Target.w != w:
		w.caller.Mistake("it hurt a character of another match")
		return false
	case !(d.Amount >= 0):
		w.caller.Mistake("it called Hurt with an Amount of %v: to heal, use AddAttribute", d.Amount)
		return false
	}
	from := d.Attacker.source()
	if d.Attacker == nil {
		if from.team = d.Team; d.Owner != nil {
			from.player = d.Owner.id
		}
	}
	if d.Target != nil {
		d.tags, d.Body = d.Target.tagSet(), 0
	}
	return w.hurt(d, from)
}

// wound is the latest damage from one attacker.
type wound struct {
	source source
	tick   uint32
}

// attackers are those who have acted on a character.
type attackers struct {
	// wounds are this life's, from which its death takes its assists.
	wounds []wound
	// effects has the source of each lasting effect, by place.
	effects []source
}

// damageStack holds what the running hooks were handed, one inside another.
type damageStack struct {
	damages [maxNesting]Damage
	depth   int
	assists []*Character
}

func (w *World) hurt(damage Damage, from source) bool {
	c := damage.Target
	var team uint8
	var life uint32
	if body, ok := w.breakable(damage.Body); c != nil && c.Alive() {
		team, life = c.Team(), c.lives
	} else if !ok {
		return false
	} else if body.identity != nil {
		team = body.identity.Team
	}
	// A blow that no hook could see would pass a game's shields, so it is dropped.
	if w.matchState().CombatOff || !w.caller.Allows() {
		return false
	}
	if w.damages.depth == maxNesting {
		w.caller.Mistake("its damage sets off damage %d deep, so the chain was cut", maxNesting)
		return false
	}
	d := &w.damages.damages[w.damages.depth]
	*d = damage
	d.Owner, d.Team = w.Player(from.player), from.team
	friend := (c == nil || d.Attacker != c) && from.team != 0 && from.team == team
	d.Blocked = d.Blocked || friend && !w.rules.FriendlyFire || d.tags.Any(w.rules.Invulnerable)
	w.damages.depth++
	w.hooks.damage.Call(w.caller, func(f func(*Damage)) { f(d) })
	w.damages.depth--
	if c == nil {
		return !d.Blocked && w.wear(damage.Body, d)
	}
	if d.Blocked || w.living(c.id, life) == nil {
		return false
	}
	if d.Amount > 0 {
		c.add(rules.Health, -d.Amount)
		if d.Attacker != damage.Attacker { // a hook has given another the credit
			from = d.Attacker.source()
			d.Owner = w.Player(from.player)
		}
		c.wounded(from)
		c.dieIfSpent(Death{Killer: d.Attacker, Cause: d.Cause, Hitbox: d.Hitbox, Owner: d.Owner})
	}
	return true
}

// breakable returns a body that can be hurt.
func (w *World) breakable(id ecs.ID) (liveBody, bool) {
	e, ok := w.bodies.live.Get(id)
	return e, ok && e.body.Health > 0 && !e.body.Off
}

// wear takes a blow out of a body's health.
func (w *World) wear(id ecs.ID, d *Damage) bool {
	e, ok := w.breakable(id)
	if ok && d.Amount > 0 {
		if e.body.Health -= d.Amount; e.body.Health < 1.0/512 {
			e.body.Health, e.body.Off = 0, true
			death := Death{Body: id, Killer: d.Attacker, Cause: d.Cause, Owner: d.Owner}
			w.hooks.death.Always(w.caller, func(f func(Death)) { f(death) })
		}
	}
	return ok
}

func (c *Character) wounded(from source) {
	a := c.attackers
	a.wounds = slices.DeleteFunc(a.wounds, func(old wound) bool { return old.source.character == from.character || c.w.forgotten(old) })
	if from.character != 0 {
		a.wounds = append(a.wounds, wound{from, c.w.core.Tick})
	}
}

func (w *World) forgotten(old wound) bool {
	return history.Since(w.core.Tick, old.tick) > w.rules.Ticks(assistTime)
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
	for _, old := range c.attackers.wounds {
		by := w.credited(old.source)
		if by != nil && by != death.Killer && by != c && !w.forgotten(old) && !slices.Contains(w.damages.assists[at:], by) {
			w.damages.assists = append(w.damages.assists, by)
		}
	}
	death.Victim, death.Assists = c, w.damages.assists[at:]
	// Past any bound too, or the game would never respawn the victim.
	w.hooks.death.Always(w.caller, func(f func(Death)) { f(death) })
	w.damages.assists = w.damages.assists[:at]
}
