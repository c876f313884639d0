package systems

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Damage is one blow on its way to a character, or to a body with health. It may hurt,
// heal or push. Hooks may change Amount, Heal, Impulse, Knockback, KnockbackFor,
// Effects, Dose, Poise, HitStop, Grab, Lands and Blocked. Once a hook has ended the target's life, no later hook sees the blow.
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
	// it. Unless the blow helps, it starts true for an invulnerable target, and for
	// a teammate unless the game has FriendlyFire.
	Blocked bool
	// Owner and Team are the attacker's as they were at the launch, and outlast
	// it. Owner is nil if there was none, or it has left. Hurt fills them in
	// from an Attacker.
	Owner *Player
	Team  uint8
	// Body is the body that was hit, if any, and Target is then nil.
	Body ecs.ID

	// Source is the entity that attacked, which may be a turret, and may be gone.
	Source     ecs.ID
	Kind       AttackKind
	Generation components.Generation
	// Type is the Impact's.
	Type string
	// Direction is the way that the attack was going, or outward from a blast.
	Direction geom.Vec3

	// Heal is added to the attribute Restores, which is Health by default. A blow that has
	// both loses its Amount if the target is an ally or the attacker, and otherwise its Heal.
	Heal     float32
	Restores string
	// Impulse is added to the target's velocity. Knockback is the Impact's speed.
	Impulse   geom.Vec3
	Knockback float32
	// KnockbackFor is how long that push lasts. From Hurt it goes along Direction, or else away
	// from the Attacker.
	KnockbackFor time.Duration
	// Effects are applied, by name, if the blow lands. The slice may be a declaration's: replace it, and do not write to it.
	Effects []string
	// These are the Impact's. Lands can only choose here whether the push and the effects wait: they
	// do unless it is ability.AtOnce.
	Dose    ability.Dose
	Poise   float32
	HitStop time.Duration
	Grab    ability.Grab
	Lands   ability.Landing
	// Guarded, Parried and GuardBroken say what the target's ability.Guard has made of the blow, which the
	// fields above already show. Clear the first or the last, and the guard pays no stamina.
	Guarded, Parried, GuardBroken bool
	// Waited is how long the blow has waited for its target's player to see it.
	Waited time.Duration

	friendly, helps bool
	tags            components.TagSet
}

// TargetHas reports whether the target has a tag: now, or as the attacker saw
// it if the game has ProtectionAsSeen.
func (d *Damage) TargetHas(tag string) bool {
	return d.Target != nil && d.Target.w.actors.Abilities.HasTag(d.tags, tag)
}

// OnDamage adds a hook that sees each blow before it lands.
func (w *World) OnDamage(f func(*Damage)) { w.hooks.damage.Add(w.caller, f) }

// OnDeath adds a hook for deaths.
func (w *World) OnDeath(f func(Death)) { w.hooks.death.Add(w.caller, f) }

// Hurt sends damage of the game's own down the damage path, on the server. It
// returns false if that was blocked, or the target is dead, or combat is off.
// Clients are told of it as of any blow. It takes health at once, and passes any guard. A negative Amount is a mistake.
func (w *World) Hurt(d Damage) bool {
	switch {
	case d.Target != nil && d.Target.w != w:
		w.caller.Mistake("it hurt a character of another match")
		return false
	case d.Target == nil && d.Body == 0:
		w.caller.Mistake("it called Hurt with no Target and no Body")
		return false
	case !(d.Heal >= 0):
		w.caller.Mistake("it called Hurt with a Heal of %v", d.Heal)
		return false
	case !(d.Amount >= 0):
		w.caller.Mistake("it called Hurt with an Amount of %v: to heal, use Heal", d.Amount)
		return false
	}
	b := Blow{
		w: w, Kind: OtherAttack, Source: d.Attacker.source(), Cause: d.Cause, Generation: d.Generation,
		Hit: ability.Hit{Body: d.Body, Hitbox: d.Hitbox, Point: d.Point, Direction: d.Direction},
	}
	if d.Kind = OtherAttack; d.Attacker == nil && d.Source != 0 {
		b.Source = w.Source(d.Source)
	} else if d.Attacker == nil {
		if b.Source.Team = d.Team; d.Owner != nil {
			b.Source.Owner = d.Owner.ID()
		}
	}
	if c := d.Target; c != nil {
		b.Hit.Target, b.Hit.Body, d.Body, b.From = c.id, 0, 0, c.Position().Sub(d.Direction)
		if d.Direction == (geom.Vec3{}) && d.Attacker != nil {
			b.From = d.Attacker.Position()
		} else if d.Knockback > 0 && d.Direction.Flat() == (geom.Vec3{}) {
			w.caller.Mistake("it called Hurt with a Knockback, but no Direction or Attacker for it to go by")
		}
	}
	b.describe(wire.EventHurt)
	return b.Deal(d)
}
