package scene

import (
	"reflect"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/level"
)

func (w *World) spawnNodes() {
	l := w.Level()
	for i, number := range l.Numbers.All {
		n := &l.Nodes[i]
		if n.Body == nil && n.Trigger == nil && n.Item == "" {
			continue
		}
		at := components.Base{Position: n.Position, Yaw: n.Yaw}
		if n.On != "" {
			under := &l.Nodes[l.Numbers.Index[n.On]]
			record := engine.BodyRecord{Transform: components.Transform{Position: under.Position, Yaw: under.Yaw}, Body: *under.Body}
			record.Orient()
			at = OnBase(w.Named(n.On), record.Pose(), n.Position, n.Yaw)
		}
		if n.Body != nil || n.Trigger != nil {
			w.SpawnNode(number, at, components.Identity{Team: n.Team})
		}
		if n.Item != "" {
			w.SpawnNode(w.rules.Props.All[w.rules.Props.Must(n.Item)], at, components.Identity{})
		}
	}
}

// OnBase returns a place in the world as one on a base.
func OnBase(base ecs.ID, anchor geom.Pose, position geom.Vec3, yaw float32) components.Base {
	return components.Base{Entity: base, Position: anchor.ToLocal(position), Yaw: geom.WrapAngle(yaw - anchor.Yaw())}
}

// SpawnNode makes a node's entity, at a place that is in the world if it names no base.
func (w *World) SpawnNode(number uint16, at components.Base, identity components.Identity) ecs.ID {
	n, mask := w.rules.Node(number), store.MaskOf(rules.Transform, rules.Identity, rules.Node)
	transform := components.Transform{Position: at.Position, Yaw: geom.WrapAngle(at.Yaw)}
	if under, ok := w.Present().Records.Body(nil, at.Entity); ok {
		anchor := under.Pose()
		mask, transform.Position, transform.Yaw = mask.With(rules.Base), anchor.ToWorld(at.Position), geom.WrapAngle(anchor.Yaw()+at.Yaw)
	}
	body := n.Body
	if n.Zone != nil {
		none := components.BlocksNone
		body = &components.Body{Zone: number, Characters: none, Attacks: none, Sight: none}
		shapeZone(body, n.Trigger, transform.Yaw)
	}
	if body != nil {
		mask = mask.With(rules.Body)
	}
	if n.Ability != 0 {
		mask = mask.With(w.rules.Items)
	}
	if n.Trigger != nil {
		mask = mask.With(rules.Trigger)
	}
	id := ecs.ID(w.core.Store.Spawn(mask).ID)
	fill(w, id, rules.Transform, &transform)
	fill(w, id, rules.Identity, &identity)
	fill(w, id, rules.Node, &components.Node{Number: number})
	fill(w, id, rules.Base, &at)
	fill(w, id, rules.Trigger, n.Trigger)
	if n.Ability != 0 {
		*engine.Component[components.Item](w.core, id, w.rules.Items) = w.rules.Abilities.All[n.Ability-1].NewItem()
	}
	if fill(w, id, rules.Body, body); n.Mesh != nil {
		engine.Component[components.Body](w.core, id, rules.Body).Mesh = number
	}
	w.core.Store.Announce()
	return id
}

// shapeZone gives a zone's body the shape of its trigger, which the game may change at any time.
func shapeZone(b *components.Body, t *components.Trigger, yaw float32) {
	if b.HalfSize, b.Radius, b.Rotation = t.HalfSize, t.Radius, (geom.Quat{}); !t.Turns && yaw != 0 {
		b.Rotation = geom.Upright(geom.Vec3{}, -yaw).Rotation
	}
}

// fill writes a component that an entity may have, and tells no observer.
func fill[T any](w *World, id ecs.ID, index int, value *T) {
	if p := engine.Component[T](w.core, id, index); p != nil {
		*p = *value
	}
}

// Named returns the entity of one of the level's nodes, or zero.
func (w *World) Named(name string) ecs.ID {
	l := w.Level()
	if i, ok := l.Numbers.Index[name]; ok {
		for e := range w.nodes.All() {
			if e.node.Number == l.Numbers.All[i] {
				return e.id
			}
		}
	} else if !slices.ContainsFunc(w.rules.Levels.All, func(other rules.Level) bool { return other.Node(name) != nil }) {
		w.core.Caller().Mistake("it asked for the node %q, which no level has%s", name, spell.Hint(name, l.Numbers.Names))
	}
	return 0
}

// Node returns what an entity was made from, or nil.
func (w *World) Node(id ecs.ID) *level.Node {
	if e, ok := w.nodes.Get(id); ok && w.rules.Node(e.node.Number) != nil {
		return w.rules.Node(e.node.Number).Node
	}
	return nil
}

type nodeEntity struct {
	id   ecs.ID
	node *components.Node
}

// Expiry is the tick at which a placed prop is despawned.
type Expiry struct{ tick uint32 }

type expiring struct {
	id     ecs.ID
	expiry *Expiry
}

// ExpireIn gives an entity, unless it is gone, some ticks to last.
func (w *World) ExpireIn(id ecs.ID, ticks int) {
	if h := w.core.Store.Find(uint32(id)); h != nil {
		w.core.Store.Add(h, store.MaskOf(w.core.Store.Index(reflect.TypeFor[Expiry]())))
		ecs.Get[Expiry](w.core.Entities(), id).tick = w.core.Tick + uint32(ticks)
	}
}

// Expire despawns those whose time is up.
func (w *World) Expire() {
	for e := range w.expiring.ByID() {
		if history.Since(w.core.Tick, e.expiry.tick) >= 0 {
			w.core.Entities().Despawn(e.id)
		}
	}
}

// EnterLevel has the figure walk in the present level, once its player has seen that.
func (f *Figure) EnterLevel() {
	if _, match := f.w.Match(); len(f.w.rules.Nodes) > 0 || len(f.w.rules.Levels.All) > 1 {
		f.Motion.Level, f.Motion.LevelAt = match.Level, f.w.LevelAt
	}
}

// ClearLevel despawns the nodes, the props and the projectiles.
func (w *World) ClearLevel() {
	despawnAll[components.Node](w.core.Entities())
	despawnAll[components.Projectile](w.core.Entities())
}

// BeginLevel puts every figure in one of the game's levels, and spawns its nodes.
func (w *World) BeginLevel(index uint8) {
	_, match := w.Match()
	match.Level, w.LevelAt = index, max(w.core.Tick+1, 1)
	for f := range w.figures.All() {
		f.EnterLevel()
		*f.Base = components.Base{}
	}
	w.spawnNodes()
}

// BeginMatch spawns the match's entity and its first level, on a server.
func (w *World) BeginMatch() {
	core := w.core
	h := core.Store.Spawn(store.MaskOf(rules.MatchState))
	h.Required, h.Permanent = h.Mask, true
	_, m := w.Match()
	m.Began, m.PhaseBegan, m.Level = core.Tick, core.Tick, core.Level
	w.SetMode(core.Rewind, core.Every)
	w.spawnNodes()
}

// despawnAll despawns the entities that have a component.
func despawnAll[T any](w *ecs.World) {
	type having struct {
		ID        ecs.ID
		Component *T
	}
	for e := range ecs.NewQuery[having](w).ByID() {
		w.Despawn(e.ID)
	}
}
