package systems

import (
	"cmp"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/incoming"
)

// Blow is a hit, or the end of an attack that hit nothing, which waits for the resolve stage.
type Blow struct {
	Kind       AttackKind
	Source     Source
	Cause      string
	Generation components.Generation
	Hit        ability.Hit
	Impact     ability.Impact
	// From is what its knockback is away from.
	From geom.Vec3
	// Outlives is true if it lands even when its attacker has died.
	Outlives bool

	w *World
	// friendly is true if it was meant to meet allies, and harmless if it was not meant for bodies.
	friendly, harmless bool
	event              engine.Event
	// arrival has a victim if the blow has waited for that one.
	arrival incoming.Arrival
}

// describe makes the event that is to tell clients of the blow, while its target is still there.
func (b *Blow) describe(kind wire.EventKind) {
	b.event = engine.Event{Start: b.From, Event: wire.Event{Kind: kind, Name: b.Cause, Source: b.Source.Ref.Entity, Generation: b.Generation}}
	b.w.actors.Describe(&b.event, &b.Hit)
}

// Deal sends damage down the damage path, in the blow's name: through the hooks, to its Target or
// its Body, and on to clients as an Impact. It reports whether that landed. With neither a Target
// nor a Body, clients are only told where the attack ended. A client deals only the blows that have
// waited for its own character, and of those it leaves the health to the server.
func (b *Blow) Deal(d Damage) bool {
	var done actor.Result
	if d.friendly = b.friendly; d.Target != nil {
		d.tags = b.tagsOf(d.Target)
	}
	if (d.Target != nil || d.Body != 0 && !b.harmless) && (b.w.core.Server || b.arrival.Victim != 0) {
		done = b.hurt(&d)
	}
	if b.Kind < EffectAttack || b.w.core.Server && (done.Landed || done.Outcome != 0) {
		b.report(done)
	}
	return done.Landed
}

// tagsOf returns those that protect a target: the present ones, or those that the attacker saw.
func (b *Blow) tagsOf(c *Character) components.TagSet {
	if b.w.rules.ProtectionAsSeen && b.Kind < EffectAttack && b.arrival.Victim == 0 {
		if seen := c.figure.Past.At(b.Hit.Tick); seen != nil && seen.Life == b.Hit.Life {
			return seen.Tags
		}
	}
	return c.actor.Abilities.TagSet()
}

func (b *Blow) report(done actor.Result) {
	b.event.Tick, b.event.Amount, b.event.Outcome = b.w.core.Tick, abilities.Reported(done.Amount), done.Outcome
	if b.event.Waited, b.event.Serial = uint32(b.arrival.Waited), b.arrival.Serial; b.arrival.Capped {
		b.event.Outcome |= wire.Capped
	}
	b.w.actors.Out.Events = append(b.w.actors.Out.Events, b.event)
}

// damageStack holds what the running hooks were handed, one inside another.
type damageStack struct {
	damages [maxNesting]Damage
	depth   int
	assists []*Character
}

// hurt shows a blow to the hooks, and applies it as they have left it.
func (b *Blow) hurt(blow *Damage) actor.Result {
	w, c, from := b.w, blow.Target, b.Source
	side := from.side(w)
	var away geom.Vec3
	var relation ability.Targets
	target := Ref{Entity: blow.Body}
	if body, ok := w.scene.Breakable(blow.Body); c != nil && c.Alive() {
		relation, target, away = side.Relation(c.id, c.Team()), Ref(c.figure.Ref()), c.Position().Sub(b.From)
		if b.arrival.Victim == c.id {
			away = b.arrival.Feet.Sub(b.From)
		}
	} else if !ok {
		return actor.Result{}
	} else if relation = ability.Enemies; body.Identity != nil {
		relation = side.Relation(body.ID, body.Identity.Team)
	}
	// A blow that no hook could see would pass a game's shields, so it is dropped.
	if _, match := w.scene.Match(); match.CombatOff || !w.caller.Allows() {
		return actor.Result{}
	}
	if w.damages.depth == maxNesting {
		w.caller.Mistake("its damage sets off damage %d deep, so the chain was cut", maxNesting)
		return actor.Result{}
	}
	d, attacker := &w.damages.damages[w.damages.depth], blow.Attacker
	*d = *blow
	d.Owner, d.Team, d.Source, d.Waited = w.Player(from.Owner), from.Team, from.Ref.Entity, w.rules.Duration(b.arrival.Waited)
	d.shape(relation, w.rules)
	guard := b.defend(d)
	w.damages.depth++
	w.hooks.damage.Call(w.caller, func(f func(*Damage)) {
		if target.ID(w) != 0 && w.core.Server {
			f(d)
		}
	})
	w.damages.depth--
	d.Amount = abilities.RoundBlow(d.Amount)
	switch *blow = *d; {
	case c != nil && target.Character(w) != nil:
	case d.Blocked:
		return actor.Result{Outcome: wire.Blocked}
	case c == nil:
		return blow.wear(w)
	default:
		return actor.Result{}
	}
	if d.Attacker != attacker { // a hook has given another the credit
		from = d.Attacker.source()
		blow.Owner = w.Player(from.Owner)
	}
	return b.land(blow, from, guard, away)
}

