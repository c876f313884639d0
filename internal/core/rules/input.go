package rules

import (
	"math"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Quantise writes an input into cmd, which holds the aim to keep if the
// input's is not a number.
func (r *Rules) Quantise(in *ability.Input, cmd *wire.Command) {
	set := func(field int, v float32) {
		cmd[field] = min(max(wire.Quantise(v), r.Limits.Min[field]), r.Limits.Max[field])
	}
	if sum := float64(in.Yaw + in.Pitch); !math.IsNaN(sum) && !math.IsInf(sum, 0) {
		set(wire.CmdYaw, geom.WrapAngle(in.Yaw)*wire.AngleUnits)
		set(wire.CmdPitch, in.Pitch*wire.AngleUnits)
	}
	set(wire.CmdForward, in.Forward*wire.MoveUnits)
	set(wire.CmdStrafe, in.Strafe*wire.MoveUnits)
	set(wire.CmdTargetX, in.Target.X*wire.TargetUnits)
	set(wire.CmdTargetY, in.Target.Y*wire.TargetUnits)
	set(wire.CmdTargetZ, in.Target.Z*wire.TargetUnits)
	for i := range r.Axes {
		set(wire.CmdAxes+i, in.Axes[i]/r.Axes[i].Step)
	}
	cmd[wire.CmdHeld], cmd[wire.CmdPressed] = int32(in.Held), int32(in.Pressed)
}

// Input reads a command back.
func (r *Rules) Input(cmd *wire.Command, in *ability.Input) {
	get := func(field int, units float32) float32 { return float32(float32(cmd[field]) * (1 / units)) }
	in.Forward, in.Strafe = get(wire.CmdForward, wire.MoveUnits), get(wire.CmdStrafe, wire.MoveUnits)
	in.Yaw, in.Pitch = get(wire.CmdYaw, wire.AngleUnits), get(wire.CmdPitch, wire.AngleUnits)
	in.Target = geom.Vec3{X: get(wire.CmdTargetX, wire.TargetUnits), Y: get(wire.CmdTargetY, wire.TargetUnits), Z: get(wire.CmdTargetZ, wire.TargetUnits)}
	in.Held, in.Pressed = ability.Button(cmd[wire.CmdHeld]), ability.Button(cmd[wire.CmdPressed])
	for i := range r.Axes {
		in.Axes[i] = r.Axis(i, cmd[wire.CmdAxes+i])
	}
}

// Axis returns the value of an axis. A field that was never sent is zero,
// which may lie outside the axis, hence the clamp.
func (r *Rules) Axis(i int, steps int32) float32 {
	a := &r.Axes[i]
	return min(max(float32(float32(steps)*a.Step), a.Min), a.Max)
}

// Cause returns the name of what made an attack's event.
func (r *Rules) Cause(e *wire.Event) string {
	switch {
	case e.Name != "":
		return e.Name
	case e.Kind == wire.EventImpact || e.Kind == wire.EventSplash:
		return r.Projectiles.Names[e.Code]
	}
	return r.Abilities.Names[e.Code]
}
