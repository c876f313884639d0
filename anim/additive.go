package anim

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

// change is a joint that an additive layer moves.
type change struct {
	slot int
	// undo and origin take away the reference pose. reach is the farthest that the joint is moved.
	undo   geom.Quat
	origin geom.Vec3
	reach  float32
}

// added is how an additive layer shows in a pose.
type added struct {
	layer      *layer
	at, weight float32
}

// bakeAdditive finds the joints in each additive layer's mask that ever leave its reference pose.
func (r *Rig) bakeAdditive() {
	for i := range r.layers {
		l := &r.layers[i]
		for slot := 0; l.additive && slot < len(r.links); slot++ {
			if l.mask != nil && l.mask[slot/pose.Width][slot%pose.Width] == 0 {
				continue
			}
			first := pose.Get(r.clips[l.samples[0].clip].table.Frame(0), slot)
			q := first.Rotation
			c, turns := change{slot: slot, undo: geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: q.W}, origin: first.Translation}, false
			for _, s := range l.samples {
				table := r.clips[s.clip].table
				for k := range table.Times {
					t := pose.Get(table.Frame(k), slot)
					c.reach, turns = max(c.reach, t.Translation.Sub(c.origin).Len()), turns || t.Rotation != q
				}
			}
			if turns || c.reach > 0 {
				l.changes = append(l.changes, c)
			}
		}
	}
}

// addLayers applies the additive layers that were gathered to a local pose.
func (e *Evaluator) addLayers(local []pose.Block) {
	for _, a := range e.added[:e.additives] {
		played := e.scratch[:len(local)]
		e.extra.count = 0
		e.extra.addNode(e.rig, &a.layer.node, &e.params, a.at, 1, 0, nil)
		pose.Blend(played, e.extra.inputs[:e.extra.count])
		for _, c := range a.layer.changes {
			if c.slot >= len(local)*pose.Width {
				break
			}
			t, by := pose.Get(local, c.slot), pose.Get(played, c.slot)
			turn := c.undo.Mul(by.Rotation)
			turn = addQuat(geom.Quat{W: 1 - a.weight}, turn, float32(a.weight*side(turn, geom.Quat{W: 1})))
			t.Rotation, t.Translation = t.Rotation.Mul(turn.Unit()), t.Translation.Add(by.Translation.Sub(c.origin).Scale(a.weight))
			pose.Set(local, c.slot, t)
		}
	}
}
