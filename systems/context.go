package systems

import (
	"math/rand/v2"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/sealed"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// context implements ability.Context.
type context struct {
	sealed.Mark
	c        *Character
	ability  *rules.Ability
	act      components.Activation
	eventTag string
	random   rand.PCG
	outputs  uint32
	// after is the hit that it follows, if depth is above zero.
	after ability.Hit
	depth uint8
	// ranged is true if its last query was a ray.
	ranged bool
}

var _ ability.Context = (*context)(nil)

// actionStack holds the contexts of the actions that are running, one inside another.
type actionStack struct {
	contexts [maxNesting]context
	depth    int
}

func run(c *Character, action ability.Action, a *rules.Ability, act components.Activation, eventTag string) {
	if action != nil {
		if x := newContext(c, a, act, eventTag); x != nil {
			x.do(action)
		}
	}
}

// newContext returns the context for the next action, or nil if too many are running.
func newContext(c *Character, a *rules.Ability, act components.Activation, eventTag string) *context {
	w := c.w
	if w.actions.depth == maxNesting {
		w.caller.Mistake("its actions start each other %d deep, so the chain was cut", maxNesting)
		return nil
	}
	x := &w.actions.contexts[w.actions.depth]
	*x = context{c: c, ability: a, act: act, eventTag: eventTag}
	const odd = 0x9e3779b97f4a7c15 // spreads neighbouring seeds apart
	x.random.Seed((uint64(c.id)<<16|uint64(act.Pulses))*odd, uint64(act.Generation)*odd)
	return x
}

func (x *context) do(action ability.Action) {
	w := x.c.w
	w.actions.depth++
	was := w.caller.Running
	w.caller.Running = x.ability.Name
	if w.actions.depth == 1 {
		x.c.sighted.Act(action, x, x.ability.Index)
	} else {
		action.Do(x)
	}
	w.caller.Running = was
	w.actions.depth--
}

func (x *context) Team() uint8              { return x.c.Team() }
func (x *context) Velocity() geom.Vec3      { return x.c.Velocity() }
func (x *context) Grounded() bool           { return x.c.figure.Motion.Grounded }
func (x *context) Hit() (ability.Hit, bool) { return x.after, x.depth > 0 }

func (x *context) Stacks(effect string) int {
	stacks, _ := x.c.Effect(effect)
	return stacks
}

func (x *context) Self() ability.Character           { return x.c }
func (x *context) Generation() components.Generation { return x.act.Generation }
func (x *context) Random() float32                   { return float32(float32(x.random.Uint64()>>40) / (1 << 24)) }

func (x *context) Elapsed() time.Duration {
	return x.c.w.rules.Duration(int(x.c.figure.Clock.Command - x.act.Started))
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
//
//	bits 0-5, 23-30  its place in the count
//	bit 6            it follows a hit, and is counted with the others of the command that do
//	bits 7-22        the pulse
func (x *context) index() uint32 {
	count, follows := &x.outputs, uint32(0)
	if x.depth > 0 {
		count, follows = &x.c.followUps, 1<<6
	}
	n := *count % maxOutputs
	if *count++; *count > maxOutputs {
		x.c.w.caller.Mistake("it put out over %d attacks, cues, projectiles and props at once, which clients cannot tell apart", maxOutputs)
	}
	return n/64<<23 | uint32(x.act.Pulses)<<7 | follows | n%64
}

const maxOutputs = 1 << 14

func (x *context) Cue(name string, at geom.Vec3) {
	e := wire.Event{Kind: wire.EventCue, Source: x.c.id, Generation: x.act.Generation, Index: x.index(), Name: name}
	e.SetPoint(at)
	w := x.c.w
	w.out.Events = append(w.out.Events, engine.Event{Event: e, Tick: w.core.Tick, After: x.after.Target})
}
