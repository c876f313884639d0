package systems

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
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
func (w *World) OnDamage(f func(*Damage)) { w.onDamage.add(w, f) }

// OnDeath adds a hook for deaths.
func (w *World) OnDeath(f func(Death)) { w.onDeath.add(w, f) }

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

func (w *World) hurt(blow Damage) bool {
	c := blow.Target
	if !c.Alive() || w.matchState().CombatOff || w.depth.damages == maxNesting {
		return false
	}
	d := &w.damages[w.depth.damages]
	*d = blow
	friend := d.Attacker != nil && d.Attacker != c && c.Team() != 0 && d.Attacker.Team() == c.Team()
	d.Blocked = d.Blocked || friend && !w.rules.FriendlyFire || d.tags.Any(w.rules.Invulnerable)
	w.depth.damages++
	w.onDamage.call(w, func(f func(*Damage)) { f(d) })
	w.depth.damages--
	if d.Blocked || !c.Alive() {
		return false
	}
	if d.Amount > 0 {
		c.add(rules.Health, -d.Amount)
		c.wounds = slices.DeleteFunc(c.wounds, func(old wound) bool { return old.attacker == d.Attacker || w.forgotten(old) })
		if d.Attacker != nil {
			c.wounds = append(c.wounds, wound{d.Attacker, w.core.Tick})
		}
		c.dieIfSpent(Death{Killer: d.Attacker, Cause: d.Cause, Hitbox: d.Hitbox})
	}
	return true
}

func (w *World) forgotten(old wound) bool {
	return old.attacker.gone || history.Since(w.core.Tick, old.tick) > w.rules.Ticks(assistTime)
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
	at := len(w.assists)
	for _, old := range c.wounds {
		if old.attacker != death.Killer && old.attacker != c && !w.forgotten(old) {
			w.assists = append(w.assists, old.attacker)
		}
	}
	death.Victim, death.Assists = c, w.assists[at:]
	w.onDeath.call(w, func(f func(Death)) { f(death) })
	w.assists = w.assists[:at]
}

// landing is a verdict that waits for the resolve stage.
type landing struct {
	attacker ecs.ID
	hit      Hit
	from     geom.Vec3
	cause    string
	impact   ability.Impact
	seen     rules.TagSet
	// outlives is true for what lands even if its attacker has died.
	outlives bool
}

// resolve is the resolve stage.
func (w *World) resolve() {
	// Effects that these apply may queue more, which wait for the next tick.
	n := len(w.landed)
	for i := range n {
		w.strike(w.landed[i])
	}
	w.landed = slices.Delete(w.landed, 0, n)
	w.crossTriggers()
	for c := range w.Characters() {
		c.dieIfSpent(Death{})
		c.reportTags()
	}
}

func (w *World) strike(l landing) {
	attacker, target := w.Character(l.attacker), w.Character(l.hit.Target)
	if target == nil || !l.outlives && w.rules.TradeTicks == 0 && (attacker == nil || !attacker.Alive()) {
		return
	}
	d := Damage{Attacker: attacker, Target: target, Amount: l.impact.Damage, Cause: l.cause, Hitbox: l.hit.Hitbox, Point: l.hit.Point, tags: target.tags.Bits}
	if w.rules.ProtectionAsSeen {
		d.tags = l.seen
	}
	if factor, ok := l.impact.Hitboxes[d.Hitbox]; ok {
		d.Amount *= factor
	}
	teleports := target.transform.Teleports
	// A hook may have respawned the target, whose new life this does not touch.
	if !w.hurt(d) || !target.Alive() || target.transform.Teleports != teleports {
		return
	}
	for _, effect := range l.impact.Effects {
		target.ApplyEffect(effect, l.attacker)
	}
	if l.impact.Knockback > 0 {
		target.Push(level(target.Position().Sub(l.from)).Unit().Scale(l.impact.Knockback), l.impact.KnockbackFor)
	}
}
