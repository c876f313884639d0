// Package level declares the places that a game is played in: what stands still,
// and the named things that move, report or mark a spot. Write one by hand, or read
// an artist's with importer.Map, and list it in afterblow.Game.Levels.
package level

import (
	"encoding/json"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
)

// Def is one level. It is only read, so any number of matches may share it.
type Def struct {
	Name string
	// Static is the part that never moves. Nil is an endless floor at height zero.
	Static geom.Level
	// Nodes with a Body or a Trigger are spawned as the level begins, and despawned
	// as it ends. Any other only marks a place.
	Nodes []Node
	// Spawns are places for the game to put characters.
	Spawns []Node
	// FileNodes has, by name, the index of the glTF node that each of Nodes was read from. Engines
	// change names as they import, so a renderer finds what to draw by that.
	FileNodes map[string]int
	// Materials say where Static is not ordinary wall. The first that holds a point counts.
	Materials []Material
	// Areas and Links are for package nav, which finds most drops and jumps by itself.
	Areas []Area
	Links []Link
}

// Material is what the walls within a box are made of.
type Material struct {
	Within geom.Box
	// Resistance is as in components.Body.
	Resistance float32
}

// Node is a named thing in a level, or one of a game's Props.
type Node struct {
	Name     string
	Position geom.Vec3
	Yaw      float32

	Body *components.Body
	// Mesh, if set, is the Body's shape, around the node's own origin.
	Mesh    *geom.Mesh
	Trigger *components.Trigger
	// Zone makes the Trigger give a tag or an effect. The entity then also has a Body of the
	// Trigger's shape, which stops nothing.
	Zone *Zone
	// Item names an ability that is an item. One of them lies here as the level begins.
	Item string
	// Team goes into the entity's Identity. For a spawn it means what the game says.
	Team uint8
	// On names an earlier node's body, which this one then rides from where it starts.
	On string

	// Extras is a JSON object of the game's own, such as a lift's speed, or empty.
	Extras json.RawMessage
}

// Node returns the one of Nodes that has a name, or nil.
func (d *Def) Node(name string) *Node {
	if i := slices.IndexFunc(d.Nodes, func(n Node) bool { return n.Name == name }); i >= 0 {
		return &d.Nodes[i]
	}
	return nil
}
