package client

import (
	"math"
	"time"
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/framing"
)

// smoothingSeconds is the time in which a correction's offset falls to 1/e.
const smoothingSeconds = 0.08

// draw brings the world to the moment being drawn, and fills the frame.
func (c *Client) draw(elapsed float64) {
	c.fade = float32(math.Exp(-elapsed / float64(c.rules.TickRate) / smoothingSeconds))
	c.timeline.seen = c.timeline.seen.Between(c.due)
	f, r := &c.frame, c.rules
	f.Ready, f.View, f.Player, f.Entities = true, View(c.timeline.seen), c.welcome.Player, c.core.Entities()
	f.Moment = c.view.Moment(r)
	f.Characters, f.Projectiles, f.Self = f.Characters[:0], f.Projectiles[:0], c.world.Character(c.self)
	c.core.Tick, c.core.BodyIDs, f.Turned = f.Moment.Tick, c.bodies, 0
	c.scene.View, c.scene.Own = c.view, engine.Drawn{}

	// Every entity comes or goes before any is read, so that references resolve.
	for _, e := range c.entities {
		if rec := e.at(c.viewFor(e, c.viewOf(e.id)).From); e.id == c.self {
			continue
		} else if rec == nil || c.playable(rec) {
			c.hide(e)
		} else {
			c.show(e, rec.layout)
		}
	}
	if c.self != 0 { // first, since it may carry others
		c.placeSelf()
	}
	for _, e := range c.entities {
		if e.still = e.still && !c.turnover; e.id == c.self {
			c.drawSelf(e)
		} else if e.shown {
			c.drawEntity(e)
		}
	}
	if c.turnover = false; c.looped {
		c.looped = false
		for _, e := range c.entities {
			c.relate(e)
		}
	}
	if c.drawRoster(); c.playback == nil {
		c.deliver()
	} else {
		c.drawWatched()
	}
	c.audit()
	c.drawOwnProjectiles()
	c.drawBodies()
	c.core.Store.Announce()
	c.core.Store.EndTick()
	c.core.Caller().Renew()
}

// viewOf returns the view in which an entity is drawn.
func (c *Client) viewOf(id ecs.ID) *engine.View {
	if s := c.playback; s != nil && id != 0 && id == s.viewpoint.Character {
		return &s.view
	}
	return &c.scene.View
}

func (c *Client) show(e *entity, layout *wire.Layout) {
	s := c.core.Store
	switch {
	case !e.shown:
		s.SpawnAs(uint32(e.id), layout.Mask)
		e.shown, c.turnover = true, true
		c.emit(Presence{Entity: e.id, Present: true})
	case e.shape != layout:
		h := s.Find(uint32(e.id))
		s.Remove(h, e.shape.Mask.Without(layout.Mask))
		s.Add(h, layout.Mask)
	}
	e.shape = layout
}

// relate ties an entity to the parent that it has just been drawn with.
func (c *Client) relate(e *entity) {
	if s := c.core.Store; e.shown && e.shape.Mask.Has(rules.Parent) {
		child := s.Find(uint32(e.id))
		if parent := (*ecs.Parent)(s.Get(child, rules.Parent)); !s.Find(uint32(parent.ID)).Adopt(child) {
			child.Orphan()
			c.looped = true
		}
	}
}

func (c *Client) hide(e *entity) {
	if e != nil && e.shown {
		// Its children may still be in view. The server says when they go.
		c.core.Store.Find(uint32(e.id)).Disown()
		c.core.Store.Despawn(uint32(e.id))
		e.shown, e.tags, e.unpacked, c.turnover = false, rules.TagSet{}, nil, true
		c.emit(Presence{Entity: e.id, Present: false})
	}
}

func (c *Client) drawEntity(e *entity) {
	view := *c.viewFor(e, c.viewOf(e.id))
	between := e.between(&view)
	from, to, p, s := between.from, between.to, &c.pointers, c.core.Store
	// It has the components of the present, and only what moves gains by a delay.
	if from.layout != e.shape || between.delayed && !e.shape.Blends() {
		from, to = e.at(view.From), nil
	}
	layout := from.layout
	s.Locate(s.Find(uint32(e.id)), layout.Mask, p)
	if e.unpacked != layout { // columns that the last layout had may be hidden now
		for i := range layout.Mask.All() {
			clear(unsafe.Slice((*byte)(p[i]), c.rules.Types[i].Size()))
		}
		e.unpacked, e.still = layout, false
	}
	if !e.still || e.source != from.number {
		layout.Unpack(p, from.row, 0)
		layout.Resolve(p, from.row, 0, s)
		c.relate(e)
	}
	if e.still, e.source = to == nil || to == from || to.layout != layout, from.number; !e.still {
		layout.Blend(p, from.row, to.row, between.fraction)
	}
	if from.kind != nil {
		d := between.drawn(e.id)
		if d.From.Base.Entity|d.To.Base.Entity != 0 {
			c.scene.Place(&d)
			(*components.Transform)(p[rules.Transform]).Position, e.still = d.Position(), false
		}
		behind := between.behind + toCome(&view) - toCome(c.viewOf(e.id))
		c.drawCharacter(e, from.identity, &d, between.sends).Lag = time.Duration(behind * float32(c.rules.Duration(c.rules.SendEvery)))
	} else if layout.Mask.Has(rules.Projectile) {
		if e.still || between.delayed {
			to = nil
		}
		c.drawFlight(e, &view, layout, to)
	}
}

