package scene

import (
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Animate advances the graph and the montage by one command, if its kind has a rig and no
// hit-stop has frozen it. The montage goes no further than a limit.
func (f *Figure) Animate(flags anim.Flags, limit anim.Time) (step anim.Step, ok bool) {
	rig, state := f.Kind.Rig, &f.Animation.State
	f.Transform.Airborne, state.Params[anim.Pitch] = !f.Motion.Grounded && !f.Kind.Still, f.Motion.Pitch
	if rig == nil || f.Motion.HitStop > 0 {
		return anim.Step{}, false
	}
	if state.Params[anim.Strafe], state.Params[anim.Forward] = 0, 0; f.Motion.Velocity != (geom.Vec3{}) {
		own := f.Motion.Velocity.Turn(-f.Transform.Yaw).Scale(1 / max(f.Kind.Initial[rules.MoveSpeed], 0.01))
		state.Params[anim.Strafe], state.Params[anim.Forward] = min(max(-own.X, -2), 2), min(max(own.Z, -2), 2)
	}
	if f.Transform.Stance == components.Crouching {
		flags |= anim.Crouched
	}
	if f.Transform.Airborne {
		flags |= anim.Airborne
	}
	if f.Life.Dead {
		flags |= anim.Dead
	}
	return rig.AdvanceTo(state, flags, f.w.rules.Tick*anim.Time(f.Span), limit), true
}

// Stroke is the motion of a socket through one command.
type Stroke struct {
	Socket   int
	From, To components.PoseRecord
}

// Blade returns the weapon, in the world, at a fraction of the command.
func (f *Figure) Blade(s *Stroke, t float32) geom.Capsule {
	if f.w.Capsules() || !f.Kind.Animated() {
		return f.BakedBlade(s, t)
	}
	d := engine.NewDrawn(f.ID, f.Kind, &s.From, &s.To, t)
	f.w.core.PoseEvaluations++
	return d.Socket(f.w.core.Posers, s.Socket)
}

// BakedBlade is Blade by the montage alone, from a table. It evaluates no pose.
func (f *Figure) BakedBlade(s *Stroke, t float32) geom.Capsule {
	d, state := engine.NewDrawn(f.ID, f.Kind, &s.From, &s.To, t), &s.To.Animation.State
	from := s.From.Animation.State.MontageTime
	return bakedSocket(&d, s.Socket, from+anim.Time(float32(state.MontageTime-from)*t))
}

// bakedSocket returns a socket at a time in the section that a character is playing.
func bakedSocket(d *engine.Drawn, socket int, at anim.Time) geom.Capsule {
	state := &d.To.Animation.State
	one := [1]geom.Capsule{d.Kind.Rig.BakedSocket(int(state.Montage)-1, int(state.Section), socket, at)}
	d.Place(one[:])
	return one[0]
}
