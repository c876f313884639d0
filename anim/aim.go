package anim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

type aim struct {
	space               // of the additive poses
	offsets []aimOffset // by slot
	turns   []share     // slots and their shares of the pitch, by slot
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
		r.aim = aim{}
	}
	return err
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

// pitchUp turns a joint about the model's X axis, where it stands.
func pitchUp(m *pose.Matrix, angle float32) {
	sin, cos := geom.SinCos(angle)
	for c := range 3 {
		y, z := m[c][1], m[c][2]
		m[c][1], m[c][2] = float32(y*cos)+float32(z*sin), float32(z*cos)-float32(y*sin)
	}
}
