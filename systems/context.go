package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/action"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// context implements ability.Context. It adds the attacks and the projectiles.
type context struct {
	action.Run
	c *Character
	// ranged is true if its last query was a ray, and looked once it has made any.
	ranged, looked bool
}

// actionStack holds the contexts of the actions that are running, one inside another.
type actionStack struct {
	action.World
	contexts [maxNesting]context
}

// newContext returns the context for the next action, or nil if too many are running.
func newContext(c *Character, cause action.Cause, eventTag string) *context {
	w := c.w
	if w.actors.Pass.Actions == maxNesting {
		w.caller.Mistake("its actions start each other %d deep, so the chain was cut", maxNesting)
		return nil
	}
	x := &w.actions.contexts[w.actors.Pass.Actions]
	x.c, x.ranged, x.looked = c, false, false
	x.Start(&w.actions.World, &c.actor, cause, eventTag)
	return x
}

func (x *context) do(a ability.Action) {
	w := x.c.w
	w.actors.Pass.Actions++
	was := w.caller.Running
	w.caller.Running = x.Ability.Name
	if w.actors.Pass.Actions == 1 {
		x.c.actor.Sighted.Act(a, x, x.Ability.Index)
	} else {
		a.Do(x)
	}
	x.c.actor.Abilities.Checked()
	w.caller.Running = was
	w.actors.Pass.Actions--
	w.actors.Pass.Stirs++
}

func (x *context) Self() ability.Character { return x.c }

func (x *context) attack(q ability.Query, impact ability.Impact) Attack {
	a := x.c.attack(q, impact)
	a.code, a.Cause, a.Generation, a.Index = uint16(x.Ability.Index), x.Ability.Name, x.Generation(), x.Index()
	a.remote, a.after, a.cause.Depth = x.Depth > 0 || q.Range > 0 && q.Origin != x.DrawnEye(), x.After.Target, x.Depth
	return a
}

func (x *context) Find(q ability.Query) []ability.Hit {
	a, r := x.c.attack(q, ability.Impact{}), &x.c.w.rewinds.actions
	if request := a.request(); !x.looked || !r.tests.Serves(request) {
		r.open(request)
	}
	x.ranged, x.looked = q.Range > 0, true
	return r.Find(a.Query)
}

func (x *context) Attack(q ability.Query, impact ability.Impact, then ability.Action) {
	a := x.attack(q, impact)
	if then != nil {
		a.then, a.cause = then, x.Cause
	}
	x.c.actor.Swung = x.c.actor.Swung || then != nil || q.Targets.Has(ability.Self) || impact.HitStop > 0
	a.queue()
}

func (x *context) Land(h ability.Hit, impact ability.Impact) {
	q := ability.Query{Origin: h.Point.Sub(h.Direction.Scale(h.Distance)), Direction: h.Direction, Targets: ability.Allies | ability.Bodies}
	if x.ranged {
		q.Range = max(h.Distance, scene.Skin)
	}
	a := x.attack(q, impact)
	a.Given, a.remote, a.Hit = true, true, x.Recognise(h)
	x.c.actor.Swung = x.c.actor.Swung || h.Target == x.c.id || impact.HitStop > 0
	a.queue()
}

func (x *context) Shoot(s ability.Shot, direction geom.Vec3) {
	s.Along(x, geom.Ray{Origin: x.DrawnEye(), Dir: direction})
}

func (x *context) Burst(b ability.Burst, center geom.Vec3) { b.At(x, center) }

func (x *context) Launch(projectile string, direction geom.Vec3) {
	r := x.c.actor.Rules
	def, along := &r.Projectiles.All[r.Projectiles.Must(projectile)], geom.Ray{Origin: x.DrawnEye(), Dir: direction.Unit()}
	x.Throw(projectile, along, action.Seek(x, def, along))
}

func (x *context) Throw(projectile string, along geom.Ray, target ecs.ID) {
	c, w := x.c, x.c.w
	if !w.core.Finite("Throw", along.Origin, along.Dir) {
		return
	}
	lock := w.Ref(target)
	if d, ok := x.Seen(target); ok {
		lock = Ref{target, d.From.Life}
	}
	f := newFlight(w, c.figure.Clock.Revision, c.source(), projectile, along, lock)
	if f.Generation, f.Index = x.Generation(), x.Index(); c.figure.Records != nil {
		if w.core.Server {
			f.Born = c.figure.Sees(&c.figure.View).Tick
		}
		f.foreseen = x.Foresee(f.Course)
		w.actors.Tell(f.Source.Owner, wire.Event{Kind: wire.EventLaunch, Source: c.id, Generation: f.Generation, Index: f.Index, Code: uint16(f.Def)})
	}
	if w.core.Server {
		f.serial, w.thrown = len(w.thrown)+1, append(w.thrown, f)
		w.queues.Launches.add(&f)
	} else {
		w.actors.Out.Launches = append(w.actors.Out.Launches, engine.Launch{Course: f.Course, Target: target})
	}
}

// abilityHost is a Character as an actor.Host.
type abilityHost Character

func (h *abilityHost) Run(do ability.Action, a *rules.Ability, act components.Activation, eventTag string) {
	if do != nil {
		if x := newContext((*Character)(h), action.Cause{Ability: a, Activation: act}, eventTag); x != nil {
			x.do(do)
		}
	}
}

// maxBlows bounds a damage hook that applies effects that deal damage, whose
// blows would otherwise multiply from tick to tick.
const maxBlows = 10_000

func (h *abilityHost) Deal(e *rules.Effect, times float32, from actor.Source) {
	switch c, q := (*Character)(h), &h.w.queues.Blows; {
	case e.Damage+e.Heal == 0 || !c.w.core.Server:
	case e.Period == 0 && len(q.Waiting) >= maxBlows:
		c.w.caller.Mistake("its effects have queued %d blows for one tick, so the rest deal no damage", maxBlows)
	default:
		b := Blow{
			w: c.w, Kind: EffectAttack, Source: sourceOf(from), Cause: e.Name, Outlives: true, From: c.Position(),
			Hit:    ability.Hit{Target: c.id, Point: c.Position(), Life: c.figure.Lives},
			Impact: ability.Impact{Damage: e.Damage * times, Heal: e.Heal * times},
		}
		b.describe(wire.EventEffect)
		q.add(&b)
	}
}

func (h *abilityHost) Completed(a *rules.Ability, g components.Generation, target geom.Vec3) {
	if c := (*Character)(h); len(c.w.hooks.complete) > 0 && c.w.core.Server {
		c.w.completions.add(&Completion{c, a.Name, g, c.Position(), target})
	}
}
