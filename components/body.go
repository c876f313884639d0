package components

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Body makes an entity with a Transform part of the level: a lift, a door, a
// barrier, a barrel. Only the server moves it, by writing the Transform. A command
// meets it where its player saw it, so nobody predicts a body.
//
// Its shape is a box around the Transform, grown on every side by Radius. A sphere
// has only a Radius, and a capsule a Radius and half its axis in HalfSize.Y.
type Body struct {
	HalfSize geom.Vec3
	Radius   float32
	// Mesh, unless it is zero, is the shape instead. It is the Node.Number of a
	// level.Node that has a Mesh, and the framework sets it as it spawns one.
	Mesh uint16
	// Zone is the Node.Number of the level.Node whose Zone this body stands for, or zero.
	// The framework sets it too.
	Zone uint16
	// Rotation tilts the shape, before the Transform's Yaw turns it. Zero is none.
	Rotation geom.Quat `net:"step=1/32768"`

	// Off takes it out of everything's way.
	Off bool
	// Characters, Attacks and Sight say whose it stops, by the Team in its Identity.
	Characters, Attacks, Sight Blocks

	// Health, above zero, makes it take hits. One that runs out of it is turned Off.
	Health float32 `net:"step=1/256"`
	// Resistance is how many metres of ordinary wall a metre of it counts as, to a shot
	// that penetrates. Unset, it is one. The least is 1/256.
	Resistance float32 `net:"step=1/256"`
}

// Blocks says whom a body stops.
type Blocks uint8

// An ally is on the body's team, and nobody is the ally of a body with none.
const (
	BlocksAll Blocks = iota
	BlocksEnemies
	BlocksAllies
	BlocksNone
)

// Base is what an entity moves with. A character's is the body that it stands on,
// or what it is attached to, and only the framework writes it. A game may put one on
// any other entity with a Transform, such as a trigger or a body, which the server
// then keeps in place on its base.
type Base struct {
	// Entity is a body, a character, or zero.
	Entity ecs.ID
	// Position and Yaw are relative to it. A character keeps its own yaw.
	Position geom.Vec3 `net:"step=1/1024,coarse=2,blended"`
	Yaw      float32   `net:"step=1/8192,angle,blended"`
	// Socket is an index in a character's rig's sockets plus one, or zero for its feet.
	Socket uint8
	// Attached is true for a character that is carried, and so cannot walk.
	Attached bool
	// Teleports is, for one that is Attached, the sum of the counts of all that carries it.
	Teleports uint8
}

// Node marks an entity that was made from a level.Node.
type Node struct {
	// Number counts from one, through the game's Props and then each level's Nodes.
	Number uint16
}

// Trigger makes a shape around an entity's Transform report the characters that
// enter and leave it. It is a box grown by Radius, as a Body is.
type Trigger struct {
	HalfSize geom.Vec3
	Radius   float32
	// Turns makes the shape follow the Transform's Yaw. Otherwise it keeps to the axes.
	Turns bool
}
