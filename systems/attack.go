package systems

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/action"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/incoming"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// Attack is a query, or a hit that an action has found, which waits for the rewind stage.
type Attack struct {
	Kind   AttackKind
	Source Source
	// By is the character in whose view it is judged. It is nil for a server system's or a projectile's.
	By *Character
	// SubTick orders the attacks of one tick by when they were pressed.
	SubTick int
	// Cause, Generation and Index are as in a client.Impact.
	Cause      string
	Generation components.Generation
	Index      uint32
	Query      ability.Query
	Impact     ability.Impact
	// Given is true if the action has found the Hit itself, so that there is nothing to test.
	Given bool
	Hit   ability.Hit

	w    *World
	view engine.View
	feet geom.Vec3
	// event is how clients are told of it, and code is the index of its cause.
	event wire.EventKind
	code  uint16
	// named is true if the cause is no ability or projectile, and remote if the attack
	// starts somewhere that clients could not tell.
	named, remote bool
	// projectile and after are as in engine.Event.
	projectile, after ecs.ID
	// then runs at each of its hits, for the activation that is its cause.
	then  ability.Action
	cause action.Cause
	// offered is true once a player is to meet it in its own view, and arrival says that one has.
	offered bool
	arrival incoming.Arrival
	// afterHit is true for a splash that spares whom its projectile has hit, and stopped once
	// the attacker has had its hit-stop.
	afterHit, stopped bool
	// plays and touch are a swing's anim.State.Plays, and the time in its section of its contact.
	plays uint8
	touch float32
}

// newAttack returns one of the kind that goes with a query.
func newAttack(w *World, from Source, q ability.Query, impact ability.Impact) Attack {
	q.Direction = scene.Unit(q.Direction)
	a := Attack{w: w, Source: from, Query: q, Impact: impact, Kind: ShotAttack, event: wire.EventShot}
	if !(q.Range > 0) {
		a.Query.Range, a.Kind, a.event = 0, BurstAttack, wire.EventBurst
	}
	return a
}

// attack returns one from the character as it stands.
func (c *Character) attack(q ability.Query, impact ability.Impact) Attack {
	a := newAttack(c.w, c.source(), q, impact)
	a.By, a.view, a.SubTick, a.feet = c, c.figure.View, int(c.actor.Command[wire.CmdSubTick]), c.Position()
	return a
}

// maxAttacks bounds those of one tick, since each hit may set off more.
const maxAttacks = 1 << 14

func (a *Attack) queue() {
	if a.w.pass.attacks++; a.w.pass.attacks > maxAttacks || a.cause.Depth > maxNesting {
		a.w.caller.Mistake("its attacks set each other off %d deep, or %d times in one tick, so the chain was cut", maxNesting, maxAttacks)
		return
	}
	a.w.queues.Attacks.add(a)
}

// Attack has any entity attack, on the server: a turret, a mine, a trap. It is judged in the next
// rewind stage, or for a player in that player's view, and may outlast the entity. The team, and
// the owner who gets the credit, are those of its Identity. Clients are told the cause.
func (w *World) Attack(from ecs.ID, cause string, q ability.Query, impact ability.Impact) {
	a := newAttack(w, w.Source(from), q, impact)
	switch a.Cause, a.named, a.remote, a.Generation = cmp.Or(cause, "attack"), true, true, w.actors.TickGeneration(); {
	case !w.core.Finite("Attack", q.Origin, q.Direction):
	case !(q.Range > 0 || q.Radius > 0) || q.Range > 0 && q.Direction == geom.Vec3{}:
		w.caller.Mistake("its attack %q can meet nothing: a Query needs a Radius, or a Range and a Direction", a.Cause)
	case w.core.Server:
		a.queue()
	}
}

func (a *Attack) ray() geom.Ray { return geom.Ray{Origin: a.Query.Origin, Dir: a.Query.Direction} }

