package systems

import (
	"cmp"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/abilities"
)

// attack is a query, a hit or a swing that waits for the rewind stage.
type attack struct {
	kind AttackKind
	// by is nil for a server system's, which has no view.
	by      *Character
	source  source
	view    engine.View
	subTick int32
	feet    geom.Vec3

	// event is how clients are told of it, and cause is the name behind that.
	event      wire.EventKind
	code       uint16
	cause      string
	generation components.Generation
	index      uint32
	// named is true if the cause is no ability or projectile, and remote if the attack
	// starts somewhere that clients could not tell.
	named, remote bool
	// projectile and after are as in engine.Event.
	projectile, after ecs.ID

	query  ability.Query
	impact ability.Impact
	// given is true if the game has found the hit itself.
	given bool
	hit   Hit
	sequel
}

// sequel is an action that runs at each of an attack's hits.
type sequel struct {
	then    ability.Action
	ability *rules.Ability
	act     components.Activation
	// depth counts the attacks that led to this one.
	depth uint8
}

func (a *attack) ray() geom.Ray { return geom.Ray{Origin: a.query.Origin, Dir: a.query.Direction} }

// aim gives the attack a query, and the kind that goes with it.
func (a *attack) aim(q ability.Query, impact ability.Impact) {
	if q.Direction.Dot(q.Direction) > 1.001 || q.Direction.Dot(q.Direction) < 0.999 {
		q.Direction = q.Direction.Unit()
	}
	if a.query, a.impact, a.kind, a.event = q, impact, BurstAttack, wire.EventBurst; q.Range > 0 {
		a.kind, a.event = ShotAttack, wire.EventShot
	} else {
		a.query.Range = 0
	}
}

// maxAttacks bounds those of one tick, since each hit may set off more.
const maxAttacks = 1 << 14

func (w *World) queue(a *attack) {
	if len(w.queues.attacks) == maxAttacks || a.depth > maxNesting {
		w.caller.Mistake("its attacks set each other off %d deep, or %d times in one tick, so the chain was cut", maxNesting, maxAttacks)
		return
	}
	w.queues.attacks = append(w.queues.attacks, *a)
}

// land tells clients of a hit, and queues the blow. from is what knockback is away from.
func (w *World) land(a *attack, h Hit, from geom.Vec3) {
	e := wire.Event{
		Kind: a.event, Source: a.source.entity, Generation: a.generation, Index: a.index, Code: a.code,
		Target: h.Target, Hitbox: h.hitbox, Wall: h.Body,
	}
	if e.SetPoint(h.Point); a.named {
		e.Name = a.cause
	}
	if a.remote {
		e.From = wire.Units(a.query.Origin.Sub(h.Point))
	}
	told := engine.Event{Event: e, Tick: w.core.Tick, Ray: a.ray(), Start: from, By: a.projectile, After: a.after}
	if c := w.Character(h.Target); c != nil {
		told.Axis = c.middle()
	}
	w.core.Events = append(w.core.Events, told)
	if h.Target == 0 && (h.Body == 0 || !a.query.Targets.Has(ability.Bodies)) {
		return
	}
	b := blow{
		kind: a.kind, source: a.source, generation: a.generation, hit: h, from: from, cause: a.cause, impact: a.impact,
		outlives: a.by == nil || a.event == wire.EventSplash, friendly: a.query.Targets&ability.Allies != 0, event: len(w.core.Events),
	}
	if c := a.by; c != nil && h.ref() == c.ref() && !c.gone() {
		c.Impulse(b.impulse())
		c.round()
		b.impact.Impulse = 0
	}
	if w.core.Server {
		w.queues.blows = append(w.queues.blows, b)
	}
}

// Attack has any entity attack, on the server: a turret, a mine, a trap. It is judged in
// the next rewind stage, against the present, and may outlast the entity. The team, and
// the owner who gets the credit, are those of its Identity. Clients are told the cause.
func (w *World) Attack(from ecs.ID, cause string, q ability.Query, impact ability.Impact) {
	a := attack{source: w.sourceOf(from), cause: cmp.Or(cause, "attack"), named: true, remote: true, generation: w.generation()}
	switch a.aim(q, impact); {
	case !w.finite("Attack", q.Origin, q.Direction):
	case !(q.Range > 0 || q.Radius > 0) || q.Range > 0 && q.Direction == geom.Vec3{}:
		w.caller.Mistake("its attack %q can meet nothing: a Query needs a Radius, or a Range and a Direction", a.cause)
	case w.core.Server:
		w.queue(&a)
	}
}

// generation tells apart what things that run no commands do in different ticks.
func (w *World) generation() components.Generation {
	return components.Generation(w.core.Tick*abilities.GenerationSlots + abilities.GenerationSlots - 1) // never zero
}

// Find returns what a query from an entity meets now, on the server, nearest first. It is
// good until the next call, or the next to Character.Rewind.
func (w *World) Find(from ecs.ID, q ability.Query) []ability.Hit {
	r := &w.judging.query
	r.question = attack{source: w.sourceOf(from)}
	r.question.aim(q, ability.Impact{})
	r.face(&r.question, false)
	return r.answer(&r.question.query, &r.question.source)
}

// face readies the tests for an attack. If it is to land, a blast meets those who were
// hidden too, as does any attack in a game with line of sight.
func (r *Rewind) face(a *attack, lands bool) {
	s := sphereOf(&a.query)
	if a.by == nil {
		r.aimAt(r.w.core.Tick, &a.source, s)
		r.prepare()
		return
	}
	blast := a.query.Range == 0
	if r.aim(a.by, &a.view, s); lands && (blast || r.w.rules.Sight.On) {
		r.addHidden(a.by, &a.view, s)
	}
	if blast && a.query.Targets.Has(ability.Self) && !a.by.gone() {
		r.addSelf(a.by, a.feet)
	}
	r.prepare()
}
