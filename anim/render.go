package anim

import (
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

// LocalPose is a joint in its parent's space, as an engine's bones take it.
type LocalPose struct {
	Translation geom.Vec3
	Rotation    geom.Quat
	Scale       geom.Vec3
}

// Model returns the space in which the joints with no parent lie. It turns the model to
// face along Z, and gives it its size.
func (r *Rig) Model() LocalPose { return LocalPose{Rotation: r.model.Rotation, Scale: r.model.Scale} }

// Locals writes a pose for each of Rig.Joints to out. A joint that aims is exact only
// where its parents are scaled evenly.
func (e *Evaluator) Locals(a, b *State, t float32, out []LocalPose) {
	r := e.rig
	e.gather(r, a, b, t)
	e.solve(r.links)
	for i, joint := range r.joints {
		local := pose.Get(e.local, r.slots[i])
		out[i] = LocalPose{local.Translation, local.Rotation, local.Scale}
		for _, turn := range r.aim.turns {
			if turn.index != r.slots[i] || e.pitch == 0 {
				continue
			}
			parent := &e.model[0]
			if joint.Parent >= 0 {
				parent = e.matrix(joint.Parent)
			}
			// The model's X axis in the parent's space. A mirror reverses the turn.
			x, y, z := parent.Column(0), parent.Column(1), parent.Column(2)
			axis := geom.Vec3{X: x.X, Y: y.X, Z: z.X}.Scale(x.Dot(y.Cross(z))).Unit()
			out[i].Rotation = geom.AxisAngle(axis, -e.pitch*turn.weight).Mul(out[i].Rotation)
		}
	}
}

// Playing is a clip that shows in a pose, for an engine that plays the clips itself.
type Playing struct {
	Clip string
	// Seconds is on the clip's own timeline.
	Seconds float32
	// Weight is how far the blend of those before it moves towards it, from 0 to 1.
	Weight float32
	// Masked is true if it moves only some joints, as a layer or a montage may.
	Masked bool
}

// Playing appends the clips of a pose, in the order in which they are blended.
func (e *Evaluator) Playing(a, b *State, t float32, out []Playing) []Playing {
	e.gather(e.rig, a, b, t)
	for i, p := range e.playing[:e.count] {
		if at := slices.IndexFunc(e.rig.clips, func(c clip) bool { return c.table == p.table }); at >= 0 {
			out = append(out, Playing{e.rig.clipNames[at], p.seconds, e.inputs[i].Weight, e.inputs[i].Mask != nil})
		}
	}
	return out
}

// StateName returns the name of the graph's state that a record is in, or "" with no graph.
func (r *Rig) StateName(s *State) string {
	if len(r.stateNames) == 0 {
		return ""
	}
	return r.stateNames[r.validState(s.Current)]
}
