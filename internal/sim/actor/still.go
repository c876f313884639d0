package actor

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

// A monster that stands with nothing to do runs one whole command on trial. If no system changes it, the
// same command would not do so again, and the monster is still: the built-in systems that move it and run
// its abilities pass it over. The game's code may write anything through a pointer, so each time that such
// code has run the monster is compared with a copy, and any change wakes it for the rest of that command.

type stillness uint8

const (
	busy stillness = iota
	onTrial
	still
)

// trialEvery is the commands between trials, each of which costs as much as a second command.
const trialEvery = 8

// standstill is what a monster that is not busy is compared with.
type standstill struct {
	// stirs is Pass.Stirs at the last comparison.
	stirs     uint32
	dead      bool
	driven    ability.Input
	transform components.Transform
	motion    components.Motion
	animation components.Animation
	// pace is how far each command moves its animation's phase, if it has these flags and this span
	// and moves nothing else. Otherwise it is zero.
	pace  uint16
	flags anim.Flags
	span  int
}

// idle reports whether its command asks for nothing, and nothing is under way.
func (a *Actor) idle() bool {
	f, in := a.Figure, &a.Driven
	return in.Forward == 0 && in.Strafe == 0 && in.Held|in.Pressed == 0 && !a.Moved && f.Base.Entity == 0 && f.Motion.LevelAt == 0 &&
		f.Motion.Velocity == geom.Vec3{} && (f.Motion.Grounded || f.Kind.Still) && f.Animation.State.Montage == 0 && a.Machine().Quiet()
}

func (a *Actor) unchanged() bool {
	f, k := a.Figure, a.kept
	return scene.SameBits(&k.transform, f.Transform) && scene.SameBits(&k.motion, f.Motion) && scene.SameBits(&k.animation, f.Animation) &&
		k.dead == f.Life.Dead && scene.SameBits(&k.driven, &a.Driven) && a.idle()
}

// alone reports whether no body, zone or solid character is near enough to matter to its command.
func (a *Actor) alone() bool {
	const rung = 0.5 // metres, which cover the reach of a zone
	if f := a.Figure; a.w.Scene.AnyBodies() {
		o, body := a.Mover.Obstacles(&a.w.around, level.Walking), f.Body()
		if o.SearchAll(collide.Grow(f.BoxAt(a.Position()), max(f.Kind.Standing.Height, body.StepHeight+body.Radius)+rung)); len(o.Near) > 0 {
			return false
		}
	}
	return !a.Figure.Kind.Solid || a.Mover.Unjostled()
}

// Recheck wakes a monster that is no longer as it was.
func (a *Actor) Recheck() {
	if a.stillness != busy {
		a.staysStill()
	}
}

// Still reports whether the built-in systems have nothing to do for it, at this point of its command.
func (a *Actor) Still() bool {
	return a.stillness != busy && (a.stillness == still && a.kept.stirs == a.w.Pass.Stirs || a.staysStill())
}

func (a *Actor) staysStill() bool {
	if a.kept.stirs = a.w.Pass.Stirs; !a.unchanged() || !a.alone() {
		a.stillness = busy
	}
	return a.stillness == still
}

// Ride is afterblow.riding. Only then are the bodies of the command's view known.
func (a *Actor) Ride() {
	if a.Mover.Ride(); a.stillness == still && (a.w.Scene.AnyBodies() || a.Figure.Kind.Solid) && !a.staysStill() {
		a.w.Pass.Woken = true
	}
}

// beginStill is begin for a monster that is still, and reports whether it is.
func (a *Actor) beginStill() bool {
	if a.stillness != still || !a.unchanged() || a.Rules.Revision != a.w.Core.Rules.Revision || a.w.Core.Unpruned {
		a.stillness = busy
		return false
	}
	clock := a.Figure.Clock
	clock.Command, clock.Triggered, a.Swung, a.FollowUps, a.Flags, a.kept.stirs = clock.Command+1, 0, false, 0, 0, a.w.Pass.Stirs
	if a.Sighted.Disregard(); !a.Rounding.Plain() {
		a.Rounding.BeginCommand()
	}
	return true
}

// try puts the command that a monster has just begun on trial, if it may pass.
func (a *Actor) try() {
	f, k := a.Figure, a.kept
	if a.untried++; a.untried%trialEvery == 0 && k != nil && a.idle() && scene.SameBits(&a.Mover.Started, f.Transform) {
		a.stillness, k.stirs, k.dead, k.driven, k.pace = onTrial, a.w.Pass.Stirs, f.Life.Dead, a.Driven, 0
		k.transform, k.motion, k.animation = *f.Transform, *f.Motion, *f.Animation
	}
}

// breathe is Animate for a monster that is not busy, whose animation runs on.
func (a *Actor) breathe(swing func(Swing)) {
	state, k := &a.Figure.Animation.State, a.kept
	if k.pace != 0 && k.flags == a.Flags && k.span == a.Figure.Span {
		state.Phase += k.pace
		k.animation.State.Phase = state.Phase
		return
	}
	steady := a.animate(swing)
	k.pace, k.flags, k.span = state.Phase-k.animation.State.Phase, a.Flags, a.Figure.Span
	if k.animation.State.Phase = state.Phase; !steady || !scene.SameBits(&k.animation.State, state) {
		k.pace = 0
	}
	if len(a.Notifies) > 0 || state.Params != k.animation.State.Params {
		a.stillness = busy
	}
	k.animation.State = *state
}

// round ends a command, and perhaps a trial.
func (a *Actor) round() {
	if a.Still() && a.Rounding.EndIfPlain() {
		return
	}
	a.Recheck()
	a.Rounding.EndCommand()
	if a.Recheck(); a.stillness == onTrial {
		a.stillness = still
	}
}
