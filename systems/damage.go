package systems

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/abilities"
)

// Damage is one blow on its way to a character, or to a body with health. It may hurt,
// heal or push. Hooks may change Amount, Heal, Impulse, Knockback, KnockbackFor and
// Blocked. Once a hook has ended the target's life, no later hook sees the blow.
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
	// Body is the one that was hit, and Target is then nil.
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

	friendly bool
	tags     rules.TagSet
}

// TargetHas reports whether the target has a tag: now, or as the attacker saw
// it if the game has ProtectionAsSeen.
func (d *Damage) TargetHas(tag string) bool {
	return d.Target != nil && d.Target.w.abilities.HasTag(d.tags, tag)
}

// OnDamage adds a hook that sees each blow before it lands.
func (w *World) OnDamage(f func(*Damage)) { w.hooks.damage.Add(w.caller, f) }

// OnDeath adds a hook for deaths.
func (w *World) OnDeath(f func(Death)) { w.hooks.death.Add(w.caller, f) }

// Hurt sends damage of the game's own down the damage path, on the server. It
// returns false if that was blocked, or the target is dead, or combat is off.
// Clients are told of it as of any blow. A negative Amount is a mistake.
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
	from := d.Attacker.source()
	if d.Kind = OtherAttack; d.Attacker == nil && d.Source != 0 {
		from = w.sourceOf(d.Source)
	} else if d.Attacker == nil {
		if from.team = d.Team; d.Owner != nil {
			from.player = d.Owner.id
		}
	}
	away := d.Direction
	if d.Target != nil {
		if d.tags, d.Body = d.Target.abilities.TagSet(), 0; away == (geom.Vec3{}) && d.Attacker != nil {
			away = d.Target.Position().Sub(d.Attacker.Position())
		}
	}
	if d.Knockback > 0 && flat(away) == (geom.Vec3{}) && d.Attacker == nil {
		w.caller.Mistake("it called Hurt with a Knockback, but no Direction or Attacker for it to go by")
	}
	return w.hurtAloud(wire.EventHurt, &d, from, away).landed
}

// hurtAloud is hurt for a blow that no attack has told clients of.
func (w *World) hurtAloud(kind wire.EventKind, d *Damage, from source, away geom.Vec3) result {
	e := engine.Event{Tick: w.core.Tick, Event: wire.Event{
		Kind: kind, Name: cmp.Or(d.Cause, "damage"), Source: from.entity, Generation: cmp.Or(d.Generation, w.generation()), Wall: d.Body,
	}}
	if c := d.Target; c != nil {
		if e.Target, e.Axis = c.id, c.middle(); c.kind.Rig != nil {
			e.Hitbox = uint16(1 + slices.IndexFunc(c.kind.Rig.Hitboxes(), func(s anim.Shape) bool { return s.Name == d.Hitbox }))
		}
	} else if body, ok := w.breakable(d.Body); ok {
		e.Axis = body.transform.Position
	}
	e.SetPoint(cmp.Or(d.Point, e.Axis))
	e.Start = e.Axis.Sub(away)
	done := w.hurt(d, from, away)
	if e.Amount, e.Outcome = done.reported(), done.outcome; w.core.Server && (done.landed || e.Outcome != 0) {
		w.core.Events = append(w.core.Events, e)
	}
	return done
}

// middle returns where a blow is said to land whose true place is not told.
func (c *Character) middle() geom.Vec3 { return c.Position().Lerp(c.Eye(), 2.0/3) }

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

// result is what came of a blow.
type result struct {
	landed  bool
	outcome wire.Outcome
	// amount is the damage, or below zero the healing.
	amount float32
}

// reported returns the amount in whole steps. It is rounded down, so that blows which are
// reported as all of a target's health have taken it all.
func (r result) reported() int32 {
	return wire.Quantise(float32(math.Trunc(float64(r.amount * abilities.AttributeUnits))))
}

// roundBlow makes a whole step of damage that just misses one, so that five blows which show as
// 20 take 100. Smaller blows are left exact, since they may come on every tick.
func roundBlow(amount float32) float32 {
	if amount < 1 {
		return amount
	}
	return max(amount, abilities.WholeSteps(float64(amount)))
}

