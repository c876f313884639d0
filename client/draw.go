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
	"github.com/afterblow/afterblow/internal/store"
)

// drawer brings a world to the moment of a view, and fills a frame from it. A frame is
// begin, drawEntities, whatever its owner adds, and then end.
type drawer struct {
	rules   *rules.Rules
	replica *replica
	store   *store.World
	frame   Frame
	scene   engine.Scene
	// self is the own character, which is drawn as scene.Own, and owned its newest record.
	self  ecs.ID
	owned record
	// subject is a watched character, which is drawn in a view of its own.
	subject     ecs.ID
	subjectView engine.View

	pointers store.Pointers
	roster   [2][]Player // the last frame's, and a spare
	// newest is room to unpack the Base of an entity's last record.
	newest components.Base
	// nextLeg is room to unpack a projectile's next record.
	nextLeg struct {
		components.Projectile
		pointers store.Pointers
	}
	// turnover is true if an entity has come or gone since the last was drawn.
	turnover bool
	// looped is true if a Parent was refused. Taken one at a time, changes of
	// parent can make a loop that the server never had.
	looped bool
}

func component[T any](s *store.World, id ecs.ID, index int) *T {
	return (*T)(s.Get(s.Find(uint32(id)), index))
}

func (d *drawer) exists(id ecs.ID) bool { return d.store.Find(uint32(id)) != nil }

// begin starts a frame. Every entity comes or goes before any is read, so that references resolve.
func (d *drawer) begin(seen engine.Seen) {
	f := &d.frame
	d.scene.View, d.scene.Own = seen.View(), engine.Drawn{}
	f.Ready, f.View, f.Moment, f.Entities = true, View(seen), d.scene.View.Moment(d.rules), (*ecs.World)(d.store.Opaque())
	f.Characters, f.Projectiles, f.Bodies, f.Turned = f.Characters[:0], f.Projectiles[:0], f.Bodies[:0], 0
	for _, e := range d.replica.awake.in(&d.scene.View, d.replica.entities) {
		if rec := e.at(d.replica.viewFor(e, d.viewOf(e.id)).From); e.id == d.self {
			continue
		} else if rec == nil || d.replica.playable(rec) {
			d.hide(e)
		} else {
			d.show(e, rec.layout)
		}
	}
}

func (d *drawer) drawEntities() {
	awake := &d.replica.awake
	for _, e := range awake.all {
		if e.still = e.still && !d.turnover; e.id == d.self {
			d.drawSelf(e)
		} else if e.shown && !awake.rests(e, d.viewOf(e.id)) {
			d.drawEntity(e)
		}
	}
	awake.sift()
	if d.turnover = false; d.looped {
		d.looped = false
		for _, e := range d.replica.entities {
			d.relate(e)
		}
	}
	d.drawRoster()
	d.drawBodies()
	d.drawCarried()
}

// end tells the game's observers what has come and gone.
func (d *drawer) end() {
	d.store.Announce()
	d.store.EndTick()
	d.store.Caller().Renew()
}

// viewOf returns the view in which an entity is drawn.
func (d *drawer) viewOf(id ecs.ID) *engine.View {
	if id != 0 && id == d.subject {
		return &d.subjectView
	}
	return &d.scene.View
}

func (d *drawer) show(e *entity, layout *wire.Layout) {
	s := d.store
	switch {
	case !e.shown:
		s.SpawnAs(uint32(e.id), layout.Mask)
		e.shown, d.turnover = true, true
		d.emit(Presence{Entity: e.id, Present: true})
	case e.shape != layout:
		h := s.Find(uint32(e.id))
		s.Remove(h, e.shape.Mask.Without(layout.Mask))
		s.Add(h, layout.Mask)
	}
	e.shape = layout
}

// relate ties an entity to the parent that it has just been drawn with.
func (d *drawer) relate(e *entity) {
	if s := d.store; e.shown && e.shape.Mask.Has(rules.Parent) {
		child := s.Find(uint32(e.id))
		if parent := (*ecs.Parent)(s.Get(child, rules.Parent)); !s.Find(uint32(parent.ID)).Adopt(child) {
			child.Orphan()
			d.looped = true
		}
	}
}

func (d *drawer) hide(e *entity) {
	if e != nil && e.shown {
		// Its children may still be in view. The server says when they go.
		d.store.Find(uint32(e.id)).Disown()
		d.store.Despawn(uint32(e.id))
		e.shown, e.tags, e.unpacked, d.turnover = false, "", nil, true
		d.emit(Presence{Entity: e.id, Present: false})
	}
}

