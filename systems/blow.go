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
	arrival arrival
}

// describe makes the event that is to tell clients of the blow, while its target is still there.
func (b *Blow) describe(kind wire.EventKind) {
	w, h, e := b.w, &b.Hit, &b.event
	*e = engine.Event{Start: b.From, Event: wire.Event{
		Kind: kind, Name: cmp.Or(b.Cause, "damage"), Source: b.Source.Ref.Entity, Generation: cmp.Or(b.Generation, tickGeneration(w)), Target: h.Target, Wall: h.Body,
	}}
	if identity := engine.Component[components.Identity](w.core, h.Target, rules.Identity); identity != nil {
		e.Hitbox = w.rules.HitboxNumber(identity.Kind, h.Hitbox)
	}
	if c := w.Character(h.Target); c != nil {
		e.Axis = c.Position().Lerp(c.Eye(), 2.0/3)
	} else if body, ok := w.scene.Live.Get(h.Body); ok && b.Kind == OtherAttack {
		e.Axis = body.Transform.Position
	}
	if b.Kind < EffectAttack {
		e.SetPoint(h.Point)
	} else if e.SetPoint(cmp.Or(h.Point, e.Axis)); b.From.Flat() == e.Axis.Flat() {
		e.Start = e.Axis // it has no bearing
	}
}

// Deal sends damage down the damage path, in the blow's name: through the hooks, to its Target or
// its Body, and on to clients as an Impact. It reports whether that landed. With neither a Target
// nor a Body, clients are only told where the attack ended. A client deals only the blows that have
// waited for its own character, and of those it leaves the health to the server.
func (b *Blow) Deal(d Damage) bool {
	var done result
	if d.friendly = b.friendly; d.Target != nil {
		d.tags = b.tagsOf(d.Target)
	}
	if (d.Target != nil || d.Body != 0 && !b.harmless) && (b.w.core.Server || b.arrival.victim != 0) {
		done = b.hurt(&d)
	}
	if b.Kind < EffectAttack || b.w.core.Server && (done.landed || done.outcome != 0) {
		b.report(done)
	}
	return done.landed
}

// tagsOf returns those that protect a target: the present ones, or those that the attacker saw.
func (b *Blow) tagsOf(c *Character) components.TagSet {
	if b.w.rules.ProtectionAsSeen && b.Kind < EffectAttack && b.arrival.victim == 0 {
		if seen := c.figure.Past.At(b.Hit.Tick); seen != nil && seen.Life == b.Hit.Life {
			return seen.Tags
		}
	}
	return c.abilities.TagSet()
}

func (b *Blow) report(done result) {
	b.event.Tick, b.event.Amount, b.event.Outcome = b.w.core.Tick, abilities.Reported(done.amount), done.outcome
	if b.event.Waited, b.event.Serial = uint32(b.arrival.waited), b.arrival.serial; b.arrival.capped {
		b.event.Outcome |= wire.Capped
	}
	b.w.out.Events = append(b.w.out.Events, b.event)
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

// hurt shows a blow to the hooks, and applies it as they have left it.
func (b *Blow) hurt(blow *Damage) result {
	w, c, from := b.w, blow.Target, b.Source
	side := from.side(w)
	var away geom.Vec3
	var relation ability.Targets
	target := Ref{Entity: blow.Body}
	if body, ok := w.scene.Breakable(blow.Body); c != nil && c.Alive() {
		relation, target, away = side.Relation(c.id, c.Team()), Ref(c.figure.Ref()), c.Position().Sub(b.From)
		if b.arrival.victim == c.id {
			away = b.arrival.feet.Sub(b.From)
		}
	} else if !ok {
		return result{}
	} else if relation = ability.Enemies; body.Identity != nil {
		relation = side.Relation(body.ID, body.Identity.Team)
	}
	// A blow that no hook could see would pass a game's shields, so it is dropped.
	if _, match := w.scene.Match(); match.CombatOff || !w.caller.Allows() {
		return result{}
	}
	if w.damages.depth == maxNesting {
		w.caller.Mistake("its damage sets off damage %d deep, so the chain was cut", maxNesting)
		return result{}
	}
	d, attacker := &w.damages.damages[w.damages.depth], blow.Attacker
	*d = *blow
	d.Owner, d.Team, d.Source, d.Waited = w.Player(from.Owner), from.Team, from.Ref.Entity, w.rules.Duration(b.arrival.waited)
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
		return result{outcome: wire.Blocked}
	case c == nil:
		return blow.wear(w)
	default:
		return result{}
	}
	if d.Attacker != attacker { // a hook has given another the credit
		from = d.Attacker.source()
		blow.Owner = w.Player(from.Owner)
	}
	return b.land(blow, from, guard, away)
}

