package client

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

func (d *drawer) drawBodies() {
	var taken []ecs.ID
	if own := component[components.Abilities](d.store, d.scene.Own.ID, rules.Abilities); own != nil {
		taken = own.Taken[:]
	}
	view := &d.scene.View
	for i := range d.replica.bodies.all {
		e := &d.replica.bodies.all[i]
		if slices.Contains(taken, e.id) {
			continue
		} else if e.settled && history.Since(view.From, e.drawnFrom) >= 0 {
			d.frame.Bodies = append(d.frame.Bodies, e.drawn)
			continue
		}
		// A projectile that can be shot down is drawn as a projectile.
		if b, ok := d.scene.Records.Body(view, e.id); ok && !e.at(view.From).layout.Mask.Has(rules.Projectile) {
			var number uint16
			if node := component[components.Node](d.store, e.id, rules.Node); node != nil {
				number = node.Number
			}
			d.drawBody(e.id, number, b.From, b.Pose())
			e.drawn, e.drawnFrom, e.settled = d.frame.Bodies[len(d.frame.Bodies)-1], view.From, e.settledIn(view)
		}
	}
}

func (d *drawer) drawPlacement(p *engine.Placement) {
	n := d.rules.Node(p.Node)
	if n.Body == nil {
		return
	}
	r := engine.BodyRecord{Transform: components.Transform{Position: p.At.Position, Yaw: p.At.Yaw}, Body: *n.Body, Team: d.owned.identity.Team}
	if anchor, ok := d.scene.Anchor(&p.At); ok {
		r.Transform.Position, r.Transform.Yaw = anchor.ToWorld(p.At.Position), anchor.Yaw()+p.At.Yaw
	}
	if r.Orient(); n.Mesh != nil {
		r.Body.Mesh = p.Node
	}
	d.drawBody(0, p.Node, &r, r.Pose())
}

func (d *drawer) drawBody(id ecs.ID, node uint16, r *engine.BodyRecord, at geom.Pose) {
	b := Body{ID: id, Team: r.Team, Position: at.Position, Rotation: at.Rotation, Collider: r.Body, Mesh: d.rules.Shape(&r.Body).Mesh, Predicted: id == 0}
	if n := d.rules.Node(node); n != nil {
		b.Name = n.Name
	}
	d.frame.Bodies = append(d.frame.Bodies, b)
}
