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
		parent := &e.model[0]
		if joint.Parent >= 0 {
			parent = e.matrix(joint.Parent)
		}
		for n, turn := range r.aim.turns {
			if turn.index != r.slots[i] {
				continue
			} else if q, bent := e.bending(parent, n); bent {
				out[i].Rotation = q.Mul(out[i].Rotation)
			}
		}
		if q, bent := e.bending(&e.upright, -1); bent && joint.Parent < 0 {
			out[i].Rotation, out[i].Translation = q.Mul(out[i].Rotation), q.Rotate(out[i].Translation)
		}
	}
}

// bending returns what Evaluator.bend does, as a rotation in a parent's space.
func (e *Evaluator) bending(parent *pose.Matrix, n int) (q geom.Quat, bent bool) {
	yaw, pitch, roll := e.angles(n)
	if yaw == 0 && pitch == 0 && roll == 0 {
		return q, false
	}
	mirror := parent.Column(0).Dot(parent.Column(1).Cross(parent.Column(2))) // which reverses a turn
	about := func(axis int, angle float32) geom.Quat {
		return geom.AxisAngle(geom.Vec3{X: parent[0][axis], Y: parent[1][axis], Z: parent[2][axis]}.Scale(mirror).Unit(), angle)
	}
	return about(axisZ, roll).Mul(about(axisX, -pitch)).Mul(about(axisY, yaw)), true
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
	// Additive is true if Weight is instead how much of it is added, less the first frame of its layer.
	Additive bool
}

// Playing appends the clips of a pose, in the order in which they are blended.
func (e *Evaluator) Playing(a, b *State, t float32, out []Playing) []Playing {
	e.gather(e.rig, a, b, t)
	for i, p := range e.playing[:e.count] {
		if at := slices.IndexFunc(e.rig.clips, func(c clip) bool { return c.table == p.table }); at >= 0 {
			out = append(out, Playing{e.rig.clipNames[at], p.seconds, e.inputs[i].Weight, e.inputs[i].Mask != nil, false})
		}
	}
	for _, a := range e.added[:e.additives] {
		for _, part := range a.layer.shares(&e.params) {
			if s := &a.layer.samples[part.index]; part.weight > 0 {
				out = append(out, Playing{e.rig.clipNames[s.clip], lerp(s.from, s.to, a.at), part.weight * a.weight, a.layer.mask != nil, true})
			}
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
