// Package action is one run of an action: all of ability.Context but its attacks and projectiles, which go to public queues.
package action

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/sealed"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/motion"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

// World is what the actions of one world share.
type World struct {
	*actor.World
	// These are room that would otherwise be allocated.
	obstacles scene.Obstacles
	pose      components.PoseRecord
	view      scene.View
}

// Cause is the activation that an action runs for.
type Cause struct {
	Ability    *rules.Ability
	Activation components.Activation
	// Depth counts the attacks that led to it.
	Depth uint8
}

// Run is one run of an action.
type Run struct {
	sealed.Mark
	Cause
	World *World
	actor *actor.Actor
	mover *motion.Mover
	// After is the hit that it follows, if Depth is above zero.
	After    ability.Hit
	eventTag string
	random   rand.PCG
	outputs  uint32
}

// Start readies a Run. Its dice depend on nothing that the two sides could disagree on.
func (x *Run) Start(w *World, a *actor.Actor, cause Cause, eventTag string) {
	const odd = 0x9e3779b97f4a7c15 // spreads neighbouring seeds apart
	*x = Run{World: w, actor: a, mover: a.Mover, Cause: cause, eventTag: eventTag}
	x.random.Seed((uint64(a.Mover.ID)<<16|uint64(cause.Activation.Pulses))*odd, uint64(cause.Activation.Generation)*odd)
}

// Follow makes it the run at the nth hit of one of its cause's attacks.
func (x *Run) Follow(attack uint32, n int, h ability.Hit) {
	x.After, x.Depth = h, x.Depth+1
	x.random.Seed(x.random.Uint64(), uint64(attack)<<16|uint64(n))
}

// These are as in ability.Context.

func (x *Run) Team() uint8                       { return x.mover.Identity.Team }
func (x *Run) Velocity() geom.Vec3               { return x.mover.Motion.Velocity }
func (x *Run) Grounded() bool                    { return x.mover.Motion.Grounded }
func (x *Run) Hit() (ability.Hit, bool)          { return x.After, x.Depth > 0 }
func (x *Run) Generation() components.Generation { return x.Activation.Generation }
func (x *Run) Random() float32                   { return float32(float32(x.random.Uint64()>>40) / (1 << 24)) }

func (x *Run) Elapsed() time.Duration {
	return x.World.Core.Rules.Duration(int(x.mover.Clock.Command - x.Activation.Started))
}

func (x *Run) Event() ability.Event {
	return ability.Event{Tag: x.eventTag, Entity: x.Activation.Entity, Amount: x.Activation.Amount, Point: x.Activation.Point}
}

func (x *Run) Press() ability.Input {
	act, r := &x.Activation, x.World.Core.Rules
	in := ability.Input{Forward: act.Forward, Strafe: act.Strafe, Yaw: act.Yaw, Pitch: act.Pitch, Target: act.Target}
	for i := range r.Axes {
		in.Axes[i] = r.Axis(i, act.Axes[i])
	}
	return in
}

func (x *Run) Muzzle(socket string) geom.Vec3 {
	kind, eye := x.mover.Kind, x.DrawnEye()
	// In capsule rewind a server's rig may have no clips.
	if socket == "" || !kind.Animated() || x.World.Scene.Capsules() {
		return eye
	}
	i := slices.IndexFunc(kind.Rig.Sockets(), func(s anim.Shape) bool { return s.Name == socket })
	if i < 0 {
		return eye
	}
	d := x.self()
	x.World.Core.PoseEvaluations++
	ray, length := geom.Towards(eye, d.Socket(x.World.Core.Posers, i).B.Add(eye.Sub(x.mover.Eye())))
	if wall, stopped := x.Wall(ray, length); stopped {
		length = max(wall.Distance-flight.Clearance, 0)
	}
	return ray.At(length)
}

func (x *Run) Wall(ray geom.Ray, limit float32) (ability.Hit, bool) {
	wall, ok := x.Obstacles(level.Attacking).Raycast(ray, limit)
	return ability.Hit{Body: wall.Body, Point: wall.Point, Normal: wall.Normal, Direction: ray.Dir, Distance: wall.Distance}, ok
}

// Obstacles returns those in the command's view.
func (x *Run) Obstacles(p level.Passage) *scene.Obstacles {
	return x.mover.Obstacles(&x.World.obstacles, p)
}

const maxOutputs = 1 << 14

// Index names the next thing that the action puts out. It does not depend on
// the command, so a cast that a correction moves still has the same cues.
//
//	bits 0-5, 23-30  its place in the count
//	bit 6            it follows a hit, and is counted with the others of the command that do
//	bits 7-22        the pulse
func (x *Run) Index() uint32 {
	count, follows := &x.outputs, uint32(0)
	if x.Depth > 0 {
		count, follows = &x.actor.FollowUps, 1<<6
	}
	n := *count % maxOutputs
	if *count++; *count > maxOutputs {
		x.World.Core.Caller().Mistake("it put out over %d attacks, cues, projectiles and props at once, which clients cannot tell apart", maxOutputs)
	}
	return n/64<<23 | uint32(x.Activation.Pulses)<<7 | follows | n%64
}

// DrawnEye returns the eye as its player drew it: part of the way through the last command's step.
func (x *Run) DrawnEye() geom.Vec3 {
	return x.mover.Eye().Sub(x.mover.Motion.Step.Scale(1 - float32(float32(x.actor.Command[wire.CmdSubTick])/wire.FractionUnits)))
}

func (x *Run) self() engine.Drawn {
	x.World.pose = x.mover.Now()
	return engine.NewDrawn(x.mover.ID, x.mover.Kind, &x.World.pose, nil, 0)
}

// Seen returns another as the command's view has it.
func (x *Run) Seen(id ecs.ID) (engine.Drawn, bool) {
	f, at := x.mover.Figure, &x.World.view
	*at = f.ViewOf(&f.View, 0)
	return at.Records.Character(&at.View, id)
}

// Recognise returns a hit with the life that it is aimed at, as the actor saw that. A hit
// on one who could not be hit in that view is on nobody.
func (x *Run) Recognise(h ability.Hit) ability.Hit {
	seen, ok := x.Seen(h.Target)
	if h.Target == x.mover.ID {
		seen, ok = x.self(), true
	}
	if !ok || x.World.Scene.CombatOffFor(x.mover.Figure, &x.mover.View) || seen.From.Transform.Stance == components.Down {
		h.Target, h.Hitbox, h.Life, h.Tick = 0, "", 0, 0
		return h
	}
	known := seen.Kind.Animated() && slices.ContainsFunc(seen.Kind.Rig.Hitboxes(), func(s anim.Shape) bool { return s.Name == h.Hitbox })
	if h.Body, h.Life, h.Tick = 0, seen.From.Life, seen.From.Tick; !known || x.World.Scene.Capsules() {
		h.Hitbox = "body"
	}
	return h
}
