package client

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

func (c *Client) drawBodies() {
	c.frame.Bodies = c.frame.Bodies[:0]
	for _, id := range c.bodies {
		// A projectile that can be shot down is drawn as a projectile.
		if b, ok := c.scene.Sight.Body(&c.scene.View, id); ok && !c.find(id).at(c.view.From).layout.Mask.Has(rules.Projectile) {
			var number uint16
			if node := engine.Component[components.Node](&c.core, id, rules.Node); node != nil {
				number = node.Number
			}
			c.drawBody(id, number, b.From, b.Pose())
		}
	}
	for _, p := range c.predicted.entries {
		if p.kind == wire.EventPlace && !p.settled {
			c.drawPlacement(&p.prop)
		}
	}
}

func (c *Client) drawPlacement(p *engine.Placement) {
	n := c.rules.Node(p.Node)
	if n.Body == nil {
		return
	}
	r := engine.BodyRecord{Transform: components.Transform{Position: p.At.Position, Yaw: p.At.Yaw}, Body: *n.Body, Team: c.owned.identity.Team}
	if anchor, ok := c.scene.Anchor(&p.At); ok {
		r.Transform.Position, r.Transform.Yaw = anchor.ToWorld(p.At.Position), anchor.Yaw()+p.At.Yaw
	}
	if r.Orient(); n.Mesh != nil {
		r.Body.Mesh = p.Node
	}
	c.drawBody(0, p.Node, &r, r.Pose())
}

func (c *Client) drawBody(id ecs.ID, node uint16, r *engine.BodyRecord, at collide.Pose) {
	b := Body{ID: id, Team: r.Team, Position: at.Position, Rotation: at.Rotation, Collider: r.Body, Mesh: c.rules.Shape(&r.Body).Mesh, Predicted: id == 0}
	if n := c.rules.Node(node); n != nil {
		b.Name = n.Name
	}
	c.frame.Bodies = append(c.frame.Bodies, b)
}

// turnWith notes how far the own character's base has turned.
func (c *Client) turnWith(base *components.Base) {
	var now components.Base
	if anchor, ok := c.scene.Anchor(base); ok {
		now = components.Base{Entity: base.Entity, Yaw: anchor.Yaw()}
	}
	if now.Entity == c.stood.Entity {
		c.frame.Turned = geom.WrapAngle(now.Yaw - c.stood.Yaw)
	}
	c.stood = now
}
