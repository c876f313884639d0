package anim

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

// Evaluator computes a rig's poses, in model space and with root motion taken out. It is scratch space for
// one goroutine: it remembers nothing between calls, and does not allocate.
//
// Its methods take two records and the fraction t of the way from a to b, from 0 to 1. They interpolate the
// records and then evaluate the graph once. For a single record, pass it twice.
type Evaluator struct {
	rig *Rig
	mix
	local  []pose.Block
	affine []pose.Affine
	model  []pose.Matrix // the model's own, then one for each slot
	// upright is the model's own matrix before any twist or lean.
	upright pose.Matrix
	// extra and scratch are for sampling additive layers.
	extra   *mix
	scratch []pose.Block
}

// JointPose is a joint in model space.
type JointPose struct {
	Position geom.Vec3
	Rotation geom.Quat // with scale removed
	// Axes are the joint's X, Y and Z with their scale and shear: with Position, the columns of its matrix.
	Axes [3]geom.Vec3
}

// NewEvaluator returns scratch space for evaluating the rig.
func (r *Rig) NewEvaluator() *Evaluator {
	e := &Evaluator{
		rig:    r,
		local:  make([]pose.Block, len(r.rest)),
		affine: make([]pose.Affine, len(r.rest)),
		model:  make([]pose.Matrix, 1+len(r.links)),
	}
	for c, axis := range [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		v := r.model.Rotation.Rotate(axis).Scale(r.model.Scale.X)
		e.upright[c] = [4]float32{v.X, v.Y, v.Z}
	}
	if slices.ContainsFunc(r.layers, func(l layer) bool { return l.additive }) {
		e.extra, e.scratch = new(mix), make([]pose.Block, len(r.rest))
	}
	return e
}

// Hitboxes writes a capsule for each of Rig.Hitboxes to out.
func (e *Evaluator) Hitboxes(a, b *State, t float32, out []geom.Capsule) {
	e.gather(e.rig, a, b, t)
	e.solve(e.rig.hitboxLinks)
	for i := range e.rig.hitboxes {
		e.place(&e.rig.hitboxes[i], &out[i])
	}
}

// Socket returns one of Rig.Sockets.
func (e *Evaluator) Socket(a, b *State, t float32, socket int) (c geom.Capsule) {
	e.gather(e.rig, a, b, t)
	e.solve(e.rig.socketLinks[socket])
	e.place(&e.rig.sockets[socket], &c)
	return c
}

// Joints writes a pose for each of Rig.Joints to out.
func (e *Evaluator) Joints(a, b *State, t float32, out []JointPose) {
	e.gather(e.rig, a, b, t)
	e.skeleton(out)
}

// ClipPose is like Joints for one of Def.Clips alone, at a time on the clip's own timeline, without looping
// and with root motion left in. A clip that the rig does not hold gives the rest pose.
func (e *Evaluator) ClipPose(clip int, seconds float32, out []JointPose) {
	e.show(e.rig.clips[clip].table, seconds)
	e.skeleton(out)
}

// show makes one table the whole blend.
func (e *Evaluator) show(table *pose.Table, seconds float32) {
	e.additives, e.pitch, e.twist, e.lean = 0, 0, 0, 0
	e.add(cmp.Or(table, e.rig.still), seconds, 1, nil)
}

// solve blends the gathered inputs and takes the linked joints to model space.
func (e *Evaluator) solve(links []pose.Link) {
	if len(links) == 0 {
		return
	}
	local := e.local[:pose.Blocks(int(links[len(links)-1].Joint)+1)]
	pose.Blend(local, e.inputs[:e.count])
	e.addLayers(local)
	var turns []share
	if e.model[0] = e.upright; e.pitch != 0 || e.twist != 0 || e.lean != 0 {
		aim := &e.rig.aim
		if turns = aim.turns; e.pitch != 0 && len(aim.offsets) > 0 {
			aim.add(local, e.pitch)
		}
		e.bend(&e.model[0], -1)
	}
	pose.Expand(e.affine, local)
	for i, turn := range turns {
		n := 0
		for n < len(links) && int(links[n].Joint) <= turn.index {
			n++
		}
		// A joint that is not among the links holds an old matrix that nothing will read.
		pose.Chain(e.model, e.affine, links[:n])
		e.bend(&e.model[turn.index+1], i)
		links = links[n:]
	}
	pose.Chain(e.model, e.affine, links)
}

func (e *Evaluator) matrix(joint int) *pose.Matrix { return &e.model[e.rig.slots[joint]+1] }

func (e *Evaluator) place(s *Shape, c *geom.Capsule) {
	m := e.matrix(s.Joint)
	c.A, c.B, c.Radius = m.Point(s.A), m.Point(s.B), s.Radius
}

func (e *Evaluator) skeleton(out []JointPose) {
	e.solve(e.rig.links)
	for i := range e.rig.joints {
		m := e.matrix(i)
		x, y, z := m.Column(0), m.Column(1), m.Column(2)
		out[i] = JointPose{Position: m.Column(3), Rotation: rotationOf(x.Unit(), y.Unit(), z.Unit()), Axes: [3]geom.Vec3{x, y, z}}
	}
}

// rotationOf returns the rotation that has the given unit axes. A mirror counts as a negative scale in X.
func rotationOf(x, y, z geom.Vec3) geom.Quat {
	if x.Dot(y.Cross(z)) < 0 {
		x = geom.Vec3{}.Sub(x)
	}
	// Each case is the quaternion times one of its own components; the largest is the best conditioned.
	switch {
	case x.X+y.Y+z.Z > 0:
		return geom.Quat{X: y.Z - z.Y, Y: z.X - x.Z, Z: x.Y - y.X, W: 1 + x.X + y.Y + z.Z}.Unit()
	case x.X > y.Y && x.X > z.Z:
		return geom.Quat{X: 1 + x.X - y.Y - z.Z, Y: y.X + x.Y, Z: z.X + x.Z, W: y.Z - z.Y}.Unit()
	case y.Y > z.Z:
		return geom.Quat{X: y.X + x.Y, Y: 1 + y.Y - x.X - z.Z, Z: z.Y + y.Z, W: z.X - x.Z}.Unit()
	}
	return geom.Quat{X: z.X + x.Z, Y: z.Y + y.Z, Z: 1 + z.Z - x.X - y.Y, W: x.Y - y.X}.Unit()
}