// Land queues a blow for a hit, or for where the attack ended. Knockback is away from a point.
// An Impulse on the attacker itself, and its hit-stop, are applied at once, since its client
// predicts those. A blow that lands when it is seen comes to the queue only then.
func (a *Attack) Land(h ability.Hit, from geom.Vec3) {
	w, victim := a.w, a.w.Victim(h)
	if a.hitStop(h); a.waitsFor(victim) {
		b := a.await(victim, wire.FormHit)
		b.SetHit(&h, w.rules.HitboxNumber(victim.figure.KindIndex, h.Hitbox), from)
		b.Attack.hit, b.Attack.stopped, b.Plays, b.Begin = h, true, a.plays, a.touch
		return
	}
	b := Blow{
		Kind: a.Kind, Source: a.Source, Cause: a.Cause, Generation: a.Generation, Hit: h, Impact: a.Impact, From: from,
		Outlives: a.outlives(),
		w:        w, friendly: a.Query.Targets&ability.Allies != 0, harmless: h.Target == 0 && !a.Query.Targets.Has(ability.Bodies),
	}
	if b.describe(a.event); victim != nil && a.arrivedAt(h.Target) {
		b.arrival, b.Outlives, victim.actor.Swung = a.arrival, true, true
	}
	e := &b.event
	if e.Index, e.Code, e.Ray, e.By, e.After = a.Index, a.code, a.ray(), a.projectile, a.after; !a.named {
		e.Name = ""
	}
	if a.remote {
		e.From = wire.Units(a.Query.Origin.Sub(h.Point))
	}
	if c := a.By; c != nil && h.Target == c.id && h.Life == c.figure.Lives && !c.gone() {
		c.Impulse(h.Direction.Scale(b.Impact.Impulse * b.Impact.Power(h)))
		c.actor.Rounding.Round()
		b.Impact.Impulse = 0
	}
	w.queues.Blows.add(&b)
}

// hitStop freezes the attacker, if it has hit another whom it saw.
func (a *Attack) hitStop(h ability.Hit) {
	c := a.By
	if a.Impact.HitStop <= 0 || a.stopped || c == nil || h.Target == 0 || h.Target == c.id || !c.Alive() || Ref(c.figure.Ref()) != a.Source.Ref {
		return
	}
	if _, seen := a.w.incoming.Victim.Other(c.figure, &c.figure.View, h.Target); seen {
		c.mover.HitStop(actor.ReactionOf(a.w.rules, &ability.Impact{HitStop: a.Impact.HitStop}).HitStop)
	}
}

// FollowUp runs the attack's Then, if it has one, at each of its hits. That may queue more attacks.
func (a *Attack) FollowUp(hits []ability.Hit) {
	for i := 0; a.then != nil && i < len(hits) && !a.By.gone() && Ref(a.By.figure.Ref()) == a.Source.Ref; i++ {
		if x := newContext(a.By, a.cause, ""); x != nil {
			x.Follow(a.Index, i, hits[i])
			x.do(a.then)
			a.By.actor.Rounding.Round()
		}
	}
}

// Swing is the part of a hit window that one command covers. Its Query is a ray along the
// swinger's step, as thick as the weapon's reach, and its Index is its place in the combo.
type Swing struct {
	Attack
	// Command is that command's number.
	Command uint32
	// Start and End are the fractions of the command that lie in the window. Opens is true if
	// the window opens in it.
	Start, End float32
	Opens      bool
	// Feet and Eye are where the command left the swinger.
	Feet, Eye geom.Vec3

	lastView engine.View
	swing    actor.Swing
	// tested is the fraction of the last Blade.
	tested float32
}

// Blade returns the weapon, in the world, at a fraction of the command.
func (s *Swing) Blade(t float32) geom.Capsule {
	s.tested = t
	return s.By.figure.Blade(&s.swing.Stroke, t)
}

// Land is Attack.Land for a hit by the last Blade. If the blow waits for its victim, it finds when
// the blade first touched, since that is the moment which a parry must cover.
func (s *Swing) Land(h ability.Hit, from geom.Vec3) {
	if s.waitsFor(s.w.Victim(h)) {
		view, stroke := s.w.rewinds.victim.open(s.request()), &s.swing.Stroke
		s.plays, s.touch = stroke.To.Animation.State.Plays, s.swing.FirstTouch(s.Start, s.tested, func(t float32) bool {
			return slices.ContainsFunc(view.Cut(s, s.By.figure.Blade(stroke, t), geom.Vec3{}), func(k ability.Hit) bool { return k.Target == h.Target })
		})
	}
	s.Attack.Land(h, from)
}

// BakedBlade is Blade by the montage alone, from a table. It evaluates no pose.
func (s *Swing) BakedBlade(t float32) geom.Capsule { return s.By.figure.BakedBlade(&s.swing.Stroke, t) }
