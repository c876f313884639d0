package client

import (
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/store"
)

var carriedMask = store.MaskOf(rules.Transform, rules.Base)

// drawCarried moves what has a character for its Base, such as a flag or a stuck projectile, to where that
// character is drawn. The own one is drawn ahead of the view, and a far one behind it.
func (d *drawer) drawCarried() {
	own := &d.scene.Own
	if watched, ok := d.replica.Character(&d.subjectView, d.subject); ok {
		d.scene.Place(&watched)
		*own = watched
	}
	for _, e := range d.replica.awake.all {
		if !e.shown || !e.shape.Mask.Covers(carriedMask) || e.shape.Mask.Covers(characterMask) {
			continue
		}
		base := component[components.Base](d.store, e.id, rules.Base)
		carrier := d.replica.find(base.Entity).at(d.scene.View.From)
		// The own character may have been teleported by now, or be in its next life, which has let go.
		if carrier == nil || carrier.kind == nil || base.Entity == own.ID && carrier.pose.Transform.Teleports != own.To.Transform.Teleports && d.newestBase(e) != own.ID {
			continue
		}
		anchor, ok := d.scene.Anchor(base)
		if !ok {
			continue
		}
		t := component[components.Transform](d.store, e.id, rules.Transform)
		at, yaw := anchor.ToWorld(base.Position), geom.WrapAngle(anchor.Yaw()+base.Yaw)
		if i := slices.IndexFunc(d.frame.Projectiles, func(p Projectile) bool { return p.ID == e.id }); i >= 0 {
			d.frame.Projectiles[i].Position = at
		} else if i := slices.IndexFunc(d.frame.Bodies, func(b Body) bool { return b.ID == e.id }); i >= 0 {
			b := &d.frame.Bodies[i]
			if c := &b.Collider; c.Characters != components.BlocksNone || c.Attacks != components.BlocksNone || c.Zone != 0 {
				continue // commands meet it where the view has it
			}
			b.Position, b.Rotation = at, geom.Upright(at, yaw-t.Yaw).Rotation.Mul(b.Rotation)
		}
		t.Position, t.Yaw, e.still = at, yaw, false
	}
}

// newestBase returns what carries an entity as of its last record.
func (d *drawer) newestBase(e *entity) ecs.ID {
	last, base := e.records[len(e.records)-1].number, unsafe.Pointer(&d.newest)
	if _, ok := d.replica.Values(&engine.View{From: last, To: last}, e.id, rules.Base, base, base); !ok {
		return 0
	}
	return d.newest.Entity
}