// land applies a blow to a living character, which may have met it with a guard.
func (b *Blow) land(d *Damage, from Source, guard *rules.Ability, away geom.Vec3) (done actor.Result) {
	c, life := d.Target, Ref(d.Target.figure.Ref())
	var r wire.Reaction
	if done.Outcome = wire.Blocked; !d.Blocked {
		r = d.reaction(away)
		done = d.apply(from)
	} else if d.Guarded {
		r = actor.ReactionOf(b.w.rules, &ability.Impact{HitStop: d.HitStop})
	}
	switch {
	case guard == nil:
	case d.Parried && d.Blocked:
		done.Outcome |= wire.Parried
		b.stagger(guard, c)
	case d.Guarded:
		done.Outcome, r.Guard, r.Strain = done.Outcome|wire.Guarded, uint16(guard.Index+1), b.strain()
	case d.GuardBroken:
		done.Outcome, r.Guard, r.Strain = done.Outcome|wire.GuardBroken, uint16(guard.Index+1), b.strain()
	}
	// The blow, or a hook, may have ended the life. A longer list of effects than a snapshot holds does not wait.
	for i := wire.MaxEffects; i < len(d.Effects) && !d.Blocked && life.ID(b.w) != 0; i++ {
		c.actor.ApplyEffect(b.w.rules.Effects.Must(d.Effects[i]), b.Source.plain(), r.Dose)
	}
	if life.ID(b.w) != 0 {
		c.suffer(&r, b.Source, (b.arrival.Victim == 0 || b.arrival.Unforeseen) && d.Lands != ability.AtOnce)
	}
	return done
}

// shape settles whether a blow hurts or helps, and whether it is blocked.
func (d *Damage) shape(relation ability.Targets, r *rules.Rules) {
	if d.Heal > 0 && d.Amount > 0 {
		if relation == ability.Enemies {
			d.Heal = 0
		} else {
			d.Amount = 0
		}
	}
	if d.helps = d.Heal > 0 || d.Amount == 0 && d.friendly && relation == ability.Allies; !d.helps {
		d.Blocked = d.Blocked || relation == ability.Allies && !r.FriendlyFire || r.Invulnerable.AnyIn(d.tags)
	}
}

// apply changes the health of a living character. One that it kills is thrown by its Impulse.
func (d *Damage) apply(from Source) actor.Result {
	c, done := d.Target, actor.Result{Landed: true}
	if d.Heal > 0 && c.w.core.Server {
		done.Amount -= c.actor.Heal(cmp.Or(d.Restores, ability.Health), d.Heal)
	}
	if d.Amount > 0 && c.w.core.Server {
		c.actor.Wound(d.Amount, d.Impulse, from.plain())
		if done.Amount = d.Amount; dieIfSpent(c, Death{Killer: d.Attacker, Cause: d.Cause, Hitbox: d.Hitbox, Owner: d.Owner}) {
			done.Outcome = wire.Killed
		}
	}
	return done
}

// wear applies a blow to a body.
func (d *Damage) wear(w *World) actor.Result {
	done, at := w.actors.Wear(d.Body, d.Amount, d.Heal)
	if done.Outcome == wire.Killed {
		death := Death{Body: d.Body, Killer: d.Attacker, Cause: d.Cause, Owner: d.Owner, Position: at}
		w.hooks.death.Always(w.caller, func(f func(Death)) { f(death) })
	}
	return done
}
