package actor

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// Swing is the part of a hit window that one command covers.
type Swing struct {
	// Start, End and Opens are as in systems.Swing.
	Start, End float32
	Opens      bool
	Link       *rules.Link
	Stroke     scene.Stroke
}

// Animate advances the graph and the montage, and fires notifies. If a combo's hit window is open,
// it calls swing first. It reads baked tables only, so it is the same in every rewind mode.
func (a *Actor) Animate(swing func(Swing)) {
	if a.Still() || a.stillness == onTrial {
		a.breathe(swing)
	} else {
		a.animate(swing)
	}
}

// animate returns anim.Step.Steady.
func (a *Actor) animate(swing func(Swing)) (steady bool) {
	f, before := a.Figure, *a.Figure.Animation
	limit, held := a.Machine().Sustained()
	step, animated := f.Animate(a.Flags, limit)
	if !animated {
		return false
	}
	a.Notifies = append(append(a.Notifies, step.Notifies...), step.Cycle...)
	switch chain, link := a.Machine().Link(); {
	case link != nil && strikes(link, &step):
		a.strike(chain, link, &before, &step, swing)
	case link != nil || !step.Ended:
	case held == nil:
		f.Kind.NextSection(&f.Animation.State)
	case held.Loop:
		state := &f.Animation.State
		f.Kind.Rig.Play(state, int(state.Montage-1), int(state.Section))
	}
	for _, n := range a.Notifies {
		a.Machine().Emit(ability.Event{Tag: n.Name})
	}
	return step.Steady
}

func (a *Actor) strike(chain *rules.Chain, link *rules.Link, before *components.Animation, step *anim.Step, swing func(Swing)) {
	span := float32(step.To - step.From)
	a.Swung = true
	swing(Swing{
		Start: float32(max(link.Hit-step.From, 0)) / span, End: min(float32(link.HitEnd-step.From)/span, 1), Opens: step.From < link.Hit || step.From == 0,
		Link: link, Stroke: scene.Stroke{
			Socket: chain.Socket, From: components.PoseRecord{Transform: a.Mover.Started, Animation: *before},
			To: components.PoseRecord{Transform: *a.Figure.Transform, Animation: *a.Figure.Animation},
		},
	})
}

// strikes reports whether a step of the montage covers some of a link's hit window.
func strikes(link *rules.Link, step *anim.Step) bool {
	return link.Strikes && step.To > step.From && step.To >= link.Hit && (step.From < link.HitEnd || step.From <= 0)
}

// FirstTouch returns when in its section a swing's blade first touched something, which it does
// at the end of a range of the command's fractions.
func (s *Swing) FirstTouch(clear, touching float32, touches func(t float32) bool) float32 {
	for range 6 {
		if t := (clear + touching) / 2; touches(t) {
			touching = t
		} else {
			clear = t
		}
	}
	was, is := s.Stroke.From.Animation.State.MontageTime, s.Stroke.To.Animation.State.MontageTime
	return float32(was) + float32(is-was)*touching
}

// SetParam sets one of the game's own parameters of its rig.
func (a *Actor) SetParam(name string, value float32) {
	var i int
	core, f := a.w.Core, a.Figure
	if f.Kind.Rig != nil {
		i, _ = f.Kind.Rig.Param(name)
	}
	if i <= anim.Pitch {
		core.Caller().Mistake("it set the parameter %q, which is not one that the rig of kind %q declares", name, core.Rules.Kinds.Names[f.KindIndex])
	} else if core.Finite("SetParam", geom.Vec3{X: value}) {
		f.Animation.State.Params[i] = value
	}
}