// land applies a blow to a living character, which may have met it with a guard.
func (b *Blow) land(d *Damage, from Source, guard *rules.Ability, away geom.Vec3) (done result) {
	c, life := d.Target, Ref(d.Target.figure.Ref())
	var r wire.Reaction
	if done.outcome = wire.Blocked; !d.Blocked {
		r = d.reaction(away)
		done = d.apply(from)
	} else if d.Guarded {
		r = reactionOf(b.w.rules, &ability.Impact{HitStop: d.HitStop})
	}
	switch {
	case guard == nil:
	case d.Parried && d.Blocked:
		done.outcome |= wire.Parried
		b.stagger(guard, c)
	case d.Guarded:
		done.outcome, r.Guard, r.Strain = done.outcome|wire.Guarded, uint16(guard.Index+1), b.strain()
	case d.GuardBroken:
		done.outcome, r.Guard, r.Strain = done.outcome|wire.GuardBroken, uint16(guard.Index+1), b.strain()
	}
	// The blow, or a hook, may have ended the life. A longer list of effects than a snapshot holds does not wait.
	for i := wire.MaxEffects; i < len(d.Effects) && !d.Blocked && life.ID(b.w) != 0; i++ {
		applyEffect(c, b.w.rules.Effects.Must(d.Effects[i]), b.Source, r.Dose)
	}
	if life.ID(b.w) != 0 {
		c.suffer(&r, b.Source, (b.arrival.victim == 0 || b.arrival.unforeseen) && d.Lands != ability.AtOnce)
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
func (d *Damage) apply(from Source) result {
	c, done := d.Target, result{landed: true}
	if !c.w.core.Server {
		return done
	}
	if d.Heal > 0 {
		i := c.rules.Attributes.Must(cmp.Or(d.Restores, ability.Health))
		before := c.machine().Value(i)
		c.machine().Add(i, d.Heal)
		done.amount = before - c.machine().Value(i)
	}
	if d.Amount > 0 {
		if c.machine().TakeDamage(d.Amount); c.spent() && d.Impulse != (geom.Vec3{}) {
			c.Impulse(d.Impulse)
		}
		c.attackers.wound(c.w, from)
		if done.amount = d.Amount; dieIfSpent(c, Death{Killer: d.Attacker, Cause: d.Cause, Hitbox: d.Hitbox, Owner: d.Owner}) {
			done.outcome = wire.Killed
		}
	}
	return done
}

// wear applies a blow to a body. Only one that was made from a node heals, up to that one's health.
func (d *Damage) wear(w *World) result {
	e, ok := w.scene.Breakable(d.Body)
	done := result{landed: ok}
	if n := w.Node(d.Body); ok && d.Heal > 0 && n != nil && n.Body != nil {
		done.amount = -min(d.Heal, max(n.Body.Health-e.Body.Health, 0))
		e.Body.Health -= done.amount
	}
	if ok && d.Amount > 0 {
		if done.amount, e.Body.Health = d.Amount, e.Body.Health-d.Amount; e.Body.Health < 1.0/512 {
			e.Body.Health, e.Body.Off, done.outcome = 0, true, wire.Killed
			death := Death{Body: d.Body, Killer: d.Attacker, Cause: d.Cause, Owner: d.Owner, Position: e.Transform.Position}
			w.hooks.death.Always(w.caller, func(f func(Death)) { f(death) })
		}
	}
	return done
}
