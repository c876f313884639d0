package engine

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// BodyRecord is a body at one tick, exactly as it was sent.
type BodyRecord struct {
	Transform components.Transform
	Body      components.Body
	Team      uint8
	rotation  geom.Quat
}

// Orient must follow any change to the record.
func (r *BodyRecord) Orient() {
	r.rotation = geom.Upright(geom.Vec3{}, r.Transform.Yaw).Rotation
	if r.Body.Rotation != (geom.Quat{}) {
		r.rotation = r.rotation.Mul(r.Body.Rotation.Unit())
	}
}

// Pose returns where the body stood.
func (r *BodyRecord) Pose() geom.Pose {
	return geom.Pose{Position: r.Transform.Position, Rotation: r.rotation}
}

// Body is a body between two records. Like Drawn, it is the same on both sides.
type Body struct {
	ID       ecs.ID
	From, To *BodyRecord
	Fraction float32
	// Ticks lie between the two records.
	Ticks int
	// At is set on a server.
	At history.Moment
}

// NewBody holds the first record where there is no second, or where the two lie
// either side of a teleport.
func NewBody(id ecs.ID, from, to *BodyRecord, fraction float32, ticks int) Body {
	if to == nil || to.Transform.Teleports != from.Transform.Teleports {
		to, fraction = from, 0
	}
	return Body{ID: id, From: from, To: to, Fraction: fraction, Ticks: ticks}
}

// Pose returns where the body is.
func (b *Body) Pose() geom.Pose { return b.From.Pose().Blend(b.To.Pose(), b.Fraction) }

// Solid returns its shape in the world.
func (b *Body) Solid(r *rules.Rules) collide.Solid {
	return collide.Solid{Pose: b.Pose(), Shape: r.Shape(&b.From.Body)}
}

// Velocity returns that of a point which is fixed in the body.
func (b *Body) Velocity(r *rules.Rules, local geom.Vec3) geom.Vec3 {
	if b.Ticks == 0 {
		return geom.Vec3{}
	}
	return b.To.Pose().ToWorld(local).Sub(b.From.Pose().ToWorld(local)).Scale(float32(r.TickRate) / float32(b.Ticks))
}

// Stops reports whether one of the body's three rules stops a team.
func (b *Body) Stops(rule components.Blocks, team uint8) bool {
	return !b.From.Body.Off && Blocks(rule, team != 0 && team == b.From.Team)
}

// Blocks reports whether a body's rule stops an ally of the body, or else an enemy.
func Blocks(rule components.Blocks, ally bool) bool {
	return rule == components.BlocksAll || rule == components.BlocksEnemies && !ally || rule == components.BlocksAllies && ally
}

// Placement is a prop that an action has put down.
type Placement struct {
	By         ecs.ID
	Generation components.Generation
	Index      uint32
	// Node is the prop's number. At is in the world if it names no entity.
	Node uint16
	At   components.Base
}
