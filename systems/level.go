package systems

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/level"
)

// Level returns the part of the present level that never moves, which may be nil.
// Obstacles has its bodies too.
func (w *World) Level() geom.Level { return w.scene.Level().Static }

// LevelDef returns the present level as the game declared it. Game.Level has no Name.
func (w *World) LevelDef() *level.Def { return w.scene.Level().Def }

// SetLevel begins one of the game's Levels, or the same one afresh. The last one's nodes,
// the props and the projectiles are despawned, and the new one's nodes are spawned.
// Characters stay where they are, so respawn them. Each stands still until its player has
// seen the change.
func (w *World) SetLevel(name string) {
	index := uint8(w.rules.Levels.Must(name))
	if !serves(w, "SetLevel") {
		return
	}
	despawnAll[components.Node](w.Entities())
	despawnAll[components.Projectile](w.Entities())
	w.queues.Launches.Waiting, w.placements.Waiting = w.queues.Launches.Waiting[:0], w.placements.Waiting[:0]
	w.matchState().Level, w.levelAt = index, max(w.core.Tick+1, 1)
	for c := range w.Characters() {
		enterLevel(c)
		*c.figure.Base = components.Base{}
	}
	w.spawnNodes()
}

func enterLevel(c *Character) {
	if w := c.w; len(w.rules.Nodes) > 0 || len(w.rules.Levels.All) > 1 {
		c.figure.Motion.Level, c.figure.Motion.LevelAt = w.matchState().Level, w.levelAt
	}
}

func (w *World) spawnNodes() {
	l := w.scene.Level()
	for i, number := range l.Numbers.All {
		n := &l.Nodes[i]
		if n.Body == nil && n.Trigger == nil {
			continue
		}
		at := components.Base{Position: n.Position, Yaw: n.Yaw}
		if n.On != "" {
			under := &l.Nodes[l.Numbers.Index[n.On]]
			record := engine.BodyRecord{Transform: components.Transform{Position: under.Position, Yaw: under.Yaw}, Body: *under.Body}
			record.Orient()
			at = onBase(w.Named(n.On), record.Pose(), n.Position, n.Yaw)
		}
		w.spawnNode(number, at, components.Identity{Team: n.Team})
	}
}

// onBase returns a place in the world as one on a base.
func onBase(base ecs.ID, anchor collide.Pose, position geom.Vec3, yaw float32) components.Base {
	return components.Base{Entity: base, Position: anchor.ToLocal(position), Yaw: geom.WrapAngle(yaw - anchor.Yaw())}
}

// spawnNode makes a node's entity, at a place that is in the world if it names no base.
func (w *World) spawnNode(number uint16, at components.Base, identity components.Identity) ecs.ID {
	n, mask := w.rules.Node(number), store.MaskOf(rules.Transform, rules.Identity, rules.Node)
	transform := components.Transform{Position: at.Position, Yaw: geom.WrapAngle(at.Yaw)}
	if under, ok := w.scene.Present().Records.Body(nil, at.Entity); ok {
		anchor := under.Pose()
		mask, transform.Position, transform.Yaw = mask.With(rules.Base), anchor.ToWorld(at.Position), geom.WrapAngle(anchor.Yaw()+at.Yaw)
	}
	if n.Body != nil {
		mask = mask.With(rules.Body)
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
	if fill(w, id, rules.Body, n.Body); n.Mesh != nil {
		engine.Component[components.Body](w.core, id, rules.Body).Mesh = number
	}
	w.core.Store.Announce()
	return id
}

// fill writes a component that an entity may have, and tells no observer.
func fill[T any](w *World, id ecs.ID, index int, value *T) {
	if p := engine.Component[T](w.core, id, index); p != nil {
		*p = *value
	}
}

// SpawnProp makes one of the game's Props, on the server. Despawn it like any entity.
func (w *World) SpawnProp(name string, position geom.Vec3, yaw float32) ecs.ID {
	number := w.rules.Props.All[w.rules.Props.Must(name)]
	if !serves(w, "SpawnProp") || !finite(w, "SpawnProp", position, geom.Vec3{Y: yaw}) {
		return 0
	}
	return w.spawnNode(number, components.Base{Position: position, Yaw: yaw}, components.Identity{Team: w.rules.Node(number).Team})
}

// Named returns the entity of one of the present level's nodes, or zero if it has none.
// It looks at every node, so keep the answer until the level changes. A name that no
// level has is a mistake.
func (w *World) Named(name string) ecs.ID {
	l := w.scene.Level()
	if i, ok := l.Numbers.Index[name]; ok {
		for e := range w.nodes.All() {
			if e.node.Number == l.Numbers.All[i] {
				return e.id
			}
		}
	} else if !slices.ContainsFunc(w.rules.Levels.All, func(other rules.Level) bool { return other.Node(name) != nil }) {
		w.caller.Mistake("it asked for the node %q, which no level has%s", name, spell.Hint(name, l.Numbers.Names))
	}
	return 0
}

// Node returns the node or the prop that an entity was made from, or nil.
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