// hurt shows a blow to the hooks, and applies it as they have left it. Knockback goes along away.
func (w *World) hurt(blow *Damage, from source, away geom.Vec3) result {
	c := blow.Target
	var relation ability.Targets
	target := Ref{entity: blow.Body}
	if body, ok := w.breakable(blow.Body); c != nil && c.Alive() {
		relation, target = w.relation(&from, c.id, c.Team()), c.ref()
	} else if !ok {
		return result{}
	} else if relation = ability.Enemies; body.identity != nil {
		relation = w.relation(&from, body.id, body.identity.Team)
	}
	// A blow that no hook could see would pass a game's shields, so it is dropped.
	if w.matchState().CombatOff || !w.caller.Allows() {
		return result{}
	}
	if w.damages.depth == maxNesting {
		w.caller.Mistake("its damage sets off damage %d deep, so the chain was cut", maxNesting)
		return result{}
	}
	d, attacker := &w.damages.damages[w.damages.depth], blow.Attacker
	*d = *blow
	d.Owner, d.Team, d.Source = w.Player(from.player), from.team, from.entity
	w.shape(d, relation)
	w.damages.depth++
	w.hooks.damage.Call(w.caller, func(f func(*Damage)) {
		if target.ID(w) != 0 {
			f(d)
		}
	})
	w.damages.depth--
	d.Amount = roundBlow(d.Amount)
	switch *blow = *d; {
	case d.Blocked:
		return result{outcome: wire.Blocked}
	case c == nil:
		return w.wear(blow)
	case target.Character(w) == nil:
		return result{}
	case d.Attacker != attacker: // a hook has given another the credit
		from = d.Attacker.source()
		blow.Owner = w.Player(from.player)
	}
	done := c.take(blow, from)
	if blow.Knockback > 0 && target.Character(w) != nil {
		c.Push(flat(away).Unit().Scale(blow.Knockback), blow.KnockbackFor)
	}
	return done
}

// shape settles whether a blow hurts or helps, and whether it is blocked.
func (w *World) shape(d *Damage, relation ability.Targets) {
	if d.Heal > 0 && d.Amount > 0 {
		if relation == ability.Enemies {
			d.Heal = 0
		} else {
			d.Amount = 0
		}
	}
	if helps := d.Heal > 0 || d.Amount == 0 && d.friendly && relation == ability.Allies; !helps {
		d.Blocked = d.Blocked || relation == ability.Allies && !w.rules.FriendlyFire || d.tags.Any(w.rules.Invulnerable)
	}
}

// take applies a blow to a living character.
func (c *Character) take(d *Damage, from source) result {
	done := result{landed: true}
	if d.Heal > 0 {
		i := c.rules.Attributes.Must(cmp.Or(d.Restores, ability.Health))
		before := c.abilities.Value(i)
		c.abilities.Add(i, d.Heal)
		done.amount = before - c.abilities.Value(i)
	}
	if d.Impulse != (geom.Vec3{}) {
		c.Impulse(d.Impulse)
	}
	if left := d.Amount; left > 0 {
		for _, i := range c.kind.Attributes {
			if def := &c.rules.Attributes.All[i]; def.Absorbs > 0 {
				absorbed := min(float32(left*def.Absorbs), c.abilities.Value(i)-def.Min)
				c.abilities.Add(i, -absorbed)
				left -= absorbed
			}
		}
		c.abilities.Add(rules.Health, -left)
		c.wounded(from)
		if done.amount = d.Amount; c.dieIfSpent(Death{Killer: d.Attacker, Cause: d.Cause, Hitbox: d.Hitbox, Owner: d.Owner}) {
			done.outcome = wire.Killed
		}
	}
	return done
}

// breakable returns a body that can be hurt.
func (w *World) breakable(id ecs.ID) (liveBody, bool) {
	e, ok := w.bodies.live.Get(id)
	return e, ok && e.body.Health > 0 && !e.body.Off
}

// wear applies a blow to a body. Only one that was made from a node heals, up to that one's health.
func (w *World) wear(d *Damage) result {
	e, ok := w.breakable(d.Body)
	done := result{landed: ok}
	if n := w.Node(d.Body); ok && d.Heal > 0 && n != nil && n.Body != nil {
		done.amount = -min(d.Heal, max(n.Body.Health-e.body.Health, 0))
		e.body.Health -= done.amount
	}
	if ok && d.Amount > 0 {
		if done.amount, e.body.Health = d.Amount, e.body.Health-d.Amount; e.body.Health < 1.0/512 {
			e.body.Health, e.body.Off, done.outcome = 0, true, wire.Killed
			death := Death{Body: d.Body, Killer: d.Attacker, Cause: d.Cause, Owner: d.Owner, Position: e.transform.Position}
			w.hooks.death.Always(w.caller, func(f func(Death)) { f(death) })
		}
	}
	return done
}
