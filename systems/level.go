package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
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
	if !w.core.Serves("SetLevel") {
		return
	}
	w.scene.ClearLevel()
	w.actors.ForgetPlaced()
	w.queues.Launches.Waiting = w.queues.Launches.Waiting[:0]
	w.scene.BeginLevel(index)
}

// SpawnProp makes one of the game's Props, on the server. Despawn it like any entity.
func (w *World) SpawnProp(name string, position geom.Vec3, yaw float32) ecs.ID {
	number := w.rules.Props.All[w.rules.Props.Must(name)]
	if !w.core.Serves("SpawnProp") || !w.core.Finite("SpawnProp", position, geom.Vec3{Y: yaw}) {
		return 0
	}
	return w.scene.SpawnNode(number, components.Base{Position: position, Yaw: yaw}, components.Identity{Team: w.rules.Node(number).Team})
}

// Named returns the entity of one of the present level's nodes, or zero if it has none.
// It looks at every node, so keep the answer until the level changes. A name that no
// level has is a mistake.
func (w *World) Named(name string) ecs.ID { return w.scene.Named(name) }

// Node returns the node or the prop that an entity was made from, or nil.
func (w *World) Node(id ecs.ID) *level.Node { return w.scene.Node(id) }
