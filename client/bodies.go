package client

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Body is one as it is drawn, which is where commands and shots meet it.
type Body struct {
	// ID is zero for one that is Predicted.
	ID ecs.ID
	// Name is that of the level's node or the prop that it was made from, or empty.
	Name     string
	Team     uint8
	Position geom.Vec3
	// Rotation is its Transform's Yaw and its Collider's own, together.
	Rotation geom.Quat
	// Collider has its shape, unless Mesh is set, and its state.
	Collider components.Body
	Mesh     *geom.Mesh
	// Predicted is true for a prop that the own character has placed, until the
	// server's takes its place, or the server passes it by. It stops nothing.
	Predicted bool
}

// Body returns the body with an ID, or nil.
func (f *Frame) Body(id ecs.ID) *Body {
	if i := slices.IndexFunc(f.Bodies, func(b Body) bool { return b.ID == id }); i >= 0 && id != 0 {
		return &f.Bodies[i]
	}
	return nil
}

func (c *Client) drawBodies() {
	c.frame.Bodies = c.frame.Bodies[:0]
	for _, id := range c.bodies {
		// A projectile that can be shot down is drawn as a projectile.
		if b, ok := c.scene.Sight.Body(&c.scene.View, id); ok && !c.find(id).at(c.view.from).layout.Mask.Has(rules.Projectile) {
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
