package anim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

type aim struct {
	space               // of the additive poses
	offsets []aimOffset // by slot
	turns   []share     // slots and their shares of the pitch, by slot. The waist is among them
	// waist is a slot, or -1. arm is the height of the head above it, or above the feet.
	waist int
	arm   float32
}

// aimOffset is the rotation that each additive pose adds to one joint.
type aimOffset struct {
	slot   int
	byPose []geom.Quat
}

func (r *Rig) buildAim(g *Graph) (err error) {
	for _, name := range g.Aim.Except {
		i, err := g.state(name)
		if err != nil {
			return err
		}
		r.states[i].unaimed = true
	}
	for _, j := range g.Aim.Joints {
		if err := inRange("joint", j.Joint, len(r.joints)); err != nil {
			return err
		}
		if !(j.Share >= -2 && j.Share <= 2) {
			return fmt.Errorf("%s has a share of %g, which is not between -2 and 2", label("joint", j.Joint, r.joints[j.Joint].Name), j.Share)
		}
		r.aim.turns = append(r.aim.turns, share{r.slots[j.Joint], j.Share})
	}
	if err := r.findWaist(&g.Aim); err != nil {
		return err
	}
	slices.SortStableFunc(r.aim.turns, func(a, b share) int { return cmp.Compare(a.index, b.index) })
	var points []point
	for _, p := range g.Aim.Poses {
		if err := inRange("clip", p.Clip, len(r.clips)); err != nil {
			return err
		}
		points = append(points, point{x: p.X})
	}
	if len(points) > 0 && !slices.Contains(points, point{}) {
		return errors.New("no pose is at pitch 0")
	}
	if r.aim.space, err = newSpace(points); !r.HasClips() {
		r.aim = aim{waist: r.aim.waist}
	}
	return err
}

func (r *Rig) findWaist(from *Aim) error {
	a := &r.aim
	if a.waist = -1; from.Waist != nil {
		if err := inRange("the waist's joint", *from.Waist, len(r.joints)); err != nil {
			return err
		}
		a.waist = r.slots[*from.Waist]
	}
	for _, above := range from.Joints {
		if from.Waist == nil && !slices.ContainsFunc(from.Joints, func(j AimJoint) bool {
			return !slices.Contains(r.ancestry(j.Joint), r.links[r.slots[above.Joint]])
		}) {
			a.waist = r.slots[above.Joint]
		}
	}
	if a.waist >= 0 && !slices.ContainsFunc(a.turns, func(s share) bool { return s.index == a.waist }) {
		a.turns = append(a.turns, share{index: a.waist})
	}
	return nil
}

// CanTwist reports whether the rig has a waist, and so shows a State's Twist.
func (r *Rig) CanTwist() bool { return r.aim.waist >= 0 }

// measureArm finds how far the head lies above the joint that leans, in the graph's first pose.
func (r *Rig) measureArm(e *Evaluator) {
	e.gather(r, &State{}, &State{}, 0)
	e.solve(r.links)
	var head float32
	for i := range r.hitboxes {
		var c geom.Capsule
		e.place(&r.hitboxes[i], &c)
		head = max(head, (c.A.Y+c.B.Y)/2)
	}
	if r.aim.waist >= 0 {
		head -= e.model[r.aim.waist+1][3][1]
	}
	r.aim.arm = max(head, 0.1)
}

// bend returns the angles for a State's Twist and Lean.
func (a *aim) bend(twist, lean float32) (_, roll float32) {
	if a.waist < 0 {
		twist = 0
	}
	sin := clamp(lean/a.arm, -0.9, 0.9)
	return twist, geom.Atan2(sin, float32(math.Sqrt(float64(1-float32(sin*sin)))))
}

// bakeAim finds how each additive pose differs from the level one.
func (r *Rig) bakeAim(poses []Sample) {
	if len(poses) == 0 {
		return
	}
	rotation := func(i, slot int) geom.Quat { return pose.Get(r.clips[poses[i].Clip].table.Frame(0), slot).Rotation }
	for slot := range r.links {
		level := rotation(slices.Index(r.aim.points, point{}), slot)
		undo := geom.Quat{X: -level.X, Y: -level.Y, Z: -level.Z, W: level.W}
		offset, moves := aimOffset{slot: slot}, false
		for i := range poses {
			q := undo.Mul(rotation(i, slot))
			if q.W < 0 {
				q = addQuat(geom.Quat{}, q, -1)
			}
			offset.byPose, moves = append(offset.byPose, q), moves || rotation(i, slot) != level
		}
		if moves {
			r.aim.offsets = append(r.aim.offsets, offset)
		}
	}
}

// addQuat returns sum + q*weight.
func addQuat(sum, q geom.Quat, weight float32) geom.Quat {
	return geom.Quat{
		X: sum.X + float32(q.X*weight), Y: sum.Y + float32(q.Y*weight),
		Z: sum.Z + float32(q.Z*weight), W: sum.W + float32(q.W*weight),
	}
}

// add applies the additive poses to a local pose.
func (a *aim) add(local []pose.Block, pitch float32) {
	shares := a.weigh(point{x: pitch})
	for _, o := range a.offsets {
		if o.slot >= len(local)*pose.Width {
			return
		}
		var q geom.Quat
		for _, s := range shares {
			q = addQuat(q, o.byPose[s.index], s.weight)
		}
		t := pose.Get(local, o.slot)
		t.Rotation = t.Rotation.Mul(q.Unit())
		pose.Set(local, o.slot, t)
	}
}

// turn rotates a joint where it stands, from the model's axis b towards its axis a.
func turn(m *pose.Matrix, a, b int, angle float32) {
	if angle == 0 {
		return
	}
	sin, cos := geom.SinCos(angle)
	for c := range 3 {
		u, v := m[c][a], m[c][b]
		m[c][a], m[c][b] = float32(u*cos)+float32(v*sin), float32(v*cos)-float32(u*sin)
	}
}

// The model's axes.
const axisX, axisY, axisZ = 0, 1, 2

// angles returns the yaw, the pitch and the roll, in the order in which they apply, of the nth of the
// joints that aim, or for -1 of the whole model.
func (e *Evaluator) angles(n int) (yaw, pitch, roll float32) {
	switch a := &e.rig.aim; {
	case n < 0 && a.waist < 0:
		return 0, 0, e.lean
	case n < 0:
		return -e.twist, 0, 0
	case a.turns[n].index == a.waist && (n == 0 || a.turns[n-1].index != a.waist):
		yaw, roll = e.twist, e.lean
	}
	return yaw, float32(e.pitch * e.rig.aim.turns[n].weight), roll
}

func (e *Evaluator) bend(m *pose.Matrix, n int) {
	yaw, pitch, roll := e.angles(n)
	turn(m, axisX, axisZ, yaw)
	turn(m, axisY, axisZ, pitch)
	turn(m, axisY, axisX, roll)
}