func (d *drawer) drawEntity(e *entity) {
	view := *d.replica.viewFor(e, d.viewOf(e.id))
	between := d.replica.between(e, &view)
	e.delayed, e.trails = between.delayed, view.To-uint32(math.Ceil(float64(between.behind+toCome(&view))))
	from, to, p, s := between.from, between.to, &d.pointers, d.store
	// It has the components of the present, and only what moves gains by a delay.
	if from.layout != e.shape || between.delayed && !e.shape.Blends() {
		from, to = e.at(view.From), nil
	}
	layout := from.layout
	s.Locate(s.Find(uint32(e.id)), layout.Mask, p)
	if e.unpacked != layout { // columns that the last layout had may be hidden now
		for i := range layout.Mask.All() {
			s.Clear(i, p[i])
		}
		e.unpacked, e.still = layout, false
	}
	if !e.still || e.source != from.number {
		layout.Unpack(p, from.row, 0)
		layout.Resolve(p, from.row, 0, s)
		d.relate(e)
	}
	if e.still, e.source = to == nil || to == from || to.layout != layout, from.number; !e.still {
		layout.Blend(p, from.row, to.row, between.fraction)
	}
	if from.kind != nil {
		drawn := between.drawn(e.id)
		if drawn.From.Base.Entity|drawn.To.Base.Entity != 0 || between.beyond > 0 {
			d.scene.Place(&drawn)
			(*components.Transform)(p[rules.Transform]).Position, e.still = drawn.Position(), false
		}
		behind := between.behind + toCome(&view) - toCome(d.viewOf(e.id))
		shown := d.drawCharacter(e, from.identity, &drawn, between.sends)
		shown.Lag = time.Duration(behind * float32(d.rules.Duration(d.rules.SendEvery)))
		// With nothing to move towards, as before a teleport or while a snapshot is overdue, it has the velocity that it came with.
		if drawn.To == drawn.From && (between.sends == 0 || between.to != between.from) {
			if last, ok := d.replica.arrival(e, view.From, between); ok {
				came := last.drawn(e.id)
				shown.Velocity = d.scene.Travel(&came).Scale(d.perSecond(last.sends))
			}
		}
	} else if layout.Mask.Has(rules.Projectile) {
		if e.still || between.delayed {
			to = nil
		}
		d.drawFlight(e, &view, layout, to)
	}
}

// drawFlight draws a projectile whose components have been filled. next is its next record, or nil.
func (d *drawer) drawFlight(e *entity, view *engine.View, layout *wire.Layout, next *record) {
	t, flight := (*components.Transform)(d.pointers[rules.Transform]), (*components.Projectile)(d.pointers[rules.Projectile])
	flown, turns := d.flown(flight, view, next)
	if engine.Flies(layout.Mask) {
		t.Position, e.still = t.Position.Add(flown), false
	}
	if int(flight.Def) < len(d.rules.Projectiles.All) {
		position, velocity := engine.Flight(d.rules, flight, max(d.frame.Moment.Since(history.Moment{Tick: flight.Born}), 0))
		if (flight.Resting || turns) && layout.Mask.Has(rules.Transform) { // at rest it moves with what it is stuck to
			position = t.Position
		}
		d.drawProjectile(e.id, flight, position, velocity)
	}
}

// flown returns where a flight has got to. One that turns before its next record goes straight
// there, since its present leg would take it through what it is about to bounce off.
func (d *drawer) flown(flight *components.Projectile, view *engine.View, next *record) (at geom.Vec3, turns bool) {
	if next != nil {
		d.nextLeg.pointers[rules.Projectile] = unsafe.Pointer(&d.nextLeg.Projectile)
		next.layout.Unpack(&d.nextLeg.pointers, next.row, 0)
	}
	if next == nil || d.nextLeg.Born == flight.Born {
		return engine.Flown(d.rules, flight, d.frame.Moment), false
	}
	from := engine.Flown(d.rules, flight, history.Moment{Tick: d.rules.TickOf(view.From)})
	return from.Lerp(engine.Flown(d.rules, &d.nextLeg.Projectile, history.Moment{Tick: d.rules.TickOf(view.To)}), view.Fraction), true
}

func (d *drawer) drawSelf(e *entity) {
	layout := d.owned.layout
	d.store.Locate(d.store.Find(uint32(e.id)), layout.Mask, &d.pointers)
	layout.Unpack(&d.pointers, d.owned.row, layout.Predicted)
	layout.Resolve(&d.pointers, d.owned.row, layout.Predicted, d.store)
	d.relate(e)
	d.drawCharacter(e, d.owned.identity, &d.scene.Own, 1).Velocity = d.frame.Self.Velocity()
}

// drawCharacter reads the attributes through d.pointers.
func (d *drawer) drawCharacter(e *entity, identity components.Identity, drawn *engine.Drawn, sends int) *Character {
	traits := engine.Traits{Rules: d.rules}
	traits.Keep((*components.Attributes)(d.pointers[rules.Attributes]))
	d.frame.Characters = append(d.frame.Characters, frame.NewCharacter(&d.scene, drawn, identity, d.rules.Kinds.Names[identity.Kind], &traits, d.perSecond(sends)))
	shown := &d.frame.Characters[len(d.frame.Characters)-1]
	framing.Resolve(shown, d.frame.Entities)
	d.rules.UpdateTags(&e.tags, drawn.From.Tags, func(tag string, has bool) { d.emit(TagChange{Entity: e.id, Tag: tag, Has: has}) })
	return shown
}

func (d *drawer) perSecond(sends int) float32 {
	return float32(d.rules.TickRate) / float32(max(sends, 1)*d.rules.SendEvery)
}

func (d *drawer) drawProjectile(id ecs.ID, flight *components.Projectile, position, velocity geom.Vec3) {
	p := framing.Projectile(id, flight, position, velocity)
	p.Name, p.Radius = d.rules.Projectiles.Names[flight.Def], d.rules.ProjectileOf(flight).Radius
	d.frame.Projectiles = append(d.frame.Projectiles, p)
}
