package systems

import (
	"cmp"
	"math"
	"math/rand/v2"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// context implements ability.Context.
type context struct {
	c        *Character
	ability  *rules.Ability
	act      components.Activation
	eventTag string
	random   rand.PCG
	outputs  uint16
}

// actionStack holds the contexts of the actions that are running, one inside another.
type actionStack struct {
	contexts [maxNesting]context
	depth    int
}

func (c *Character) run(action ability.Action, a *rules.Ability, act components.Activation, eventTag string) {
	w := c.w
	if action == nil {
		return
	}
	if w.actions.depth == maxNesting {
		w.caller.Mistake("its actions start each other %d deep, so the chain was cut", maxNesting)
		return
	}
	x := &w.actions.contexts[w.actions.depth]
	*x = context{c: c, ability: a, act: act, eventTag: eventTag}
	const odd = 0x9e3779b97f4a7c15 // spreads neighbouring seeds apart
	x.random.Seed((uint64(c.id)<<16|uint64(act.Pulses))*odd, uint64(act.Generation)*odd)
	w.actions.depth++
	was := w.caller.Running
	w.caller.Running = a.Name
	action.Do(x)
	w.caller.Running = was
	w.actions.depth--
}

func (x *context) Self() ability.Character           { return x.c }
func (x *context) Generation() components.Generation { return x.act.Generation }
func (x *context) Random() float32                   { return float32(float32(x.random.Uint64()>>40) / (1 << 24)) }

func (x *context) Elapsed() time.Duration {
	return x.c.w.rules.Duration(int(x.c.clock.Command - x.act.Started))
}

func (x *context) Event() ability.Event {
	return ability.Event{Tag: x.eventTag, Entity: x.act.Entity, Amount: x.act.Amount, Point: x.act.Point}
}

func (x *context) Press() ability.Input {
	act := &x.act
	in := ability.Input{Forward: act.Forward, Strafe: act.Strafe, Yaw: act.Yaw, Pitch: act.Pitch, Target: act.Target}
	for i := range x.c.w.rules.Axes {
		in.Axes[i] = x.c.w.rules.Axis(i, act.Axes[i])
	}
	return in
}

// index names the next thing that the action puts out. It does not depend on
// the command, so a cast that a correction moves still has the same cues.
func (x *context) index() uint16 {
	x.outputs++
	return x.act.Pulses<<7 + x.outputs - 1
}

func (x *context) Cue(name string, at geom.Vec3) {
	e := wire.Event{Kind: wire.EventCue, Source: x.c.id, Generation: x.act.Generation, Index: x.index(), Name: name}
	e.SetPoint(at)
	x.c.w.emit(e, 0)
}

// muzzle returns the eye as its player drew it: part of the way through the
// last command's step.
func (c *Character) muzzle() geom.Vec3 {
	return c.Eye().Sub(c.motion.Step.Scale(1 - float32(float32(c.command[wire.CmdSubTick])/wire.FractionUnits)))
}

func (x *context) attack(kind AttackKind, impact ability.Impact) attack {
	return attack{
		kind: kind, by: x.c, source: x.c.source(), ability: x.ability, generation: x.act.Generation, index: x.index(),
		view: x.c.view, impact: impact, subTick: x.c.command[wire.CmdSubTick],
	}
}

func (x *context) Shoot(s ability.Shot, direction geom.Vec3) {
	for pellet := range min(max(s.Pellets, 1), 64) {
		a := x.attack(ShotAttack, s.Impact)
		a.ray = geom.Ray{Origin: x.c.muzzle(), Dir: x.scatter(direction.Unit(), s.Spread)}
		a.reach, a.radius, a.sameView = cmp.Or(s.Range, 200), s.Radius, pellet > 0
		x.c.w.queues.attacks = append(x.c.w.queues.attacks, a)
	}
}

// scatter picks a direction evenly over a cone's base.
func (x *context) scatter(axis geom.Vec3, spread float32) geom.Vec3 {
	if spread == 0 {
		return axis
	}
	side := axis.Cross(geom.Vec3{Y: 1}).Unit()
	if side == (geom.Vec3{}) {
		side.X = 1
	}
	out, along := geom.SinCos(spread * float32(math.Sqrt(float64(x.Random()))))
	sin, cos := geom.SinCos(2 * math.Pi * x.Random())
	return axis.Scale(along).Add(side.Scale(cos).Add(side.Cross(axis).Scale(sin)).Scale(out)).Unit()
}

func (x *context) Burst(b ability.Burst, center geom.Vec3) {
	a := x.attack(BurstAttack, b.Impact)
	a.ray.Origin, a.radius, a.vantage = center, b.Radius, center
	if b.Ahead != 0 {
		ray, length := engine.Towards(x.c.Position().Lerp(x.c.Eye(), 0.5), center)
		if wall, stopped := x.c.obstacles(&x.c.w.scratch.action, Attacking).Raycast(ray, length); stopped {
			a.vantage = ray.At(wall.Distance - clearance)
		}
	}
	x.c.w.queues.attacks = append(x.c.w.queues.attacks, a)
}

func (x *context) Launch(projectile string, direction geom.Vec3) {
	c, w := x.c, x.c.w
	def := w.rules.Projectiles.Must(projectile)
	p := components.Projectile{
		Def: uint8(def), Shooter: c.id, Generation: x.act.Generation, Index: x.index(), Born: w.core.Tick,
		Origin: c.muzzle(), Velocity: direction.Unit().Scale(w.rules.Projectiles.All[def].Speed),
	}
	if c.sight != nil && w.core.Server && w.judging.mode != NoRewind {
		p.Born = c.viewed().Tick
	}
	if w.core.Server {
		w.queues.launches = append(w.queues.launches, flight{Projectile: p, source: c.source()})
	} else {
		w.core.Launches = append(w.core.Launches, p)
	}
	if c.sight != nil {
		w.emit(wire.Event{Kind: wire.EventLaunch, Source: c.id, Generation: p.Generation, Index: p.Index, Code: uint16(def)}, c.source().player)
	}
}