// drawFlight draws a projectile whose components have been filled. next is its next record, or nil.
func (c *Client) drawFlight(e *entity, view *engine.View, layout *wire.Layout, next *record) {
	t, flight := (*components.Transform)(c.pointers[rules.Transform]), (*components.Projectile)(c.pointers[rules.Projectile])
	flown, turns := c.flown(flight, view, next)
	if engine.Flies(layout.Mask) {
		t.Position, e.still = t.Position.Add(flown), false
	}
	if int(flight.Def) < len(c.rules.Projectiles.All) {
		position, velocity := engine.Flight(c.rules, flight, max(c.frame.Moment.Since(history.Moment{Tick: flight.Born}), 0))
		if (flight.Resting || turns) && layout.Mask.Has(rules.Transform) { // at rest it moves with what it is stuck to
			position = t.Position
		}
		if c.takeOver(flight, &position) {
			c.drawProjectile(e.id, flight, position, velocity)
		}
	}
}

// flown returns where a flight has got to. One that turns before its next record goes straight
// there, since its present leg would take it through what it is about to bounce off.
func (c *Client) flown(flight *components.Projectile, view *engine.View, next *record) (at geom.Vec3, turns bool) {
	if next != nil {
		c.nextLeg.pointers[rules.Projectile] = unsafe.Pointer(&c.nextLeg.Projectile)
		next.layout.Unpack(&c.nextLeg.pointers, next.row, 0)
	}
	if next == nil || c.nextLeg.Born == flight.Born {
		return engine.Flown(c.rules, flight, c.frame.Moment), false
	}
	from := engine.Flown(c.rules, flight, history.Moment{Tick: c.rules.TickOf(view.From)})
	return from.Lerp(engine.Flown(c.rules, &c.nextLeg.Projectile, history.Moment{Tick: c.rules.TickOf(view.To)}), view.Fraction), true
}

// placeSelf puts the own character between its last two commands, with what
// is left of its corrections.
func (c *Client) placeSelf() {
	c.drawn = [...]components.PoseRecord{c.before, c.pose()}
	from, to := &c.drawn[0], &c.drawn[1]
	c.offset = c.offset.Scale(c.fade)
	if more := int8(to.Transform.Teleports - c.teleports); more != 0 {
		// The count falls when a predicted teleport is undone, or a game overwrites
		// the Transform. That is a jump, but Facing is then an older teleport's.
		if c.teleports, c.offset = to.Transform.Teleports, (geom.Vec3{}); more > 0 {
			c.emit(Teleport{Yaw: engine.Component[components.Motion](&c.core, c.self, rules.Motion).Facing})
		}
	}
	if from.Transform.Teleports != to.Transform.Teleports {
		*from = *to
	}
	from.Tags, from.Transform.Stance = to.Tags, to.Transform.Stance
	d := &c.scene.Own
	*d = engine.NewDrawn(c.self, c.owned.kind, from, to, c.timeline.seen.SubTick())
	c.scene.Place(d)
	d.MoveTo(d.Position().Add(c.offset))
	c.frame.Eye = d.Position().Add(geom.Vec3{Y: d.Kind.Eye(to.Transform.Stance)})
	c.turnWith(&to.Base)
}

func (c *Client) drawSelf(e *entity) {
	c.locate()
	layout := c.owned.layout
	layout.Unpack(&c.pointers, c.owned.row, layout.Predicted)
	layout.Resolve(&c.pointers, c.owned.row, layout.Predicted, c.core.Store)
	c.relate(e)
	c.drawCharacter(e, c.owned.identity, &c.scene.Own, 1).Velocity = c.frame.Self.Velocity()
}

// noOverflow stands in for that of a figure that a game has put together itself.
var noOverflow components.Overflow

// drawCharacter reads the attributes through c.pointers.
func (c *Client) drawCharacter(e *entity, identity components.Identity, d *engine.Drawn, sends int) *Character {
	traits := engine.Traits{Rules: c.rules, Attributes: *(*components.Attributes)(c.pointers[rules.Attributes])}
	if c.rules.Predicted.Has(rules.Overflow) {
		now := &noOverflow
		if e.shape.Mask.Has(rules.Overflow) {
			now = (*components.Overflow)(c.pointers[rules.Overflow])
		}
		if e.overflow == nil || *e.overflow != *now {
			e.overflow = new(*now)
		}
		traits.Overflow = e.overflow
	}
	perSecond := float32(c.rules.TickRate) / float32(max(sends, 1)*c.rules.SendEvery)
	c.frame.Characters = append(c.frame.Characters, frame.NewCharacter(&c.scene, d, identity, c.rules.Kinds.Names[identity.Kind], &traits, perSecond))
	shown := &c.frame.Characters[len(c.frame.Characters)-1]
	framing.Resolve(shown, c.frame.Entities)
	var tags rules.TagSet
	tags.Load(&d.From.Tags, traits.Overflow)
	c.rules.UpdateTags(&e.tags, &tags, func(tag string, has bool) { c.emit(TagChange{Entity: e.id, Tag: tag, Has: has}) })
	return shown
}

func (c *Client) drawProjectile(id ecs.ID, flight *components.Projectile, position, velocity geom.Vec3) {
	p := framing.Projectile(id, flight, position, velocity)
	p.Name, p.Radius = c.rules.Projectiles.Names[flight.Def], c.rules.ProjectileOf(flight).Radius
	c.frame.Projectiles = append(c.frame.Projectiles, p)
}
